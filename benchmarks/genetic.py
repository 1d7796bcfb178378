"""Times the genetic algorithm on every device, beside the peer's figures and the targets.

    python benchmarks/genetic.py FOLDER_WITH_TSPLIB_FILES [--device ID]... [--seconds 10]

The peer's figures and the targets are for one NVIDIA H100 80GB HBM3, and its gaps for 10 seconds.
"""

from functools import partial
from pathlib import Path

from common import against_peer, against_targets, argument_parser, devices, figure, row, sources_of

import acotui

INSTANCES = {"d198": 198, "pr1002": 1002}
# In millions of offspring a second, and in percent over the optimum.
TARGETS, TARGET_GAPS = (160, 12), (2, 15)
PEER, PEER_GAPS = (79.9, 5.55), {"PGA-TSP": (5.9, 1365), "cuGenOpt": (0.18, 44.9)}
FIRST_EPOCHS = 20


def benchmark(device, sources, seconds):
    run = partial(acotui.run, "ga", device=device, crossover="order", ratio=2)
    print(f"\n{device.id} {device.name}")
    row("", [Path(source).stem for source in sources])
    # While the tours are still unlike each other, more children are kept and so written out.
    first = [run(source, steps=FIRST_EPOCHS).figures for source in sources]
    row(
        f"M offspring/s, first {FIRST_EPOCHS} epochs",
        [figure(f["offspring_per_s"] / 1e6) for f in first],
    )
    results = [run(source, seconds=seconds) for source in sources]
    row("islands", [result.options["islands"] for result in results])

    def millions(name):
        return [result.figures[f"{name}_per_s"] / 1e6 for result in results]

    for name in ("crossovers", "idle_crossovers", "offspring"):
        row(f"M {name.replace('_', ' ')}/s", map(figure, millions(name)))
    if device.kind != "CPU":
        against_targets(TARGETS, millions("offspring"))
        against_peer("PGA-TSP", PEER, millions("offspring"))
    row(f"gap after {seconds:g} s, %", [figure(result.gap_percent) for result in results])
    if device.kind != "CPU":
        for label, gaps in {"target": TARGET_GAPS, **PEER_GAPS}.items():
            row(label, map(figure, gaps))


def main():
    parser = argument_parser(__doc__)
    parser.set_defaults(seconds=10)
    arguments = parser.parse_args()
    for device in devices(arguments):
        benchmark(device, sources_of(arguments, INSTANCES), arguments.seconds)


if __name__ == "__main__":
    main()
