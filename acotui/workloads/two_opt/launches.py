"""The climbers' launches, beside the count of their bytes and operations.

What a launch does depends on the tours, so the climbers keep an account, and it is booked after.
"""

from collections.abc import Mapping
from time import perf_counter
from typing import Any

import numpy as np
from numpy import int32, uint64
from numpy.typing import NDArray

from acotui.devices.device import Buffer, Defines
from acotui.profiling.work import Work
from acotui.workloads.distances import city_type
from acotui.workloads.meter import Meter
from acotui.workloads.slicer import LONGEST_SECONDS
from acotui.workloads.two_opt.plan import Plan

_CITIES_PER_COPIER = 1024
_TIMED_TURNS = 64
_NOTHING = Work()


class Launches:
    def __init__(
        self, plan: Plan, defines: Defines, meter: Meter, buffers: Mapping[str, Buffer]
    ) -> None:
        self._plan, self._meter = plan, meter
        device = meter.device
        program = device.build(plan.kernel_files, {**plan.defines(device.team), **defines})
        bind = meter.binder(program, buffers)
        shared = "distances spots start spaces climbers"
        if plan.crew > 1:
            self._search = bind("find_move", f"{shared} midway finds tickets")
            self._move = bind("make_move", "distances spots spaces midway climbers finds results")
        else:
            self._search = self._move = bind("climb", f"{shared} tickets results")
        self._copy_tour = bind("copy_tour", "spaces copy")
        self._turns = self._launched = 1
        self._workspace_bytes = buffers["spaces"].nbytes

    def run_round(self, seed: int, numbers: range, allowance: int, round_number: int) -> None:
        """Climbers may start the climbs in `numbers`, and each team may spend `allowance`."""
        plan = self._plan
        count = int32(plan.climbers)
        scalars: list[np.generic] = [
            *map(uint64, (seed, numbers.start, numbers.stop - 1, allowance))
        ]
        scalars += int32(round_number), count
        if plan.crew == 1:
            self._search(plan.climbers, _NOTHING, *scalars)
            return
        # The host cannot see when the allowance is spent. Turns after that do nothing.
        deadline = perf_counter() + LONGEST_SECONDS / 2
        timed_every = 1 + self._turns // _TIMED_TURNS
        for turn in range(self._turns):
            self._meter.timing = turn % timed_every == timed_every // 2
            self._search(plan.climbers * plan.crew, _NOTHING, *scalars)
            self._move(plan.climbers * plan.movers, _NOTHING, count)
            self._launched = turn + 1
            if perf_counter() > deadline:
                break
        self._meter.timing = True

    def book(self, accounts: NDArray[Any]) -> None:
        """Takes the climbers' accounts of a round."""
        plan = self._plan
        turns = int(accounts["turns"].max())
        if plan.crew > 1:
            spare = self._launched - turns
            self._search.strike_last(_NOTHING, spare)
            self._move.strike_last(_NOTHING, spare)
            self._turns = turns + 2 + (turns // 8 if spare else turns)
        moves, entries, cities = (
            int(accounts[name].sum())
            for name in ("moves_tried", "entries_updated", "cities_swapped")
        )
        entry_bytes = 8 + plan.distances.length_type.itemsize
        searching = Work(dependent_steps=plan.pruned * max(turns, 1)).plus(self._move_work(), moves)
        searching = searching.plus(Work(entry_bytes, integer_operations=8), entries)
        moving = Work(2 * city_type(plan.cities).itemsize * cities)
        moving = moving.plus(Work(2 * entry_bytes, integer_operations=22), entries)
        # A round goes over each climber's memory many times.
        touched = min(searching.requested_bytes, self._workspace_bytes)
        self._search.add_counted(searching._replace(distinct_bytes=touched))
        self._move.add_counted(moving)

    def _move_work(self) -> Work:
        """A lane estimates one distance more than it has moves, and a team shares its row."""
        team = self._meter.device.team
        columns = self._plan.columns(team)
        distances, per_move = self._plan.distances, (columns + 1) / columns
        row_bytes = 16 / (columns * team.width)
        test = Work(row_bytes, float_operations=5 if self._plan.pruned else 3, integer_operations=1)
        if distances.formula:
            return test.plus(Work(float_operations=3 * distances.axes), per_move)
        return test.plus(Work(distances.shape(1)[1].itemsize, 0, 1, 1), per_move)

    def copy_tour(self, climber: int, kept: bool) -> None:
        teams = -(-self._plan.cities // _CITIES_PER_COPIER)
        moved = 2 * city_type(self._plan.cities).itemsize * self._plan.cities
        self._copy_tour(teams, Work(moved, moved), *map(int32, (climber, kept, teams)))
