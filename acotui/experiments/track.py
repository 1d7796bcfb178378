"""The runs of a race, and whose turn it is."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from time import monotonic

from msgspec.structs import replace

from acotui.experiments.entries import are_rivals
from acotui.experiments.lanes import Lane, Mark
from acotui.runs.discovery import setting_up_seconds
from acotui.runs.machines import Machines
from acotui.runs.messages import Ending, Turn
from acotui.runs.run import Run

_POLL_SECONDS = 0.05


class Track:
    """Lanes go by their index. Every wait ends early when `stopped` is set."""

    def __init__(self, machines: Machines, lanes: Sequence[Lane], stopped: threading.Event) -> None:
        self._machines, self._lanes, self._stopped = machines, list(lanes), stopped
        self._runs: dict[int, Run] = {}
        self._someone_rests = threading.Event()
        self._rounds = 0

    def lane(self, index: int) -> Lane:
        lane, run = self._lanes[index], self._runs.get(index)
        return replace(lane, state=run.state) if run else lane

    @property
    def lanes(self) -> tuple[Lane, ...]:
        return tuple(map(self.lane, range(len(self._lanes))))

    @property
    def running(self) -> list[int]:
        going = (index for index, run in self._runs.items() if not run.state.ending)
        return [index for index in going if not self._lanes[index].retired]

    @property
    def notices(self) -> tuple[str, ...]:
        return tuple({run.unkept: None for run in list(self._runs.values()) if run.unkept})

    def note(self, index: int, **changes: object) -> None:
        self._lanes[index] = replace(self._lanes[index], **changes)

    def set_up(self) -> None:
        """All build at once. Those that must first measure their device do that in turn."""
        for index, lane in enumerate(self._lanes):
            if not (lane.state.ending or self._stopped.is_set()):
                self._runs[index] = run = self._machines.start(lane.state.spec)
                run.on_rest = self._someone_rests.set
        self._await_set_up()
        measuring = [i for i in self.running if self._runs[i].state.phase == "measuring"]
        self.play(dict.fromkeys(measuring, Turn()), setting_up_seconds(), "measure its device")
        for index in measuring:
            self._runs[index].give_turn(Turn())
        self._await_set_up()

    def _is_busy(self, index: int) -> bool:
        run = self._runs[index]
        return not (run.is_waiting or run.wait(0))

    def _doze(self) -> None:
        self._someone_rests.wait(_POLL_SECONDS)
        self._someone_rests.clear()

    def _await_set_up(self) -> None:
        limit, started = setting_up_seconds(), monotonic()
        while (busy := list(filter(self._is_busy, self._runs))) and not self._stopped.is_set():
            if monotonic() - started > limit:
                for index in busy:
                    self._runs[index].fail(f"it was not ready within {limit:g} s")
            self._doze()

    def play(self, turns: Mapping[int, Turn], limit: float | None = None, task: str = "") -> None:
        """A round. Who goes first changes, and one that cannot do the task in the limit retires."""
        waiting, started = list(turns), dict[int, float]()
        first, self._rounds = self._rounds % max(len(waiting), 1), self._rounds + 1
        waiting = waiting[first:] + waiting[:first]
        while (waiting or started) and not self._stopped.is_set():
            for index in list(waiting):
                if not self._has_rival(index, started):
                    waiting.remove(index)
                    started[index] = monotonic()
                    self._runs[index].give_turn(turns[index])
            self._doze()
            for index, since in list(started.items()):
                if not self._is_busy(index):
                    del started[index]
                    self._mark(index)
                elif limit and monotonic() - since > limit:
                    self.retire(index, f"it did not {task} in {limit:g} s")

    def _has_rival(self, index: int, others: Iterable[int]) -> bool:
        device, *rest = (self._lanes[each].state.spec.device for each in (index, *others))
        return any(are_rivals(self._machines, device, other) for other in rest)

    def _mark(self, index: int) -> None:
        state = self._runs[index].state
        if (clock := state.clock).steps:
            seconds = clock.seconds if clock.effort else clock.step_seconds
            mark = Mark(
                clock.steps, seconds, state.best, clock.effort or clock.steps, clock.in_hand
            )
            self.note(index, marks=(*self._lanes[index].marks, mark))

    def retire(self, index: int, why: str) -> None:
        if not self._lanes[index].retired:
            self.note(index, retired=why)
            self._runs[index].stop("seconds")

    def close(self, ending: Ending) -> None:
        for run in self._runs.values():
            if not run.wait(0):
                run.stop(ending)
        for run in self._runs.values():
            run.wait()
