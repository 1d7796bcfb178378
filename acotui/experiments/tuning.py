"""Races a workload's launch shapes on one device, and remembers one that is surely faster."""

import os
from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec.structs import replace

from acotui.devices.info import DeviceInfo
from acotui.devices.teams import FORM_VARIABLE, LaunchShape
from acotui.errors import DeviceError, InputError
from acotui.experiments.entries import Entry, Task, lanes_for
from acotui.experiments.experiment import Experiment
from acotui.experiments.lanes import Lane, RaceState, Rules
from acotui.experiments.race import Race
from acotui.experiments.ratios import Interval, Ratio
from acotui.runs.controls import Controls
from acotui.runs.machines import Machines
from acotui.runs.result import InputSummary, summary_of
from acotui.runs.spec import make_spec
from acotui.workloads import tuned
from acotui.workloads.aco.ladder.rungs import is_on_ladder
from acotui.workloads.registry import workload_named

DEFAULT_SECONDS = 0.5
TOLERANCE_PERCENT = 1.0
# A shape that seems no better than this could not win the final.
_PROMISING = 0.97
# Beside the default. Each is a process with all the buffers, so there are fewer if memory is short.
_CHALLENGERS_IN_HEAT = (5, 2, 1)
_FINAL_LENGTH = 4
_DEFAULT = LaunchShape()


class Trial(msgspec.Struct, frozen=True):
    shape: LaunchShape
    # Its time over the default's, with the 95% interval.
    ratio: float | None = None
    interval: Interval | None = None
    # Why it cannot be used.
    fault: str | None = None


class Tuning(msgspec.Struct, frozen=True, kw_only=True):
    workload: str
    input: InputSummary
    device: DeviceInfo
    shapes: int
    trials: tuple[Trial, ...] = ()
    # The best of those, measured afresh, since the best of many is partly luck.
    final: Trial | None = None
    # What runs use from now on, from the first of these sizes to the last. None is the default.
    chosen: LaunchShape | None = None
    sizes: tuple[int, int]
    # Only "done" changes what is remembered.
    ending: Literal["done", "stopped", "too short"] | None = None


def _trial(lane: Lane, default: Lane) -> Trial:
    shape, state, usual = lane.state.spec.shape or _DEFAULT, lane.state, default.state
    if not lane.has_pace:
        return Trial(shape, fault=state.error or lane.retired or "it finished no step")
    differs = lane.first_difference(default) is not None
    if state.clock.steps == usual.clock.steps and state.best and usual.best:
        is_in_step = not workload_named(state.spec.workload).has_independent_steps
        differs |= is_in_step and bool((state.best.order != usual.best.order).any())
    if differs:
        return Trial(
            shape, fault=f"its {workload_named(state.spec.workload).answers} are not the default's"
        )
    return Trial(shape, *lane.against(default))


class Tuner(Experiment[Tuning]):
    def __init__(self, machines: Machines, task: Task, device: DeviceInfo, seconds: float) -> None:
        """`seconds` is for each shape."""
        super().__init__()
        if os.environ.get(FORM_VARIABLE):
            raise InputError(f"{FORM_VARIABLE} fixes the shape; unset it to tune")
        self._machines, self._task, self._device, self._seconds = machines, task, device, seconds
        workload, problem = workload_named(task.workload), task.problem
        spec = make_spec(task.workload, task.options, Controls(), problem, device)
        if spec.start is not None:
            raise InputError("tune takes no start tour")
        if is_on_ladder(spec.options):
            raise InputError("the ladder's rungs all keep the default shape, so that they compare")
        self._key = device, workload, spec.options, problem.size
        self._shapes, sizes = tuned.shapes_for(device, workload), tuned.sizes_like(problem.size)
        self._state = Tuning(
            workload=task.workload,
            input=summary_of(problem),
            device=device,
            shapes=len(self._shapes),
            chosen=spec.shape,
            sizes=(sizes[0], sizes[-1]),
        )

    @property
    def state(self) -> Tuning:
        return self._state

    def only_forget(self) -> None:
        """With no shape to try, the default stands."""
        self._shapes, self._state = [], replace(self._state, shapes=0)

    def _line_up(self, shapes: Sequence[LaunchShape], seconds: float) -> tuple[list[Lane], Rules]:
        entries = [Entry(self._device, shape) for shape in (_DEFAULT, *shapes)]
        rules = Rules(seconds=seconds * len(entries), ends_when_tight=False)
        lanes = lanes_for(self._machines, self._task, entries, rules)
        # With no origin they stay out of the history, as the ceilings' probes do.
        specs = (replace(lane.state.spec, origin=None) for lane in lanes)
        states = (replace(lane.state, spec=spec) for lane, spec in zip(lanes, specs, strict=True))
        return [
            replace(lane, state=state) for lane, state in zip(lanes, states, strict=True)
        ], rules

    def _heat_size(self) -> int:
        for count in _CHALLENGERS_IN_HEAT[:-1]:
            try:
                self._line_up(self._shapes[:count], self._seconds)
                return count
            except InputError:
                continue
        return _CHALLENGERS_IN_HEAT[-1]

    def _try(self, shapes: Sequence[LaunchShape], seconds: float) -> list[Trial]:
        """Gives none if it is stopped."""
        race = Race(self._machines, *self._line_up(shapes, seconds))
        self._see_through(race)
        outcome: RaceState = race.state
        if outcome.finish == "stopped":
            return []
        default, *others = outcome.lanes
        if fault := _trial(default, default).fault:
            raise DeviceError(f"{self._device.id} failed with its default shape: {fault}")
        return [_trial(lane, default) for lane in others]

    def _conduct(self) -> None:
        size = self._heat_size()
        for first in range(0, len(self._shapes), size):
            if not self._stopped.is_set():
                trials = self._try(self._shapes[first : first + size], self._seconds)
                self._state = replace(self._state, trials=(*self._state.trials, *trials))
        timed = [trial for trial in self._state.trials if trial.ratio]
        best = min(timed, key=lambda trial: trial.ratio or 1, default=None)
        final = None
        if best and (best.ratio or 1) < _PROMISING and not self._stopped.is_set():
            final = next(iter(self._try([best.shape], _FINAL_LENGTH * self._seconds)), None)
        decisive = final if final and final.ratio else best
        if self._stopped.is_set():
            self._state = replace(self._state, ending="stopped")
        elif decisive and not decisive.interval:
            self._state = replace(self._state, final=final, ending="too short")
        else:
            wins = (
                final and Ratio(final.ratio, final.interval).outcome(TOLERANCE_PERCENT) == "faster"
            )
            chosen = final.shape if final and wins else None
            tuned.remember(chosen, *self._key)
            self._state = replace(self._state, final=final, chosen=chosen, ending="done")
