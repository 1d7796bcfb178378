"""What the commands on kept runs do."""

from pathlib import Path

from acotui.cli import output
from acotui.errors import AcotuiError, InputError
from acotui.experiments.difference import DEFAULT_TOLERANCE_PERCENT, difference
from acotui.printable import printable
from acotui.runs.history import FOLDER_VARIABLE, find_record, folder, id_of, kept_files, kept_runs
from acotui.runs.record import read_record, read_states
from acotui.runs.result import Result, result_of
from acotui.runs.state import RunState
from acotui.views.exports import formats
from acotui.views.palette import TERMINAL
from acotui.views.records import conclusion_lines, history_line, history_titles, side_by_side
from acotui.views.text import Line, span


def history(limit: int, as_json: bool) -> None:
    results: list[Result] = []
    unreadable: list[str] = []
    width = output.width()
    lines: list[Line] = [history_titles(TERMINAL, width)]
    for path, run in kept_runs(limit):
        if isinstance(run, RunState):
            results.append(result_of(run))
            lines.append(history_line(results[-1], TERMINAL, width))
        else:
            unreadable.append(printable(str(run)))
            lines.append([span(f"{id_of(path)} {run}", TERMINAL.warning)])
    home = folder()
    if as_json:
        output.print_json(
            {"folder": home and printable(str(home)), "runs": results, "unreadable": unreadable}
        )
        return
    shown = len(lines) - 1
    where = (
        f"{shown} of {len(kept_files()):,} runs in {home}" if home else f"{FOLDER_VARIABLE} is off"
    )
    output.print_lines([*(lines if shown else []), [span(where, TERMINAL.muted)]])


def show(record: str, as_json: bool, evidence: bool) -> None:
    state = read_record(find_record(record))
    if not (as_json or state.has_answer):
        ending = state.error or state.ending or "cut short"
        missing = "answer" if state.spec.of_graph else "tour"
        output.print_lines([[span(f"The run has no {missing}: {ending}.", TERMINAL.warning)]])
    output.print_run(state, as_json, evidence)
    if not as_json and (command := result_of(state).command):
        output.print_lines(
            [[], [span("To repeat it: ", TERMINAL.muted), span(command, TERMINAL.text)]]
        )


def diff(a: str, b: str, tolerance: float | None, fail_if_slower: bool, as_json: bool) -> None:
    percent = DEFAULT_TOLERANCE_PERCENT if tolerance is None else tolerance
    found = difference(read_states(find_record(a)), read_states(find_record(b)), percent)
    if as_json:
        output.print_json(found)
    else:
        how = found, TERMINAL, output.width()
        output.print_lines([*side_by_side(*how), [], *conclusion_lines(*how)])
    if not fail_if_slower:
        return
    # A job must never pass on a comparison that could not have failed.
    if found.b.error or found.b.ending in (None, "stopped"):
        raise AcotuiError(f"B did not finish: {found.b.error or 'it was cut short'}")
    if found.unlike:
        raise InputError(f"the runs did different work ({', '.join(found.unlike)})")
    if found.interval is None:
        raise InputError("the runs are too short to compare; give each a second, and 8 steps")
    if found.outcome == "slower":
        raise AcotuiError(f"B is slower than A by more than {percent:g}%")


def export(record: str, file: Path, kind: str | None) -> None:
    formats.export(find_record(record), file, kind)
