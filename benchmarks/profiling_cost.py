"""Times runs with their profiling, and with its timers, counts and sensors taken out.

python benchmarks/profiling_cost.py [FOLDER] [--device ID] [--seconds 4]
"""

from contextlib import ExitStack
from functools import cache
from queue import SimpleQueue
from statistics import median
from unittest.mock import patch

from common import argument_parser, beside_driver, devices, row, sources_of
from msgspec.structs import replace

from acotui.devices.sensors.monitor import Monitor
from acotui.problems.inputs import load
from acotui.runs.controls import Controls
from acotui.runs.engine import Engine
from acotui.runs.spec import make_spec
from acotui.runs.state import RunState, fold
from acotui.workloads.aco.launches import Launches as AntLaunches
from acotui.workloads.ceilings.survey import measure_ceilings
from acotui.workloads.genetic.launches import Launches as IslandLaunches
from acotui.workloads.meter import Meter, MeteredKernel
from acotui.workloads.two_opt.counts import Counts

REPEATS = 8
# The shorter the launches, the more it costs to time them.
CASES = [
    ("aco", {"d198": 198}, {}),
    ("aco", {"pr1002": 1002}, {}),
    ("ga", {"d198": 198}, {}),
    ("2opt", {"d198": 198}, {}),
    ("2opt", {"usa13509": 13509}, {"climbers": 1}),
]


def nothing(*_):
    return None


def without_profiling():
    stack, profile = ExitStack(), Meter.profile
    first_profile = cache(lambda meter: profile(meter, 0))
    for owner, name, stand_in in [
        (Meter, "sample", lambda meter, _: setattr(meter, "timing", False)),
        (Meter, "profile", lambda meter, _: first_profile(meter)),
        (
            MeteredKernel,
            "__call__",
            lambda kernel, teams, _, *scalars: kernel._kernel(teams, scalars, False),
        ),
        (MeteredKernel, "strike_last", nothing),
        (MeteredKernel, "add_counted", nothing),
        (AntLaunches, "count", nothing),
        (IslandLaunches, "count", nothing),
        (Counts, "look", nothing),
        (Counts, "act", nothing),
        (Monitor, "__enter__", lambda monitor: monitor),
    ]:
        stack.enter_context(patch.object(owner, name, stand_in))
    return stack


def pace(device, spec):
    events = []
    Engine(spec, lambda: device, events.append, SimpleQueue()).run()
    state = RunState(spec)
    for event in events:
        state = fold(state, event)
    # Climbs end too seldom to count, but moves do not.
    moves = [figure.value for figure in state.readings.figures if figure.name == "moves"]
    return (moves[0] if moves else state.clock.steps) / state.clock.seconds


def costs(device, jobs, seconds):
    info, found = replace(device.info, measured=measure_ceilings(device, thorough=False)), []
    for workload, source, options in jobs:
        controls = Controls(seconds=seconds / REPEATS)
        spec, ratios = make_spec(workload, options, controls, load(source), info), []
        for _ in range(REPEATS):
            profiled = pace(device, spec)
            with without_profiling():
                ratios.append(pace(device, spec) / profiled - 1)
        found.append(ratios)
    return found


def main():
    arguments = argument_parser(__doc__).parse_args()
    jobs = [(name, sources_of(arguments, size)[0], options) for name, size, options in CASES]
    for info in devices(arguments):
        print(f"{info.id} {info.name}")
        row("", ["median cost", "least", "most"])
        for (name, size, _), ratios in zip(
            CASES, beside_driver(costs, info, jobs, arguments.seconds), strict=True
        ):
            row(
                f"{name} {next(iter(size))}",
                [f"{pick(ratios):+.1%}" for pick in (median, min, max)],
            )


if __name__ == "__main__":
    main()
