"""What two rungs mean for the kernels and their memory. `ladder.h` is the other half."""

from dataclasses import dataclass

import numpy as np

from acotui.devices.device import Defines
from acotui.devices.teams import TeamShape
from acotui.workloads.aco.ladder.weights import LEAST_POWER, MOST_POWER
from acotui.workloads.memory import Shape, rounded_up

ROULETTE_AMONG_NEIGHBOURS = (4, 5, 6)
HALVED_GATHER = 3

SUMMARIES = 2048
TILE = 256
GENERATOR_WORDS = 6
WALK = np.dtype([("length", "u8"), ("sectors", "u8"), ("scans", "u8")])
SUMMARY = np.dtype([("best_so_far", "u8"), ("length_sum", "f4")], align=True)

# Left for the driver, the team's own use and the tiles.
_SPARE_LOCAL_BYTES = 1024


@dataclass(frozen=True)
class Plan:
    construction: int
    pheromone: int
    cities: int
    ants: int
    candidates: int
    symmetric: bool
    distance_bytes: int
    team: TeamShape

    @property
    def stored_weights(self) -> bool:
        return self.construction >= 2

    @property
    def inline_generator(self) -> bool:
        return self.construction >= 3

    @property
    def nearby(self) -> int:
        has_lists = self.construction in ROULETTE_AMONG_NEIGHBOURS
        return min(self.candidates, self.cities - 1) if has_lists else 0

    @property
    def local_visited(self) -> bool:
        return self.construction >= 5

    @property
    def team_per_ant(self) -> bool:
        return self.construction >= 7

    @property
    def gathers(self) -> bool:
        return self.pheromone >= 3

    @property
    def halved(self) -> bool:
        return self.pheromone == HALVED_GATHER

    @property
    def tiled(self) -> bool:
        return self.pheromone in (1, 3, 4)

    @property
    def stride(self) -> int:
        return rounded_up(self.cities, max(32, self.team.width))

    @property
    def building_teams(self) -> int:
        return self.ants if self.team_per_ant else -(-self.ants // self.team.size)

    @property
    def gathering_teams(self) -> int:
        cells = self.cities * (self.cities - 1) // 2 if self.halved else self.cities**2
        return -(-cells // self.team.width)

    def teams_that_fit(self, local_memory_bytes: int) -> int:
        """In one group, with their visited sets."""
        if not self.local_visited:
            return self.team.per_group
        each = self.stride if self.team_per_ant else self.stride // 8 * self.team.size
        return min(self.team.per_group, (local_memory_bytes - _SPARE_LOCAL_BYTES) // each)

    @property
    def kernel_files(self) -> tuple[str, ...]:
        deposit = "gather" if self.gathers else "scatter"
        names = ["weigh_edges"] * self.stored_weights
        names += "build_tours", "rank_tours", deposit, "evaporate"
        return tuple(f"aco/ladder/{name}.cl" for name in names)

    def defines(self) -> Defines:
        return {
            "CITIES": self.cities,
            "STRIDE": self.stride,
            "Distance": f"u{8 * self.distance_bytes}",
            "SYMMETRIC": int(self.symmetric),
            "STORED_WEIGHTS": int(self.stored_weights),
            "INLINE_GENERATOR": int(self.inline_generator),
            "NEARBY": self.nearby,
            "LOCAL_VISITED": int(self.local_visited),
            "READ_ONLY_PATH": int(self.construction in (6, 8)),
            "TEAM_PER_ANT": int(self.team_per_ant),
            "TILED": int(self.tiled),
            "HALVED": int(self.halved),
            "TILE": TILE,
            "GENERATOR_WORDS": GENERATOR_WORDS,
            "LEAST_POWER": f"{LEAST_POWER}.0f",
            "MOST_POWER": f"{MOST_POWER}.0f",
        }

    def buffers(self) -> dict[str, Shape]:
        """A rung that has no use for one gets a stub."""
        matrix, ants, stub = (self.cities, self.stride), self.ants, (1,)
        kept = np.dtype([("length", "u8"), ("cities", "u2", self.stride)])
        return {
            "distances": (matrix, np.dtype(f"u{self.distance_bytes}")),
            "trails": (matrix, np.dtype("f4")),
            "deposits": (matrix, np.dtype("u4")),
            "weights": (matrix if self.stored_weights else stub, np.dtype("f4")),
            "neighbours": ((self.cities, self.nearby) if self.nearby else stub, np.dtype("u2")),
            "visited": (stub if self.local_visited else (ants, self.stride), np.dtype("u1")),
            "generators": (
                stub if self.inline_generator else (ants, GENERATOR_WORDS),
                np.dtype("u4"),
            ),
            "tours": ((ants, self.cities + 1), np.dtype("u2")),
            "walks": ((ants,), WALK),
            "amounts": ((ants,), np.dtype("u4")),
            "best": (stub, kept),
            "latest": (stub, kept),
            "summaries": ((SUMMARIES,), SUMMARY),
        }
