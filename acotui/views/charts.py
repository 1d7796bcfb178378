"""Curves on logarithmic axes, for the terminal and for exports alike."""

from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from acotui.problems.metrics import Floats
from acotui.views import units
from acotui.views.canvas import Canvas, framed, inside_frame
from acotui.views.palette import Palette
from acotui.views.text import Line, flowed, span

_ROWS_PER_LABEL = 3
_MOST_MARKED_POINTS = 12


class Curve(NamedTuple):
    name: str
    points: ArrayLike
    colour: str


class Chart(NamedTuple):
    title: str
    across: str
    curves: Sequence[Curve]
    # Its points are settings that were chosen, each worth a mark.
    is_discrete: bool = False

    def logarithms(self) -> list[Floats]:
        return [np.log10(np.maximum(np.array(each.points, float), 1e-9)) for each in self.curves]

    def measured_places(self) -> list[float]:
        """Across, as logarithms, if the curves have few enough points to mark each."""
        places = np.unique(np.concatenate(self.logarithms())[:, 0])
        return places.tolist() if self.is_discrete and len(places) <= _MOST_MARKED_POINTS else []


def ticks_between(low: float, high: float) -> list[float]:
    """Whole decades where there are two, and otherwise four even steps."""
    decades = range(ceil(low), floor(high) + 1)
    return list(map(float, decades)) if len(decades) > 1 else np.linspace(low, high, 4).tolist()


def tick_label(logarithm: float) -> str:
    value = float(f"{10**logarithm:.3g}")
    return units.compact(value) if value >= 1 else f"{value:.2g}"


def heading(chart: Chart, palette: Palette) -> Line:
    return [span(chart.title, palette.text, bold=True), span(f" by {chart.across}", palette.muted)]


def legend(chart: Chart, width: int) -> list[Line]:
    return flowed(([span(f"━ {each.name}", each.colour)] for each in chart.curves), width)


def plot(chart: Chart, palette: Palette, width: int, height: int) -> list[Line]:
    columns, rows = inside_frame(width, height)
    if not chart.curves or columns < 8 or rows < 2:
        return []
    curves = chart.logarithms()
    every = np.concatenate(curves)
    low, high = every.min(axis=0), every.max(axis=0)
    reach = np.maximum(high - low, 0.01)
    canvas = Canvas(columns, rows, [each.colour for each in chart.curves])
    placed = [(curve - low) / reach * (canvas.width - 1, canvas.height - 1) for curve in curves]
    for ink, points in reversed(list(enumerate(placed))):
        canvas.path(points, ink)
    places = chart.measured_places()
    for ink, points in enumerate(placed if places else ()):
        for x, y in points.tolist():
            canvas.mark((x, y), "●", ink)
    labelled = np.linspace(0, rows - 1, 2 + (rows - 2) // _ROWS_PER_LABEL).round().astype(int)
    labels = {
        row: tick_label(low[1] + reach[1] * (1 - row / (rows - 1))) for row in labelled.tolist()
    }
    across = places or ticks_between(low[0], high[0])
    return framed(canvas, labels, {(x - low[0]) / reach[0]: tick_label(x) for x in across}, palette)
