"""Opens the app, and reports on its last run when it closes."""

import gc
import sys
from pathlib import Path
from typing import Any

from acotui.errors import InputError
from acotui.runs.controls import Controls
from acotui.workloads.options import parse_options


def open_app(source: str | None, device: str | None, out: Path | None, **controls: Any) -> None:
    parse_options(Controls, controls)
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        from acotui.problems.inputs import load

        if source is not None:
            load(source)  # A mistyped command ends up here, and this says so.
        raise InputError("the app needs a terminal; in a script, use acotui run aco")

    from acotui.tui.app import AcotuiApp
    from acotui.tui.session import Opening

    app = AcotuiApp(Opening(source, device, controls, out))
    # Without this, each full collection walks every imported module, and a key waits for it.
    gc.freeze()
    try:
        app.run()
    finally:
        app.session.close()
        if best := app.session.best:
            from acotui.cli.commands import conclude

            conclude(best, out, as_json=False)
    if app.session.refusal:
        raise app.session.refusal
    sys.exit(app.return_code)
