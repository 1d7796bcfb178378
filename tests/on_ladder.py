"""The halves of the ladder's tests that run beside a driver."""

import numpy as np
from on_device import Step

from acotui.workloads import slicer
from acotui.workloads.aco.ladder import solver
from acotui.workloads.aco.ladder.plan import Plan
from acotui.workloads.aco.options import AcoOptions
from acotui.workloads.meter import Meter
from acotui.workloads.workload import Job

# Between them, every rung of both stages.
PAIRS = [(1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 2), (7, 1), (8, 3)]


def programs(team):
    for rungs in PAIRS:
        plan = Plan(*rungs, 1002, 1002, 30, rungs[1] != 4, 2 ** (1 + rungs[0] % 3), team)
        yield plan.kernel_files, plan.defines()


def start(meter, _steps, cities, rungs, seed=1, slice_seconds=0.04, bands=False, **options):
    slicer.LONGEST_SECONDS = slice_seconds
    solver._WAVES_IN_BAND, solver._COMPARISONS_IN_BAND = (9, 0) if bands else (16, 2**23)
    given = AcoOptions(algorithm="as", construction=rungs[0], pheromone=rungs[1], **options)
    job = Job(cities, seed)
    return solver.start(solver.resolve(given, job, meter.device.info), job, meter)


def run_rungs(device, cities, rungs, steps=1, **options):
    meter, size, history = Meter(device), cities.size, []
    colony = start(meter, steps, cities, rungs, **options)

    def read(name):
        return meter.read(colony.buffers[name])

    for _ in range(steps):
        before = read("trails")[:, :size]
        list(colony.advance())
        tours, walks = read("tours").astype(int), read("walks")
        following, preceding = np.zeros((2, len(tours), size), int)
        np.put_along_axis(following, tours[:, :-1], tours[:, 1:], axis=1)
        np.put_along_axis(preceding, tours[:, 1:], tours[:, :-1], axis=1)
        after, scans = read("trails")[:, :size], int(walks["scans"].sum())
        found = following, preceding, walks["length"], scans, colony.report(), np.arange(size)
        history.append(Step(before, after, *found))
    return history


def run_every_pair(device, cities, **options):
    for rungs in PAIRS:
        run_rungs(device, cities, rungs, **options)
