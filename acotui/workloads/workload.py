"""What every workload offers, and all that the rest of acotui knows about one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

import msgspec

# `--help` reads this module, so it must not pay for NumPy.
if TYPE_CHECKING:
    from acotui.devices.info import DeviceInfo
    from acotui.problems.cities import Cities, Integers
    from acotui.workloads.meter import Meter


class Series(msgspec.Struct, frozen=True):
    """Tour lengths by step, in the instance's whole units."""

    name: str
    points: tuple[tuple[int, float], ...]


class Claim(NamedTuple):
    """A tour as the device gives it, not yet checked."""

    order: Integers
    length: int


class Report(NamedTuple):
    """What is new since the last report."""

    improved: Claim | None
    series: tuple[Series, ...]


class Solver(Protocol):
    # It can queue this many steps between reports.
    max_queued_steps: int

    def step(self) -> Iterator[float]:
        """Queues one step. A long one waits for the device, and yields the fraction done."""

    def report(self) -> Report: ...

    def glimpse(self) -> Claim | None:
        """A tour that the search has tried since the last glimpse, good or not."""


class Implementation(Protocol):
    """The module behind a workload."""

    def resolve(self, options: Any, cities: Cities, device: DeviceInfo) -> Any:
        """Fills in the defaults that depend on the input, or refuses what cannot run there."""

    def start(self, options: Any, cities: Cities, seed: int, meter: Meter) -> Solver: ...


@dataclass(frozen=True)
class Workload:
    name: str
    title: str
    step_name: str
    options: type[msgspec.Struct]
    module: str

    def implementation(self) -> Implementation:
        return cast(Implementation, import_module(self.module))
