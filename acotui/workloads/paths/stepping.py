"""What both solvers do with a solve: step through it, and hold it against the first."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator

from acotui.errors import WrongAnswerError
from acotui.workloads.meter import Meter
from acotui.workloads.readings import Picture, Readings
from acotui.workloads.workload import Answer, Report

# A watcher sees the first solve in about so many stages.
_STAGES = 48
_LEAST_FRACTION = 0.001


class Stepper(ABC):
    max_queued = 1024

    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self.solves, self._fraction, self._untimed_solves = 0, 0.0, 0
        self._solving: Iterator[float] | None = None
        self._first: Hashable = None
        self._is_answered = False

    @abstractmethod
    def _solve(self, gently: bool) -> Iterator[float]:
        """Yields how far it has come, with the device idle."""

    @abstractmethod
    def _outcome(self) -> Hashable:
        """Of the last solve. It must be the same every time."""

    @abstractmethod
    def _answer(self) -> Answer:
        """Of the last solve, checked. Raises WrongAnswerError."""

    @abstractmethod
    def _picture(self) -> Picture | None:
        """Of the solve in hand."""

    @abstractmethod
    def _readings(self) -> Readings: ...

    def _start_over(self) -> None:
        """The solves that follow have another answer."""
        self._first, self._is_answered = None, False

    def advance(self, gently: bool = False) -> Iterator[None]:
        meter, gently = self._meter, gently and not self.solves
        # A solve is hundreds of launches, so timing one in each batch would cost too much.
        if meter.timing and self.solves and self._untimed_solves + 1 < meter.timed_every:
            meter.sample(False)
        self._untimed_solves = 0 if meter.timing else self._untimed_solves + 1

        self._solving = self._solving or self._solve(gently)
        stage_end = self._fraction + 1 / _STAGES
        for fraction in self._solving:
            self._fraction = max(self._fraction, fraction, _LEAST_FRACTION)
            if gently and fraction >= stage_end:
                return
            yield
        self._solving, self._fraction, self.solves = None, 0.0, self.solves + 1
        outcome = self._outcome()
        if self._first not in (None, outcome):
            raise WrongAnswerError(f"solve {self.solves:,} gave other distances than the first")
        self._first = outcome

    def report(self) -> Report:
        report = Report(self.solves, self._fraction, self._readings(), None, ())
        if self._solving:
            return report._replace(picture=None if self._is_answered else self._picture)
        answer: Callable[[], Answer] | None = None
        if self._first is not None and not self._is_answered:
            answer, self._is_answered = self._answer, True
        return report._replace(answer=answer)

    def glimpse(self) -> None:
        return None
