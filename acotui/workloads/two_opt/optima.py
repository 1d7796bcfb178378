"""The lengths of all the local optima so far, in memory that does not grow with their number."""

import numpy as np

from acotui.problems.cities import Integers
from acotui.workloads.readings import Histogram, Milestones, Series

_MOST_BINS = 512


class Optima:
    def __init__(self) -> None:
        self.count = 0
        self._shortest, self._longest, self._sum = 2**63 - 1, 0, 0.0
        # Bins are a power of two wide and start at a multiple of that, so they merge exactly.
        self._shift = self._first_bin = 0
        self._counts = np.zeros(0, np.int64)
        self._milestones = Milestones()
        self._best: list[tuple[int, float]] = []
        self._mean: list[tuple[int, float]] = []

    def add(self, lengths: Integers) -> None:
        """In the order of their climbs."""
        if not len(lengths):
            return
        end, rest = self.count + len(lengths), lengths
        for step in self._milestones.among(range(self.count, end)):
            rest = self._tally(rest, step + 1)
            self._best.append((self.count, float(self._shortest)))
            self._mean.append((self.count, self._sum / self.count))
        self._tally(rest, end)
        self._bin(lengths)

    def _tally(self, lengths: Integers, up_to: int) -> Integers:
        """Takes lengths until the count is `up_to`, and gives back the rest."""
        taken = lengths[: up_to - self.count]
        self.count = up_to
        self._sum += float(taken.sum(dtype=np.float64))
        self._shortest = int(taken.min(initial=self._shortest))
        return lengths[len(taken) :]

    def _bin(self, lengths: Integers) -> None:
        self._longest = max(self._longest, int(lengths.max()))
        shift = ((self._longest - self._shortest) // _MOST_BINS).bit_length()
        first_bin = self._shortest >> shift
        counts = np.bincount(
            (lengths >> shift) - first_bin, minlength=(self._longest >> shift) - first_bin + 1
        )
        older = (self._first_bin + np.arange(len(self._counts))) >> (shift - self._shift)
        np.add.at(counts, older - first_bin, self._counts)
        self._shift, self._first_bin, self._counts = shift, first_bin, counts

    def histogram(self) -> Histogram:
        counts = tuple(self._counts.tolist())
        return Histogram("Local optima", self._shortest, self._longest, 1 << self._shift, counts)

    def new_points(self) -> tuple[Series, ...]:
        series = Series("best", tuple(self._best)), Series("mean", tuple(self._mean))
        self._best, self._mean = [], []
        return series
