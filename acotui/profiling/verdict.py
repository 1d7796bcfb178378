"""Which of a device's limits holds a kernel back, if any does."""

from typing import Literal, NamedTuple

from acotui.devices.info import Ceilings
from acotui.profiling.work import Work

Bound = Literal["memory", "cache", "compute", "latency", "launch", "neither", "unknown"]

# A ceiling is named only from this share up, which is Nsight Compute's rule.
NEAR_CEILING = 0.6
# A kernel within this many empty launches is mostly launch.
_LAUNCHES = 3


class Verdict(NamedTuple):
    bound: Bound
    bandwidth_share: float | None = None
    compute_share: float | None = None


def judge(launch: Work, seconds: float, ceilings: Ceilings | None) -> Verdict:
    """`launch` and `seconds` are a mean launch's."""
    if ceilings is None:
        return Verdict("unknown")
    bandwidth = launch.distinct_bytes / seconds / (ceilings.gb_per_s * 1e9)
    compute = launch.operations / seconds / (ceilings.gflops * 1e9)
    bound: Bound
    if max(bandwidth, compute) >= NEAR_CEILING:
        # More than memory can give must have come from a cache.
        bound = "compute" if compute > bandwidth else "cache" if bandwidth > 1 else "memory"
    elif seconds < _LAUNCHES * ceilings.launch_us * 1e-6:
        bound = "launch"
    else:
        bound = "latency" if launch.dependent_steps else "neither"
    return Verdict(bound, min(bandwidth, 1.0), min(compute, 1.0))
