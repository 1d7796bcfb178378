"""The kernel table, and each kernel against the device's ceilings."""

from collections.abc import Callable
from typing import NamedTuple

from acotui.devices.info import DeviceInfo
from acotui.profiling.profile import Profile, Row
from acotui.profiling.verdict import Bound
from acotui.views import units
from acotui.views.palette import Palette
from acotui.views.text import Line, bar, fitted, span, sparkline, wrapped

_NAME_WIDTH = 13
_LEAST_TREND = 6
_MOST_TREND = 32
_BOUND_WIDTH = 7

_EXPLANATIONS: dict[Bound, str] = {
    "memory": "is bound by bandwidth: it moves data almost as fast as memory can.",
    "cache": "moves data faster than memory could, so it is fed from a cache.",
    "compute": "is bound by compute: it works the arithmetic units near their limit.",
    "latency": "is near neither ceiling: each of its steps waits for the one before.",
    "launch": "is so short that launching it is most of its cost.",
    "neither": "is near neither ceiling.",
    "unknown": "cannot be judged: the device's timers gave no times.",
}


class _Column(NamedTuple):
    title: str
    width: int
    value: Callable[[Row], float | None]
    text: Callable[[float], str]


def _rate(value: float) -> str:
    return "<0.01" if value < 0.01 else f"{value:.2f}" if value < 1 else units.significant(value)


def _calls(count: float) -> str:
    return f"{count:,}" if count < 1e6 else units.compact(count)


_COLUMNS = [
    _Column("calls", 8, lambda row: row.calls, _calls),
    _Column("median", 9, lambda row: row.median_ms, units.duration),
    _Column(
        "spread",
        7,
        lambda row: row.median_ms and (row.spread_ms or 0) / row.median_ms,
        lambda share: units.percent(share) if share < 10 else f"{units.compact(round(share))}×",
    ),
    _Column("time", 6, lambda row: row.time_share, units.percent),
    _Column("GB/s", 7, lambda row: row.gb_per_s, _rate),
    _Column("Gop/s", 7, lambda row: row.gops_per_s, _rate),
]
_FIGURES_WIDTH = _NAME_WIDTH + sum(column.width for column in _COLUMNS)


def kernel_table(profile: Profile, device: DeviceInfo, palette: Palette, width: int) -> list[Line]:
    trend_width = min(width - _FIGURES_WIDTH - 2, _MOST_TREND)
    if trend_width < _LEAST_TREND:
        trend_width = 0

    def line(row: Row, colour: str) -> Line:
        cells = ((column, column.value(row)) for column in _COLUMNS)
        figures = "".join(("–" if v is None else c.text(v)).rjust(c.width) for c, v in cells)
        trend = span("  " + sparkline(row.recent_ms, trend_width), palette.of_device(device))
        return [span(fitted(row.name, _NAME_WIDTH), colour), span(figures, colour), trend]

    titles = "kernel".ljust(_NAME_WIDTH) + "".join(c.title.rjust(c.width) for c in _COLUMNS)
    transfers = line(profile.transfers, palette.muted)
    if device.shares_host_memory and not profile.transfers.calls:
        transfers[1:] = [
            span("0".rjust(8) + "  the device shares the host's memory", palette.muted)
        ]
    host = line(Row(name="host", calls=0, time_share=profile.host_share), palette.muted)
    host[1] = span("–".rjust(8) + host[1].text[8:], palette.muted)
    return [
        [span(titles + ("  trend" if trend_width else ""), palette.muted, bold=True)],
        *(line(row, palette.text) for row in profile.kernels),
        transfers,
        host,
    ]


def limits_table(profile: Profile, palette: Palette, width: int) -> list[Line]:
    gauge_width = min((width - _NAME_WIDTH - _BOUND_WIDTH - 1) // 2, 30)
    bar_width = max(gauge_width - 6, 0)

    def gauge(share: float | None, colour: str) -> Line:
        figure = "–" if share is None else units.percent(share)
        drawn = bar(share or 0, bar_width, colour, palette.border)
        return [span(figure.rjust(5) + " ", colour), *drawn]

    def title(text: str, short: str, colour: str) -> Line:
        shown = text if len(text) < gauge_width else short
        return [span(fitted(" " + shown, 6 + bar_width), colour, bold=True)]

    lines = [
        [
            span("kernel".ljust(_NAME_WIDTH), palette.muted, bold=True),
            *title("bandwidth", "memory", palette.bandwidth),
            *title("compute", "comp.", palette.compute),
            span(" bound", palette.muted, bold=True),
        ]
    ]
    bound_colours = {
        "memory": palette.bandwidth,
        "cache": palette.bandwidth,
        "compute": palette.compute,
    }
    for row in profile.kernels:
        lines.append(
            [
                span(fitted(row.name, _NAME_WIDTH), palette.text),
                *gauge(row.bandwidth_share, palette.bandwidth),
                *gauge(row.compute_share, palette.compute),
                span(" " + row.bound, bound_colours.get(row.bound, palette.text)),
            ]
        )
    return lines


def verdict(profile: Profile, device: DeviceInfo, palette: Palette, width: int) -> list[Line]:
    """A sentence on the kernel that takes the most time."""
    row = max(profile.kernels, key=lambda row: row.total_ms or 0)
    share = f", with {units.percent(row.time_share)} of the time," if row.time_share else ""
    lines = wrapped(f"{row.name}{share} {_EXPLANATIONS[row.bound]}", width)
    notes = []
    if ceilings := device.measured:
        notes = wrapped(
            f"Shares are estimates, of the measured {units.with_unit(ceilings.gb_per_s, 'GB/s')} "
            f"and {units.with_unit(ceilings.gflops, 'GFLOP/s')}.",
            width,
        )
    return [[span(line, palette.text)] for line in lines] + [
        [span(line, palette.muted)] for line in notes
    ]
