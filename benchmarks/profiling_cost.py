"""Times runs with their profiling, and with its timers, counts and sensors taken out.

python benchmarks/profiling_cost.py [FOLDER] [--device ID] [--seconds 4]

A shared host's speed drifts by more than profiling costs. So one run takes its batches of steps in
threes: bare, profiled, and profiled while the sensors are polled.
"""

import threading
from collections import Counter
from contextlib import ExitStack
from itertools import cycle
from queue import SimpleQueue
from statistics import median
from time import perf_counter
from unittest.mock import patch

from common import argument_parser, beside_driver, devices, row, sources_of
from msgspec.structs import replace

from acotui.devices.sensors.monitor import INTERVAL_S
from acotui.problems.inputs import load
from acotui.runs.bookkeeper import Bookkeeper
from acotui.runs.controls import Controls
from acotui.runs.engine import Engine
from acotui.runs.spec import make_spec
from acotui.workloads.ceilings.survey import measure_ceilings
from acotui.workloads.meter import Meter, MeteredKernel

WARM_UP_BATCHES = 12
# Where the host sets the pace, profiling costs the most, and its cost takes the longest to tell.
CASES = [
    ("aco", {"d198": 198}, {"algorithm": "as"}, 5),
    ("2opt", {"usa13509": 13509}, {"climbers": 1}, 3),
    ("aco", {"pr1002": 1002}, {"algorithm": "as"}, 1),
    ("ga", {"d198": 198}, {"crossover": "order"}, 1),
    ("2opt", {"d198": 198}, {}, 1),
]


def nothing(*_, **__):
    return None


def bare_launch(kernel, teams, _, *scalars):
    kernel._kernel(teams, scalars, False)


def without_profiling():
    stack = ExitStack()
    for owner, name, stand_in in [
        (Meter, "sample", lambda meter, _: setattr(meter, "timing", False)),
        (Bookkeeper, "book_if_due", nothing),
        (MeteredKernel, "__call__", bare_launch),
        (MeteredKernel, "strike_last", nothing),
        (Counter, "update", nothing),
    ]:
        stack.enter_context(patch.object(owner, name, stand_in))
    return stack


class Alternating(Engine):
    """Keeps each batch's seconds, and its seconds for each unit of work."""

    def run(self):
        self.batches, self._modes = [], cycle(("bare", "profiled", "polled"))
        self._monitor._stopped.set()
        self._monitor.poll()
        # Only two batches in three have launches that the meter sees.
        pace = self._meter.pace
        self._meter.pace = lambda seconds, launches: pace(2 / 3 * seconds, launches)
        self.booking_seconds, book = 0.0, self._books.book

        def timed_book(seconds):
            started = perf_counter()
            book(seconds)
            self.booking_seconds += perf_counter() - started

        self._books.book = timed_book
        super().run()

    def _run_batch(self, count, timed_every):
        mode, launches = next(self._modes), self._solver._launches
        with without_profiling() if mode == "bare" else ExitStack():
            if mode == "polled":
                threading.Thread(target=self._monitor.poll).start()
            self._lap()
            before = self._seconds - self.booking_seconds
            super()._run_batch(count, timed_every)
            self._seconds += self._lap()
        if hasattr(launches, "run_round"):
            spent = self._solver._climbers["account"]["effort"].mean()
            count = launches._launched if self._solver.plan.crew > 1 else spent
        if len(self.batches) < WARM_UP_BATCHES:
            self.warm_up = self._seconds, self.booking_seconds
        seconds = self._seconds - self.booking_seconds - before
        self.batches.append((seconds, seconds / count))
        self._lap()


def costs(device, jobs, seconds):
    """The shares that timers, bookkeeping and sensors add to a run."""
    info, found = replace(device.info, measured=measure_ceilings(device, thorough=False)), []
    for workload, source, options, longer in jobs:
        spec = make_spec(workload, options, Controls(seconds=seconds * longer), load(source), info)
        engine = Alternating(spec, lambda: device, nothing, SimpleQueue())
        engine.run()
        threes = list(zip(*[iter(engine.batches[WARM_UP_BATCHES:])] * 3, strict=False))
        # The books are done in few batches, which a median would miss, so they are timed apart.
        booking = (engine.booking_seconds - engine.warm_up[1]) / (
            engine._seconds - engine.warm_up[0]
        )
        timing = median(profiled[1] / bare[1] - 1 for bare, profiled, _ in threes)
        poll_seconds = median(
            polled[0] * (1 - profiled[1] / polled[1]) for _, profiled, polled in threes
        )
        found.append((timing, booking, poll_seconds / INTERVAL_S))
    return found


def main():
    arguments = argument_parser(__doc__).parse_args()
    jobs = [(name, sources_of(arguments, size)[0], *rest) for name, size, *rest in CASES]
    for info in devices(arguments):
        print(f"{info.id} {info.name}")
        row("", ["timers", "bookkeeping", "sensors", "in all"])
        found = beside_driver(costs, info, jobs, arguments.seconds)
        for (name, size, *_), shares in zip(CASES, found, strict=True):
            row(f"{name} {next(iter(size))}", [f"{each:+.1%}" for each in (*shares, sum(shares))])


if __name__ == "__main__":
    main()
