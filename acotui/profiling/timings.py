"""Statistics of a launch's times, in memory that does not grow with the run."""

import math
from collections import deque
from collections.abc import Sequence

# Each bin is 0.2% wider than the last, which is all the error that a quantile can have.
_BINS_PER_E_FOLD = 500
_TREND_LENGTH = 32


class Timings:
    """Calls arrive in batches. A batch's timed calls stand for all of its calls."""

    def __init__(self) -> None:
        self.calls = 0
        self.timed_calls = 0
        self.recent: deque[float] = deque(maxlen=_TREND_LENGTH)
        self._covered_calls = 0
        self._covered_seconds = 0.0
        self._bins: dict[int, float] = {}

    def add(self, calls: int, seconds: Sequence[float], sizes: Sequence[int] | None = None) -> None:
        """In the quartiles a call counts by its size, so small trial slices do not skew them."""
        self.calls += calls
        # Some drivers give times of zero, or ends before starts.
        pairs = zip(seconds, sizes or [1] * len(seconds), strict=True)
        valid = [(each, size) for each, size in pairs if 0 < each < math.inf]
        if not valid:
            return
        mean = sum(each for each, _ in valid) / len(valid)
        self.timed_calls += len(valid)
        self._covered_calls += calls
        self._covered_seconds += calls * mean
        self.recent.append(mean)
        for each, size in valid:
            index = round(math.log(each) * _BINS_PER_E_FOLD)
            self._bins[index] = self._bins.get(index, 0.0) + size * calls / len(valid)

    @property
    def total_seconds(self) -> float | None:
        if not self.timed_calls:
            return None
        return self._covered_seconds * self.calls / self._covered_calls

    def quartiles(self) -> tuple[float, float, float] | None:
        found: list[float] = []
        passed, whole = 0.0, sum(self._bins.values())
        for index, weight in sorted(self._bins.items()):
            passed += weight
            while len(found) < 3 and passed >= whole * (len(found) + 1) / 4:
                found.append(math.exp(index / _BINS_PER_E_FOLD))
        return (found[0], found[1], found[2]) if found else None
