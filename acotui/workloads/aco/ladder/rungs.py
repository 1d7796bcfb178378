"""The ladder's rungs: what each is called, what it changes, and where it changes nothing."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from acotui.devices.info import DeviceInfo

# Each is the name of the option that chooses its rung.
Stage = Literal["construction", "pheromone"]

PUBLISHED_CANDIDATES = 30


class StageKernels(NamedTuple):
    # The one that the rungs differ in, and the figure that counts the tours that it has done.
    main: str
    figure: str
    # One pass over the matrices, which belongs to the stage's time too.
    helper: str


KERNELS: dict[Stage, StageKernels] = {
    "construction": StageKernels("build_tours", "tours built", "weigh_edges"),
    "pheromone": StageKernels("deposit", "tours laid", "evaporate"),
}


class Rung(NamedTuple):
    title: str
    # From the rung before.
    change: str


_READ_ONLY = Rung(
    "+ read-only path", "The tables are read through the read-only path, once that of textures."
)

RUNGS: dict[Stage, dict[int, Rung]] = {
    "construction": {
        1: Rung(
            "a thread per ant",
            "Each ant is one thread, which works out every city's weight anew at every step.",
        ),
        2: Rung(
            "+ stored weights",
            "A kernel of their own works out the weights once, and the ants only read them.",
        ),
        3: Rung(
            "+ inline generator",
            "Random numbers come from a hash in registers, and no longer from a library's kind of "
            "generator with its state in global memory.",
        ),
        4: Rung(
            "+ nearest neighbours",
            "An ant draws among its nearest cities, and looks at the rest only when all of those "
            "are visited.",
        ),
        5: Rung(
            "+ local visited set",
            "The visited set moves from bytes in global memory to bits in local memory.",
        ),
        6: _READ_ONLY,
        7: Rung(
            "a team per ant",
            "A team builds each tour, with a lane for each city of a tile. It gives up the "
            "neighbour lists and the read-only path, and looks at every city again.",
        ),
        8: _READ_ONLY,
    },
    "pheromone": {
        1: Rung(
            "atomic, tiled",
            "Each ant's tour is staged in local memory, and added to its edges atomically.",
        ),
        2: Rung("atomic", "The tours are read straight from global memory."),
        3: Rung(
            "gather, halved, tiled",
            "Nothing is atomic: a lane for each edge looks for it in every tour, through local "
            "memory, and writes both of its directions.",
        ),
        4: Rung(
            "gather, tiled",
            "Each direction of an edge has a lane of its own, which doubles the work.",
        ),
        5: Rung("gather", "Every lane reads every tour straight from global memory."),
    },
}

_USUAL: dict[Stage, Rung] = {
    "construction": Rung(
        "acotui's own",
        "What Ant System uses off the ladder: a team for each ant, which tries a city's three "
        "heaviest neighbours first. Its weights are worked out with the trails.",
    ),
    "pheromone": Rung(
        "acotui's own",
        "What Ant System uses off the ladder: a team for each city asks every ant where it went "
        "from there. The same pass evaporates, and works out the next weights.",
    ),
}

# Each stage ends with None, which stands for the usual kernel.
EVERY_RUNG = [(stage, number) for stage, rungs in RUNGS.items() for number in (*rungs, None)]


def is_on_ladder(options: Mapping[str, object]) -> bool:
    return any(options.get(stage) for stage in RUNGS)


def described(stage: Stage, number: int | None) -> Rung:
    return RUNGS[stage][number] if number else _USUAL[stage]


def caveat(stage: Stage, number: int | None, device: DeviceInfo) -> str | None:
    """Where a rung does not mean on this device what it meant on the published one."""
    is_cpu = device.kind == "CPU"
    match stage, number:
        case "construction", 6 | 8 if device.architecture:
            return "On this card that path leads to the same cache as other loads."
        case "construction", 6 | 8:
            lack = "A CPU has no such path" if is_cpu else "acotui has that path only for NVIDIA"
            return f"{lack}, so this is the code of the rung before, and any difference is noise."
        case "construction", 5 if is_cpu:
            return "A CPU's local memory is ordinary memory, so only the packing into bits is new."
        case "construction", 7 if is_cpu:
            return "On a CPU a team is one thread, and its lanes are those of a vector."
        case "pheromone", int() if is_cpu:
            return "A CPU's local memory is ordinary memory, so a tile there is only a copy."
    return None
