"""Times the strong solvers to the optimum, and sees how near they come on large instances.

    python benchmarks/optima.py FOLDER_WITH_TSPLIB_FILES [--device ID]... [--seconds 30]

Runs have default options, and stop at the optimum. `--device cpu@4` is four cores.
"""

import statistics
from queue import SimpleQueue

from common import argument_parser, beside_driver, figure, row

from acotui.problems.inputs import load
from acotui.runs.controls import Controls
from acotui.runs.discovery import discover
from acotui.runs.engine import Engine
from acotui.runs.result import result_of
from acotui.runs.spec import make_spec
from acotui.runs.state import RunState, fold

TABLE = "d198 a280 lin318 pcb442 rat783 pr1002 pcb1173 d1291 pr2392"


def solve(device, workload, cities, seed, seconds):
    """As a worker does, but on a device that is open already."""
    controls = Controls(seed=seed, seconds=seconds, target=cities.optimum)
    spec, events = make_spec(workload, {}, controls, cities, device.info), []
    Engine(spec, lambda: device, events.append, SimpleQueue()).run()
    state = RunState(spec)
    for event in events:
        state = fold(state, event)
    return result_of(state)


def outcome(result):
    if result.gap_percent is None:
        return f"{result.best_length:,}"
    return figure(result.seconds) if result.gap_percent == 0 else f"+{result.gap_percent:.3f}%"


def benchmark(device, arguments):
    print(f"\n{device.info.id} {device.info.name}: seconds to the optimum, or the gap left")
    row("", ["median", *(f"seed {seed}" for seed in range(1, 4)), "optimal", "set-up"])
    for name in arguments.instances.split():
        cities = load(name if ":" in name else next(arguments.folder.glob(f"{name}.*tsp")))
        for workload in arguments.workloads.split():
            seeds = range(1, arguments.seeds + 1)
            results = [solve(device, workload, cities, seed, arguments.seconds) for seed in seeds]
            median = figure(statistics.median(each.seconds for each in results))
            first = [*map(outcome, results), "", ""][:3]
            optimal = f"{sum(each.gap_percent == 0 for each in results)} of {len(results)}"
            row(f"{workload} {name}", [median, *first, optimal, figure(results[-1].setup_seconds)])


def main():
    parser = argument_parser(__doc__)
    parser.set_defaults(seconds=30)
    parser.add_argument("--instances", default=TABLE, help="names or generators")
    parser.add_argument("--workloads", default="aco ga")
    parser.add_argument("--seeds", type=int, default=10)
    arguments, inventory = parser.parse_args(), discover()
    if not arguments.folder:
        parser.error("it needs the folder, for instances whose optimum is known")
    for info in map(inventory.pick, arguments.device) if arguments.device else inventory.devices:
        beside_driver(benchmark, info, arguments)


if __name__ == "__main__":
    main()
