"""The colony's three launches, each beside the count of its bytes and operations.

Operations are counted from the source, for each value: a multiply-add is two, a logarithm one.
"""

from collections.abc import Mapping
from functools import lru_cache

from numpy import float32, int32, uint64

from acotui.devices.device import Buffer
from acotui.profiling.work import Work
from acotui.workloads.aco.options import AcoOptions
from acotui.workloads.aco.plan import FAVOURITES, KERNEL_FILES, WALK, Plan
from acotui.workloads.meter import Meter

_SPIN = Work(requested_bytes=32, integer_operations=7 + 4 * FAVOURITES + 4)
_NOISY_BID = Work(float_operations=9, integer_operations=10 + 8)
_NEARBY_SLOT = Work(requested_bytes=2 + 4).plus(_NOISY_BID)
_CITY_COMPARED = Work(requested_bytes=4, float_operations=2, integer_operations=3)
_CITY_SUMMED = Work(requested_bytes=4, float_operations=5, integer_operations=2)


class Launches:
    def __init__(
        self,
        plan: Plan,
        options: AcoOptions,
        seed: int,
        meter: Meter,
        buffers: Mapping[str, Buffer],
    ) -> None:
        local_bytes = meter.device.info.local_memory_bytes
        program = meter.device.build(KERNEL_FILES, plan.defines(local_bytes))
        bind = meter.binder(program, buffers)
        self._build_tours = bind(
            "build_tours",
            "favourites nearby_cities nearby_weights weights bounds distances links walks rewards",
        )
        self._keep_best = bind("keep_best", "walks links best latest tallies")
        self._update_trails = bind(
            "update_trails",
            "links rewards best distances nearby_cities trails weights nearby_weights bounds "
            "favourites",
        )
        self._plan = plan
        self._tiles = -(-plan.stride // plan.tile(local_bytes))
        self._seed = uint64(seed)
        self._exponents = float32(options.alpha), float32(options.beta)

    def build_tours(self, step: int, round_start: int, first: int, count: int) -> None:
        work = _build_work(self._plan, count)
        where = uint64(step), uint64(round_start), int32(first), int32(count)
        self._build_tours(count, work, self._seed, *where)

    def count_slow_steps(self, nearby_draws: int, blocks: int, steps: int) -> None:
        """Adds the work beyond the favourites that ants have reported, over so many steps."""
        plan = self._plan
        scanned = _CITY_SUMMED if plan.full_rule else _CITY_COMPARED
        # Ants scan the same rows, so this is the most that they can have touched.
        distinct = min(4 * 32 * blocks, steps * 4 * plan.cities * plan.stride)
        counted = Work(distinct_bytes=distinct).plus(scanned, 32 * blocks)
        self._build_tours.add_counted(counted.plus(_NEARBY_SLOT, nearby_draws * plan.slots))

    def keep_best(
        self, tally_index: int, opens_step: bool, glimpse: bool, first: int, count: int
    ) -> None:
        read = count * WALK.itemsize
        work = Work(read, read, float_operations=2 * count, integer_operations=5 * count)
        self._keep_best(1, work, *map(int32, (tally_index, opens_step, glimpse, first, count)))

    def update_trails(
        self, rule: tuple[float32, ...], ants: int, reweigh: bool, first: int, count: int
    ) -> None:
        """`rule` is the kernel's deposit_unit, kept and least."""
        work = _update_work(self._plan, self._tiles, ants, reweigh, count)
        rest = int32(ants), int32(reweigh), int32(first), int32(count)
        self._update_trails(count, work, *self._exponents, *rule, *rest)


@lru_cache(maxsize=16)
def _build_work(plan: Plan, ants: int) -> Work:
    steps = ants * plan.cities
    # A step writes its link; the length reads that back, and one distance.
    step = _SPIN.plus(Work(requested_bytes=4 + 4 + plan.distance_bytes, integer_operations=12))
    touched = Work(distinct_bytes=(32 + 6 * plan.slots) * plan.cities + 4 * steps)
    total = touched.plus(step, steps)
    return total._replace(dependent_steps=plan.cities)


@lru_cache(maxsize=16)
def _update_work(plan: Plan, tiles: int, ants: int, reweigh: bool, rows: int) -> Work:
    link = Work(8 * tiles, 4, 2 * tiles, (6 if plan.symmetric else 4) * tiles)
    cell = Work(8, 8, float_operations=5)
    if reweigh:
        moved = plan.distance_bytes + 4
        cell = cell.plus(Work(moved, moved, float_operations=7, integer_operations=3))
    if reweigh and plan.full_rule:
        cell = cell.plus(Work(requested_bytes=8, float_operations=4))
    if reweigh and plan.bounded_scans:
        cell = cell.plus(Work(requested_bytes=4, float_operations=1))
    return Work().plus(link, rows * ants).plus(cell, rows * plan.stride)
