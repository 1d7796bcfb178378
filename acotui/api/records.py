"""Kept runs."""

from pathlib import Path

from acotui.api.arguments import File
from acotui.experiments.difference import DEFAULT_TOLERANCE_PERCENT, Difference, difference
from acotui.problems.paths import user_path
from acotui.runs.history import find_record, kept_runs
from acotui.runs.record import read_record, read_states
from acotui.runs.result import Result, result_of
from acotui.runs.state import RunState

Kept = File | Result


def _file_of(record: Kept) -> Path:
    return find_record((record.id or "") if isinstance(record, Result) else record)


def history(limit: int = 20) -> list[Result]:
    """The latest runs, newest first. Records that cannot be read are left out."""
    return [result_of(run) for _, run in kept_runs(max(limit, 0)) if isinstance(run, RunState)]


def show(record: Kept = "last") -> Result:
    """A kept run, by its file, the start of its id, or `last`, `last~1` and so on."""
    return result_of(read_record(_file_of(record)))


def replay(record: Kept = "last") -> list[Result]:
    """The result at each kept report, with the latest tour that was kept."""
    return [result_of(state) for state in read_states(_file_of(record))]


def diff(a: Kept, b: Kept, *, tolerance: float = DEFAULT_TOLERANCE_PERCENT) -> Difference:
    """Whether run `b` was slower than run `a` by more than `tolerance` percent."""
    return difference(read_states(_file_of(a)), read_states(_file_of(b)), tolerance)


def export(record: Kept, file: File, *, format: str | None = None) -> None:
    """Writes a kept run in the format that the file's ending names."""
    from acotui.views.exports import formats

    formats.export(_file_of(record), user_path(file), format)
