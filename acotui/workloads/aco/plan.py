"""The shape of a colony in device memory. `kernels/aco/colony.h` is the other half."""

from dataclasses import dataclass

import numpy as np

from acotui.devices.device import Defines
from acotui.devices.teams import TeamShape
from acotui.workloads.memory import Shape, rounded_up

KERNEL_FILES = ("aco/build_tours.cl", "aco/keep_best.cl", "aco/update_trails.cl")

TALLIES = 2048
FAVOURITES = 3
WALK = np.dtype(
    [("length", "u8"), ("nearby_steps", "u2"), ("scans", "u2"), ("scanned_blocks", "u4")]
)
EVENTS = ("nearby_steps", "scans", "scanned_blocks", "tours_kept")
TALLY = np.dtype(
    [
        *((name, "u8") for name in ("best_so_far", "nearby_steps", "scans", "scanned_blocks")),
        ("length_sum", "f4"),
        ("tours_kept", "u4"),
    ]
)

# Enough ants to fill the largest GPU. More than this take turns with the same memory.
_MAX_ROUND_ANTS = 8192
# With THE_REST, these fill one warp.
_FULL_RULE_NEARBY = 31
# Shorter rows are quicker to scan whole than to prune.
_MOST_CITIES_UNBOUNDED = 8192
# Left for the driver's and the team's own use.
_SPARE_LOCAL_BYTES = 1024


@dataclass(frozen=True)
class Plan:
    cities: int
    ants: int
    candidates: int
    symmetric: bool
    distance_bytes: int
    team: TeamShape

    @property
    def full_rule(self) -> bool:
        return not 0 < self.candidates < self.cities - 1

    @property
    def nearby(self) -> int:
        return min(_FULL_RULE_NEARBY, self.cities - 1) if self.full_rule else self.candidates

    @property
    def slots(self) -> int:
        return rounded_up(self.nearby + self.full_rule, self.team.width)

    @property
    def stride(self) -> int:
        return rounded_up(self.cities, max(32, self.team.width))

    @property
    def bounded_scans(self) -> bool:
        return not self.full_rule and self.cities > _MOST_CITIES_UNBOUNDED

    @property
    def round_ants(self) -> int:
        rounds = -(-self.ants // _MAX_ROUND_ANTS)
        return -(-self.ants // rounds)

    def tile(self, local_memory_bytes: int) -> int:
        fitting = (local_memory_bytes - _SPARE_LOCAL_BYTES) // (4 * self.team.per_group)
        tiles = -(-self.stride // (fitting // self.team.width * self.team.width))
        return rounded_up(-(-self.stride // tiles), self.team.width)

    def defines(self, local_memory_bytes: int) -> Defines:
        return {
            "CITIES": self.cities,
            "STRIDE": self.stride,
            "Distance": f"u{8 * self.distance_bytes}",
            "FAVOURITES": FAVOURITES,
            "SLOTS": self.slots,
            "FULL_RULE": int(self.full_rule),
            "BOUNDED_SCANS": int(self.bounded_scans),
            "SYMMETRIC": int(self.symmetric),
            "ROUND_ANTS": self.round_ants,
            "TILE": self.tile(local_memory_bytes),
        }

    def buffers(self) -> dict[str, Shape]:
        matrix, lists = (self.cities, self.stride), (self.cities, self.slots)
        kept = np.dtype([("length", "u8"), ("next", "u2", self.stride)])
        return {
            "distances": (matrix, np.dtype(f"u{self.distance_bytes}")),
            "trails": (matrix, np.dtype("f4")),
            "weights": (matrix, np.dtype("f4")),
            "bounds": (
                (self.cities, self.stride // 32 if self.bounded_scans else 1),
                np.dtype("f4"),
            ),
            "nearby_cities": (lists, np.dtype("u2")),
            "nearby_weights": (lists, np.dtype("f4")),
            "favourites": ((self.cities, rounded_up(8 * FAVOURITES + 4, 16)), np.dtype("u1")),
            "links": ((-(-self.cities // 16), self.round_ants, 16), np.dtype("u4")),
            "walks": ((self.round_ants,), WALK),
            "rewards": ((self.round_ants,), np.dtype("f4")),
            "best": ((1,), kept),
            "latest": ((1,), kept),
            "tallies": ((TALLIES,), TALLY),
        }
