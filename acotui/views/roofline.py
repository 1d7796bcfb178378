"""Each kernel's rate against its operations for a byte, under the device's roofs."""

from math import ceil, floor, log10

import numpy as np

from acotui.devices.ceilings import Ceilings
from acotui.profiling.profile import Profile
from acotui.profiling.roofs import Roofs
from acotui.views import units
from acotui.views.canvas import Canvas, framed, inside_frame
from acotui.views.palette import Palette
from acotui.views.text import Line, centred, span

_SLOPE_INK, _FLAT_INK, _FAINT_INK, _MUTED_INK, _FIRST_KERNEL_INK = range(5)
# Caches closer than this would be drawn as one thick line.
_APART = 1.3


def slopes_of(roofs: Roofs) -> dict[str, float]:
    slopes = {"memory": roofs.memory, "last cache": roofs.last_cache, "cache": roofs.nearest_cache}
    if not _APART * roofs.memory < roofs.last_cache < roofs.nearest_cache / _APART:
        del slopes["last cache"]
    return {name: rate / 1e9 for name, rate in slopes.items()}


def roofline(
    profile: Profile,
    ceilings: Ceilings | None,
    palette: Palette,
    width: int,
    height: int,
    *,
    chosen: str = "",
) -> list[Line]:
    """Both axes are logarithmic. Bytes are those requested, so each cache has its own slope."""
    points = {
        index: (log10(row.gops_per_s / row.gb_per_s), log10(row.gops_per_s))
        for index, row in enumerate(profile.kernels)
        if row.work and row.gops_per_s and row.gb_per_s
    }
    columns, rows = inside_frame(width, height)
    if not (points and ceilings and ceilings.levels) or columns < 10 or rows < 3:
        return centred("" if points else "no kernel has a rate", palette.muted, width, height)

    roofs = Roofs(ceilings)
    slopes, peak = slopes_of(roofs), log10(roofs.operations / 1e9)
    xs = [x for x, _ in points.values()] + [peak - log10(rate) for rate in slopes.values()]
    # Whole decades, so that the frame holds still while the points move.
    left, right = floor(min(xs) - 0.3), ceil(max(xs) + 0.3)
    bottom = floor(min(peak - 1.5, *(y for _, y in points.values())))
    top = peak + (peak - bottom) / (rows - 1)
    inks = [palette.bandwidth, palette.compute, palette.faint, palette.muted]
    canvas = Canvas(
        columns, rows, inks + [palette.of_kernel(i) for i in range(len(profile.kernels))]
    )

    def at(x: float, y: float) -> tuple[float, float]:
        across = (x - left) / (right - left) * (canvas.width - 1)
        return across, (y - bottom) / (top - bottom) * (canvas.height - 1)

    for name, rate in reversed(slopes.items()):
        start = max(left, bottom - log10(rate))
        ends = [at(start, start + log10(rate)), at(peak - log10(rate), peak)]
        canvas.path(np.array(ends), _SLOPE_INK if name == "memory" else _FAINT_INK)
    fastest = log10(slopes["cache"])
    canvas.path(np.array([at(peak - fastest, peak), at(right, peak)]), _FLAT_INK)

    heaviest_last = sorted(points, key=lambda index: profile.kernels[index].total_ms or 0)
    for index in heaviest_last:
        row, (x, y) = profile.kernels[index], points[index]
        if share := max(
            each or 0 for each in (row.bandwidth_share, row.cache_share, row.compute_share)
        ):
            canvas.mark(at(x, y - log10(share)), "┬", _FIRST_KERNEL_INK + index)
    for index in heaviest_last:
        dot = "◆" if profile.kernels[index].name == chosen else "●"
        canvas.mark(at(*points[index]), dot, _FIRST_KERNEL_INK + index)
    for index in reversed(heaviest_last):
        canvas.label(at(*points[index]), profile.kernels[index].name, _FIRST_KERNEL_INK + index)
    canvas.label(at(right, top), units.with_unit(10**peak, "Gop/s"), _FLAT_INK)
    # The legend takes what free rows there are, from the bottom up.
    free_rows = iter(range(rows // 2))
    legend = [f"{name} {units.with_unit(rate, 'GB/s')}" for name, rate in slopes.items()]
    for index, text in enumerate([*legend, "┬ a kernel's own roof"]):
        ink = _MUTED_INK if index else _SLOPE_INK
        any(canvas.label((canvas.width, 4 * row), text, ink) for row in free_rows)

    labels = {
        canvas.cell_of(at(left, y))[0]: units.decade(y) for y in range(bottom, floor(top) + 1)
    }
    ticks = {(x - left) / (right - left): units.decade(x) for x in range(left, right + 1)}
    return framed(canvas, labels, ticks, palette)


def title(palette: Palette) -> Line:
    return [
        span("Roofline", palette.text, bold=True),
        span("  Gop/s by operations a byte", palette.muted),
    ]
