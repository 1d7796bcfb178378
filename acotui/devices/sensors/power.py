"""Power now, and its mean over the intervals that count."""

import time

from acotui.devices.sensors.readers import Sensors, attempt, within

_POSSIBLE_WATTS = 0.001, 5000


class PowerMeter:
    """Prefers the energy counter, since a power reading can lag by a second."""

    def __init__(self, sensors: Sensors) -> None:
        self.watts: float | None = None
        self.mean_watts: float | None = None
        self._sensors = sensors
        self._counter_j: float | None = None
        self._read_at = self._moved_at = self._watts_since = time.monotonic()
        self._interval_s = self._counted_s = self._counted_j = 0.0

    def read(self) -> None:
        now, joules = time.monotonic(), attempt(self._sensors.energy_j)
        self.watts = None
        # A counter that stands still may yet catch up, so its next step spans the whole wait.
        if joules != self._counter_j:
            if joules is not None and self._counter_j is not None:
                step_j, span_s = joules - self._counter_j, now - self._moved_at
                self.watts = within(*_POSSIBLE_WATTS, lambda: step_j / span_s)
            self._watts_since, self._moved_at, self._counter_j = self._moved_at, now, joules
        if self.watts is None:
            self.watts = within(*_POSSIBLE_WATTS, self._sensors.power_w)
            self._watts_since = self._read_at
        self._interval_s, self._read_at = now - self._read_at, now

    def count(self, counting_since: float) -> None:
        """Adds the last interval to the mean, unless its power reaches back into a pause."""
        if self.watts is not None and self._watts_since >= counting_since:
            self._counted_j += self.watts * self._interval_s
            self._counted_s += self._interval_s
            self.mean_watts = self._counted_j / self._counted_s
