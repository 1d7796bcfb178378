"""A device's ceilings as rates a second, with a model of its caches drawn from them."""

import numpy as np

from acotui.devices.ceilings import Ceilings, Measurement

# A working set that is read this much faster than memory lies mostly in a cache.
_CACHE_SPEED_UP = 1.4
# One that is read at this share of the cache's rate fits in it.
_FITTING = 0.8


def _rate(measurement: Measurement | None, operations_in_one: int = 1) -> float:
    return 1e9 * measurement.value / operations_in_one if measurement else np.inf


class _Curve:
    def __init__(self, rates: dict[int, float]) -> None:
        self._log_sizes = np.log(list(rates))
        # A smaller set is never slower, whatever noise a probe met.
        self._log_rates = np.log(np.maximum.accumulate(list(rates.values())[::-1])[::-1])

    def __call__(self, size: float) -> float:
        return float(np.exp(np.interp(np.log(max(size, 1)), self._log_sizes, self._log_rates)))


class Roofs:
    """What was not measured is no limit, and so infinite."""

    def __init__(self, ceilings: Ceilings) -> None:
        probes, levels = ceilings.probes, ceilings.levels
        self.floats = _rate(probes.fp32, 2)
        self.doubles = _rate(probes.fp64, 2)
        self.specials = _rate(probes.square_root)
        self.operations = max(self.floats, _rate(probes.mixed)) if probes.mixed else self.floats
        # A CPU's scalar code has pipelines of its own.
        self.instructions = _rate(probes.scalar) if probes.scalar else self.operations
        self.scatters = _rate(probes.scatter)
        queued_us = probes.queued_launch.value if probes.queued_launch else 0
        self.launch_seconds, self.queued_seconds = 1e-6 * ceilings.launch_us, 1e-6 * queued_us

        self.stream = _Curve({level.bytes: _rate(level.stream) for level in levels})
        self.gather = _Curve({level.bytes: _rate(level.gather) for level in levels if level.gather})
        self.nearest_cache, self.memory = self.stream(0), self.stream(levels[-1].bytes)
        cached = [
            level.bytes
            for level in levels
            if self.stream(level.bytes) >= _CACHE_SPEED_UP * self.memory
        ]
        # The largest such set already misses in part.
        self.last_cache = self.stream(cached[-1] / 2) if cached else self.memory
        fitting = [size for size in cached if self.stream(size) >= _FITTING * self.last_cache]
        self.cache_bytes = fitting[-1] if fitting else 0

    def missed_at_random(self, working_set: float) -> float:
        """The share of accesses to anywhere in a working set that go to memory."""
        return max(0.0, 1 - self.cache_bytes / max(working_set, 1))

    def missed_in_turn(self, working_set: float) -> float:
        """The same when the set is gone through in order, where each byte drives out the next."""
        return min(1.0, max(0.0, working_set / max(self.cache_bytes, 1) - 1))
