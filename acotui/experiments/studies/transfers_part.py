"""A part that brings buffers of several sizes to each device, in every way."""

from collections.abc import Sequence
from statistics import geometric_mean

from acotui.devices.info import DeviceInfo
from acotui.errors import InputError
from acotui.experiments.ratios import with_interval
from acotui.experiments.studies.design import Part, listed
from acotui.experiments.studies.parts import Measuring
from acotui.experiments.studies.rows import Quantity, Row
from acotui.experiments.studies.sources import Shelf
from acotui.runs.discovery import setting_up_seconds
from acotui.runs.machines import Machines
from acotui.runs.messages import Ended, TimeTransfers, Transferred
from acotui.runs.process import Worker

_AXIS = "kib"
# Below these, a GPU's smallest launch would not fit in the buffer.
_SIZES = [2**power for power in range(6, 21)]


class TransfersPart(Measuring):
    measures = ("pageable_gb_per_s", "pinned_gb_per_s", "mapped_gb_per_s")
    refuses = ("workload", "inputs", "options", "around", "steps", "seconds")
    _worker: Worker | None = None

    def __init__(self, part: Part, shelf: Shelf) -> None:
        super().__init__(part, shelf)
        sizes = listed(part.vary.get(_AXIS))
        if len(part.vary) != 1 or not sizes or any(each not in _SIZES for each in sizes):
            raise InputError(
                f"it must vary {_AXIS} alone, in powers of two from {_SIZES[0]} to {_SIZES[-1]}"
            )
        self.axes = {_AXIS: sorted(set(map(int, sizes)))}

    def assign(self, machines: Machines, devices: Sequence[DeviceInfo]) -> None:
        super().assign(machines, devices)
        self.cells = len(devices) * len(self.axes[_AXIS])

    def stop(self) -> None:
        super().stop()
        if self._worker:
            self._worker.kill(Ended("stopped"))

    def _conduct(self) -> None:
        for device in self._devices:
            due, limit = [{_AXIS: kib} for kib in self.axes[_AXIS]], setting_up_seconds()
            job = TimeTransfers(device, tuple(1024 * kib for kib in self.axes[_AXIS]))
            with self._machines.worker(device.host, job) as self._worker:
                if self.was_stopped:
                    return
                self._worker.kill_after(limit, Ended("failed", f"no answer within {limit:g} s"))
                for event in self._worker.events():
                    if isinstance(event, Transferred):
                        self._add(Row.on(device, values=due.pop(0), measures=_measures_of(event)))
                    while isinstance(event, Ended) and event.error and due:
                        self._add(Row.on(device, values=due.pop(0), error=event.error))


def _measures_of(event: Transferred) -> dict[str, Quantity]:
    means = {way: geometric_mean(rates) for way, rates in event.rates.items()}
    return {
        f"{way}_gb_per_s": Quantity(mean, with_interval(mean, event.rates[way]).interval)
        for way, mean in means.items()
    }
