"""Holds `compare` to its claims: how long it takes, its ties, and its ratios against plain runs.

python benchmarks/comparisons.py [--device ID]... [--ties 20]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from itertools import cycle
from time import perf_counter

from common import devices, figure, row

import acotui

WORKLOADS = {"aco": {"algorithm": "as"}, "ga": {"crossover": "order"}, "2opt": {}}


def seconds_of_command(workload, cache):
    caches = dict.fromkeys(("XDG_CACHE_HOME", "CUDA_CACHE_PATH"), cache)
    command = [sys.executable, "-P", "-m", "acotui", "compare", workload]
    command += [f"--{name}={value}" for name, value in WORKLOADS[workload].items()]
    started = perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=os.environ | caches)
    return perf_counter() - started


def durations():
    row("seconds of a default comparison", ["empty caches", "again"])
    for workload in WORKLOADS:
        with tempfile.TemporaryDirectory() as cache:
            row(workload, [figure(seconds_of_command(workload, cache)) for _ in range(2)])


def against_plain_runs(chosen, source):
    """A plain run takes the same steps, or for 2-opt two seconds, with the device to itself."""
    row(f"ms a step on {source}", ["compared", "plain run", "ratio"])
    for workload in WORKLOADS:
        found = acotui.compare(workload, source, devices=chosen, **WORKLOADS[workload])
        steps = min(run.steps for run in found.runs)
        for standing in found.ranking:
            run = found.runs[standing.run]
            same = {"seconds": 2} if workload == "2opt" else {"steps": steps, **run.options}
            plain = acotui.run(workload, source, device=run.device, **same).ms_per_step
            cells = standing.ms_per_step, plain, standing.ms_per_step / plain
            row(f"{workload} {standing.entry}", map(figure, cells))


def ties(chosen, count):
    row("a device against itself", ["ties", "intervals with 1", "widest ratio"])
    for device in chosen:
        seconds = [
            acotui.compare(
                workload, devices=[device, device], seed=seed, **WORKLOADS[workload]
            ).ranking[1]
            for seed, workload in zip(range(count), cycle(WORKLOADS))
        ]
        tied = sum(each.outcome == "too close to call" for each in seconds)
        held = sum(each.interval[0] <= 1 <= each.interval[1] for each in seconds)
        widest = max(each.ratio for each in seconds)
        row(device.id, [f"{tied} of {count}", f"{held} of {count}", figure(widest)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=["durations", "ratios", "ties"])
    parser.add_argument("--device", action="append", help="an id; by default, every device")
    parser.add_argument("--input", default="random:1000")
    parser.add_argument("--ties", type=int, default=20)
    arguments = parser.parse_args()
    if "durations" in arguments.parts:
        durations()
    if "ratios" in arguments.parts:
        against_plain_runs(devices(arguments), arguments.input)
    if "ties" in arguments.parts:
        ties(devices(arguments), arguments.ties)
