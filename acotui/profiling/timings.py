"""Statistics of a launch's times, in memory that does not grow with the run."""

import math
from collections import deque
from collections.abc import Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

# Caches, clocks and the lengths of launches have settled by then.
WARM_UP_SECONDS = 0.1

# Each bin is 0.2% wider than the last, which is all the error that a quantile can have.
_BINS_PER_E_FOLD = 500
_SHORTEST, _LONGEST = 1e-9, 1e4
_TREND_LENGTH = 32
_ENOUGH_TIMES = 8
_BARS = 48
# Times that are all but equal still get an axis this wide.
_FEWEST_BINS_SHOWN = 2 * _BARS


class Distribution(msgspec.Struct, frozen=True):
    """The share of launches in each of equal steps of the logarithm of time."""

    from_ms: float
    to_ms: float
    shares: tuple[float, ...]


def _bin_of(seconds: float) -> int:
    return round(math.log(seconds / _SHORTEST) * _BINS_PER_E_FOLD)


def _seconds_at(index: float) -> float:
    return _SHORTEST * math.exp(index / _BINS_PER_E_FOLD)


def is_possible(seconds: float) -> bool:
    """Some drivers give times of zero, or ends before starts."""
    return _SHORTEST <= seconds <= _LONGEST


class Timings:
    """Calls arrive in batches. A batch's timed calls stand for all of its calls."""

    def __init__(self) -> None:
        self.calls = 0
        self.timed_calls = 0
        self.recent: deque[float] = deque(maxlen=_TREND_LENGTH)
        self._covered_calls = 0
        self._covered_seconds = 0.0
        self._bins = np.zeros(_bin_of(_LONGEST) + 1)
        self._first, self._last = len(self._bins), 0
        # The bins of the warm-up, until there are enough other times to do without them.
        self._warm_up: tuple[NDArray[np.float64], int] | None = None
        self._covered_in_warm_up = 0, 0.0
        self.is_past_warm_up = False

    def end_warm_up(self) -> None:
        """The times so far stay in the total, but will leave every other figure."""
        enough = self.timed_calls + min(self.timed_calls, _ENOUGH_TIMES)
        self._warm_up = self._bins.copy(), enough
        self._covered_in_warm_up = self._covered_calls, self._covered_seconds

    def add(self, calls: int, seconds: Sequence[float], sizes: Sequence[int] | None = None) -> None:
        """In the quartiles a call counts by its size, so small trial slices do not skew them."""
        self.calls += calls
        pairs = zip(seconds, sizes or [1] * len(seconds), strict=True)
        valid = [(each, size) for each, size in pairs if is_possible(each)]
        if not valid:
            return
        mean = sum(each for each, _ in valid) / len(valid)
        self.timed_calls += len(valid)
        self._covered_calls += calls
        self._covered_seconds += calls * mean
        self.recent.append(mean)
        for each, size in valid:
            index = _bin_of(each)
            self._bins[index] += size * calls / len(valid)
            self._first, self._last = min(self._first, index), max(self._last, index)
        if self._warm_up and self.timed_calls >= self._warm_up[1]:
            self._bins -= self._warm_up[0]
            self._warm_up, self.is_past_warm_up = None, True
            self.recent = deque([mean], maxlen=_TREND_LENGTH)

    @property
    def total_seconds(self) -> float | None:
        if not self.timed_calls:
            return None
        return self._covered_seconds * self.calls / self._covered_calls

    def mean_seconds(self) -> float:
        calls, seconds = self._covered_in_warm_up if self.is_past_warm_up else (0, 0.0)
        return (self._covered_seconds - seconds) / (self._covered_calls - calls)

    def quartiles(self) -> list[float]:
        """Of at least one timed call, as is the distribution."""
        return [_seconds_at(index) for index in self._bins_at(0.25, 0.5, 0.75)]

    def _bins_at(self, *shares: float) -> list[int]:
        passed = self._bins[self._first : self._last + 1].cumsum()
        found = passed.searchsorted([passed[-1] * share for share in shares])
        return [self._first + index for index in found.tolist()]

    def distribution(self) -> Distribution:
        """Of the middle 98%, so that one stray launch does not stretch the axis."""
        first, last = self._bins_at(0.01, 0.99)
        used = self._bins[first : last + 1]
        # Every bar has as many bins, or the outline would ripple.
        shown = -(-max(len(used), _FEWEST_BINS_SHOWN) // _BARS) * _BARS
        before = (shown - len(used)) // 2
        padded = np.zeros(shown)
        padded[before : before + len(used)] = used
        bars = padded.reshape(_BARS, -1).sum(axis=1)
        low, high = (1e3 * _seconds_at(first - before - 0.5 + at) for at in (0, shown))
        return Distribution(low, high, tuple((bars / bars.sum()).tolist()))
