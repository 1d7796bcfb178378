"""Drives a workload inside a worker: batches of steps, with a report after each."""

from collections.abc import Callable
from contextlib import ExitStack
from queue import SimpleQueue
from time import perf_counter, sleep

import msgspec
from msgspec.structs import replace

from acotui.devices.ceilings import Ceilings
from acotui.devices.device import Device
from acotui.devices.remembered import recall_ceilings
from acotui.devices.sensors.monitor import INTERVAL_S, Monitor
from acotui.problems.cities import Integers
from acotui.runs.bookkeeper import Bookkeeper
from acotui.runs.messages import (
    REPORT_SECONDS,
    Built,
    Clock,
    Command,
    Ended,
    Ending,
    Entered,
    Event,
    Improved,
    Measured,
    Pause,
    Phase,
    Progress,
    Solved,
    Stop,
)
from acotui.runs.spec import RunSpec
from acotui.runs.state import joined
from acotui.workloads.ceilings.survey import measure_ceilings
from acotui.workloads.meter import Meter
from acotui.workloads.readings import Picture, Readings, Series
from acotui.workloads.registry import workload_named
from acotui.workloads.workload import verify

_FASTEST_GROWTH = 8
_FEW_STEPS = 16
_SLOW_ADVANCES = 60
_SLOW_FRAME_SECONDS = 0.1


class Engine:
    def __init__(
        self,
        spec: RunSpec,
        open_device: Callable[[], Device],
        emit: Callable[[Event], None],
        commands: SimpleQueue[Command],
    ) -> None:
        self._started = perf_counter()
        self._spec, self._emit, self._commands = spec, emit, commands
        device = open_device()
        ceilings = self._find_ceilings(device)
        emit(Entered("building"))
        if spec.shape:
            device.reshape(spec.shape)
        # From now on, so that the shortest run has readings.
        self._sensing = ExitStack()
        self._monitor = self._sensing.enter_context(Monitor(spec.device, spec.companions))
        workload = workload_named(spec.workload)
        options = msgspec.convert(spec.options, workload.options)
        self._meter = Meter(device, ceilings)
        self._solver = workload.implementation(options).start(options, spec.job, self._meter)
        self._meter.forget()
        emit(Built(self._meter.build_log))
        self._books = Bookkeeper(self._meter)

        self._steps = 0
        self._fraction = self._seconds = self._step_seconds = self._verify_seconds = 0.0
        self._under_way = 0.0, 0.0
        self._best_length: int | None = None
        self._unsent_series: tuple[Series, ...] = ()
        self._unsent_answer: Improved | Solved | None = None
        self._has_answer = False
        self._picture: Picture | None = None
        self._sent_at = float("-inf")
        self._glimpse: Integers | None = None
        self._readings = Readings()
        self._phase: Phase = "building"
        self._stopped: Ending | None = None
        self._lap_started = self._ready_at = perf_counter()
        self._setup_seconds = self._lap_started - self._started

    def _find_ceilings(self, device: Device) -> Ceilings:
        listed = self._spec.device.measured
        # They may have been measured since the device was listed.
        known = (each for each in (listed, recall_ceilings(device.info)) if each)
        ceilings = next((each for each in known if each.are_worth_keeping), None)
        if ceilings is None:
            self._emit(Entered("measuring"))
            return self._measure(device)
        if ceilings is not listed:
            self._emit(Measured(ceilings))
        return ceilings

    def _measure(self, device: Device) -> Ceilings:
        ceilings = measure_ceilings(device, thorough=False, companions=self._spec.companions)
        self._emit(Measured(ceilings))
        return ceilings

    def run(self) -> None:
        try:
            with self._sensing:
                ending = self._work()
            self._books.book(self._seconds)
        finally:
            self._send()
        self._emit(Ended(ending))

    def _work(self) -> Ending:
        return self._start_slowly() or self._run_flat_out()

    def _start_slowly(self) -> Ending | None:
        """A tour takes shape in its first steps, which would be over before the first frame.

        For a watcher with no limit set, they are spread out by waits that are off the clock.
        """
        if not (self._spec.watched and self._spec.controls.is_endless):
            return None
        self._enter("slow start")
        advances = 0
        while advances < _SLOW_ADVANCES:
            before, count = self._seconds, 1 + advances // 8
            self._run_batch(count, timed_every=1)
            advances += count
            spare_seconds = _SLOW_FRAME_SECONDS - (self._seconds - before)
            if self._ending() or spare_seconds <= 0:
                break
            sleep(spare_seconds)
            self._lap()
        return self._ending()

    def _run_flat_out(self) -> Ending:
        self._enter("running")
        self._books.start_warming_up(self._seconds)
        count = 1
        while True:
            before = self._seconds
            self._run_batch(count, self._meter.timed_every)
            if ending := self._ending():
                return ending
            count = self._next_count(count, (self._seconds - before) / count)

    def _enter(self, phase: Phase) -> None:
        self._phase, self._monitor.counts = phase, phase == "running"
        self._emit(Entered(phase))
        self._lap()

    def _run_batch(self, count: int, timed_every: int) -> None:
        for left in reversed(range(count)):
            # Counted from the end, so that the last step and the copies after it make a timeline.
            if (timed := left % timed_every == 0) or self._meter.timing:
                self._meter.sample(timed)
            for _ in self._solver.advance(gently=self._phase == "slow start"):
                if (
                    not self._has_answer and not self._spec.of_graph
                ) or perf_counter() - self._lap_started > REPORT_SECONDS:
                    self._checkpoint()
                    if self._ending():
                        return
        if count > _FEW_STEPS:
            # A report's copies are then no part of a usual step, nor of its timeline.
            self._meter.sample(False)
        self._checkpoint()

    def _next_count(self, last_count: int, seconds_each: float) -> int:
        controls = self._spec.controls
        seconds = REPORT_SECONDS
        if controls.seconds is not None:
            seconds = min(seconds, controls.seconds - self._seconds)
        count = min(1 + int(seconds / seconds_each), _FASTEST_GROWTH * last_count)
        if controls.steps is not None:
            count = min(count, controls.steps - self._steps)
        # In overtime there is no time left, and still a step to finish.
        return max(1, min(count, self._solver.max_queued))

    def _ending(self) -> Ending | None:
        controls, best = self._spec.controls, self._best_length
        target = controls.target
        if (
            target is not None
            and best is not None
            and self._spec.cities.in_input_units(best) <= target
        ):
            return "target"
        so_far = self._steps, self._fraction, self._seconds, self._has_answer
        return self._spec.limit_reached(*so_far) or self._stopped

    def _checkpoint(self) -> None:
        """Waits for the device and takes stock. Checking and pausing are off the clock."""
        report = self._solver.report()
        glimpse = self._solver.glimpse() if self._spec.watched else None
        self._meter.device.finish()
        self._steps, self._fraction, self._readings = report.steps, report.fraction, report.readings
        self._under_way = report.in_hand, report.effort
        self._unsent_series = joined(self._unsent_series, report.series)
        self._take_stock()
        if not self._fraction:
            self._step_seconds = self._seconds
        if best := report.improved:
            verify(best, self._spec.cities)
            self._best_length, self._unsent_answer = best.length, Improved(best.order, best.length)
        if report.answer:
            self._unsent_answer, self._picture = Solved(*report.answer()), None
        elif report.picture and self._spec.watched:
            self._picture = report.picture()
        self._has_answer |= self._unsent_answer is not None
        if glimpse:
            verify(glimpse, self._spec.cities)
            self._glimpse = glimpse.order
        self._verify_seconds += self._lap()
        if perf_counter() - self._sent_at > REPORT_SECONDS / 2:
            self._send()
        self._obey()

    def _take_stock(self) -> None:
        """Once the report is in. The time of that and of the booking counts."""
        self._books.book_if_due(self._seconds + perf_counter() - self._lap_started)
        self._seconds += self._lap()

    def _lap(self) -> float:
        started, self._lap_started = self._lap_started, perf_counter()
        return self._lap_started - started

    def _send(self) -> None:
        clock = Clock(
            self._steps,
            self._fraction,
            self._seconds,
            self._step_seconds,
            self._setup_seconds,
            self._verify_seconds,
            *self._under_way,
        )
        conditions = self._monitor.conditions
        if perf_counter() - self._ready_at < 2 * INTERVAL_S:
            # Until a whole interval lies within the run, these two are of its set-up.
            conditions = replace(conditions, load=None, power_w=None)
        # A front end that is suspended, or far away, can make this wait. That is not run time.
        started = perf_counter()
        if self._unsent_answer:
            self._emit(self._unsent_answer)
        shown = self._unsent_series, self._glimpse, self._readings, conditions, self._picture
        self._emit(Progress(clock, self._books.profile, *shown))
        self._lap_started += perf_counter() - started
        self._picture = None
        self._unsent_answer, self._unsent_series, self._sent_at = None, (), perf_counter()

    def _obey(self) -> None:
        while not self._stopped and not self._commands.empty():
            command = self._commands.get()
            if isinstance(command, Pause):
                phase = self._phase
                self._books.book(self._seconds)
                self._send()
                self._enter("paused")
                while isinstance(command, Pause):
                    command = self._commands.get()
                self._enter(phase)
            self._stopped = command.ending if isinstance(command, Stop) else None
