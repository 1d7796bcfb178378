"""When kernels ran in one timed step, and how one kernel's times are spread."""

from math import log

import numpy as np

from acotui.profiling.profile import Profile, Row, Span
from acotui.views import units
from acotui.views.canvas import column_rows
from acotui.views.kernels import name_width
from acotui.views.palette import Palette
from acotui.views.text import Line, axis, centred, fitted, span

_NAME_WIDTH, _TOTAL_WIDTH = 14, 8


def _gaps(spans: tuple[Span, ...]) -> list[Span]:
    gaps, busy_until = [], 0.0
    for each in spans:
        if each.start_ms > busy_until:
            gaps.append(Span("gaps", busy_until, each.start_ms - busy_until))
        busy_until = max(busy_until, each.start_ms + each.ms)
    return gaps


def timeline_ms(profile: Profile) -> float:
    return max((each.start_ms + each.ms for each in profile.timeline), default=0)


def timeline(profile: Profile, palette: Palette, width: int) -> list[Line]:
    """A lane for each kernel, for copies and for gaps. A cell is as full as it was busy."""
    names = name_width(profile, _NAME_WIDTH)
    cells, whole = width - names - _TOTAL_WIDTH, timeline_ms(profile)
    if not whole or cells < 4:
        return [[span("no launches have been timed in a row", palette.muted)]]
    edges = np.linspace(0, whole, cells + 1)

    def lane(name: str, spans: list[Span], colour: str, glyphs: str) -> Line:
        busy = np.zeros(cells)
        for each in spans:
            busy += np.diff(np.clip(edges, each.start_ms, each.start_ms + each.ms))
        fills = np.ceil(busy / (whole / cells) * (len(glyphs) - 1) - 1e-6).astype(int)
        total = sum(each.ms for each in spans)
        return [
            span(fitted(name, names), colour),
            span("".join(glyphs[min(fill, len(glyphs) - 1)] for fill in fills), colour),
            span((units.duration(total) if spans else "–").rjust(_TOTAL_WIDTH), palette.text),
        ]

    on_it = {each.name for each in profile.timeline}
    rows = enumerate(profile.kernels)
    colours = {row.name: palette.of_kernel(index) for index, row in rows if row.name in on_it}
    colours[profile.transfers.name] = palette.text
    return [
        lane(name, [each for each in profile.timeline if each.name == name], colour, " ▁▃▅▆")
        for name, colour in colours.items()
    ] + [lane("gaps", _gaps(profile.timeline), palette.muted, " ·░")]


def distribution(row: Row, colour: str, palette: Palette, width: int, height: int) -> list[Line]:
    """Time runs across, logarithmically, and the median is marked."""
    found = row.distribution
    if not (found and row.median_ms) or width < 16 or height < 2:
        return centred("" if found else "no times yet", palette.muted, width, height)
    shares = np.array(found.shares)
    if width > len(shares):
        shares = shares[np.arange(width) * len(shares) // width]
    bars = column_rows(shares, width, height - 1)
    used = len(bars[0])
    middle = log(row.median_ms / found.from_ms) / log(found.to_ms / found.from_ms)
    at = min(max(int(middle * used), 0), used - 1)
    ends = axis({0: units.duration(found.from_ms), 1: units.duration(found.to_ms)}, used)
    return [
        [span(bar[:at], colour), span(bar[at], palette.text), span(bar[at + 1 :], colour)]
        for bar in bars
    ] + [[span(ends, palette.muted)]]
