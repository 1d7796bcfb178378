"""Opens the app, and reports on its last run when it closes."""

import gc
import sys
from pathlib import Path
from typing import Any

from acotui.errors import InputError
from acotui.runs.controls import Controls
from acotui.workloads.options import parse_options


def open_app(source: str | None, device: str | None, out: Path | None, **controls: Any) -> None:
    """Whatever was typed is checked first. What was not is left until after the first paint."""
    parse_options(Controls, controls)
    cities = inventory = None
    if source is not None:
        from acotui.problems.inputs import load

        cities = load(source)
    if out:
        from acotui.runs.outputs import check_outputs

        check_outputs(source, out)
    if device is not None:
        from acotui.runs.discovery import discover

        inventory = discover()
        device = inventory.pick(device).id
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise InputError("the app needs a terminal; in a script, use acotui run aco")

    from acotui.tui.app import AcotuiApp
    from acotui.tui.session import Opening

    app = AcotuiApp(Opening(source, cities, inventory, device, controls, out))
    # Without this, each full collection walks every imported module, and a key waits for it.
    gc.freeze()
    try:
        app.run()
    finally:
        if state := app.session.close():
            from acotui.cli.commands import conclude

            conclude(state, out, as_json=False)
    sys.exit(app.return_code)
