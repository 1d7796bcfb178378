"""A run's answer and plots as SVG."""

from collections import defaultdict
from collections.abc import Iterable
from html import escape
from itertools import cycle, groupby

import numpy as np
from numpy.typing import ArrayLike

from acotui.errors import InputError
from acotui.printable import printable
from acotui.problems.graphs.answers import exact_length
from acotui.problems.graphs.graph import Graph
from acotui.problems.layout import layout_of
from acotui.problems.metrics import Floats
from acotui.profiling.roofs import Roofs
from acotui.runs.state import RunState
from acotui.views import units
from acotui.views.charts import Chart, Curve, tick_label, ticks_between
from acotui.views.palette import load_palettes
from acotui.views.picture import heat_colour
from acotui.views.roofline import slopes_of
from acotui.workloads.readings import Bars, Picture

PAPER = load_palettes()["light"]
_TOUR_SIDE, _TOUR_MARGIN, _MOST_DOTS = 1000, 12, 3000
_PICTURE_SIDE, _SHADES = 560, Picture.FARTHEST - Picture.NEAREST
_PLOT_SIZE, _PLOT_CORNER, _PLOT_ROOM = (520, 340), np.array([64, 268]), np.array([436, -252])


def _text(x: float, y: float, words: str, anchor: str = "start", colour: str = PAPER.muted) -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{escape(printable(words))}</text>'


def _line(points: Floats, colour: str, width: float, shape: str = "polyline") -> str:
    corners = " ".join(f"{x:.2f},{y:.2f}" for x, y in points.tolist())
    stroke = f'stroke="{colour}" stroke-width="{width:.2f}" stroke-linejoin="round"'
    return f'<{shape} points="{corners}" fill="none" {stroke}/>'


def _dot(x: float, y: float, radius: float, colour: str) -> str:
    return f'<circle cx="{x:.2f}" cy="{y:.2f}" r="{radius:.2f}" fill="{colour}"/>'


def _svg(size: Iterable[float], title: str, parts: Iterable[str]) -> str:
    width, height = map(round, size)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img" '
        f'font-family="sans-serif" font-size="12"><title>{escape(printable(title))}</title>'
        f'<rect width="100%" height="100%" fill="{PAPER.background}"/>{"".join(parts)}</svg>'
    )


def tour(state: RunState) -> str:
    if state.best is None:
        raise InputError("the run has no tour to draw")
    cities = state.spec.cities
    layout = layout_of(cities)
    points = layout.points * (1, -1)
    points = (points - points.min(axis=0)) * _TOUR_SIDE / (np.ptp(points, axis=0).max() or 1)
    width = float(np.clip(40 / np.sqrt(cities.size), 0.3, 3))
    parts = [_line(points[state.best.order] + _TOUR_MARGIN, PAPER.accent, width, "polygon")]
    if cities.size <= _MOST_DOTS:
        parts += [_dot(x, y, 1.3 * width, PAPER.text) for x, y in (points + _TOUR_MARGIN).tolist()]
    length = units.tour_length(cities.in_input_units(state.best.length), cities.unit)
    title = f"{cities.name}: a tour of {length}" + ", on an estimated map" * layout.estimated
    return _svg(points.max(axis=0) + 2 * _TOUR_MARGIN, title, parts)


def _inks() -> dict[int, str]:
    """By shade. Neighbouring shades share one, so that a row has long runs of it."""
    inks = {Picture.UNREACHED: PAPER.surface, Picture.FRESH: PAPER.text}
    for shade in range(Picture.NEAREST, Picture.FARTHEST + 1):
        inks[shade] = heat_colour((shade - Picture.NEAREST) / _SHADES, PAPER)
    return inks


def _picture(picture: Picture, graph: Graph) -> str:
    inks, strokes = _inks(), defaultdict(list)
    for y, row in enumerate(picture.shades.tolist()):
        x = 0
        for ink, run in groupby(row, inks.get):
            strokes[ink].append(f"M{x} {y}.5h{(length := len(list(run)))}")
            x += length
    cell = _PICTURE_SIDE / max(picture.shades.shape)
    cells = (f'<path stroke="{ink}" d="{"".join(runs)}"/>' for ink, runs in strokes.items() if ink)
    height, width = (cell * side for side in picture.shades.shape)
    low, high = (f"{exact_length(graph, each):,}" for each in (picture.low, picture.high))
    what = "distances from the source" if picture.is_map else "sources down, vertices across"
    parts = [
        f'<g transform="scale({cell:.4f})" shape-rendering="crispEdges">{"".join(cells)}</g>',
        _dot(10, height + 14, 6, inks[Picture.NEAREST]),
        _text(20, height + 18, low),
        _text(_PICTURE_SIDE / 2, height + 18, what, "middle"),
        _text(_PICTURE_SIDE - 20, height + 18, high, "end"),
        _dot(_PICTURE_SIDE - 10, height + 14, 6, inks[Picture.FARTHEST]),
    ]
    return _svg((max(width, _PICTURE_SIDE), height + 26), f"{graph.name}: {what}", parts)


def _bars_chart(state: RunState) -> Chart | None:
    if not isinstance(bars := state.readings.chart, Bars):
        return None
    each = bars.things / len(bars.counts)
    points = [(1 + index * each, count) for index, count in enumerate(bars.counts) if count]
    return Chart(bars.title, bars.across, [Curve(bars.counted, points, PAPER.accent)])


def answer(state: RunState) -> str:
    """The tour, or the distances, or where a graph has no map, how its frontier went."""
    if not state.spec.of_graph:
        return tour(state)
    if state.picture:
        return _picture(state.picture, state.spec.graph)
    if chart := _bars_chart(state):
        return log_plot(chart._replace(title=f"{state.spec.graph.name}: {chart.title}"))
    why = "the graph has a negative cycle" if state.paths else "it has no answer"
    raise InputError(f"the run has no distances to draw: {why}")


def log_plot(chart: Chart) -> str:
    """A curve of a single point is drawn as a labelled dot."""
    (title, across, curves, _), logs = chart, chart.logarithms()
    low, high = np.concatenate(logs).min(axis=0), np.concatenate(logs).max(axis=0)
    margin = np.maximum(0.04 * (high - low), 0.01)

    def at(points: ArrayLike) -> Floats:
        shares = (np.asarray(points, float) - low + margin) / (high - low + 2 * margin)
        return np.asarray(_PLOT_CORNER + shares * _PLOT_ROOM, float)

    (left, bottom), (right, top) = _PLOT_CORNER.tolist(), (_PLOT_CORNER + _PLOT_ROOM).tolist()
    parts = [_text((left + right) / 2, bottom + 34, across, "middle")]
    for tick in chart.measured_places() or ticks_between(low[0], high[0]):
        x = at((tick, 0))[0]
        parts.append(_line(np.array([(x, top), (x, bottom)]), PAPER.surface, 1))
        parts.append(_text(x, bottom + 16, tick_label(tick), "middle"))
    for tick in ticks_between(low[1], high[1]):
        y = at((0, tick))[1]
        parts.append(_line(np.array([(left, y), (right, y)]), PAPER.surface, 1))
        parts.append(_text(left - 6, y + 4, tick_label(tick), "end"))
    legend_at, legend_row = 8, bottom + 58
    for (name, _, colour), points in zip(curves, map(at, logs), strict=True):
        if len(points) == 1:
            [(x, y)] = points.tolist()
            side, anchor = (-8, "end") if x > right - 100 else (8, "start")
            parts += _dot(x, y, 4, colour), _text(x + side, y + 4, name, anchor, colour)
        else:
            if legend_at > 8 and legend_at + 7 * len(name) + 24 > _PLOT_SIZE[0]:
                legend_at, legend_row = 8, legend_row + 16
            parts += (
                _line(points, colour, 2),
                _text(legend_at, legend_row, f"━ {name}", colour=colour),
            )
            legend_at += 7 * len(name) + 24
    return _svg((_PLOT_SIZE[0], max(_PLOT_SIZE[1], legend_row + 14)), title, parts)


def plots(state: RunState) -> list[Chart]:
    """Those that the record has the figures for."""
    cities, ceilings = state.spec.of_cities, state.spec.device.measured
    drawn = list(filter(None, [_bars_chart(state)]))

    def add(title: str, across: str, curves: list[Curve]) -> None:
        if curves:
            drawn.append(Chart(title, across, curves))

    lengths = [
        Curve(each.name, np.array(each.points) / (1, state.spec.problem.scale), colour)
        for each, colour in zip(state.series, cycle(PAPER.series))
        if each.points
    ]
    if lengths and cities and cities.optimum:
        ends = [(step, cities.optimum) for step in (1, state.clock.steps)]
        lengths.append(Curve("optimum", ends, PAPER.good))
    add("Tour length", "steps", lengths)
    if ceilings and ceilings.levels:
        add("Roofline, Gop/s", "operations a byte", _roofline(state, Roofs(ceilings)))
        rates = [(level.bytes, level.stream.value) for level in ceilings.levels]
        add(
            "Measured bandwidth, GB/s",
            "working set, bytes",
            [Curve("reads", rates, PAPER.bandwidth)],
        )
    return drawn


def _roofline(state: RunState, roofs: Roofs) -> list[Curve]:
    rows = enumerate(state.profile.rated_on(state.spec.device.id).kernels if state.profile else ())
    rated = [(i, row.name, row.gops_per_s, row.gb_per_s) for i, row in rows]
    spots = {(i, name): (rate / gb, rate) for i, name, rate, gb in rated if rate and gb}
    slopes, peak = slopes_of(roofs), roofs.operations / 1e9
    across = [x for x, _ in spots.values()] + [peak / rate for rate in slopes.values()]
    left, right = min(across) / 3, max(across) * 3
    curves = [
        Curve(name, [(left, left * rate), (peak / rate, peak), (right, peak)], colour)
        for (name, rate), colour in zip(
            slopes.items(), (PAPER.bandwidth, PAPER.muted, PAPER.compute), strict=False
        )
    ]
    return curves + [Curve(name, [spot], PAPER.of_kernel(i)) for (i, name), spot in spots.items()]
