"""The climbers' launches.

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
from acotui.workloads.meter import Meter
from acotui.workloads.slicer import LONGEST_SECONDS
from acotui.workloads.two_opt.counts import Counts
from acotui.workloads.two_opt.plan import EVENTS, Plan

_CITIES_PER_COPIER = 1024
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
            self._search = bind("find_move", "cities", f"{shared} midway finds tickets")
            self._move = bind(
                "make_move", "cities", "distances spots spaces midway climbers finds results"
            )
        else:
            self._search = self._move = bind("climb", "climbers", f"{shared} tickets results")
        self._copy_tour = bind("copy_tour", "cities", "spaces copy")
        self._turns = self._launched = 1
        self._counts = counts = Counts(plan, meter.tariff())
        self._joining = counts.joining(
            *(buffers[name].dtype.itemsize for name in ("climbers", "finds"))
        )
        self._events = meter.tally(self._price)
        self._copy_work = counts.copy_tour()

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
        # A round with few turns still has one timed.
        timed_every = min(self._meter.timed_every, self._turns)
        lookers, movers = plan.climbers * plan.crew, plan.climbers * plan.movers
        looking, moving = self._joining
        for turn in range(self._turns):
            if (timed := turn % timed_every == timed_every // 2) or self._meter.timing:
                self._meter.sample(timed)
            self._search(lookers, looking, *scalars)
            self._move(movers, moving, count)
            self._launched = turn + 1
            if perf_counter() > deadline:
                break
        self._meter.sample(True)

    def book(self, accounts: NDArray[Any]) -> None:
        """Takes the climbers' accounts of a round."""
        plan = self._plan
        turns = int(accounts["turns"].max())
        if plan.crew > 1:
            spare = self._launched - turns
            self._search.strike_last(spare)
            self._move.strike_last(spare)
            self._turns = turns + 2 + (turns // 8 if spare else turns)
        events = {name: int(accounts[name].sum()) for name in EVENTS}
        self._events.update(events, rounds=1, turns_in_a_row=turns)

    def _price(self, events: Mapping[str, int]) -> None:
        self._search.add_counted(self._counts.look(events))
        self._move.add_counted(self._counts.act(events))

    def copy_tour(self, climber: int, kept: bool) -> None:
        teams = -(-self._plan.cities // _CITIES_PER_COPIER)
        self._copy_tour(teams, self._copy_work, *map(int32, (climber, kept, teams)))
