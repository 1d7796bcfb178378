"""The halves of tests that run beside a driver, in a process of their own."""

import os
from contextlib import contextmanager
from dataclasses import dataclass
from queue import SimpleQueue

import numpy as np
from msgspec.structs import replace

from acotui.devices.drivers import load_backend
from acotui.devices.teams import FORM_VARIABLE, nvidia_shapes
from acotui.errors import WrongAnswerError
from acotui.runs.engine import Engine
from acotui.workloads import slicer
from acotui.workloads.aco import colony, plan
from acotui.workloads.aco.options import AcoOptions
from acotui.workloads.distances import Distances
from acotui.workloads.exams import pattern
from acotui.workloads.genetic import islands
from acotui.workloads.genetic.options import GeneticOptions
from acotui.workloads.meter import Meter
from acotui.workloads.two_opt import climbers
from acotui.workloads.two_opt.plan import Plan as ClimbPlan
from acotui.workloads.workload import Job


def team_forms(info):
    backend = load_backend(info.driver)
    if info.api == "cuda":
        return list(nvidia_shapes(0))
    return list(backend.opencl_specs.team_shapes(backend._native_devices()[info.index_in_driver]))


def call(info, form, function, arguments, keywords):
    os.environ[FORM_VARIABLE] = form
    return function(load_backend(info.driver).open_device(info), *arguments, **keywords)


@dataclass
class Step:
    """One step of a colony, with cities in the input's order."""

    trails_before: np.ndarray
    trails_after: np.ndarray
    # For each ant of the step's last round.
    following: np.ndarray
    preceding: np.ndarray
    lengths: np.ndarray
    scanned_blocks: int
    report: object
    # The input's index of each of the device's cities.
    city_at: np.ndarray


def run_colony(
    device, cities, steps=1, skip=0, seed=1, slice_seconds=0.04, prune_from=8192, **options
):
    """Gives `steps` Steps, after `skip` that are not looked at."""
    slicer.LONGEST_SECONDS = slice_seconds
    plan._MOST_CITIES_UNBOUNDED = prune_from
    meter = Meter(device)
    resolved = colony.resolve(AcoOptions(algorithm="as", **options), Job(cities), device.info)
    solver = colony.start(resolved, Job(cities, seed), meter)
    size, ants, city_at = cities.size, solver.plan.round_ants, solver.city_at
    place_of = np.argsort(city_at)

    def read(name):
        with meter.reading(solver.buffers[name]) as array:
            return array.copy()

    def trails():
        return read("trails")[np.ix_(place_of, place_of)] if size < 1000 else None

    for _ in range(skip):
        list(solver.advance())
    solver.report()
    history = []
    for _ in range(steps):
        before = trails()
        list(solver.advance())
        links = read("links").transpose(1, 0, 2).reshape(ants, -1)[:, place_of]
        walks = read("walks")
        history.append(
            Step(
                before,
                trails(),
                city_at[links >> 16],
                city_at[links & 0xFFFF],
                walks["length"],
                int(walks["scanned_blocks"].sum()),
                solver.report(),
                city_at,
            )
        )
    return history


@dataclass
class Climbs:
    # Of every climb, in order.
    lengths: list
    reports: list
    best: object
    profile: object


class CrampedPlan(ClimbPlan):
    """Its shortlist overflows at every chance."""

    shortlist = 16


def run_climbers(
    device, cities, steps, seed=1, *, search="pruned", at_once=2, crew=1, start=None, **harder
):
    """`harder` may have `cramped`, `table`, and the `allowance` of every round."""
    slicer.LONGEST_SECONDS = 0.04
    distances = Distances.of(cities, device.info, table_up_to=10**9 * harder.get("table", False))
    kind = CrampedPlan if harder.get("cramped") else ClimbPlan
    plan = kind(cities.size, distances, search == "pruned", at_once, crew)
    meter = Meter(device)
    solver = climbers.Climbers(plan, Job(cities, seed, steps, start=start), meter)
    meter.forget()
    reports = []
    while not reports or reports[-1].steps < steps:
        solver._allowance = harder.get("allowance", solver._allowance)
        list(solver.advance())
        reports.append(solver.report())
    lengths = meter.read(solver.buffers["results"])[1 : steps + 1].tolist()
    best = [each.improved for each in reports if each.improved][-1]
    meter.settle()
    return Climbs(lengths, reports, best, meter.profile(1.0))


@dataclass
class Epoch:
    # By island and member.
    tours: np.ndarray
    places: np.ndarray
    lengths: np.ndarray
    report: object


def run_islands(device, cities, epochs, seed=1, slice_seconds=0.04, table=True, **options):
    """Gives the islands as they were settled, and then after each epoch."""
    slicer.LONGEST_SECONDS = slice_seconds
    islands.TABLE_UP_TO = 10**9 * table
    islands._STEP_CITIES = 2**15 if slice_seconds else 1
    meter, job = Meter(device), Job(cities, seed)
    given = GeneticOptions(**{"crossover": "order", **options})
    solver = islands.start(islands.resolve(given, job, device.info), job, meter)
    history = []
    for epoch in range(epochs + 1):
        list(solver.advance() if epoch else [])
        members = meter.read(solver.buffers["members"])[..., : cities.size].astype(np.int64)
        lengths = meter.read(solver.buffers["lengths"]).astype(np.int64)
        history.append(Epoch(members[:, :, 0], members[:, :, 1], lengths, solver.report()))
    return history


def round_trip(device, array, shares_host_memory):
    """Gives the array as read back, and the seconds of each copy that it took."""
    device.info = replace(device.info, shares_host_memory=shares_host_memory)
    copies = []
    buffer = device.allocate(array.shape, array.dtype)
    with device.access(buffer, False, copies.append) as fresh:
        assert not fresh.any()
    with device.access(buffer, True, copies.append) as target:
        target[:] = array
    with device.access(buffer, False, copies.append) as source:
        result = source.copy()
    device.finish()
    return result, [timer.seconds() for timer in copies]


def run_on_faulty_device(device, spec, field):
    """Spoils the best tour's `field` from its second reading on. Gives the events and the error."""
    access, readings = device.access, []

    @contextmanager
    def faulty_access(buffer, write, on_copy):
        with access(buffer, write, on_copy) as array:
            if write or "next" not in (array.dtype.names or ()):
                yield array
                return
            spoiled = array.copy()
            if readings:
                spoiled["length"] -= np.uint64(1)
                spoiled["next"][0, :5] *= np.uint16(field != "next")
            readings.append(spoiled)
            yield spoiled

    device.access = faulty_access
    events = []
    try:
        Engine(spec, lambda: device, events.append, SimpleQueue()).run()
    except WrongAnswerError as error:
        return events, str(error)
    return events, None


def run_pattern_test(device):
    """On 2 MiB. Gives the bytes that it tested."""
    device.info = replace(device.info, memory_bytes=2**23)
    test = pattern.PatternTest(device, device.build([pattern.KERNEL_FILE], pattern.DEFINES))
    test.run()
    return test.bytes
