"""The shape of the islands in device memory. `kernels/genetic/island.h` is the other half."""

from dataclasses import dataclass

import numpy as np

from acotui.devices.device import Defines
from acotui.workloads.distances import Distances, city_type
from acotui.workloads.memory import Shape, rounded_up
from acotui.workloads.readings import TALLY

KERNEL_FILES = ("genetic/evolve.cl", "genetic/migrate.cl")

TABLE_UP_TO = 2500
TALLIES = 1024

_NEIGHBOURS = 16
EVENTS = (
    "crossovers",
    "cities_passed",
    "idle_crossovers",
    "mutations",
    "children_kept",
    "mutants_kept",
    "arrivals",
)
_ISLAND_COUNTS = ("best_length", *EVENTS, "epoch_of_last_arrival")
_ISLAND = np.dtype(
    [*((name, "u8") for name in _ISLAND_COUNTS), ("best", "i4"), ("unshared_edges", "i4")]
)


@dataclass(frozen=True)
class Plan:
    cities: int
    distances: Distances
    symmetric: bool
    islands: int
    population: int
    migration: str

    @property
    def neighbours(self) -> int:
        return min(_NEIGHBOURS, self.cities - 1)

    @property
    def stride(self) -> int:
        return rounded_up(self.cities, 16)

    def defines(self) -> Defines:
        return {
            **self.distances.defines(self.cities),
            "STRIDE": self.stride,
            "SYMMETRIC": int(self.symmetric),
            "POPULATION": self.population,
            "NEIGHBOURS": self.neighbours,
            "MIGRATION": f"MIGRATION_{self.migration.upper()}",
        }

    def buffers(self) -> dict[str, Shape]:
        city, length = city_type(self.cities), np.dtype("u8")
        champion = np.dtype([("length", "u8"), ("island", "u8"), ("tour", city, self.stride)])
        return {
            "distances": self.distances.shape(self.cities),
            "neighbours": ((self.cities, self.neighbours), city),
            "members": ((self.islands, self.population, 2, self.stride), city),
            "lengths": ((self.islands, self.population), length),
            "children": ((self.islands, self.stride), city),
            "islands": ((self.islands,), _ISLAND),
            "leaders": ((self.islands, self.stride), city),
            "leader_lengths": ((self.islands,), length),
            "champion": ((1,), champion),
            "tallies": ((TALLIES,), TALLY),
        }
