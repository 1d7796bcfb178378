"""What a kernel's verdict rests on."""

from acotui.devices.resources import Resources
from acotui.profiling.profile import Profile, Row
from acotui.profiling.verdict import NEAR_ROOF
from acotui.views import units
from acotui.views.kernels import roof_shares
from acotui.views.palette import Palette
from acotui.views.text import Line, bar, span, wrapped

_LABEL_WIDTH = 14


def _facts(row: Row, profile: Profile) -> dict[str, str]:
    facts = {}
    if row.median_ms and row.mean_ms:
        mean = units.duration(row.mean_ms)
        facts["time"] = (
            f"median {units.duration(row.median_ms)}, mean {mean}; {row.timed_calls:,} of "
            f"{row.calls:,} launches timed, by the {profile.clock}'s clock"
        )
    if work := row.work:
        kinds = {
            "integer": work.integer_operations,
            "FP32": work.float_operations,
            "FP64": work.double_operations,
            "roots and logs": work.special_operations,
        }
        counts = (f"{units.compact(round(count))} {kind}" for kind, count in kinds.items() if count)
        requested, distinct, missed = (
            units.size(round(size))
            for size in (work.requested_bytes, work.distinct_bytes, work.modelled_memory_bytes)
        )
        facts["bytes"] = f"{requested} requested a launch, {distinct} distinct"
        facts["from memory"] = f"{missed}, by the model; the rest from caches"
        facts["operations"] = ", ".join(counts) or "none"
        facts["instructions"] = f"{units.compact(round(work.instructions))}, loads and branches too"
    held = row.resources or Resources()
    if row.teams:
        room = f"; the device holds {held.resident_teams:,} at once" if held.resident_teams else ""
        facts["teams"] = f"{row.teams:,.0f} a launch{room}"
    return facts | {
        "occupancy": units.percent(row.occupancy) if row.occupancy else units.UNKNOWN,
        "registers": f"{held.registers} a thread" if held.registers else units.UNKNOWN,
        "local memory": _size_of(held.local_memory_bytes, "a work-group"),
        "spills": _size_of(held.spilled_bytes, "a thread"),
        "source": f"kernels/{held.source}" if held.source else units.UNKNOWN,
    }


def _size_of(size: int | None, whose: str) -> str:
    return units.UNKNOWN if size is None else f"{units.size(size)} {whose}" if size else "none"


def evidence(row: Row, profile: Profile, palette: Palette, width: int) -> list[Line]:
    lines: list[Line] = []
    cells = min(40, width - _LABEL_WIDTH - 12)
    for name, (share, colour) in roof_shares(row, palette).items():
        if share is not None:
            figure = span(units.percent(share).rjust(4) + " ", colour, bold=share >= NEAR_ROOF)
            label = span(f"{name} roof".ljust(_LABEL_WIDTH), palette.muted)
            lines.append([label, figure, *bar(share, cells, colour, palette.border)])
    for name, fact in _facts(row, profile).items():
        colour = palette.muted if fact == units.UNKNOWN else palette.text
        for index, text in enumerate(wrapped(fact, width - _LABEL_WIDTH)):
            label = span(("" if index else name).ljust(_LABEL_WIDTH), palette.muted)
            lines.append([label, span(text, colour)])
    return lines


def build_log(log: str, palette: Palette, width: int) -> list[Line]:
    said = [part for line in log.splitlines() for part in wrapped(line, width)]
    return [[span(line, palette.muted)] for line in said or ["The compiler said nothing."]]
