"""The islands' launches, each beside the count of its bytes and operations.

Operations are counted from the source. Writing out the children that are kept is not counted.
"""

from collections.abc import Mapping

from numpy import int32, uint32, uint64

from acotui.devices.device import Buffer
from acotui.profiling.work import Work
from acotui.workloads.distances import city_type
from acotui.workloads.genetic.plan import KERNEL_FILES, Plan
from acotui.workloads.meter import Meter


class Launches:
    def __init__(
        self, plan: Plan, ratio: float, seed: int, meter: Meter, buffers: Mapping[str, Buffer]
    ) -> None:
        program = meter.device.build(KERNEL_FILES, plan.defines())
        bind = meter.binder(program, buffers)
        # Part of the set-up, so it stays out of the profile.
        self._populate = program.kernel(
            "populate", [buffers[name] for name in ("distances", "members", "lengths")]
        )
        self._evolve = bind(
            "evolve",
            "distances neighbours members lengths children islands leaders leader_lengths",
        )
        self._keep_best = bind("keep_best", "leaders leader_lengths champion tallies")
        self._migrate = bind("migrate", "leaders leader_lengths champion members lengths islands")
        self._plan, self._seed = plan, uint64(seed)
        self._crossover_odds = uint32(2**32 * ratio / (ratio + 1))
        self._city_bytes = city_type(plan.cities).itemsize

    def populate(self, first: int, count: int) -> None:
        self._populate(count, (self._seed, uint64(first), int32(count)), False)

    def evolve(self, epoch: int, islands: range, first_step: int, steps: int) -> None:
        plan = self._plan
        touched = len(islands) * min(2 * steps, plan.population) * 2 * plan.cities
        work = Work(distinct_bytes=touched * self._city_bytes, dependent_steps=steps)
        where = map(int32, (islands.start, len(islands), first_step, steps))
        self._evolve(len(islands), work, self._seed, uint64(epoch), self._crossover_odds, *where)

    def count_children(self, crossovers: int, idle_crossovers: int, mutations: int) -> None:
        """Adds the work that the islands have reported."""
        city, size, distance = self._city_bytes, self._plan.cities, self._plan.distances.work
        # Half the donor is copied. Each city is read, looked up, written, and read twice to score.
        crossed = Work(5.5 * city, integer_operations=20).plus(distance)
        compared = Work(2 * city, integer_operations=6)
        mutation = Work(12 * city + 8, integer_operations=120).plus(distance, 5.5)
        work = Work().plus(crossed, crossovers * size).plus(compared, idle_crossovers * size)
        self._evolve.add_counted(work.plus(mutation, mutations))

    def keep_best(self, tally_index: int) -> None:
        islands, tour = self._plan.islands, 2 * self._plan.cities * self._city_bytes
        work = Work(16 * islands + tour, 8 * islands + tour, 2 * islands, 4 * islands)
        self._keep_best(1, work, int32(tally_index), int32(islands))

    def migrate(self, epoch: int, islands: range) -> None:
        plan = self._plan
        cities = len(islands) * plan.cities
        read = cities * self._city_bytes
        work = Work(4 * read, 2 * read, integer_operations=10 * cities)
        where = map(int32, (plan.islands, islands.start, len(islands)))
        self._migrate(len(islands), work, self._seed, uint64(epoch), *where)
