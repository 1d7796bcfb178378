"""The formats of export, and how a file gets one."""

from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from acotui.errors import InputError
from acotui.runs.outputs import check_outputs, write_whole
from acotui.runs.record import read_states
from acotui.runs.result import result_of
from acotui.runs.state import RunState
from acotui.views.exports import drawings, page, tables, trace

_FORMATS: dict[str, Callable[[Sequence[RunState]], str]] = {
    "md": lambda states: tables.markdown(result_of(states[-1])),
    "csv": lambda states: tables.comma_separated(result_of(states[-1])),
    "trace": trace.perfetto,
    "json": lambda states: msgspec.json.encode(result_of(states[-1])).decode() + "\n",
    "svg": lambda states: drawings.answer(states[-1]) + "\n",
    "html": lambda states: page.html(states[-1]),
}


def _format_of(file: Path) -> str:
    return "trace" if file.name.lower().endswith(".trace.json") else file.suffix[1:].lower()


def export(record: Path, file: Path, kind: str | None = None) -> None:
    chosen = _format_of(file) if kind is None else kind.strip().lower()
    if chosen not in _FORMATS:
        asked = (
            f"{file} has no ending that names a format"
            if kind is None
            else f"{kind!r} is no format"
        )
        raise InputError(f"{asked}; choose from {', '.join(_FORMATS)}")
    check_outputs(record, file)
    write_whole(file, _FORMATS[chosen](read_states(record)))
