"""A run's series against its steps, with the optimum as the floor."""

import math
from itertools import cycle

import numpy as np

from acotui.runs.state import RunState
from acotui.views import units
from acotui.views.canvas import Canvas, framed, inside_frame
from acotui.views.palette import Palette
from acotui.views.text import Line, centred, span

_ROWS_PER_LABEL = 4


def legend(state: RunState, palette: Palette) -> Line:
    entries = [
        span(f" ━ {series.name}", colour)
        for series, colour in zip(state.series, cycle(palette.series))
    ]
    return entries + ([span(" ┅ optimum", palette.good)] if state.spec.cities.optimum else [])


def series_plot(state: RunState, palette: Palette, width: int, height: int) -> list[Line]:
    """Both axes are logarithmic: most of the progress comes in the first few steps."""
    curves = [np.array(series.points) for series in state.series if series.points]
    columns, rows = inside_frame(width, height)
    if not curves or columns < 4 or rows < 1:
        waits = not (curves or state.ending)
        return centred("waiting for the first step" * waits, palette.muted, width, height)

    cities = state.spec.cities
    lengths = np.concatenate([curve[:, 1] for curve in curves] + [[cities.optimum or np.nan]])
    low, high = np.log1p(np.nanmin(lengths)), np.log1p(np.nanmax(lengths))
    high = max(high, low + 1e-3)
    last_step = max(10, state.clock.steps)
    canvas = Canvas(columns, rows, [palette.good, *palette.series])
    if cities.optimum:
        dashes = np.flatnonzero(np.arange(canvas.width) % 2 == 0)
        canvas.dots(np.column_stack([dashes, np.zeros(len(dashes))]), 0)
    for index, curve in reversed(list(enumerate(curves))):
        x = np.log(curve[:, 0]) / np.log(last_step) * (canvas.width - 1)
        y = (np.log1p(curve[:, 1]) - low) / (high - low) * (canvas.height - 1)
        canvas.path(np.column_stack([x, y]), 1 + index % len(palette.series))

    labels = {}
    for row in np.linspace(0, rows - 1, 2 + rows // _ROWS_PER_LABEL).round().astype(int).tolist():
        length = np.expm1(high - (high - low) * row / max(rows - 1, 1))
        labels[row] = units.compact(cities.in_input_units(round(length)))
    powers = range(len(str(last_step)))
    ticks = {power / math.log10(last_step): units.decade(power) for power in powers}
    return framed(canvas, labels, ticks, palette)
