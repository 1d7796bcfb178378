"""How long a command took, by the device's own clock or else by the host's."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Protocol, Self


class Timer(Protocol):
    """To be read once its command has finished."""

    def seconds(self) -> float: ...

    def seconds_since(self, first: Self) -> float:
        """From the start of an earlier command to the start of this one."""


@dataclass(frozen=True, eq=False)
class HostTimer:
    start: float
    end: float

    @classmethod
    def around(cls, command: Callable[[], object], finish: Callable[[], None]) -> Self:
        """Waits before and after, and so includes the cost of a launch."""
        finish()
        start = perf_counter()
        command()
        finish()
        return cls(start, perf_counter())

    def seconds(self) -> float:
        return self.end - self.start

    def seconds_since(self, first: Self) -> float:
        return self.start - first.start
