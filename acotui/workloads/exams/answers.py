"""Has a solver find a tour whose length is known: cities on a circle are best taken round it."""

import msgspec
import numpy as np

from acotui.devices.device import Device
from acotui.errors import WrongAnswerError
from acotui.problems.generators import generate
from acotui.workloads.meter import Meter
from acotui.workloads.registry import workload_named
from acotui.workloads.workload import Job, verify

_CITIES = "32"
# Many times what any solver has needed.
_MOST_ADVANCES = 500
_FEWEST_ADVANCES = 3


def find_known_answer(device: Device, name: str, seed: int = 1) -> None:
    """With its default options, which fill the device where the solver can."""
    cities, workload = generate("circle", _CITIES), workload_named(name)
    assert cities.points is not None
    x, y = (cities.points - cities.points.mean(axis=0)).T
    shortest, best = cities.tour_length(np.argsort(np.arctan2(y, x))), None
    job, implementation = Job(cities, seed), workload.implementation()
    options = implementation.resolve(msgspec.convert({}, workload.options), job, device.info)
    solver = implementation.start(options, job, Meter(device))
    for advance in range(1, _MOST_ADVANCES):
        for _ in solver.advance():
            pass
        if claim := solver.report().improved:
            verify(claim, cities)
            best = claim.length
        if best == shortest and advance >= _FEWEST_ADVANCES:
            return
    raise WrongAnswerError(f"its best tour was {best}, and the known answer is {shortest}")
