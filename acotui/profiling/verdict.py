"""Which of a device's limits holds a kernel back, and what would help."""

from typing import Literal, NamedTuple

from acotui.profiling.roofs import Roofs
from acotui.profiling.work import Work

# "neither" is in old records only.
Bound = Literal[
    "memory",
    "cache",
    "compute",
    "latency",
    "launch",
    "transfer",
    "parallelism",
    "unknown",
    "neither",
]

# A roof is named only from this share up, which is Nsight Compute's rule.
NEAR_ROOF = 0.6
# Where memory would need this much longer than the kernel took, the model has missed a cache.
_BEYOND_MEMORY = 1.2
# That can be so only for a launch of no more than a few times the cache's size.
_LARGEST_CACHES = 4
# A kernel with no chain of steps lacks parallel work if it fills no more of the device than this.
_SPARSE = 0.5
# A kernel within this many empty ones is mostly launch.
_EMPTY_KERNELS = 3
_IMPOSSIBLE = 2

PAST_THE_CEILINGS = (
    "Its counts would pass the measured ceilings; acotui devices --measure would renew those."
)


class Launch(NamedTuple):
    """A kernel's mean launch."""

    work: Work
    seconds: float
    # Of the copies that feed it or fetch its results.
    copy_seconds: float = 0
    # What its teams work on, in the plural.
    teams_are: str = "teams"
    # The share of the device's pipelines that have a team, and of its room for teams that is taken.
    reach: float = 1
    fill: float = 1


class Verdict(NamedTuple):
    bound: Bound
    reason: str
    memory_share: float | None = None
    cache_share: float | None = None
    compute_share: float | None = None


def _busiest_unit(work: Work, roofs: Roofs) -> tuple[float, str]:
    """The least seconds that the arithmetic takes, and what takes them."""
    return max(
        (work.instructions / roofs.instructions, "instructions"),
        (work.operations / roofs.operations, "operations"),
        (work.float_operations / roofs.floats, "FP32 operations"),
        (work.double_operations / roofs.doubles, "FP64 operations"),
        (work.special_operations / roofs.specials, "roots and logarithms"),
    )


def judge(launch: Launch, roofs: Roofs) -> Verdict:
    work, seconds, teams = launch.work, launch.seconds, launch.teams_are
    computing, unit = _busiest_unit(work, roofs)
    streaming = max(work.modelled_streaming_seconds, work.requested_bytes / roofs.nearest_cache)
    scattered = work.modelled_scattered_seconds
    floors = work.modelled_memory_seconds, max(streaming, scattered), computing
    memory, cache, compute = (min(floor / seconds, 1.0) for floor in floors)
    highest = max(floors)
    could_be_cached = work.distinct_bytes <= _LARGEST_CACHES * roofs.cache_bytes

    # The probes' errors and the counts' do not come to this.
    if max(floors[1:]) > _IMPOSSIBLE * seconds:
        return Verdict("unknown", PAST_THE_CEILINGS)

    bound: Bound
    if launch.copy_seconds > seconds:
        bound = "transfer"
        reason = (
            f"Its copies take {launch.copy_seconds / seconds:,.1f} times as long as it runs; "
            "keeping the data on the device would help."
        )
    elif seconds < max(_EMPTY_KERNELS * roofs.launch_seconds, roofs.queued_seconds):
        bound = "launch"
        reason = "Launching it is much of its cost; fewer, larger launches would help."
    elif highest >= NEAR_ROOF * seconds:
        if highest == computing:
            bound = "compute"
            reason = (
                f"It does {_about(compute)} of the {unit} that the device can; "
                "only fewer of them, or more cores, would help."
            )
        elif could_be_cached and work.modelled_memory_seconds > _BEYOND_MEMORY * seconds:
            bound = "cache"
            reason = (
                "It moves data faster than memory could, so the last cache feeds it; "
                "fewer or narrower values would help."
            )
        elif highest == work.modelled_memory_seconds:
            bound = "memory"
            reason = (
                f"Its data outgrows the cache and takes {_about(memory)} of what memory gives; "
                "fewer or narrower values would help."
            )
        else:
            bound = "cache"
            reason = (
                f"Its scattered accesses take {_about(cache)} of what the cache gives; "
                "a smaller table, or a more orderly walk, would help."
                if scattered > streaming
                else f"Its data fits in the cache and takes {_about(cache)} of what that gives; "
                "holding values in registers would help."
            )
    elif compute >= NEAR_ROOF * launch.reach or (
        launch.fill <= _SPARSE and not work.dependent_steps
    ):
        bound = "parallelism"
        reason = (
            f"It fills {_about(launch.fill)} of the device, and leaves the rest idle; "
            f"more {teams} at once would help."
        )
    else:
        bound = "latency"
        cause = "No roof is near, so it must be waiting on its own loads and results"
        if work.dependent_steps > 1:
            cause = f"Each of its {work.dependent_steps:,.0f} steps waits for the one before"
        cure = f"only shorter waits would help, as the device runs no more {teams} at once"
        if launch.fill < 1:
            cure = f"more {teams} at once would fill the waits"
        reason = f"{cause}; {cure}."
    return Verdict(bound, reason, memory, cache, compute)


def _about(share: float) -> str:
    return "about all" if share > 0.995 else f"about {share:.0%}" if share >= 0.01 else "under 1%"
