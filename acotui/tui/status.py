"""The line at the top of the app, which says what is going on."""

from typing import Literal

from acotui.tui.session import Session
from acotui.views.palette import Palette
from acotui.views.text import Line, span

# What the last key asked of the run. It shows at once, until the worker has obeyed.
Asked = Literal["pausing", "resuming", "stopping"] | None

_NAME = "acotui  "


def status_line(session: Session, asked: Asked, palette: Palette, width: int) -> Line:
    name = span(_NAME, palette.accent, bold=True)
    return [name, *_status(session, asked, palette, width - len(_NAME))]


def _status(session: Session, asked: Asked, palette: Palette, width: int) -> Line:
    if session.starting:
        return [span("starting…", palette.warning, bold=True)]
    if (experiment := session.experiment) and session.kind:
        from acotui.views.experiments.reports import experiment_bar

        return experiment_bar(session.kind, experiment, palette)
    if (state := session.state) is None:
        hint = "Choose a device and a solver, and press s to start, or r to race."
        return [span(hint, palette.muted)]
    from acotui.views.summary import replay_bar, status_bar

    if session.replay:
        return replay_bar(session.replay, palette, width)
    obeyed = state.ending or asked == ("pausing" if state.phase == "paused" else "resuming")
    return status_bar(state, palette, width, None if obeyed else asked)
