"""How the command line prints."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec
from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from acotui.printable import printable
from acotui.runs.result import result_of
from acotui.runs.state import RunState
from acotui.views.palette import TERMINAL
from acotui.views.report import evidence_report, run_report
from acotui.views.text import Line

_WIDEST = 100

State = TypeVar("State")


def _console(stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    # A console that cannot show a character gets a question mark, not a traceback.
    stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    return Console(file=stream)


def width() -> int:
    return min(_console().width, _WIDEST)


def _rendered(lines: list[Line]) -> Group:
    texts = [
        Text.assemble(*((part.text, part.style or "") for part in line), no_wrap=True)
        for line in lines
    ]
    for text in texts:
        text.rstrip()
    return Group(*texts)


def print_lines(lines: list[Line]) -> None:
    _console().print(_rendered(lines), soft_wrap=True)


def print_notice(text: str) -> None:
    _console(stderr=True).print(Text(f"acotui: {printable(text)}"), soft_wrap=True)


def print_json(value: Any) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")


def print_run(state: RunState, as_json: bool, evidence: bool = False) -> None:
    if as_json:
        print_json(result_of(state))
    elif state.has_answer:
        print_lines(run_report(state, TERMINAL, width(), live=False))
        if evidence and state.profile:
            print_lines(evidence_report(state, state.profile, TERMINAL, width()))


@contextmanager
def live_progress(draw: Callable[[State, int], list[Line]]) -> Iterator[Callable[[State], None]]:
    """On the error stream, and only if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    console, shown = _console(stderr=True), None

    def show(state: State) -> None:
        nonlocal shown
        if state is not shown:
            shown = state
            live.update(_rendered(draw(state, min(console.width, _WIDEST))), refresh=True)

    with Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False) as live:
        yield show
