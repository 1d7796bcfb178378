"""Drives a workload inside a worker: batches of steps, with a report after each."""

from collections.abc import Callable
from queue import SimpleQueue
from time import perf_counter

import msgspec

from acotui.devices.device import Device
from acotui.errors import WrongAnswerError
from acotui.runs.messages import (
    Clock,
    Command,
    Ended,
    Ending,
    Entered,
    Event,
    Improved,
    Measured,
    Pause,
    Progress,
    Stop,
)
from acotui.runs.spec import RunSpec
from acotui.runs.state import joined
from acotui.workloads.ceilings.probes import measure_ceilings
from acotui.workloads.meter import Meter
from acotui.workloads.registry import workload_named
from acotui.workloads.workload import Claim, Series

_REPORT_SECONDS = 0.07
_FASTEST_GROWTH = 8
# One step in this much time has its launches timed, which holds the cost under a percent.
_SAMPLE_SECONDS = 0.004
# When the time is up, the step in hand may have this long to finish.
_OVERTIME_SECONDS = 1.0


class Engine:
    def __init__(
        self,
        spec: RunSpec,
        open_device: Callable[[], Device],
        emit: Callable[[Event], None],
        commands: SimpleQueue[Command],
    ) -> None:
        started = perf_counter()
        self._spec, self._emit, self._commands = spec, emit, commands
        device = open_device()
        self._ceilings = spec.device.measured
        if self._ceilings is None:
            emit(Entered("measuring"))
            self._ceilings = measure_ceilings(device)
            emit(Measured(self._ceilings))
        emit(Entered("building"))
        workload = workload_named(spec.workload)
        options = msgspec.convert(spec.options, workload.options)
        self._meter = Meter(device)
        self._solver = workload.implementation().start(
            options, spec.cities, spec.controls.seed, self._meter
        )
        self._meter.forget()

        self._steps = 0
        self._fraction = self._seconds = self._step_seconds = self._verify_seconds = 0.0
        self._best_length: int | None = None
        self._unsent_series: tuple[Series, ...] = ()
        self._unsent_tour: Improved | None = None
        self._sent_at = float("-inf")
        self._stopped = False
        self._lap_started = perf_counter()
        self._setup_seconds = self._lap_started - started

    def run(self) -> None:
        self._emit(Entered("running"))
        count, seconds_each = 1, _REPORT_SECONDS
        try:
            while True:
                before = self._seconds
                self._run_batch(count, timed_every=1 + int(_SAMPLE_SECONDS / seconds_each))
                if ending := self._ending():
                    break
                seconds_each = (self._seconds - before) / count
                count = self._next_count(count, seconds_each)
        finally:
            self._send()
        self._emit(Ended(ending))

    def _run_batch(self, count: int, timed_every: int) -> None:
        for left in reversed(range(count)):
            # Counted from the end: a batch's first launches meet an idle device, and read long.
            self._meter.timing = left % timed_every == 0
            for fraction in self._solver.step():
                self._fraction = fraction
                if self._best_length is None or perf_counter() - self._lap_started > _REPORT_SECONDS:
                    self._checkpoint()
                    if self._ending():
                        return
            self._steps, self._fraction = self._steps + 1, 0.0
        self._checkpoint()

    def _next_count(self, last_count: int, seconds_each: float) -> int:
        controls = self._spec.controls
        seconds = _REPORT_SECONDS
        if controls.seconds is not None:
            seconds = min(seconds, controls.seconds - self._seconds)
        count = min(1 + int(seconds / seconds_each), _FASTEST_GROWTH * last_count)
        if controls.steps is not None:
            count = min(count, controls.steps - self._steps)
        return min(count, self._solver.max_queued_steps)

    def _ending(self) -> Ending | None:
        controls, best = self._spec.controls, self._best_length
        target = controls.target
        if target is not None and best is not None and self._spec.cities.in_input_units(best) <= target:
            return "target"
        if self._steps == controls.steps:
            return "steps"
        overtime = _OVERTIME_SECONDS if self._fraction else 0
        if controls.seconds is not None and self._seconds >= controls.seconds + overtime:
            return "seconds"
        return "stopped" if self._stopped else None

    def _checkpoint(self) -> None:
        """Waits for the device and takes stock. Checking and pausing are off the clock."""
        report = self._solver.report()
        self._meter.settle()
        self._unsent_series = joined(self._unsent_series, report.series)
        self._seconds += self._lap()
        if not self._fraction:
            self._step_seconds = self._seconds
        if report.improved:
            self._verify(report.improved)
            self._verify_seconds += self._lap()
        if perf_counter() - self._sent_at > _REPORT_SECONDS / 2:
            self._send()
        self._obey()

    def _lap(self) -> float:
        started, self._lap_started = self._lap_started, perf_counter()
        return self._lap_started - started

    def _verify(self, claim: Claim) -> None:
        cities = self._spec.cities
        fault = None
        if not cities.is_tour(claim.order):
            fault = "a tour that does not visit every city once"
        elif (length := cities.tour_length(claim.order)) != claim.length:
            fault = f"a tour of length {length} as {claim.length}"
        if fault:
            raise WrongAnswerError(f"the device gave {fault}")
        self._best_length = claim.length
        self._unsent_tour = Improved(claim.order, claim.length)

    def _send(self) -> None:
        if self._unsent_tour:
            self._emit(self._unsent_tour)
        clock = Clock(
            self._steps,
            self._fraction,
            self._seconds,
            self._step_seconds,
            self._setup_seconds,
            self._verify_seconds,
        )
        profile = self._meter.profile(self._seconds, self._ceilings)
        self._emit(Progress(clock, profile, self._unsent_series))
        self._unsent_tour, self._unsent_series, self._sent_at = None, (), perf_counter()

    def _obey(self) -> None:
        while not self._stopped and not self._commands.empty():
            command = self._commands.get()
            if isinstance(command, Pause):
                self._send()
                self._emit(Entered("paused"))
                while isinstance(command, Pause):
                    command = self._commands.get()
                self._emit(Entered("running"))
                self._lap()
            self._stopped = isinstance(command, Stop)
