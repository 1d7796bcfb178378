"""The islands' launches."""

from collections.abc import Mapping
from functools import lru_cache

from numpy import int32, uint32, uint64

from acotui.devices.device import Buffer
from acotui.workloads.genetic.counts import Counts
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
            "islands",
            "distances neighbours members lengths children islands leaders leader_lengths",
        )
        self._keep_best = bind("keep_best", "teams", "leaders leader_lengths champion tallies")
        self._migrate = bind(
            "migrate", "islands", "leaders leader_lengths champion members lengths islands"
        )
        self._plan, self._seed = plan, uint64(seed)
        self._crossover_odds = uint32(2**32 * ratio / (ratio + 1))
        self._counts = counts = Counts(plan, meter.tariff())
        self._evolve_work, self._migrate_work = lru_cache(counts.evolve), lru_cache(counts.migrate)
        self.events = meter.tally(self._price)
        self._keep_work = counts.keep_best()

    def populate(self, first: int, count: int) -> None:
        self._populate(count, (self._seed, uint64(first), int32(count)), False)

    def evolve(self, epoch: int, islands: range, first_step: int, steps: int) -> None:
        work = self._evolve_work(len(islands), steps)
        where = map(int32, (islands.start, len(islands), first_step, steps))
        self._evolve(len(islands), work, self._seed, uint64(epoch), self._crossover_odds, *where)

    def _price(self, events: Mapping[str, int]) -> None:
        self._evolve.add_counted(self._counts.children(events))
        self._migrate.add_counted(events["arrivals"] * self._counts.arrival)

    def keep_best(self, tally_index: int) -> None:
        self._keep_best(1, self._keep_work, int32(tally_index), int32(self._plan.islands))

    def migrate(self, epoch: int, islands: range) -> None:
        work = self._migrate_work(len(islands))
        where = map(int32, (self._plan.islands, islands.start, len(islands)))
        self._migrate(len(islands), work, self._seed, uint64(epoch), *where)
