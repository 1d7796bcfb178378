"""Launches and copies whose timers cannot be read until the device has caught up."""

from collections.abc import Mapping, Sequence
from math import inf
from time import perf_counter

from acotui.devices.device import Buffer
from acotui.devices.timers import Timer
from acotui.profiling.profile import Ledger, Span
from acotui.profiling.work import Work

_MOST_SPANS = 48
# A timeline stands this long, so that it can be read.
_STANDING_SECONDS = 1.0


class Timeline:
    """Follows runs of commands that are all timed, and keeps one of them."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self.spans: tuple[Span, ...] = ()
        self._runs: list[list[tuple[str, Timer]]] = [[]]
        self._is_unbroken = True
        self._renewals, self._renewed_at = 0, -inf

    def begin(self, timed: bool) -> None:
        self._is_unbroken = timed
        if timed:
            self._runs.append([])

    def add(self, name: str, timer: Timer) -> None:
        if self._is_unbroken and len(self._runs[-1]) < _MOST_SPANS:
            self._runs[-1].append((name, timer))

    def settle(self, seconds: Mapping[Timer, float], heaviest: str) -> None:
        """Keeps the last run that has the heaviest kernel, and a valid time for each command."""
        runs, self._runs = self._runs, [[]]
        # A run's first steps are unlike the rest, so their timelines soon give way.
        standing = _STANDING_SECONDS * min(1, self._renewals // 8)
        if perf_counter() - self._renewed_at < standing:
            return
        for run in reversed(runs):
            if any(name == heaviest for name, _ in run) and all(each in seconds for _, each in run):
                self._keep(run, seconds)
                return

    def _keep(self, run: list[tuple[str, Timer]], seconds: Mapping[Timer, float]) -> None:
        first = run[0][1]
        spans = tuple(
            Span(name, 1e3 * timer.seconds_since(first), 1e3 * seconds[timer])
            for name, timer in run
        )
        if all(span.start_ms >= 0 for span in spans):
            self.spans, self._renewed_at = spans, perf_counter()
            self._renewals += 1


class Account:
    """Of one kernel, or of all transfers."""

    def __init__(self, ledger: Ledger, timeline: Timeline, buffers: Sequence[Buffer] = ()) -> None:
        self.ledger, self._timeline, self._buffers = ledger, timeline, buffers
        self._clear()

    def _clear(self) -> None:
        # Those of its buffers that are charged to it.
        self.copies: list[Timer] = []
        # Calls come in series of equal ones, and this is the series in hand.
        self.work, self.teams, self.in_series = Work(), 0, 0
        self._earlier: list[tuple[Work, int, int]] = []
        # Each with its teams, and its place in its series.
        self._timed: list[tuple[Timer, int, int]] = []

    def uses(self, buffer: Buffer) -> bool:
        return any(buffer is each for each in self._buffers)

    def enter(self, work: Work, teams: int, timer: Timer | None) -> None:
        if work is not self.work or teams != self.teams:
            self._end_series()
            self.work, self.teams = work, teams
        self.in_series += 1
        if timer:
            self._timed.append((timer, teams, self.in_series))
            self._timeline.add(self.ledger.name, timer)

    def _end_series(self) -> None:
        if self.in_series:
            self._earlier.append((self.work, self.teams, self.in_series))
        self.in_series = 0

    def strike_last(self, count: int) -> None:
        self.in_series -= count
        self._timed = [each for each in self._timed if each[2] <= self.in_series]

    def timers(self) -> list[Timer]:
        return [timer for timer, _, _ in self._timed]

    def settle(self, seconds: Mapping[Timer, float]) -> None:
        """`seconds` has the timers that can be believed."""
        self._end_series()
        ledger, timed = self.ledger, [each for each in self._timed if each[0] in seconds]
        times, sizes = [seconds[each[0]] for each in timed], [each[1] for each in timed]
        ledger.timings.add(sum(calls for _, _, calls in self._earlier), times, sizes)
        ledger.copy_seconds += sum(seconds.get(timer, 0) for timer in self.copies)
        for work, teams, calls in self._earlier:
            ledger.work += calls * work
            ledger.teams += calls * teams
        self._clear()

    def forget(self) -> None:
        self._clear()
        self.ledger = Ledger(self.ledger.name, self.ledger.teams_are, self.ledger.resources)
