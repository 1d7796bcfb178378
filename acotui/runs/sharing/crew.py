"""The workers of a shared run, and the one queue on which all that they say arrives."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from time import perf_counter
from typing import NamedTuple

from msgspec.structs import replace

from acotui.problems.cities import Integers
from acotui.runs.messages import Command, Ended, Event, Finished, Sketched, Start, Waiting
from acotui.runs.process import EXIT_SECONDS, Worker
from acotui.runs.spec import RunSpec
from acotui.runs.state import RunState, fold
from acotui.workloads.readings import Figure

# Takes a host, which is None for this machine.
StartWorker = Callable[[str | None, Command], Worker]


@dataclass(eq=False)
class Member:
    state: RunState
    worker: Worker
    # It has yet to answer the last thing that it was told.
    is_busy: bool = True
    finished: bool = False
    told_at: float = 0
    # From the last order to solve until its answer came, without pauses and pictures.
    took: float = 0
    # What its own clock said at the end of its last whole solve.
    own_seconds: float = 0
    # All its whole solves took so long.
    worked: float = 0
    sources: range = range(0)
    # Of each solve of those sources, summed, and their count.
    seconds: float = 0
    solves: int = 0
    heat: Integers | None = None
    figures_of_trials: tuple[Figure, ...] = ()

    @property
    def label(self) -> str:
        device = self.state.spec.device
        return f"{device.id} ({device.name})"

    @property
    def headway(self) -> tuple[float, float]:
        """In the solve in hand: how far it has come, and in what time."""
        clock = self.state.clock
        if self.finished:
            return 1, self.took
        seconds = clock.seconds - self.own_seconds
        return (clock.fraction, seconds) if clock.fraction and seconds > 0 else (0, 0)

    def drop_table(self) -> None:
        if paths := self.state.paths:
            self.state = replace(self.state, paths=paths.without_arrays())

    def tell(self, command: Command) -> None:
        self.is_busy, self.finished, self.told_at = True, False, perf_counter()
        self.worker.send(command)


class News(NamedTuple):
    # None stands for the front end.
    member: Member | None
    message: Event | Command


class Crew:
    def __init__(self, specs: Sequence[RunSpec], start: StartWorker) -> None:
        self.members: list[Member] = []
        self._inbox: SimpleQueue[tuple[News, float]] = SimpleQueue()
        self._listeners: list[threading.Thread] = []
        try:
            for spec in specs:
                member = Member(RunState(spec), start(spec.device.host, Start(spec)))
                self.members.append(member)
                listener = threading.Thread(target=self._listen, args=(member,), daemon=True)
                listener.start()
                self._listeners.append(listener)
        except BaseException:
            self.close()
            raise

    @property
    def busy(self) -> list[Member]:
        return [member for member in self.members if member.is_busy]

    def post(self, member: Member | None, message: Event | Command) -> None:
        """From any thread."""
        self._inbox.put((News(member, message), perf_counter()))

    def _listen(self, member: Member) -> None:
        with member.worker:
            try:
                for event in member.worker.events():
                    self.post(member, event)
            except Exception as error:
                self.post(member, Ended("failed", str(error) or type(error).__name__))

    def news(self, while_: Callable[[], object], seconds: float | None = None) -> Iterator[News]:
        """Each is in its member's state by then. It ends early after a silence of `seconds`."""
        with suppress(Empty):
            while while_():
                news, arrived_at = self._inbox.get(timeout=seconds)
                if news.member and isinstance(news.message, Event):
                    _take(news.member, news.message, arrived_at)
                yield news

    def broadcast(self, command: Command) -> None:
        for member in self.members:
            member.worker.send(command)

    def close(self) -> None:
        for member in self.members:
            member.worker.kill(Ended("stopped"))
        for listener in self._listeners:
            listener.join(EXIT_SECONDS)


def _take(member: Member, event: Event, arrived_at: float) -> None:
    member.state = fold(member.state, event)
    if isinstance(event, Finished):
        member.took = max(arrived_at - member.told_at - event.seconds_aside, event.seconds)
        member.finished, member.own_seconds = True, event.clock_seconds
    elif isinstance(event, Sketched):
        member.heat = event.distances
    if isinstance(event, Finished | Waiting | Ended):
        member.is_busy = False
