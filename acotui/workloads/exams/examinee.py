"""A solver as an exam drives it: a step at a time, and untimed."""

from acotui.devices.device import Device
from acotui.workloads.meter import Meter
from acotui.workloads.registry import workload_named
from acotui.workloads.workload import Job, Report


class Examinee:
    """With the solver's default sizes, which fill the device where it can."""

    def __init__(self, device: Device, name: str, job: Job, **chosen: str) -> None:
        workload = workload_named(name)
        given = workload.options(**workload.exam_options, **chosen)
        implementation = workload.implementation(given)
        options = implementation.resolve(given, job, device.info)
        self._meter = Meter(device)
        self._meter.sample(False)
        self._solver = implementation.start(options, job, self._meter)

    def advance(self) -> Report:
        for _ in self._solver.advance():
            pass
        report = self._solver.report()
        self._meter.forget()
        return report
