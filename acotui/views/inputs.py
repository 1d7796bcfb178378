"""How an input's distances were taken, and a tour in its own names."""

from acotui.problems.cities import EXPLICIT, GREAT_CIRCLE, Cities
from acotui.runs.state import RunState
from acotui.views import units
from acotui.views.palette import Palette
from acotui.views.text import Line, paragraph, shortened, span

_KINDS = {GREAT_CIRCLE: "great circles", EXPLICIT: "the matrix's distances"}
_MOST_NAMES = 30


def distance_note(cities: Cities) -> str | None:
    """None where the input itself says how distances are rounded."""
    if not cities.is_scale_chosen or (cities.metric == EXPLICIT and cities.scale == 1):
        return None
    kind = _KINDS.get(cities.metric, "straight lines")
    return f"{kind}, each {units.rounding(cities.scale, cities.unit)}"


def input_lines(state: RunState, palette: Palette, width: int) -> list[Line]:
    cities, lines = state.spec.cities, []
    if cities.names and state.best and state.ending:
        shown = [cities.names[city] for city in state.best.order[:_MOST_NAMES].tolist()]
        stops = [shortened(name) for name in shown]
        more = cities.size - len(stops)
        last = f"{more:,} more; --out writes them all" if more else stops[0]
        lines += paragraph(" → ".join([*stops, last]), palette.text, width)
    if note := distance_note(cities):
        lines.append([span(note, palette.muted)])
    return lines
