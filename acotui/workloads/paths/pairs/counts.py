"""The bytes and operations of all pairs' kernels, by the functions of `kernels/paths/pairs/`."""

from collections.abc import Mapping

from acotui.profiling.work import Work
from acotui.workloads.paths.pairs.plan import BLOCK, SUMMARY, Plan
from acotui.workloads.tariff import Tariff

# From Hopper on, an addition and a minimum of 32 bits are one instruction.
_FIRST_WITH_ADD_MIN = 90


class Counts:
    def __init__(self, plan: Plan, tariff: Tariff) -> None:
        self._plan, self._tariff, self._cell = plan, tariff, plan.sizes.distance_type.itemsize
        is_fused = (plan.device.architecture or 0) >= _FIRST_WITH_ADD_MIN
        # Of one cell and step. A GPU has no 64-bit integer unit.
        self._lowering = (1 if is_fused else 2) if self._cell == 4 else 4 if tariff.is_cpu else 6

    def _lanes(self, count: float, integer: float, other: float) -> Work:
        return self._tariff.lane(integer, other) * count

    def _lowered(self, cells: float) -> Work:
        return self._tariff.vector(self._lowering) * (cells / self._tariff.team.width)

    def lay_out_arcs(self) -> Work:
        """Of one row."""
        plan, arcs = self._plan, self._plan.sizes.arcs / self._plan.side
        filling = self._tariff.overwritten(self._cell * plan.side) + self._lanes(plan.side, 3, 2)
        laying = self._tariff.fresh(plan.sizes.arc_type.itemsize * arcs) + self._lanes(arcs, 4, 3)
        return filling + laying + self._tariff.reread(self._cell * arcs + 8)

    def pack_columns(self) -> Work:
        cells = BLOCK * self._plan.side
        return self._tariff.fresh(self._cell * (2 * cells + BLOCK**2)) + self._lanes(cells, 12, 4)

    def square_pivot(self) -> Work:
        tariff, steps = self._tariff, BLOCK**3
        read = self._cell * steps * (1 + 1 / tariff.team.width)
        loads = tariff.scalar(0.5, other=2) * (steps / tariff.team.width)
        moved = tariff.reread(read) + tariff.fresh(2 * self._cell * BLOCK**2)
        return self._lowered(steps) + loads + moved

    def tile(self) -> Work:
        """Of `update_table` or `pack_rows`."""
        tariff, (rows, columns) = self._tariff, self._plan.tile
        read = self._cell * BLOCK * (rows + columns)
        loads = BLOCK * tariff.scalar(0.5, other=10 if tariff.is_cpu else 4)
        cells = tariff.fresh(2 * self._cell * rows * columns) + tariff.scalar(40, other=34)
        return self._lowered(BLOCK * rows * columns) + tariff.reread(read) + loads + cells

    def start_bands(self) -> Work:
        """Of one team."""
        plan, tariff = self._plan, self._tariff
        vertices = plan.sizes.vertices / plan.parts
        written = self._cell * tariff.team.width + 4 * (plan.method == "workfront")
        return vertices * (
            tariff.overwritten(written) + tariff.vector(2) + tariff.scalar(3, other=2)
        )

    def relax_bands(self) -> Work:
        """Of one team, without what it counts."""
        return self._tariff.scalar(20, other=10) + self._tariff.reread(4)

    def efforts(self, counts: Mapping[str, int]) -> Work:
        plan, tariff = self._plan, self._tariff
        line, arc = self._cell * tariff.team.width, plan.sizes.arc_type.itemsize
        band = line * plan.sizes.vertices
        # A GPU's teams take the bands in order, a few at a time.
        in_use = tariff.working_set(band, 1 if tariff.is_cpu else 16)
        relaxed = tariff.streamed(line, in_use) + tariff.reread(arc)
        relaxed += self._lowered(tariff.team.width) + tariff.scalar(
            4 if tariff.is_cpu else 11, other=3
        )
        taken = tariff.fresh(1.5 * line) + tariff.reread(12) + tariff.scalar(18, other=14)
        marked = tariff.reread(8) + self._lanes(1, 5, 3)
        return counts["taken"] * taken + counts["relaxed"] * relaxed + counts["marked"] * marked

    def summarise(self) -> Work:
        """Of one team."""
        plan, tariff = self._plan, self._tariff
        cells = tariff.team.width * plan.sizes.vertices / plan.summary_parts
        moved = tariff.fresh(self._cell * cells + SUMMARY.itemsize * tariff.team.width)
        return moved + tariff.vector(14) * (cells / tariff.team.width)
