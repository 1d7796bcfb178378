"""Local search for Ant System, by the pool's kernel. `kernels/aco/polish_ants.cl` is its half."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy import int32

from acotui.devices.device import Buffer, Defines
from acotui.devices.info import DeviceInfo
from acotui.problems.cities import Cities, Integers
from acotui.problems.neighbours import nearest_cities, neighbours_all_round
from acotui.workloads.aco.plan import FAVOURITES, Plan
from acotui.workloads.memory import Shape
from acotui.workloads.meter import Meter
from acotui.workloads.pool.counts import Counts
from acotui.workloads.pool.kernels import ChunkedKernel, CountingKernel, waves_of
from acotui.workloads.pool.plan import POLISH_BUFFERS, PoolPlan

KERNEL_FILES = ("pool/first_tours.cl", "aco/polish_ants.cl")


def pool_for(plan: Plan, cities: Cities, device: DeviceInfo) -> PoolPlan:
    """Of a round's ants. It looks distances up in the colony's own table."""
    pool = PoolPlan.of(cities, device, plan.round_ants)
    return replace(pool, cities=plan.cities, distances=replace(pool.distances, is_table=True))


def buffers_of(pool: PoolPlan) -> dict[str, Shape]:
    names = "neighbours", "tours", "spares", "lengths", "polish_efforts"
    return {name: shape for name, shape in pool.buffers().items() if name in names}


def defines_of(plan: Plan, pool: PoolPlan) -> Defines:
    return {
        **pool.defines(),
        "Tabulated": f"u{8 * plan.distance_bytes}",
        "TABLE_STRIDE": plan.stride,
        "FAVOURITES": FAVOURITES,
        "ROUND_ANTS": plan.round_ants,
    }


class Polisher:
    def __init__(
        self,
        plan: Plan,
        cities: Cities,
        city_at: Integers,
        meter: Meter,
        colony_buffers: Mapping[str, Buffer],
    ) -> None:
        """`city_at` has the input's index of each of the device's cities."""
        self._device, pool = meter.device, pool_for(plan, cities, meter.device.info)
        buffers = {**colony_buffers, **meter.allocate_all(buffers_of(pool))}
        ranked = neighbours_all_round(cities, nearest_cities(cities, pool.near))
        lists = pool.neighbours(cities, ranked)[city_at]
        lists["city"] = np.argsort(city_at)[lists["city"]]
        meter.write(buffers["neighbours"], lists)

        program = meter.device.build(KERNEL_FILES, defines_of(plan, pool))
        bind, counts = meter.binder(program, buffers), Counts(pool, meter.tariff())
        self._unlink = bind("unlink_tours", "ants", "links walks tours lengths")
        self._kernel = CountingKernel(
            meter, program, buffers, "polish", "ants", POLISH_BUFFERS, counts.polish()
        )
        self._polish = ChunkedKernel(self._kernel, meter.device, plan.cities)
        self._relink = bind("relink_tours", "ants", "tours lengths links walks rewards")
        self._unlinking = plan.cities * counts.lane(8, 5, 4 + 2 * counts.city)
        self._relinking = plan.cities * counts.lane(14, 8, 4 + 3 * counts.city)

    def polish(self, first: int, count: int) -> None:
        where = int32(first), int32(count)
        self._unlink(count, count * self._unlinking, *where)
        for wave in waves_of(count, self._device) or [range(0)]:
            list(self._polish.run(range(first + wave.start, first + wave.stop)))
        self._relink(count, count * self._relinking, *where)

    def collect(self) -> None:
        self._kernel.collect()
