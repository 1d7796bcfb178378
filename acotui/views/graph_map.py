"""The main panel of a graph: the most telling drawing of what is known so far."""

from functools import lru_cache

import numpy as np

from acotui.problems.cities import Integers
from acotui.problems.graphs.graph import Graph
from acotui.runs.state import RunState
from acotui.views.graph_bars import cycle_bars, degree_bars, distance_bars
from acotui.views.palette import Palette
from acotui.views.paths import end_text, graph_size, is_of_pairs
from acotui.views.picture import legend, picture_lines
from acotui.views.text import Line, span
from acotui.workloads.paths.pictures import Map
from acotui.workloads.readings import Picture


@lru_cache(maxsize=2)
def map_of(graph: Graph) -> Map | None:
    return None if graph.points is None else Map(graph.points)


def graph_title(graph: Graph, palette: Palette, width: int, shows_map: bool = True) -> Line:
    note, size = " estimated map," * (graph.is_map_estimated and shows_map), graph_size(graph)
    if len(graph.name + note + size) + 6 > width:
        size = size.partition(", ")[0]
    return [span(graph.name, palette.text, bold=True), span(f"{note} {size}", palette.muted)]


def graph_preview(graph: Graph, palette: Palette, width: int, height: int) -> list[Line]:
    if drawn := map_of(graph):
        return picture_lines(drawn.blank, palette, width, height)
    return degree_bars(graph, palette, width, height)


def _route(state: RunState) -> Integers | None:
    """On the map: the path that was asked for, or else the source alone."""
    paths, drawn = state.paths, map_of(state.spec.graph)
    if not (paths and drawn) or is_of_pairs(state):
        return None
    has_path = paths.path is not None and len(paths.path)
    return drawn.places_of(np.array(paths.path if has_path else paths.sources[:1]))


def _keys(state: RunState, picture: Picture, route: Integers | None) -> dict[str, str]:
    if not picture.is_map:
        keys = {"↓": "from", "→": "to"}
    elif route is None:
        keys = {"▆": "wavefront"}
    else:
        keys = {"S": end_text(state, "source")}
        keys |= {"T": end_text(state, "to"), "▆": "path"} if len(route) > 1 else {}
    if not state.paths:
        return keys | {"·": "not yet"}
    return keys | ({"·": "no path"} if (picture.shades == Picture.UNREACHED).any() else {})


def graph_map(
    state: RunState, palette: Palette, width: int, height: int, with_legend: bool = True
) -> list[Line]:
    graph, paths, picture = state.spec.graph, state.paths, state.picture
    if paths and paths.cycle is not None:
        return cycle_bars(graph, paths.cycle, palette, width, height)
    if picture:
        route = _route(state)
        under = legend(picture, graph, palette, width, _keys(state, picture, route)) * with_legend
        return (picture_lines(picture, palette, width, height - len(under), route) + under)[:height]
    if paths and paths.distances is not None:
        return distance_bars(graph, paths.distances[0], palette, width, height)
    return graph_preview(graph, palette, width, height)
