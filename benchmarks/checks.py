"""Times `acotui check`, and counts its false alarms on a healthy machine.

    python benchmarks/checks.py [--runs 50] [--noise N]

The runs are held against a baseline from before the noise: N processes that now and then copy
memory and spin.
"""

import argparse
import json
import multiprocessing
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from statistics import median
from time import perf_counter, sleep

from common import figure, row


def make_noise():
    memory = bytearray(2**27)
    while True:
        until = perf_counter() + random.uniform(0.05, 2)
        while perf_counter() < until:
            bytes(memory)
        sleep(random.uniform(0.05, 2))


def check(cache, *flags):
    caches = dict.fromkeys(("XDG_CACHE_HOME", "CUDA_CACHE_PATH"), cache)
    command, started = (
        [sys.executable, "-P", "-m", "acotui", "check", "--json", *flags],
        perf_counter(),
    )
    done = subprocess.run(command, capture_output=True, env=os.environ | caches, check=False)
    return perf_counter() - started, json.loads(done.stdout)


def main(arguments, cache):
    baseline = f"{cache}/baseline.json"
    row("seconds with empty caches", [figure(check(cache, "--save-baseline", baseline)[0])])
    row("seconds after that", [figure(median(check(cache)[0] for _ in range(3)))])
    for _ in range(arguments.noise):
        multiprocessing.Process(target=make_noise, daemon=True).start()
    runs = [check(cache, "--baseline", baseline) for _ in range(arguments.runs)]
    seconds = [each for each, _ in runs]
    row("runs that passed", [f"{sum(found['ok'] for _, found in runs)} of {len(runs)}"])
    row("their seconds: median, most", [figure(median(seconds)), figure(max(seconds))])
    problems = Counter(
        f"{problem['severity']}: {problem['kind']}"
        for _, found in runs
        for holder in (found, *found["devices"])
        for problem in holder["problems"]
    )
    for name, count in problems.items():
        row(name, [count])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=50)
    parser.add_argument("--noise", type=int, default=2)
    with tempfile.TemporaryDirectory() as folder:
        main(parser.parse_args(), folder)
