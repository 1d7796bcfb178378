"""A study's measurements, in one form whatever made them."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Any, Self

import msgspec

from acotui.devices.info import DeviceInfo
from acotui.experiments.axes import Value
from acotui.experiments.comparison import PLAIN_GAP
from acotui.experiments.points import Point
from acotui.experiments.ratios import Interval, student_t

# A workload counts these itself, so not every sweep has them.
_RATES = ("moves_per_s", "offspring_per_s")
_COUNTS = ("relaxed_over_least",)
OF_SWEEPS = ("ms_per_step", "seconds", "steps", "best_length", "gap_percent", *_RATES, *_COUNTS)


class Quantity(msgspec.Struct, frozen=True):
    value: float
    # At 95%. An exact value is both its ends, and a time without enough repeats has none.
    interval: Interval | None = None
    # From a slice of the work.
    estimated: bool = False
    # With no interval, the share by which it is taken to be out at most.
    doubt: float | None = None

    @classmethod
    def exactly(cls, value: float) -> Self:
        return cls(value, (value, value))

    @classmethod
    def derived(cls, value: float, reach: float, *sources: "Quantity") -> Self:
        """It has an interval only if all that it comes from have one."""
        estimated = any(each.estimated for each in sources)
        if all(each.interval for each in sources):
            return cls(value, (value / (1 + reach), value * (1 + reach)), estimated)
        return cls(value, None, estimated, reach)

    @property
    def reach(self) -> float:
        """The share by which it may be out. Unless that is known, as much as a race allows for."""
        if self.interval:
            return self.interval[1] / self.value - 1 if self.value else 0
        return self.doubt or PLAIN_GAP - 1


class Row(msgspec.Struct, frozen=True, kw_only=True):
    """One device at one setting. Where seeds were varied, it has their means."""

    device: str
    device_name: str = ""
    # In the list of devices.
    position: int = 0
    input: str | None = None
    size: int | None = None
    values: dict[str, Value] = {}
    measures: dict[str, Quantity] = {}
    # Why it means less on this device than it did on the published one.
    caveat: str | None = None
    error: str | None = None

    @classmethod
    def on(cls, device: DeviceInfo, **rest: Any) -> Self:
        return cls(device=device.id, device_name=device.name, position=device.position, **rest)

    @property
    def keys(self) -> dict[str, Value]:
        """What tells it from the other rows of its part."""
        of_input = {} if self.input is None else {"input": self.input}
        return {**of_input, **self.values, "device": self.device}


def _measures_of(point: Point) -> dict[str, Quantity]:
    if point.error or not point.ms_per_step:
        return {}
    step = Quantity(point.ms_per_step, point.ms_interval)
    timed = {"seconds": point.seconds} | {name: point.figures.get(name) for name in _RATES}
    exact = {name: getattr(point, name) for name in ("steps", "best_length", "gap_percent")}
    exact |= {name: point.figures.get(name) for name in _COUNTS}
    return (
        {"ms_per_step": step}
        | {
            name: Quantity.derived(value, step.reach, step)
            for name, value in timed.items()
            if value
        }
        | {name: Quantity.exactly(value) for name, value in exact.items() if value is not None}
    )


def _mean_of(seeds: Sequence[Quantity]) -> Quantity:
    if len(seeds) == 1:
        return seeds[0]
    values = [each.value for each in seeds]
    error = student_t(len(values) - 1) * stdev(values) / len(values) ** 0.5
    return Quantity.derived((mean := fmean(values)), error / mean if mean else 0)


def rows_of(points: Sequence[Point]) -> list[Row]:
    settings: dict[tuple[object, ...], list[Point]] = {}
    for point in points:
        settings.setdefault((point.input, point.device, *_unseeded(point).items()), []).append(
            point
        )
    return list(map(_row_of, settings.values()))


def _unseeded(point: Point) -> dict[str, Value]:
    return {name: value for name, value in point.values.items() if name != "seed"}


def _row_of(seeds: Sequence[Point]) -> Row:
    first, found = seeds[0], list(map(_measures_of, seeds))
    shared = [name for name in found[0] if all(name in each for each in found)]
    return Row(
        device=first.device,
        device_name=first.device_name,
        position=first.position,
        input=first.input,
        size=first.size,
        values=_unseeded(first),
        measures={name: _mean_of([each[name] for each in found]) for name in shared},
        error=next((point.error for point in seeds if point.error), None),
    )
