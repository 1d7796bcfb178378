"""The shape of the colonies in device memory. `kernels/aco/mmas/` is the other half."""

from dataclasses import dataclass, replace

import numpy as np

from acotui.devices.device import Defines
from acotui.devices.teams import TeamShape
from acotui.workloads.distances import city_type
from acotui.workloads.memory import Shape, rounded_up
from acotui.workloads.pool.plan import PoolPlan, efforts_of, proposals_of

KERNEL_FILES = ("aco/mmas/rework.cl", "aco/mmas/lay_trails.cl")

# More ants than this take turns with the same memory.
MOST_ROUND_ANTS = 2**14
MOST_TRAILS = 2**24


@dataclass(frozen=True)
class Plan:
    pool: PoolPlan
    ants: int
    candidates: int
    local_search: bool
    team: TeamShape

    @property
    def round_ants(self) -> int:
        rounds = -(-self.ants // MOST_ROUND_ANTS)
        return -(-self.ants // rounds)

    @property
    def slots(self) -> int:
        return rounded_up(self.candidates, self.team.width)

    @property
    def trail_block(self) -> int:
        """Cities. Starting a team costs a CPU far more than one city does."""
        return 256 if self.team.size == 1 else 2

    def of_cities(self, count: int) -> "Plan":
        return replace(self, pool=replace(self.pool, cities=count))

    def defines(self) -> Defines:
        return {
            **self.pool.defines(),
            "SLOTS": self.slots,
            "TRAIL_BLOCK": self.trail_block,
            "LOCAL_SEARCH": int(self.local_search),
        }

    def buffers(self) -> dict[str, Shape]:
        lists = self.pool.cities, self.slots
        return {
            **self.pool.buffers(),
            **proposals_of(self.round_ants),
            **efforts_of(rework=self.round_ants, adopt_patches=self.pool.tours),
            "candidates": (lists, city_type(self.pool.cities)),
            "log_distances": (lists, np.dtype("f4")),
            "log_trails": (lists, np.dtype("f4")),
        }
