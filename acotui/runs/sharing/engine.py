"""Drives one device's share inside its worker: a solve when told, and a report when asked."""

from time import perf_counter

from msgspec.structs import replace

from acotui.runs.messages import (
    REPORT_SECONDS,
    Ending,
    Finished,
    Sketched,
    Solve,
    Solved,
    Stop,
    Tell,
    Waiting,
)
from acotui.runs.turns import TurnEngine
from acotui.workloads.paths.pairs.solver import AllPairs


class ShareEngine(TurnEngine):
    """Checking waits for `Tell`, so that it takes nothing from a device that still works."""

    _solver: AllPairs
    _sends_table = True

    def _work(self) -> Ending:
        self._emit(Waiting())
        while not self._stopped:
            match self._commands.get():
                case Solve(first, end, is_trial=True):
                    self._try(first, end)
                case Solve(first, end):
                    self._solve(first, end)
                case Tell(with_table):
                    self._sends_table = with_table
                    self._tell()
                case Stop(ending):
                    return ending
        return self._stopped

    def _try(self, first: int, end: int) -> None:
        self._solver.take_share(first, end)
        self._meter.sample(False)
        started = perf_counter()
        for _ in self._solver.advance():
            pass
        self._emit(Finished(perf_counter() - started))

    def _forget_trials(self) -> None:
        self._solver.take_share(0, 0)
        self._readings = self._solver.report().readings
        self._meter.forget()
        self._books.start_warming_up(0)
        self._enter("running")
        self._send()

    def _solve(self, first: int, end: int) -> None:
        started, before, meter = perf_counter(), self._seconds, self._meter
        self._solver.take_share(first, end)
        meter.sample(True)
        self._lap()
        for _ in self._solver.advance():
            if perf_counter() - self._lap_started > REPORT_SECONDS:
                self._checkpoint()
                if self._stopped:
                    return
        self._seconds += self._lap()
        seconds = self._seconds - before
        self._emit(Finished(seconds, perf_counter() - started - seconds, self._seconds))

    def _tell(self) -> None:
        if self._phase != "running":
            self._forget_trials()
        else:
            # Off the clock here, so the profile can always be as new as the run's time.
            self._books.book(self._seconds)
            self._lap()
            self._sent_at = float("-inf")
            self._checkpoint()
        self._emit(Waiting())

    def _send(self) -> None:
        """Shades depend on the whole map's range, so the distances go in place of a picture."""
        answer = self._unsent_answer
        if self._picture or (isinstance(answer, Solved) and answer.picture):
            self._emit(Sketched(self._solver.heat_distances()))
        if isinstance(answer, Solved):
            paths = answer.paths if self._sends_table else answer.paths.without_arrays()
            self._unsent_answer = replace(answer, paths=paths, picture=None)
        self._picture = None
        super()._send()
