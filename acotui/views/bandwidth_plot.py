"""Several devices' bandwidth against the size of the working set."""

from collections.abc import Sequence

import numpy as np

from acotui.devices.info import DeviceInfo
from acotui.views import units
from acotui.views.canvas import Canvas, framed, inside_frame
from acotui.views.palette import Palette
from acotui.views.text import Line


def bandwidth_plot(
    devices: Sequence[DeviceInfo], palette: Palette, width: int, height: int
) -> list[Line]:
    """Both axes are logarithmic."""
    curves = [
        np.log2([(level.bytes, level.stream.value) for level in each.measured.levels])
        for each in devices
        if each.measured
    ]
    columns, rows = inside_frame(width, height)
    if not curves or columns < 10 or rows < 3:
        return []
    every = np.concatenate(curves)
    low, high = every.min(axis=0) - (0, 0.5), every.max(axis=0)
    canvas = Canvas(columns, rows, [palette.of_device(each) for each in devices])
    scale = (canvas.width - 1, canvas.height - 1) / (high - low)
    for index, curve in enumerate(curves):
        canvas.path((curve - low) * scale, index)
    rates = np.exp2(np.linspace(high[1], low[1], rows)).tolist()
    labels = {row: units.significant(rates[row]) for row in range(0, rows, 3)}
    sizes = range(int(low[0]), int(high[0]) + 1, 2)
    ticks = {(size - low[0]) / (high[0] - low[0]): units.size(2**size) for size in sizes}
    return framed(canvas, labels, ticks, palette)
