"""The half of the strong solvers' tests that runs beside a driver."""

from dataclasses import dataclass

import numpy as np

from acotui.workloads import slicer
from acotui.workloads.meter import Meter
from acotui.workloads.options import parse_options
from acotui.workloads.pool import kernels, plan
from acotui.workloads.registry import workload_named
from acotui.workloads.workload import Job


@dataclass
class Step:
    """A pool after a step. Its arrays are in the device's numbering, which `cities` has too."""

    cities: object
    orders: np.ndarray
    places: np.ndarray
    lengths: np.ndarray
    starts: int
    report: object
    buffers: dict


def start(meter, workload, cities, seed=1, **options):
    workload, job = workload_named(workload), Job(cities, seed)
    given = parse_options(workload.options, options)
    module = workload.implementation(given)
    return module.start(module.resolve(given, job, meter.device.info), job, meter)


def run_pool(device, workload, cities, steps, *, sliced=False, table=True, read=(), **options):
    """`sliced` cuts every launch as short as it can be, and `read` names buffers to keep."""
    slicer.LONGEST_SECONDS = 0 if sliced else 0.04
    kernels._TOURS_PER_CORE, plan.TABLE_UP_TO = 1 if sliced else 8, 10**9 * table
    meter = Meter(device)
    solver = start(meter, workload, cities, **options)
    pool, history = solver.pool, []
    for _ in range(steps):
        list(solver.advance())
        tours = meter.read(pool.buffers["tours"])[: pool.tours, :, : cities.size].astype(np.int64)
        kept = {name: meter.read(pool.buffers[name]) for name in read}
        pooled = tours[:, 0], tours[:, 1], pool.lengths().astype(np.int64)
        history.append(Step(pool.cities, *pooled, pool.starts, solver.report(), kept))
    return history
