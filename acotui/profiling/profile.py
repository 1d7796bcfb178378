"""A run's profile: one row for each kernel, one for transfers and one for the host."""

from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from acotui.devices.ceilings import Clock
from acotui.devices.resources import Resources
from acotui.profiling.roofs import Roofs
from acotui.profiling.timings import Distribution, Timings
from acotui.profiling.verdict import Bound, Launch, judge
from acotui.profiling.work import Work

# Counts are estimates and probes have errors, but a rate this far above its roof is wrong.
_IMPOSSIBLE = 1.1


class Row(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    calls: int
    timed_calls: int = 0
    median_ms: float | None = None
    # The interquartile range.
    spread_ms: float | None = None
    total_ms: float | None = None
    time_share: float | None = None
    gb_per_s: float | None = None
    gops_per_s: float | None = None
    # Of memory's roof.
    bandwidth_share: float | None = None
    cache_share: float | None = None
    compute_share: float | None = None
    bound: Bound = "unknown"
    reason: str = ""
    # These three are of the mean launch.
    work: Work | None = None
    teams: float | None = None
    occupancy: float | None = None
    resources: Resources | None = None
    distribution: Distribution | None = None
    recent_ms: tuple[float, ...] = ()


class Span(msgspec.Struct, frozen=True):
    """A kernel or a copy on the timeline."""

    name: str
    start_ms: float
    ms: float


class Profile(msgspec.Struct, frozen=True):
    kernels: tuple[Row, ...]
    transfers: Row
    # Wall time in which the device ran nothing: launch gaps and the worker's own work.
    host_ms: float
    host_share: float
    clock: Clock = "device"
    timeline: tuple[Span, ...] = ()

    @property
    def heaviest(self) -> Row:
        return max(self.kernels, key=lambda row: row.total_ms or 0)


@dataclass
class Ledger:
    """All that one kernel, or all transfers, have cost so far."""

    name: str
    teams_are: str = "teams"
    resources: Resources | None = None
    timings: Timings = field(default_factory=Timings)
    work: Work = field(default_factory=Work)
    teams: int = 0
    copy_seconds: float = 0


@dataclass(frozen=True)
class Capacity:
    """The teams that give each of a device's pipelines one, and that it is thought to hold."""

    pipelines: int
    resident_teams: int


def summarise(
    kernels: list[Ledger],
    transfers: Ledger,
    wall_seconds: float,
    roofs: Roofs | None,
    capacity: Capacity,
) -> Profile:
    busy = sum(ledger.timings.total_seconds or 0 for ledger in [*kernels, transfers])
    # A timed launch is slower than the untimed ones it stands for, so `busy` can be the larger.
    whole = max(wall_seconds, busy, 1e-12)
    return Profile(
        kernels=tuple(_judged(_row(each, whole), each, roofs, capacity) for each in kernels),
        transfers=_row(transfers, whole),
        host_ms=1e3 * (whole - busy),
        host_share=1 - busy / whole,
    )


def _row(ledger: Ledger, whole_seconds: float) -> Row:
    timings, work = ledger.timings, ledger.work
    row = Row(name=ledger.name, calls=timings.calls, resources=ledger.resources)
    if not (seconds := timings.total_seconds):
        return row
    low, median, high = timings.quartiles()
    return replace(
        row,
        timed_calls=timings.timed_calls,
        median_ms=1e3 * median,
        spread_ms=1e3 * (high - low),
        total_ms=1e3 * seconds,
        time_share=seconds / whole_seconds,
        gb_per_s=work.requested_bytes / seconds / 1e9,
        gops_per_s=work.operations / seconds / 1e9 if work.operations else None,
        work=work * (1 / timings.calls),
        distribution=timings.distribution(),
        recent_ms=tuple(1e3 * each for each in timings.recent),
    )


def _judged(row: Row, ledger: Ledger, roofs: Roofs | None, capacity: Capacity) -> Row:
    if not (row.work and row.total_ms and roofs):
        return replace(row, reason="It has no valid time." if row.calls else "It has not run.")
    seconds, teams = 1e-3 * row.total_ms / row.calls, ledger.teams / row.calls
    resources = ledger.resources or Resources()
    resident = resources.resident_teams or capacity.resident_teams
    occupancy = min(teams, resident) / resources.most_teams if resources.most_teams else None
    row = replace(row, teams=teams, occupancy=occupancy)

    rates = (row.gb_per_s, roofs.nearest_cache), (row.gops_per_s, roofs.operations)
    if any(1e9 * (rate or 0) > _IMPOSSIBLE * roof for rate, roof in rates):
        reason = (
            "Its rates would pass the ceilings, so they are withheld; measuring again would help."
        )
        return replace(row, gb_per_s=None, gops_per_s=None, reason=reason)

    assert row.work
    reach, fill = (min(1.0, teams / room) for room in (capacity.pipelines, resident))
    copy_seconds = ledger.copy_seconds / row.calls
    verdict = judge(Launch(row.work, seconds, copy_seconds, ledger.teams_are, reach, fill), roofs)
    from_memory = min(row.work.modelled_memory_bytes, roofs.memory * seconds)
    return replace(
        row,
        work=replace(row.work, modelled_memory_bytes=from_memory),
        bound=verdict.bound,
        reason=verdict.reason,
        bandwidth_share=verdict.memory_share,
        cache_share=verdict.cache_share,
        compute_share=verdict.compute_share,
    )
