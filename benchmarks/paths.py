"""Times shortest paths on every device, beside the peers' figures and the targets.

    python benchmarks/paths.py [--device ID]... [--seconds 4]

The peers' figures and the targets are for one NVIDIA H100 80GB HBM3, and for 16 Xeon cores.
"""

from common import against_peer, against_targets, argument_parser, devices, figure, row

import acotui
from acotui.problems.graphs.inputs import load_graph

# Floyd-Warshall takes as long on any graph of a size, but for laying its arcs out.
CASES = [
    ("sssp", "mesh:1024", None),
    ("sssp", "rmat:20", None),
    ("apsp", "rmat:13", "floyd-warshall"),
    ("apsp", "rmat:13", None),
]
# In milliseconds a solve.
TARGETS = {"GPU": (6.4, 3.8, 60, None), "CPU": (21, 25, 3000, None)}
PEERS = {"GPU": (12.9, 7.76, 245, None), "CPU": (21.0, 49.4, None, None)}


def per_second(times):
    return [each and 1e3 / each for each in times]


def benchmark(device, graphs, seconds):
    kind = "CPU" if device.kind == "CPU" else "GPU"
    results = [
        acotui.run(workload, graphs[source], device=device, method=method, seconds=seconds)
        for workload, source, method in CASES
    ]
    print(f"\n{device.id} {device.name}")
    row("", [f"{workload} {source}" for workload, source, _ in CASES])
    row("method", [result.options["method"] for result in results])
    times = [result.ms_per_step for result in results]
    row("ms a solve", map(figure, times))
    row("solves/s", map(figure, per_second(times)))
    against_targets(per_second(TARGETS[kind]), per_second(times))
    against_peer("fastest peer", per_second(PEERS[kind]), per_second(times))
    for name in ("rounds", "relaxed_over_least"):
        row(name.replace("_", " "), [figure(result.figures.get(name)) for result in results])
    for name in ("setup_seconds", "verify_seconds"):
        row(name.replace("_", " "), [figure(getattr(result, name)) for result in results])


def main():
    arguments = argument_parser(__doc__).parse_args()
    graphs = {source: load_graph(source) for source in {source for _, source, _ in CASES}}
    for device in devices(arguments):
        benchmark(device, graphs, arguments.seconds)


if __name__ == "__main__":
    main()
