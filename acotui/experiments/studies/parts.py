"""What the kinds of part share: each is an experiment that gives rows."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from acotui.devices.info import DeviceInfo
from acotui.errors import InputError
from acotui.experiments.axes import Axes
from acotui.experiments.experiment import Experiment
from acotui.experiments.studies.design import Part, listed
from acotui.experiments.studies.roles import checked_role
from acotui.experiments.studies.rows import Row
from acotui.experiments.studies.sources import Shelf
from acotui.runs.machines import Machines
from acotui.workloads.registry import workload_named


class Harvest(NamedTuple):
    rows: Sequence[Row] = ()
    cells_done: int = 0
    warnings: Sequence[str] = ()


class Measuring(Experiment[Harvest]):
    """Making one checks its part, and asks no driver. It is given its devices later."""

    # The first is what a table shows and a figure means, unless they say otherwise.
    measures: ClassVar[tuple[str, ...]]
    # Those of a part's keys that mean nothing to this kind.
    refuses: ClassVar[tuple[str, ...]] = ()

    def __init__(self, part: Part, shelf: Shelf) -> None:
        super().__init__()
        if unused := [key for key in self.refuses if getattr(part, key)]:
            raise InputError(f"a part of the kind {part.kind} takes no {unused[0]}")
        self.part = part
        self.roles = list(map(checked_role, listed(part.devices) or ["fastest"]))
        # The ladder, which names no workload, is the ant colony's.
        self.workload = workload_named((part.workload or "aco").strip().lower())
        self.source_named = {
            name: shelf.take(name, self.workload.takes_graph) for name in listed(part.inputs)
        }
        self.sources = list({each.origin: each for each in self.source_named.values()}.values())
        names = [each.problem.name for each in self.sources]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"two of its inputs are both called {twice[0]}")
        # By the values that its rows will have.
        self.axes: Axes = {}
        self.cells = 0
        self._harvest = Harvest()

    def assign(self, machines: Machines, devices: Sequence[DeviceInfo]) -> None:
        self._machines, self._devices = machines, devices

    def _add(self, row: Row, warnings: Sequence[str] = ()) -> None:
        """For a kind whose every row is a cell."""
        rows, done, warned = self._harvest
        more = (f"{row.device}: {each}" for each in warnings)
        self._harvest = Harvest([*rows, row], done + 1, [*warned, *more])

    @property
    def state(self) -> Harvest:
        return self._harvest
