"""Solvers on a problem whose answer is known: cities on a circle are best taken round it."""

from time import perf_counter

import numpy as np

from acotui.devices.device import Device
from acotui.errors import WrongAnswerError
from acotui.problems.generators import generate
from acotui.workloads.exams.distances import find_known_distances
from acotui.workloads.exams.examinee import Examinee
from acotui.workloads.readings import Histogram
from acotui.workloads.registry import workload_named
from acotui.workloads.workload import Job, Report, verify

_CITIES = 32
# Many times what any solver has needed.
_MOST_ADVANCES = 500
_FEWEST_ADVANCES = 3
# Enough to keep a GPU busy, and few enough that rounding hides no crossing.
_CITIES_OF_LOAD = 128


class _OnCircle(Examinee):
    def __init__(self, device: Device, name: str, size: int, seed: int) -> None:
        self._cities = generate("circle", str(size))
        assert self._cities.points is not None
        x, y = (self._cities.points - self._cities.points.mean(axis=0)).T
        self.shortest = self._cities.tour_length(np.argsort(np.arctan2(y, x)))
        self.best: int | None = None
        super().__init__(device, name, Job(self._cities, seed))

    def advance(self) -> Report:
        report = super().advance()
        if report.improved:
            verify(report.improved, self._cities)
            self.best = report.improved.length
        return report


def find_known_answer(device: Device, name: str, seed: int = 1) -> None:
    if workload_named(name).takes_graph:
        find_known_distances(device, name)
        return
    search = _OnCircle(device, name, _CITIES, seed)
    for advance in range(1, _MOST_ADVANCES):
        search.advance()
        if search.best == search.shortest and advance >= _FEWEST_ADVANCES:
            return
    raise WrongAnswerError(f"its best tour was {search.best}, and the answer is {search.shortest}")


class Load:
    """2-opt draws more power than the probes, and here every climb has the same answer."""

    def __init__(self, device: Device) -> None:
        self._search = _OnCircle(device, "2opt", _CITIES_OF_LOAD, 1)
        self._climbs = self._effort = 0.0

    def hold(self, seconds: float) -> float:
        """Gives climbs a second."""
        started, shortest = perf_counter(), self._search.shortest
        climbs_before, effort_before = self._climbs, self._effort
        while True:
            report = self._search.advance()
            ends = report.readings.chart
            if isinstance(ends, Histogram) and (
                wrong := {ends.shortest, ends.longest} - {shortest}
            ):
                raise WrongAnswerError(f"a climb ended at {max(wrong)}, not at {shortest}")
            if (taken := perf_counter() - started) >= seconds:
                break
        self._climbs, self._effort = report.steps + report.in_hand, report.effort
        if self._effort == effort_before:
            raise WrongAnswerError("it did no work")
        return max(self._climbs - climbs_before, 0) / taken
