"""The launches of blocked Floyd-Warshall."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from numpy import int32

from acotui.devices.teams import cores_worth
from acotui.workloads.meter import Meter, MeteredKernel
from acotui.workloads.paths.pairs.counts import Counts
from acotui.workloads.paths.pairs.plan import BLOCK, Plan
from acotui.workloads.readings import Figure
from acotui.workloads.slicer import Slicer

# They close paths of as many hops as a block has vertices.
_SQUARINGS = (BLOCK - 1).bit_length()
# A core takes some tens of milliseconds to lower so many cells, and then the host looks in.
_SPELL_PER_CORE = 1e9


class FloydWarshall:
    def __init__(
        self,
        plan: Plan,
        meter: Meter,
        bind: Callable[[str, str, str], MeteredKernel],
        counts: Counts,
    ) -> None:
        self._plan, self._device = plan, meter.device
        self._lay_out = bind("lay_out_arcs", "rows", "offsets arcs table")
        self._pack_columns = bind("pack_columns", "tiles", "table columns pivots")
        self._square = bind("square_pivot", "cells", "pivots")
        self._pack_rows = bind("pack_rows", "tiles", "table pivots rows")
        self._update = bind("update_table", "tiles", "columns rows table")

        self._tiles_down, across = (plan.side // each for each in plan.tile)
        runs = -(-across // plan.run)
        self._runs, self._row_tiles = self._tiles_down * runs, across * (BLOCK // plan.tile[0])
        self._column_work, self._square_work = counts.pack_columns(), counts.square_pivot()
        self._row_work = self._row_tiles * counts.tile()
        self._run_work = lru_cache(lambda teams: teams * across / runs * counts.tile())
        self._lay_work = lru_cache(lambda rows: rows * counts.lay_out_arcs())
        self._slicers = Slicer(meter.device), Slicer(meter.device)
        spell = _SPELL_PER_CORE * cores_worth(plan.device) / (BLOCK * plan.side**2)
        self._phases_per_spell, self._phases_done = max(1, int(spell)), 0
        # Some drivers compile at the first launch.
        self._lay_rows(0, 0)
        self._prepare(0)
        self._update_runs(0, 0)

    def _lay_rows(self, first: int, count: int) -> None:
        self._lay_out(count, self._lay_work(count), int32(first), int32(count))

    def _prepare(self, phase: int) -> None:
        plan, start = self._plan, int32(phase * BLOCK)
        self._pack_columns(self._tiles_down * plan.pack_parts, self._column_work, start)
        for squaring in range(_SQUARINGS):
            self._square(plan.squaring_teams, self._square_work, int32(squaring % 2))
        self._pack_rows(self._row_tiles, self._row_work, start, int32(_SQUARINGS % 2))

    def _update_runs(self, first: int, count: int) -> None:
        self._update(count, self._run_work(count), int32(first), int32(count))

    def solve(self, bands: range, gently: bool) -> Iterator[float]:
        """It solves all bands, since every row needs the others."""
        phases = self._plan.side // BLOCK
        for _ in self._slicers[0].run(self._plan.side, self._lay_rows):
            pass
        for phase in range(phases):
            if (phase and phase % self._phases_per_spell == 0) or gently:
                self._device.finish()
                yield phase / phases
            self._prepare(phase)
            for done in self._slicers[1].run(self._runs, self._update_runs):
                yield (phase + done / self._runs) / phases
            self._phases_done += 1

    def figures(self) -> list[Figure]:
        """Without the cells that pad the table."""
        vertices, phases = self._plan.sizes.vertices, self._plan.side // BLOCK
        return [Figure("cells lowered", vertices**3 * self._phases_done // phases * 1.0, "total")]
