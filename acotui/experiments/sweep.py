"""A race in each cell of a grid, on one set of machines or spread over a scheduler's jobs."""

import threading
from collections import deque
from collections.abc import Sequence
from time import monotonic

import msgspec
from msgspec.structs import replace

from acotui.devices.info import DeviceInfo
from acotui.errors import DeviceError, InputError
from acotui.experiments.axes import Axes, Cell, devices_of
from acotui.experiments.entries import Entry, lanes_for
from acotui.experiments.experiment import Experiment
from acotui.experiments.growth import Crossover, Fit, crossovers_of, fit_of
from acotui.experiments.journal import Journal
from acotui.experiments.lanes import Rules
from acotui.experiments.points import Point, curves_of, points_of, unmeasured
from acotui.experiments.race import Race
from acotui.runs.machines import Machines

DEFAULT_SECONDS = 1.0
_POLL_SECONDS = 0.05


class Sweep(msgspec.Struct, frozen=True, kw_only=True):
    """As the Python API returns it and `sweep --json` prints it."""

    workload: str
    # What the plots, the fits and the crossovers go along.
    axis: str | None
    cells: int
    cells_done: int = 0
    # Of those, the ones that an earlier try had done.
    cells_resumed: int = 0
    seconds_left: float | None = None
    points: tuple[Point, ...] = ()
    fits: tuple[Fit, ...] = ()
    crossovers: tuple[Crossover, ...] = ()
    warnings: tuple[str, ...] = ()


def _main_axis(cells: Sequence[Cell], axes: Axes) -> str | None:
    if len({cell.task.problem.size for cell in cells}) > 1:
        return "size"
    varied = [name for name, values in axes.items() if len(values) > 1 and name != "device"]
    return min(
        varied, key=lambda name: (name == "seed", isinstance(axes[name][0], str)), default=None
    )


class Sweeper(Experiment[Sweep]):
    def __init__(
        self,
        jobs: Sequence[Machines],
        cells: Sequence[Cell],
        axes: Axes,
        devices: Sequence[str],
        fresh: bool = False,
    ) -> None:
        """Each of the `jobs` takes the next cell when it is free. A scheduler's is closed after."""
        super().__init__()
        self._jobs, self._cells, self._axes, self._devices = jobs, cells, axes, devices
        where = jobs[0].routes, list(devices), axes.get("device"), axes.get("cores")
        self._journal, self._lock = Journal(cells, where), threading.Lock()
        if fresh:
            self._journal.discard()
        self._done_cells = self._journal.read()
        self._to_do = deque(index for index in range(len(cells)) if index not in self._done_cells)
        self._errors: list[Exception] = []
        self._notices: dict[str, None] = {}
        self._began = monotonic()
        self._state = Sweep(
            workload=cells[0].task.workload,
            axis=_main_axis(cells, axes),
            cells=len(cells),
            cells_resumed=len(self._done_cells),
        )
        self._take_stock()

    @property
    def state(self) -> Sweep:
        return self._state

    @property
    def has_findings(self) -> bool:
        return bool(self._state.points)

    def _take_stock(self) -> None:
        state, done = self._state, len(self._done_cells)
        points = tuple(point for _, each in sorted(self._done_cells.items()) for point in each)
        curves, done_now = curves_of(points, state.axis), done - state.cells_resumed
        warned = (f"{point.device}: {each}" for point in points for each in point.warnings)
        self._state = replace(
            state,
            cells_done=done,
            seconds_left=(monotonic() - self._began) / done_now * (state.cells - done)
            if done_now
            else None,
            points=points,
            fits=tuple(filter(None, (fit_of(curve, state.axis) for curve in curves))),
            crossovers=tuple(crossovers_of(curves, state.axis)),
            warnings=tuple(dict.fromkeys([*warned, *self._notices])),
        )

    def _conduct(self) -> None:
        threads = [
            threading.Thread(target=self._work, args=[job], daemon=True) for job in self._jobs
        ]
        for thread in threads:
            thread.start()
        while alive := [thread for thread in threads if thread.is_alive()]:
            alive[0].join(_POLL_SECONDS)
            if self._stopped.is_set() or len(self._done_cells) == len(self._cells):
                # A job that still waits in the scheduler's queue is no longer needed.
                for job in self._jobs:
                    if not (job.with_local or job.is_connected):
                        job.close()
        if len(self._done_cells) == len(self._cells):
            self._journal.discard()
        elif self._errors:
            raise self._errors[0]

    def _work(self, machines: Machines) -> None:
        try:
            devices = devices_of(machines, self._devices, self._axes)
            while not self._stopped.is_set() and (index := self._next_cell()) is not None:
                self._do_cell(machines, devices, index)
        except Exception as error:
            if not self._stopped.is_set():
                self._errors.append(error)
            if not isinstance(error, DeviceError):
                self.stop()
        finally:
            if not machines.with_local:
                machines.close()

    def _next_cell(self) -> int | None:
        with self._lock:
            return self._to_do.popleft() if self._to_do else None

    def _do_cell(self, machines: Machines, devices: Sequence[DeviceInfo], index: int) -> None:
        cell = self._cells[index]
        each = cell.controls.seconds or (None if cell.controls.steps else DEFAULT_SECONDS)
        rules = Rules(
            seconds=each and each * len(devices),
            steps=cell.controls.steps,
            ends_when_tight=False,
            needs_every_machine=True,
        )
        try:
            race = Race(
                machines, lanes_for(machines, cell.task, list(map(Entry, devices)), rules), rules
            )
        except InputError as refusal:
            points = [unmeasured(index, cell, device.id, str(refusal)) for device in devices]
        else:
            self._see_through(race)
            if self._stopped.is_set() or machines.has_lost(each.host for each in devices):
                self._to_do.appendleft(index)
                machines.check_connected()
                return
            points = points_of(index, cell, race.state)
            self._notices |= dict.fromkeys(race.state.notices)
        with self._lock:
            self._done_cells[index] = points
            self._journal.add(points)
            self._notices |= dict.fromkeys(filter(None, [self._journal.fault]))
            self._take_stock()
