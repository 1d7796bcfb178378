"""The bytes and operations of the islands' kernels, by the functions of `kernels/genetic/`."""

from collections.abc import Mapping

from acotui.profiling.work import Work
from acotui.workloads.distances import city_type
from acotui.workloads.genetic.plan import Plan
from acotui.workloads.tariff import Tariff

_LINE_BYTES = 64


class Counts:
    def __init__(self, plan: Plan, tariff: Tariff) -> None:
        self._plan, self._tariff = plan, tariff
        cities, city = plan.cities, city_type(plan.cities).itemsize
        self._tour_bytes = tour = cities * city
        self._trips = trips = tariff.trips(cities)
        members = tariff.working_set(2 * tour * plan.population, plan.islands)
        distance = plan.distances.arithmetic(tariff)
        lookup = plan.distances.lookup(tariff, cities)

        # Half the donor is copied, and then all its places are asked about.
        slicing = tariff.streamed(1.5 * tour, members) + tariff.reread(-tour / 2)
        slicing += (trips / 2 + 3 * (tariff.team.size > 1)) * tariff.scalar(9, other=3)
        scoring = trips * (tariff.scalar(6.5, other=4) + distance) + cities * lookup
        # A lone lane writes every city that it passes, and a team only those that are missing.
        writes_all = tariff.team.size == 1
        passing = tariff.scalar(13, other=3.5) * (1 / tariff.team.size)
        # An idle child is a tour that settled islands score all the time, from the nearest cache.
        familiar = plan.distances.lookup(tariff, cities, among=_LINE_BYTES * cities)
        rescoring = cities * (familiar + -1 * lookup)
        adopting = tariff.streamed(tour, members) + tariff.reread(tour)
        adopting += cities * tariff.scattered(city, within=tour) + trips * tariff.scalar(
            9.5, other=5
        )
        self._of_event = {
            "crossovers": slicing
            + scoring
            + tariff.reread((2 if writes_all else 2.5) * tour + 24)
            + tariff.scalar(70, other=15),
            "cities_passed": passing
            + tariff.streamed(city, members)
            + tariff.reread(city * (1 + writes_all)),
            "idle_crossovers": rescoring
            + trips * tariff.scalar(5.5, other=5.4)
            + tariff.reread(2 * tour),
            "mutations": tariff.scalar(102, other=15)
            + 5.5 * (distance + lookup)
            + tariff.reread(13 * city),
            "mutants_kept": trips * tariff.scalar(12.4, other=5.2)
            + tariff.streamed(tour, members)
            + tariff.reread(tour),
            "children_kept": adopting,
        }
        self.arrival = adopting + tariff.trips(plan.population) * tariff.scalar(31, other=30)
        self.arrival += tariff.fresh(8 * plan.population)

    def evolve(self, islands: int, steps: int) -> Work:
        """Without its children."""
        tariff = self._tariff
        members = min(2 * steps, self._plan.population) * 2 * self._tour_bytes
        island = steps * (tariff.scalar(85, other=66) + tariff.reread(8)) + tariff.reread(128)
        return islands * (island + Work(distinct_bytes=members)) + Work(dependent_steps=steps)

    def children(self, events: Mapping[str, int]) -> Work:
        return sum((events[name] * work for name, work in self._of_event.items()), Work())

    def keep_best(self) -> Work:
        tariff, islands = self._tariff, self._plan.islands
        work = tariff.trips(islands) * tariff.scalar(6.3, 1, other=5.6) + tariff.scalar(
            70, other=55
        )
        work += self._trips * tariff.scalar(3, other=2) + tariff.reread(8 * islands)
        return work + tariff.fresh(8 * islands + 2 * self._tour_bytes + 40)

    def migrate(self, islands: int) -> Work:
        """Without its arrivals."""
        tariff, tours = self._tariff, 2 * self._tour_bytes
        comparing = self._trips * tariff.scalar(15, other=7.3) + tariff.fresh(tours)
        return islands * (comparing + tariff.reread(tours + 32) + tariff.scalar(125, other=25))
