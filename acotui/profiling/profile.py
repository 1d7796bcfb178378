"""A run's profile: one row for each kernel, one for transfers and one for the host."""

from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from acotui.devices.ceilings import Clock
from acotui.devices.resources import Resources
from acotui.profiling.roofs import Roofs
from acotui.profiling.timings import Distribution, Timings
from acotui.profiling.verdict import PAST_THE_CEILINGS, Bound, Launch, judge
from acotui.profiling.work import Work

# Counts are estimates and probes have errors, but a rate this far above its roof is wrong.
_IMPOSSIBLE = 1.1
MOST_KERNELS = 64


class Row(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    calls: int
    timed_calls: int = 0
    median_ms: float | None = None
    # The interquartile range.
    spread_ms: float | None = None
    mean_ms: float | None = None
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
    # Its id, in a run that several share. The name then starts with it too.
    device: str | None = None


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

    def rated_on(self, device: str) -> "Profile":
        """For a roofline. Other devices' kernels keep their places, and so their colours."""
        rows = (
            row if row.device in (None, device) else replace(row, gops_per_s=None)
            for row in self.kernels
        )
        return replace(self, kernels=tuple(rows))

    @property
    def heaviest(self) -> Row:
        return max(self.kernels, key=lambda row: row.total_ms or 0)


class _Totals(NamedTuple):
    calls: int = 0
    work: Work = Work()
    teams: int = 0
    copy_seconds: float = 0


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
    _warm_up: _Totals = field(default_factory=_Totals)

    def _totals(self) -> _Totals:
        return _Totals(self.timings.calls, self.work, self.teams, self.copy_seconds)

    def end_warm_up(self) -> None:
        if self.timings.timed_calls:
            self._warm_up = self._totals()
            self.timings.end_warm_up()

    def mean_launch(self) -> tuple[Launch, float]:
        """Since the warm-up, where there has been enough since. With its teams."""
        now = self._totals()
        before = self._warm_up if self.timings.is_past_warm_up else _Totals()
        each = 1 / (now.calls - before.calls)
        work = (now.work - before.work) * each
        copying = (now.copy_seconds - before.copy_seconds) * each
        launch = Launch(work, self.timings.mean_seconds(), copying, self.teams_are)
        return launch, (now.teams - before.teams) * each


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
        kernels=tuple(_judged(*_row(each, whole), roofs, capacity) for each in kernels),
        transfers=_row(transfers, whole)[0],
        host_ms=1e3 * (whole - busy),
        host_share=1 - busy / whole,
    )


def _row(ledger: Ledger, whole_seconds: float) -> tuple[Row, Launch | None]:
    """With its mean launch, if it has a time."""
    timings = ledger.timings
    row = Row(name=ledger.name, calls=timings.calls, resources=ledger.resources)
    if not (seconds := timings.total_seconds):
        return row, None
    low, median, high = timings.quartiles()
    mean, teams = ledger.mean_launch()
    row = replace(
        row,
        timed_calls=timings.timed_calls,
        median_ms=1e3 * median,
        spread_ms=1e3 * (high - low),
        total_ms=1e3 * seconds,
        time_share=seconds / whole_seconds,
        mean_ms=1e3 * mean.seconds,
        gb_per_s=mean.work.requested_bytes / mean.seconds / 1e9,
        gops_per_s=mean.work.operations / mean.seconds / 1e9 or None,
        work=mean.work,
        teams=teams,
        distribution=timings.distribution(),
        recent_ms=tuple(1e3 * each for each in timings.recent),
    )
    return row, mean


def _judged(row: Row, launch: Launch | None, roofs: Roofs | None, capacity: Capacity) -> Row:
    if not (launch and roofs):
        return replace(row, reason="It has no valid time." if row.calls else "It has not run.")
    teams, held = row.teams or 0, row.resources or Resources()
    resident = held.resident_teams or capacity.resident_teams
    from_memory = min(launch.work.modelled_memory_bytes, roofs.memory * launch.seconds)
    row = replace(
        row,
        work=replace(launch.work, modelled_memory_bytes=from_memory),
        occupancy=min(teams, resident) / held.most_teams if held.most_teams else None,
    )
    rates = (row.gb_per_s, roofs.nearest_cache), (row.gops_per_s, roofs.operations)
    if any(1e9 * (rate or 0) > _IMPOSSIBLE * roof for rate, roof in rates):
        return replace(row, gb_per_s=None, gops_per_s=None, reason=PAST_THE_CEILINGS)

    reach, fill = (min(1.0, teams / room) for room in (capacity.pipelines, resident))
    verdict = judge(launch._replace(reach=reach, fill=fill), roofs)
    return replace(
        row,
        bound=verdict.bound,
        reason=verdict.reason,
        bandwidth_share=verdict.memory_share,
        cache_share=verdict.cache_share,
        compute_share=verdict.compute_share,
    )
