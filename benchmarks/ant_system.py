"""Times Ant System on every device, beside the peers' figures and the targets.

    python benchmarks/ant_system.py FOLDER_WITH_TSPLIB_FILES [--device ID]... [--seconds 4]

The peers' figures and the targets are for one NVIDIA H100 80GB HBM3 with 16 Xeon cores. On other
hardware the ratios compare machines as well as programs.
"""

from functools import partial
from pathlib import Path

from common import argument_parser, devices, figure, row, sources_of

import acotui

INSTANCES = {"d198": 198, "pr1002": 1002, "pr2392": 2392}
RULES = {0: "full rule", 32: "32 candidates"}
TARGET_CORES = 16

# Milliseconds an iteration, with as many ants as cities, by candidates and then instance.
GPU_PEERS = {
    "GPU-based-MMAS": {0: (0.210, 1.607, 14.49), 32: (0.216, 0.794, 2.122)},
    "AcoTsp": {0: (0.322, 3.53, 32.1)},
}
CPU_PEERS = {"ACOTSP, one core": {0: (29.5, 6011, 84003), 32: (9.8, 354, 3242)}}
GPU_TARGETS = {0: (0.07, 0.40, 1.3), 32: (0.06, 0.26, 0.70)}
CPU_TARGETS = {32: (0.15, 4.4, 40)}


def benchmark(device, sources, candidates, seconds):
    run = partial(acotui.run, "aco", device=device, algorithm="as", candidates=candidates)
    print(f"\n{device.id} {device.name}, {RULES[candidates]}: ms an iteration")
    row("", [Path(source).stem for source in sources])
    first = [run(source, steps=3).ms_per_step for source in sources]
    row("acotui, the first three", map(figure, first))
    # A slow device gets the time for a few whole steps.
    ours = [
        run(source, seconds=max(seconds, 3e-3 * each)).ms_per_step
        for source, each in zip(sources, first, strict=True)
    ]
    row(f"acotui, over {seconds:g} s", map(figure, ours))

    is_cpu = device.kind == "CPU"
    cores = device.compute_units if is_cpu else 1
    if targets := (CPU_TARGETS if is_cpu else GPU_TARGETS).get(candidates):
        scale = TARGET_CORES / cores if is_cpu else 1
        pairs = [(scale * target, mine) for target, mine in zip(targets, ours, strict=True)]
        row("target", [f"{figure(t)} ({'met' if mine <= t else 'missed'})" for t, mine in pairs])
    for peer, times in (CPU_PEERS if is_cpu else GPU_PEERS).items():
        if theirs := times.get(candidates):
            label = f"{peer} (ratio{' per core' * is_cpu})"
            pairs = zip(theirs, ours, strict=True)
            row(label, [f"{time:g} ({time / mine / cores:.1f}x)" for time, mine in pairs])


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--candidates", type=int, choices=RULES, action="append")
    arguments = parser.parse_args()
    for device in devices(arguments):
        for candidates in arguments.candidates or RULES:
            benchmark(device, sources_of(arguments, INSTANCES), candidates, arguments.seconds)


if __name__ == "__main__":
    main()
