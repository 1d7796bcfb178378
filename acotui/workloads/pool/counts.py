"""The bytes and operations of a pool's kernels, by the functions of `kernels/pool/`."""

from collections.abc import Mapping
from typing import NamedTuple

from acotui.profiling.work import Work
from acotui.workloads.distances import city_type
from acotui.workloads.pool.plan import EFFORTS, PoolPlan
from acotui.workloads.tariff import Tariff

# Of a row of the table, searches read the few lines about its diagonal.
_ROW_BYTES_IN_USE = 256
# About forty cities, with their neighbours.
_REACH_OF_A_PATCH = 2048


class Prices(NamedTuple):
    """Of one kernel: what each of its teams does anyway, and each thing that teams count."""

    team: Work
    efforts: Mapping[str, Work]
    # A team meets about so many of the bytes that all teams share, which are so many in all.
    reach: float
    shared_bytes: float

    def of_teams(self, teams: int) -> Work:
        shared = min(teams * self.reach, self.shared_bytes)
        return teams * self.team + Work(distinct_bytes=shared)

    def of_efforts(self, counts: Mapping[str, int]) -> Work:
        return sum((counts[name] * work for name, work in self.efforts.items()), Work())


class Counts:
    def __init__(self, plan: PoolPlan, tariff: Tariff) -> None:
        self.plan, self.tariff = plan, tariff
        self.city = city = city_type(plan.cities).itemsize
        neighbour = plan.neighbour_type.itemsize
        self._distance = self.by_lane(plan.distances.arithmetic(tariff)) + plan.distances.lookup(
            tariff, plan.cities, among=_ROW_BYTES_IN_USE * plan.cities
        )
        self._tour_bytes = 2 * city * plan.cities
        self._map_bytes = (plan.near * neighbour + 16) * plan.cities
        self.booking = tariff.fresh(6 * len(EFFORTS)) + tariff.scalar(40, other=30)
        # A GPU's lanes all go through the pieces, and a word that several read counts once.
        self._is_wide = tariff.team.size > 1
        unshared = 0.6 if self._is_wide else 1
        self._patching = {
            "neighbours_read": self.lane(7, 4, unshared * (neighbour + 0.8 * city)),
            "lookups": self.lane(30, 16),
            "distances": self._distance + self.lane(7, 4, unshared * 0.6 * city),
            "choices": self.lane(70, 60),
            "swaps": self.lane(110, 110) + self._is_wide * tariff.scalar(25, other=15),
            "pieces_traced": self.lane(7, 6),
            "cities_moved": self.lane(10, 7, 5 * city),
        }

    def by_lane(self, work: Work) -> Work:
        return work * (1 / self.tariff.team.size)

    def lane(self, integer: float, other: float, reread: float = 0) -> Work:
        """Instructions of one lane, and the bytes that it reads near its last."""
        return self.tariff.lane(integer, other) + self.tariff.reread(reread)

    def prices(self, team: Work, efforts: Mapping[str, Work], reach: float) -> Prices:
        return Prices(team, efforts, reach, self._map_bytes + self.plan.tours * self._tour_bytes)

    def patching(self, team: Work, reach: float = _REACH_OF_A_PATCH, **own: Work) -> Prices:
        """For a kernel that works on patches. `own` adds to the usual prices."""
        efforts = {
            name: self._patching.get(name, Work()) + own.get(name, Work()) for name in EFFORTS
        }
        return self.prices(team + self.booking, efforts, reach)

    def adopting(self) -> Prices:
        """Its steps are the scores that it looks through."""
        swaps, lookups = self.lane(4, 4, 8), self.lane(6, 4, 4)
        swaps += self._is_wide * self.tariff.scalar(24, other=12)
        team = self.tariff.scalar(90, other=70) + self.tariff.reread(16)
        return self.patching(team, 0, steps=self.lane(7, 3, 4), swaps=swaps, lookups=lookups)

    def wander(self) -> Prices:
        efforts = {
            "neighbours_read": self.lane(14, 5, 4 + self.city),
            "choices": self.lane(12, 12, 4) + self.by_lane(self.tariff.reread(3 * self.city)),
            "steps": self.lane(9, 5, self.city),
            "distances": self._distance + self.lane(5, 4, 2 * self.city),
        }
        return self.prices(self.booking + self.tariff.scalar(90, other=20), efforts, 0)

    def polish(self) -> Prices:
        return self.patching(self.tariff.scalar(60, other=40))

    def keep_best(self, tours: int) -> Work:
        """Without the tours that it keeps."""
        looking = self.tariff.trips(tours) * self.tariff.scalar(6.3, 1, other=5.6)
        return looking + self.tariff.scalar(70, other=55) + self.tariff.fresh(8 * tours + 24)

    def kept_tour(self) -> Work:
        copying = self.tariff.fresh(2 * self.city * self.plan.cities + 24)
        return copying + self.plan.cities * self.lane(3, 2)
