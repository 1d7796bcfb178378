"""Times 2-opt on every device, beside the peers' figures and the targets.

    python benchmarks/two_opt.py FOLDER_WITH_TSPLIB_FILES [--device ID]... [--seconds 4]

The peers' figures and the targets are for one NVIDIA H100 80GB HBM3 with 16 Xeon cores. On other
hardware the ratios compare machines as well as programs.
"""

from functools import partial
from pathlib import Path

from common import against_peer, against_targets, argument_parser, devices, figure, row, sources_of

import acotui

INSTANCES = {"kroA100": 100, "d198": 198, "pr1002": 1002, "pr2392": 2392}
CLIMB_TARGETS = 2_500_000, 530_000, 13_600, 1_400
TSP_GPU_CLIMBS = 1_243_781, 176_710, 1_358, 94.7
# In G moves a second; on a CPU, for each core.
GPU_SCAN = {"target": (None, None, 1800, 1800), "TSP_GPU 2.2": (639, 742, 878, 887)}
CPU_SCAN = {"target": (None, None, 4, 4), "LOGO": (None, None, 0.8, None)}
KRO_OPTIMA = {"A": 21282, "B": 22141, "C": 20749, "D": 21294, "E": 22068}


def rates(device, sources, seconds):
    run = partial(acotui.run, "2opt", device=device, seconds=seconds)
    is_cpu = device.kind == "CPU"
    print(f"\n{device.id} {device.name}")
    row("", [Path(source).stem for source in sources])
    climbs = [run(source).figures["climbs_per_s"] for source in sources]
    row("pruned: climbs/s", map(figure, climbs))
    if not is_cpu:
        against_targets(CLIMB_TARGETS, climbs)
        against_peer("TSP_GPU 2.2", TSP_GPU_CLIMBS, climbs)

    scans = [run(source, search="scan").figures for source in sources]
    row("scan: climbs/s", [figure(scan["climbs_per_s"]) for scan in scans])
    moves = [scan["moves_per_s"] / 1e9 / (device.compute_units if is_cpu else 1) for scan in scans]
    row("scan: G moves/s" + " a core" * is_cpu, map(figure, moves))
    (_, targets), peer = (CPU_SCAN if is_cpu else GPU_SCAN).items()
    against_targets(targets, moves)
    against_peer(*peer, moves)


def optima(device, folder):
    """A device sees the optimum at the end of the launch that holds its climb."""
    run = partial(acotui.run, "2opt", device=device, seconds=120)
    results = [run(folder / f"kro{name}100.tsp", target=best) for name, best in KRO_OPTIMA.items()]
    row("", [result.input.name for result in results])
    found = [each.figures["best_climb"] if each.ending == "target" else None for each in results]
    row("the climb that finds the optimum", [f"{at:,}" if at else "none" for at in found])
    row("seconds", [figure(result.seconds) for result in results])


def main():
    arguments = argument_parser(__doc__).parse_args()
    for device in devices(arguments):
        rates(device, sources_of(arguments, INSTANCES), arguments.seconds)
        [large] = sources_of(arguments, {"usa13509": 13509})
        seconds = acotui.run("2opt", large, device=device, steps=1).seconds
        row(f"one climb of {Path(large).stem}: seconds", [figure(seconds)])
        if arguments.folder:
            optima(device, arguments.folder)


if __name__ == "__main__":
    main()
