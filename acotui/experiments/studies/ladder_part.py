"""A part that times rungs of the ant colony's ladder."""

from collections.abc import Sequence
from itertools import product

from acotui.devices.info import DeviceInfo
from acotui.devices.sensors.conditions import SHARED
from acotui.errors import InputError
from acotui.experiments.rung_time import DEFAULT_SECONDS, PATIENCE_SECONDS, RungTime, time_rung
from acotui.experiments.starts import Order
from acotui.experiments.studies.design import Part, chosen, listed
from acotui.experiments.studies.parts import Measuring
from acotui.experiments.studies.rows import Quantity, Row
from acotui.experiments.studies.sources import Shelf
from acotui.runs.machines import Machines
from acotui.workloads.aco.ladder.rungs import RUNGS

# In place of a rung, the kernel that Ant System uses off the ladder.
_OWN = "own"
# A rung is timed once, so by what share it may be out is assumed.
_DOUBT, _DOUBT_OF_ESTIMATES, _DOUBT_WITH_RIVALS = 0.05, 0.15, 0.5


def _measures_of(found: RungTime) -> dict[str, Quantity]:
    doubt = _DOUBT_OF_ESTIMATES if found.estimated else _DOUBT
    doubt = _DOUBT_WITH_RIVALS if SHARED in found.warnings else doubt
    return {"stage_ms": Quantity(found.ms, None, found.estimated, doubt)} if found.ms else {}


class LadderPart(Measuring):
    measures = ("stage_ms",)
    refuses = ("workload", "options", "around", "steps")

    def __init__(self, part: Part, shelf: Shelf) -> None:
        super().__init__(part, shelf)
        stages = [stage for stage in RUNGS if listed(part.vary.get(stage))]
        if not (self.sources and len(stages) == len(part.vary) == 1):
            raise InputError(f"it needs inputs, and must vary either {' or '.join(RUNGS)} alone")
        [self._stage] = stages
        rungs = (
            chosen(self._stage, each, [*RUNGS[self._stage], _OWN])
            for each in listed(part.vary[self._stage])
        )
        self.axes = {self._stage: list(dict.fromkeys(rungs))}
        controls = Order("aco", (), (), {}, {"seconds": part.seconds}).checked_controls()
        self._seconds = controls.seconds or DEFAULT_SECONDS

    def assign(self, machines: Machines, devices: Sequence[DeviceInfo]) -> None:
        super().assign(machines, devices)
        self.cells = len(self.sources) * len(self.axes[self._stage]) * len(devices)

    def _conduct(self) -> None:
        for source, rung, device in product(self.sources, self.axes[self._stage], self._devices):
            found, _ = time_rung(
                self._machines,
                source.problem,
                device,
                self._stage,
                None if rung == _OWN else rung,
                seconds=self._seconds,
                patience=self._seconds * PATIENCE_SECONDS / DEFAULT_SECONDS,
                stopped=self._stopped,
            )
            if self.was_stopped:
                return
            row = Row.on(
                device,
                input=source.problem.name,
                size=source.problem.size,
                values={self._stage: rung},
                measures=_measures_of(found),
                caveat=found.caveat and f"Rung {rung}: {found.caveat}",
                error=found.refusal or found.error,
            )
            self._add(row, found.warnings)
            if self._machines.has_lost([device.host]):
                self._machines.check_connected()
