"""A run's profile: one row for each kernel, one for transfers and one for the host."""

from dataclasses import dataclass, field

import msgspec

from acotui.devices.info import Ceilings
from acotui.profiling.timings import Timings
from acotui.profiling.verdict import Bound, judge
from acotui.profiling.work import Work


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
    bandwidth_share: float | None = None
    compute_share: float | None = None
    bound: Bound = "unknown"
    recent_ms: tuple[float, ...] = ()


class Profile(msgspec.Struct, frozen=True):
    kernels: tuple[Row, ...]
    transfers: Row
    # Wall time in which the device ran nothing: launch gaps and the worker's own work.
    host_ms: float
    host_share: float


@dataclass
class Ledger:
    """All that one kernel, or all transfers, have cost so far."""

    name: str
    timings: Timings = field(default_factory=Timings)
    work: Work = field(default_factory=Work)


def summarise(
    kernels: list[Ledger], transfers: Ledger, wall_seconds: float, ceilings: Ceilings | None
) -> Profile:
    busy = sum(ledger.timings.total_seconds or 0 for ledger in [*kernels, transfers])
    # A timed launch is slower than the untimed ones it stands for, so `busy` can be the larger.
    whole = max(wall_seconds, busy, 1e-12)
    return Profile(
        kernels=tuple(_row(ledger, whole, ceilings) for ledger in kernels),
        transfers=_row(transfers, whole, None),
        host_ms=1e3 * (whole - busy),
        host_share=1 - busy / whole,
    )


def _row(ledger: Ledger, whole_seconds: float, ceilings: Ceilings | None) -> Row:
    timings, work = ledger.timings, ledger.work
    seconds, quartiles = timings.total_seconds, timings.quartiles()
    if seconds is None or quartiles is None:
        return Row(name=ledger.name, calls=timings.calls)
    low, median, high = quartiles
    verdict = judge(Work().plus(work, 1 / timings.calls), seconds / timings.calls, ceilings)
    return Row(
        name=ledger.name,
        calls=timings.calls,
        timed_calls=timings.timed_calls,
        median_ms=1e3 * median,
        spread_ms=1e3 * (high - low),
        total_ms=1e3 * seconds,
        time_share=seconds / whole_seconds,
        gb_per_s=work.requested_bytes / seconds / 1e9,
        gops_per_s=work.operations / seconds / 1e9 if work.operations else None,
        bandwidth_share=verdict.bandwidth_share,
        compute_share=verdict.compute_share,
        bound=verdict.bound,
        recent_ms=tuple(1e3 * each for each in timings.recent),
    )
