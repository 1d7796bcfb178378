"""The files that the app writes, each under a new name. Each function says what it did."""

from acotui.runs.outputs import save_answer, unused_path
from acotui.tui.session import Session
from acotui.views.exports import reports


def write_tour(session: Session) -> str:
    if session.replay:
        return "This is a replay. Press h, and then w, to write its report."
    if (state := session.best) is None:
        return "There is no tour yet."
    path = unused_path(state.spec.cities.name, "-tour.csv" if state.spec.cities.sheet else ".tour")
    save_answer(state, path)
    return f"Wrote {path}"


def write_report(session: Session) -> str:
    if not (session.experiment and session.experiment.wait(0)):
        return "It is not over yet. x stops it, and keeps what it has found."
    paths = [unused_path(f"acotui-{session.kind}", suffix) for suffix in (".md", ".html")]
    for path in paths:
        reports.write_report(session.experiment.state, path)
    return f"Wrote {paths[0]} and {paths[1]}"
