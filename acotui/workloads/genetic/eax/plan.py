"""The shape of a population in device memory. `kernels/genetic/eax/` is the other half."""

from dataclasses import dataclass, replace

import numpy as np

from acotui.devices.device import Defines
from acotui.workloads.memory import Shape
from acotui.workloads.pool.plan import PoolPlan, efforts_of, proposals_of

KERNEL_FILES = ("genetic/eax/pair.cl", "genetic/eax/breed.cl")

# The most of a pair.
CHILDREN = 24
# Of edges, for each city of each island.
_COUNTERS = 64


@dataclass(frozen=True)
class Plan:
    pool: PoolPlan
    islands: int
    migration: str

    def of_cities(self, count: int) -> "Plan":
        return replace(self, pool=replace(self.pool, cities=count))

    def defines(self) -> Defines:
        return {
            **self.pool.defines(),
            "CHILDREN": CHILDREN,
            "COUNTERS": _COUNTERS,
            "MIGRATION": f"MIGRATION_{self.migration.upper()}",
        }

    def buffers(self) -> dict[str, Shape]:
        members = self.pool.tours
        children = members * CHILDREN
        return {
            **self.pool.buffers(),
            **proposals_of(children),
            **efforts_of(pair_parents=members, breed=children, adopt_children=members),
            "marks": ((members, self.pool.stride), np.dtype("u1")),
            "unshared": ((members,), np.dtype("i4")),
            "counters": ((self.islands, self.pool.cities, _COUNTERS), np.dtype("i4")),
            "rises": ((members // self.islands + 1,), np.dtype("i4")),
        }
