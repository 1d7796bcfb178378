"""A part that is a sweep."""

from collections.abc import Sequence

from acotui.devices.info import DeviceInfo
from acotui.errors import InputError
from acotui.experiments.axes import Axes, Cell, cells_of, checked_axes
from acotui.experiments.starts import Order
from acotui.experiments.studies.design import Part
from acotui.experiments.studies.parts import Harvest, Measuring
from acotui.experiments.studies.rows import OF_SWEEPS, rows_of
from acotui.experiments.studies.sources import Shelf
from acotui.experiments.sweep import Sweep, Sweeper
from acotui.runs.machines import Machines
from acotui.workloads.options import tour_option_names

# What a sweep can vary, and a study lists under another key.
_LISTED_IN = {"size": "inputs", "device": "devices", "cores": "devices"}


def _around(part: Part, workload: str, axes: Axes, cells: list[Cell]) -> list[Cell]:
    centre = {name: each[0] for name, each in checked_axes(workload, part.around).items()}
    if astray := [name for name, value in centre.items() if value not in axes.get(name, ())]:
        raise InputError(f"around has a value of {astray[0]} that vary does not")
    return [
        cell
        for cell in cells
        if sum(cell.values[name] != value for name, value in centre.items()) <= 1
    ]


class SweepPart(Measuring):
    measures = OF_SWEEPS
    _sweeper: Sweeper | None = None
    _harvested: Sweep | None = None

    def __init__(self, part: Part, shelf: Shelf) -> None:
        super().__init__(part, shelf)
        if not (part.workload and self.sources):
            raise InputError("it needs a workload and inputs")
        workload = self.workload.name
        if moved := [name for name in part.vary if name in _LISTED_IN]:
            raise InputError(f"a study does not vary {moved[0]}; list its {_LISTED_IN[moved[0]]}")
        if tours := part.options.keys() & tour_option_names(self.workload.options):
            raise InputError(f"a study takes no tour, so leave out {tours.pop()}")
        inputs = [each.origin for each in self.sources]
        controls = {"steps": part.steps, "seconds": part.seconds}
        Order(workload, inputs, (), part.options, controls).checked_controls()
        self._all_axes = axes = checked_axes(workload, part.vary)
        loaded = [each.problem for each in self.sources]
        cells = cells_of(workload, inputs, axes, part.options, controls, loaded)
        self._cells = _around(part, workload, axes, cells)
        self.axes = {name: values for name, values in axes.items() if name != "seed"}
        self.cells = len(self._cells)

    def assign(self, machines: Machines, devices: Sequence[DeviceInfo]) -> None:
        ids = [device.id for device in devices]
        self._sweeper = Sweeper([machines], self._cells, self._all_axes, ids, fresh=True)

    @property
    def state(self) -> Harvest:
        if self._sweeper and (sweep := self._sweeper.state) is not self._harvested:
            self._harvest = Harvest(rows_of(sweep.points), sweep.cells_done, sweep.warnings)
            self._harvested = sweep
        return self._harvest

    def _conduct(self) -> None:
        assert self._sweeper
        self._see_through(self._sweeper)
