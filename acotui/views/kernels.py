"""The kernel table, and each kernel's verdict."""

from collections.abc import Callable
from typing import NamedTuple

from acotui.devices.info import DeviceInfo
from acotui.profiling.profile import Profile, Row
from acotui.views import units
from acotui.views.palette import Palette
from acotui.views.text import Line, bar, fitted, paragraph, span, sparkline

_NAME_WIDTH = 13
_LEAST_TREND = 6
_MOST_TREND = 32
_BOUND_WIDTH, _FIGURE_WIDTH = 12, 5
_MUCH_IDLING = 0.25
_SHORT_TITLES = {"memory": "  mem", "cache": " cache", "compute": " comp"}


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
_FIGURES_WIDTH = sum(column.width for column in _COLUMNS)
TITLES = [column.title for column in _COLUMNS]


def figures_of(row: Row) -> list[str]:
    cells = ((column, column.value(row)) for column in _COLUMNS)
    return ["–" if value is None else column.text(value) for column, value in cells]


def _busiest(profile: Profile, most: int | None) -> list[tuple[int, Row]]:
    """With their places, and in their usual order."""
    by_time = sorted(enumerate(profile.kernels), key=lambda pair: -(pair[1].total_ms or 0))
    return sorted(by_time[:most], key=lambda pair: pair[0])


def name_width(profile: Profile, least: int = _NAME_WIDTH) -> int:
    """A name that starts with its device's id needs room for that too."""
    return least + max(len(row.device) + 1 if row.device else 0 for row in profile.kernels)


def kernel_table(
    profile: Profile, device: DeviceInfo, palette: Palette, width: int, most: int | None = None
) -> list[Line]:
    names = name_width(profile)
    trend_width = min(width - names - _FIGURES_WIDTH - 2, _MOST_TREND)
    if trend_width < _LEAST_TREND:
        trend_width = 0

    def line(row: Row, colour: str) -> Line:
        cells = zip(figures_of(row), _COLUMNS, strict=True)
        figures = "".join(text.rjust(column.width) for text, column in cells)
        trend = span("  " + sparkline(row.recent_ms, trend_width), palette.of_device(device))
        return [span(fitted(row.name, names), colour), span(figures, colour), trend]

    titles = "kernel".ljust(names) + "".join(c.title.rjust(c.width) for c in _COLUMNS)
    transfers = line(profile.transfers, palette.muted)
    if device.shares_host_memory and not profile.transfers.calls:
        transfers[1:] = [
            span("0".rjust(8) + "  the device shares the host's memory", palette.muted)
        ]
    host = line(Row(name="host", calls=0, time_share=profile.host_share), palette.muted)
    host[1] = span("–".rjust(8) + host[1].text[8:], palette.muted)
    return [
        [span(titles + ("  trend" if trend_width else ""), palette.muted, bold=True)],
        *(line(row, palette.text) for _, row in _busiest(profile, most)),
        transfers,
        host,
    ]


def roof_shares(row: Row, palette: Palette) -> dict[str, tuple[float | None, str]]:
    return {
        "memory": (row.bandwidth_share, palette.bandwidth),
        "cache": (row.cache_share, palette.bandwidth),
        "compute": (row.compute_share, palette.compute),
    }


def _bound_colour(row: Row, palette: Palette) -> str:
    return roof_shares(row, palette).get(row.bound, (None, palette.text))[1]


def limits_table(
    profile: Profile, palette: Palette, width: int, most: int | None = None
) -> list[Line]:
    names = name_width(profile)
    gauge_width = min((width - names - _BOUND_WIDTH) // 3, 22)
    has_bars = gauge_width > _FIGURE_WIDTH + 3

    def gauge(name: str, share: float | None, colour: str) -> Line:
        figure = "–" if share is None else units.percent(share)
        if not has_bars:
            return [span(figure.rjust(len(_SHORT_TITLES[name])), colour)]
        drawn = bar(share or 0, gauge_width - _FIGURE_WIDTH - 1, colour, palette.border)
        return [span(figure.rjust(_FIGURE_WIDTH) + " ", colour), *drawn]

    titles = [span("kernel".ljust(names), palette.muted, bold=True)]
    for name, (_, colour) in roof_shares(profile.transfers, palette).items():
        text = f" {name}".ljust(gauge_width) if has_bars else _SHORT_TITLES[name]
        titles.append(span(text, colour, bold=True))
    lines = [[*titles, span(" bound", palette.muted, bold=True)]]
    for index, row in _busiest(profile, most):
        shares = roof_shares(row, palette).items()
        gauges = (part for name, each in shares for part in gauge(name, *each))
        label = span(fitted(row.name, names), palette.of_kernel(index))
        lines.append([label, *gauges, span(" " + row.bound, _bound_colour(row, palette))])
    return lines


def headline(row: Row, palette: Palette) -> Line:
    share = f", {units.percent(row.time_share)} of the time" if row.time_share else ""
    bound = {
        "parallelism": "too little parallel work",
        "unknown": "no verdict",
        "neither": "near neither ceiling",
    }
    return [
        span(row.name, palette.text, bold=True),
        span(f"{share}: ", palette.muted),
        span(bound.get(row.bound, f"bound by {row.bound}"), _bound_colour(row, palette), bold=True),
    ]


def reason(row: Row, palette: Palette, width: int) -> list[Line]:
    return paragraph(row.reason, palette.text, width)


def idling(profile: Profile, palette: Palette, width: int) -> list[Line]:
    """A sentence on the host, if the device spends long waiting for it."""
    if profile.host_share < _MUCH_IDLING:
        return []
    text = (
        f"The device waits for the host {units.percent(profile.host_share)} of the time; "
        "longer launches, as on a larger input, would help."
    )
    return paragraph(text, palette.warning, width)


def verdict(row: Row, palette: Palette, width: int) -> list[Line]:
    return [headline(row, palette), *reason(row, palette, width)]
