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
        self._city_bytes = city_type(plan.cities).itemsize
        self._tour_bytes = tour = plan.cities * self._city_bytes
        self._trips = tariff.trips(plan.cities)
        self._member_byte = tariff.streamed(
            1, tariff.working_set(2 * tour * plan.population, plan.islands)
        )
        self._distance = plan.distances.arithmetic(tariff)
        self._lookup = plan.distances.lookup(tariff, plan.cities)
        # A lone lane writes every city that it passes, and a team only those that are missing.
        self._writes_all = tariff.team.size == 1
        self._of_event = {
            "crossovers": self._crossover(),
            "cities_passed": self._city_passed(),
            "idle_crossovers": self._idle_crossover(),
            "mutations": self._mutation(),
            "mutants_kept": self._write_mutant(),
            "children_kept": self._adopt(),
        }
        finding_longest = tariff.trips(plan.population) * tariff.scalar(31, other=30)
        self.arrival = finding_longest + tariff.fresh(8 * plan.population) + self._adopt()

    def _crossover(self) -> Work:
        """Half the donor is copied, its places are asked about, and the child is scored."""
        tariff, tour = self._tariff, self._tour_bytes
        slicing = (self._trips / 2 + (0 if self._writes_all else 3)) * tariff.scalar(9, other=3)
        scoring = self._trips * (tariff.scalar(6.5, other=4) + self._distance)
        scoring += self._plan.cities * self._lookup
        child = tariff.reread((1.5 if self._writes_all else 2) * tour + 24)
        return (
            tariff.scalar(70, other=15) + 1.5 * tour * self._member_byte + slicing + scoring + child
        )

    def _city_passed(self) -> Work:
        tariff, city = self._tariff, self._city_bytes
        passing = tariff.scalar(13, other=3.5) * (1 / tariff.team.size)
        return passing + city * self._member_byte + tariff.reread(city * (1 + self._writes_all))

    def _idle_crossover(self) -> Work:
        tariff, cities = self._tariff, self._plan.cities
        comparing = self._trips * tariff.scalar(5.5, other=5.4) + tariff.reread(
            2 * self._tour_bytes
        )
        # Its child is a tour that settled islands score all the time, from the nearest cache.
        familiar = self._plan.distances.lookup(tariff, cities, among=_LINE_BYTES * cities)
        return comparing + cities * (familiar - self._lookup)

    def _mutation(self) -> Work:
        drawing = self._tariff.scalar(102, other=15) + self._tariff.reread(13 * self._city_bytes)
        return drawing + 5.5 * (self._distance + self._lookup)

    def _copying(self) -> Work:
        return self._tour_bytes * (self._member_byte + self._tariff.reread(1))

    def _write_mutant(self) -> Work:
        return self._copying() + self._trips * self._tariff.scalar(12.4, other=5.2)

    def _adopt(self) -> Work:
        places = self._plan.cities * self._tariff.scattered(self._city_bytes, self._tour_bytes)
        return self._copying() + places + self._trips * self._tariff.scalar(9.5, other=5)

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
        work = tariff.trips(islands) * tariff.scalar(6.3, 1, other=5.6)
        work += tariff.scalar(70, other=55)
        work += self._trips * tariff.scalar(3, other=2) + tariff.reread(8 * islands)
        return work + tariff.fresh(8 * islands + 2 * self._tour_bytes + 40)

    def migrate(self, islands: int) -> Work:
        """Without its arrivals."""
        tariff, tours = self._tariff, 2 * self._tour_bytes
        comparing = self._trips * tariff.scalar(15, other=7.3) + tariff.fresh(tours)
        return islands * (comparing + tariff.reread(tours + 32) + tariff.scalar(125, other=25))
