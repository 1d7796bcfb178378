"""The main panel of a graph: the most telling drawing of what is known so far."""

from functools import lru_cache

import numpy as np

from acotui.problems.cities import Integers
from acotui.problems.graphs.graph import Graph
from acotui.problems.metrics import Floats
from acotui.runs.state import RunState
from acotui.views.canvas import Canvas, joined
from acotui.views.graph_bars import cycle_bars, degree_bars, distance_bars
from acotui.views.palette import Palette
from acotui.views.paths import end_text, graph_size
from acotui.views.picture import legend, picture_lines
from acotui.views.text import Line, centred, span
from acotui.views.tour_map import fitted_to
from acotui.workloads.paths.pictures import Map
from acotui.workloads.readings import Picture

_MOST_DRAWN_ARCS = 20_000


@lru_cache(maxsize=2)
def map_of(graph: Graph) -> Map | None:
    return None if graph.points is None else Map(graph.points)


def graph_title(graph: Graph, palette: Palette, width: int, shows_map: bool = True) -> Line:
    note, size = " estimated map," * (graph.is_map_estimated and shows_map), graph_size(graph)
    if len(graph.name + note + size) + 6 > width:
        size = size.partition(", ")[0]
    return [span(graph.name, palette.text, bold=True), span(f"{note} {size}", palette.muted)]


def _network(graph: Graph, points: Floats, palette: Palette, width: int, height: int) -> list[Line]:
    canvas = Canvas(width, height, [palette.muted, palette.text])
    placed = fitted_to(points, canvas)
    tails = np.repeat(np.arange(graph.size), np.diff(graph.offsets))
    dots, stretch = joined(placed[np.column_stack([tails, graph.targets]).ravel()])
    canvas.dots(dots[stretch % 2 == 0], 0)
    canvas.dots(placed, 1)
    return canvas.lines()


def graph_preview(graph: Graph, palette: Palette, width: int, height: int) -> list[Line]:
    if graph.outline:
        return centred(
            "The history keeps no arcs of so large a graph.", palette.muted, width, height
        )
    # With more arcs than the panel has dots, their lines would fill it.
    if graph.points is not None and 0 < graph.arcs <= min(4 * width * height, _MOST_DRAWN_ARCS):
        return _network(graph, graph.points, palette, width, height)
    if drawn := map_of(graph):
        return picture_lines(drawn.blank, palette, width, height)
    return degree_bars(graph, palette, width, height)


def _route(state: RunState, picture: Picture) -> Integers | None:
    """On the map: the path that was asked for, or else the source alone."""
    paths, drawn = state.paths, map_of(state.spec.graph)
    if not (
        paths and drawn and picture.is_map and drawn.blank.shades.shape == picture.shades.shape
    ):
        return None
    has_path = paths.path is not None and len(paths.path)
    route = np.array(paths.path if has_path else range(*paths.sources)[:1])
    return drawn.places_of(route) if len(route) else None


def _keys(state: RunState, picture: Picture, route: Integers | None) -> dict[str, str]:
    keys = {} if picture.is_map else {"↓": "from", "→": "to"}
    if not state.paths:
        return keys | ({"▆": "wavefront"} if picture.is_map else {}) | {"·": "not yet"}
    if route is not None:
        keys["S"] = f"from {end_text(state, 'source')}"
        keys |= {"T": f"to {end_text(state, 'to')}"} if len(route) > 1 else {}
    return keys | ({"·": "no path"} if (picture.shades == Picture.UNREACHED).any() else {})


def graph_map(
    state: RunState, palette: Palette, width: int, height: int, with_legend: bool = True
) -> list[Line]:
    graph, paths, picture = state.spec.graph, state.paths, state.picture
    if paths and paths.cycle is not None and not graph.outline:
        return cycle_bars(graph, paths.cycle, palette, width, height)
    if picture:
        route = _route(state, picture)
        under = [legend(picture, graph, palette, width, _keys(state, picture, route))] * with_legend
        return picture_lines(picture, palette, width, height - len(under), route) + under
    if paths and paths.distances is not None:
        return distance_bars(graph, paths.distances[0], palette, width, height)
    if drawn := map_of(graph):
        return picture_lines(drawn.blank, palette, width, height - with_legend)
    return graph_preview(graph, palette, width, height)
