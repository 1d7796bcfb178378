"""Opens the app, and reports on its last run when it closes."""

import gc
import sys
from pathlib import Path
from typing import Any

from acotui.errors import InputError
from acotui.runs.controls import Controls
from acotui.tui.session import Opening
from acotui.workloads.options import parse_options


def open_app(source: str | None, device: str | None, out: Path | None, **controls: Any) -> None:
    parse_options(Controls, controls)
    if not _has_terminal():
        from acotui.problems.inputs import load

        if source is not None:
            load(source)  # A mistyped command ends up here, and this says so.
        raise InputError("the app needs a terminal; in a script, use acotui run aco")
    _run_app(Opening(source, device, controls, out))


def replay(record: str, speed: float) -> None:
    from acotui.runs.history import find_record
    from acotui.runs.record import read_states
    from acotui.runs.replay import Replay

    playing = Replay(read_states(find_record(record)), speed)
    if not _has_terminal():
        raise InputError("a replay needs a terminal; in a script, use acotui show")
    _run_app(Opening(replay=playing))


def _has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _run_app(opening: Opening) -> None:
    from acotui.tui.app import AcotuiApp

    app = AcotuiApp(opening)
    # Without this, each full collection walks every imported module, and a key waits for it.
    gc.freeze()
    try:
        app.run()
    finally:
        app.session.close()
        if best := app.session.best:
            from acotui.cli.commands import conclude

            conclude(best, opening.out, as_json=False)
    if app.session.refusal:
        raise app.session.refusal
    sys.exit(app.return_code)
