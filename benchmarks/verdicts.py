"""Runs a kernel that is built to be bound by each cause, and shows the verdict that it gets.

python benchmarks/verdicts.py [--device ID]
"""

import sys
from pathlib import Path
from time import perf_counter

import numpy as np
from common import argument_parser, beside_driver, devices, row
from msgspec.structs import replace

from acotui.devices.host import driver_threads_spread
from acotui.devices.teams import pipelines
from acotui.profiling.work import Work
from acotui.workloads.ceilings.survey import measure_ceilings
from acotui.workloads.meter import Meter

SOURCE = str(Path(__file__).resolve().with_name("causes.cl"))
LARGE, SECONDS = 2**28, 0.3


def cases(device):
    """By cause: the kernel, its array's values, its teams, its scalars, and a team's work."""
    team, is_cpu = device.team, device.info.kind == "CPU"
    many, run = 32 * pipelines(device.info), 1 if team.vector_width > 1 else 4
    in_cache = 2**16 if is_cpu else 2**21

    def maps(tariff):
        return 32 * 20_000 * tariff.vector(floats=2)

    def triad(tariff):
        return (
            tariff.fresh(3 * 4 * 4096)
            + tariff.overwritten(4 * 4096 / run)
            + 4096 / team.width * tariff.vector(floats=2)
        )

    def windows(tariff):
        return 4000 * (
            tariff.streamed(4096, 4 * in_cache) + 1024 / team.width * tariff.vector(floats=1)
        )

    def walk(tariff):
        return 2000 * (tariff.gathered(4, among=4 * LARGE) + tariff.scalar(20, other=2))

    def increment(size):
        return lambda tariff: tariff.fresh(8 * size) + size / team.width * tariff.vector(floats=1)

    return {
        "memory": ("triad", LARGE, LARGE // 2**14, (4096, 0), triad),
        "cache": ("windows", in_cache, many, (in_cache, 4000), windows),
        "compute": ("logistic", 1, many, (many, 20_000), maps),
        "latency": ("walk", LARGE, 2 * pipelines(device.info), (LARGE, 2000), walk),
        "launch": ("increment", 256, 4, (64, 0), increment(64)),
        "transfer": ("increment", 2**22, 1024, (4096, 0), increment(4096)),
        "parallelism": ("logistic", 1, 1, (1, 20_000), maps),
    }


def judged(device):
    ceilings = measure_ceilings(device, thorough=False)
    with driver_threads_spread(device.info):
        return rows_by_cause(device, ceilings)


def rows_by_cause(device, ceilings):
    program = device.build([SOURCE], {})
    # A CPU copies only if told that its memory is not the host's.
    device.info, rows = replace(device.info, shares_host_memory=False), {}
    for cause, (name, values, teams, scalars, work_of_team) in cases(device).items():
        meter = Meter(device, ceilings)
        array = meter.allocate((values,), np.float32)
        out = meter.allocate(((teams + 4) * device.team.size,), np.float32)
        kernel = meter.kernel(program, name, "teams", [array, out])
        work = teams * work_of_team(meter.tariff()) + Work(dependent_steps=2000 * (name == "walk"))
        kernel(teams, work, *map(np.int32, scalars))
        meter.forget()
        started = perf_counter()
        while perf_counter() < started + SECONDS:
            if cause == "transfer":
                meter.write(array, np.ones(values, np.float32))
            kernel(teams, work, *map(np.int32, scalars))
            if cause == "transfer":
                meter.read(array)
            meter.settle()
        [rows[cause]] = meter.profile(perf_counter() - started).kernels
    return rows


def main():
    wrong = 0
    for info in devices(argument_parser(__doc__).parse_args()):
        print(f"{info.id} {info.name}")
        row("built for", ["verdict", "mem. cache comp.", "ms"])
        for cause, found in beside_driver(judged, info).items():
            shares = found.bandwidth_share, found.cache_share, found.compute_share
            shown = " ".join(f"{share or 0:4.0%}" for share in shares)
            row(cause, [found.bound, shown, f"{found.median_ms:.3g}"])
            wrong += found.bound != cause
    sys.exit(f"{wrong} verdicts are wrong" if wrong else 0)


if __name__ == "__main__":
    main()
