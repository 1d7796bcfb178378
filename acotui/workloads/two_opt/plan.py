"""The climbers in device memory. `kernels/two_opt/climber.h` is the other half."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from acotui.devices.device import Defines
from acotui.devices.teams import TeamShape
from acotui.workloads.distances import Distances, city_type
from acotui.workloads.memory import Shape, rounded_up

RESTING = 0
TABLE_UP_TO = 512

# The widest team reads this many cities or entries at a time, and so runs over their end.
_LARGEST_BATCH = 256
EVENTS = (
    "turns",
    "layouts",
    "blocks",
    "new_edge_sweeps",
    "suspects",
    "entries_updated",
    "cities_swapped",
)
_ACCOUNT = np.dtype(
    [
        *((name, "u8") for name in ("effort", "moves_tried")),
        *((name, "u4") for name in EVENTS),
        *((name, "i4") for name in ("round", "is_idle")),
    ],
    align=True,
)
_CLIMBER_COUNTS = "phase moves_made waypoints long_edges blocks_swept listed has_searched"


@dataclass(frozen=True)
class Plan:
    cities: int
    distances: Distances
    pruned: bool
    climbers: int
    # The teams that work for each climber.
    crew: int

    @property
    def kernel_files(self) -> tuple[str, ...]:
        return f"two_opt/{'crew' if self.crew > 1 else 'climb'}.cl", "two_opt/copy_tour.cl"

    def columns(self, team: TeamShape) -> int:
        """A lane's edges. More share more distances, but waste more along the diagonal."""
        return 2 if not self.pruned and self.cities < 12 * team.width else 4

    @property
    def movers(self) -> int:
        return min(self.crew, -(-self.cities // 256))

    @property
    def shortlist(self) -> int:
        """A sweep aims to list an entry for each city, and often misses."""
        return rounded_up(4 * self.cities + 64, 16) if self.pruned else 16

    @property
    def stride(self) -> int:
        return rounded_up(self.cities + 1 + _LARGEST_BATCH, 16)

    @property
    def results(self) -> int:
        """Room for the climbs of a round, which are the more the fewer the cities."""
        return max(2**14, self.climbers * min(128, 4 + 2**14 // self.cities))

    def defines(self, team: TeamShape) -> Defines:
        return {
            **self.distances.defines(self.cities),
            "STRIDE": self.stride,
            "PRUNED": int(self.pruned),
            "SHORTLIST": self.shortlist,
            "ENTRY_ROOM": self.shortlist + _LARGEST_BATCH,
            # The more cities, the nearer the best moves come to twice the longest edge.
            "FIRST_STRIDE": f"{min(1.4, 3 * self.cities ** (-1 / 3)):.4f}f",
            "COLUMNS": self.columns(team),
            "RESULTS": self.results,
            "LOOKERS": self.crew,
            "MOVERS": self.movers,
        }

    def buffers(self) -> dict[str, Shape]:
        city, length = city_type(self.cities), self.distances.length_type
        move = np.dtype([("gain", length), ("first", "i4"), ("second", "i4")], align=True)
        climber: np.dtype[Any] = np.dtype(
            [
                *((name, "u8") for name in ("number", "length", "kept_number", "kept_length")),
                ("account", _ACCOUNT),
                ("move", move),
                ("floor", length),
                ("stride", "f4"),
                *((name, "i4") for name in _CLIMBER_COUNTS.split()),
            ],
            align=True,
        )
        find = np.dtype([("move", move), ("listed", "i4"), ("suspects", "i4")], align=True)
        entries = self.shortlist + _LARGEST_BATCH
        space = (16 + 3 * city.itemsize) * self.stride + (8 + length.itemsize) * entries + 16
        return {
            "distances": self.distances.shape(self.cities),
            "spots": ((self.cities, 4), np.dtype("f4")),
            "start": ((self.cities,), city),
            "copy": ((self.cities,), city),
            "spaces": ((self.climbers, space), np.dtype("u1")),
            "climbers": ((self.climbers,), climber),
            "midway": ((self.climbers,), climber),
            "finds": ((self.climbers, self.crew), find),
            "tickets": ((2,), np.dtype("u4")),
            "results": ((self.results,), np.dtype("u8")),
        }
