"""How time grows along a sweep, and where one device overtakes another."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

import msgspec
import numpy as np

from acotui.experiments.points import Curve, along
from acotui.experiments.ratios import Interval, student_t
from acotui.workloads.aco.ladder.rungs import RUNGS

# Their numbers are only names, with nothing between them.
_UNORDERED = ("seed", "source", "to", *RUNGS)


class Fit(msgspec.Struct, frozen=True):
    """A step takes `ms_at_one` times the axis to the power `exponent`."""

    curve: str
    exponent: float
    # At 95%, from three points up.
    interval: Interval | None
    ms_at_one: float
    # Between the last two points, where launches count the least.
    last_exponent: float


class Crossover(msgspec.Struct, frozen=True):
    """`at` is an estimate. `between` has the nearest points at which each was surely ahead."""

    overtaker: str
    overtaken: str
    at: float
    between: Interval


def fit_of(curve: Curve, axis: str | None) -> Fit | None:
    pairs = [(x, point.ms_per_step) for x, point in along(curve, axis) if x > 0]
    if len({x for x, _ in pairs}) < 2 or axis in _UNORDERED:
        return None
    x, y = np.log(np.array(pairs, float)).T
    slope, intercept = map(float, np.polyfit(x, y, 1))
    interval = None
    if len(x) > 2:
        variance = ((y - slope * x - intercept) ** 2).sum() / (len(x) - 2)
        reach = student_t(len(x) - 2) * float(np.sqrt(variance / ((x - x.mean()) ** 2).sum()))
        interval = slope - reach, slope + reach
    tail = x >= np.unique(x)[-2]
    last = float(np.polyfit(x[tail], y[tail], 1)[0])
    return Fit(curve.name, slope, interval, float(np.exp(intercept)), last)


def _crossings(a: Curve, b: Curve, axis: str | None) -> Iterator[Crossover]:
    others = {point.cell: point for point in b.points}
    # Each has where it is, the logarithm of a's time over b's, and whether either was surely ahead.
    leads = [
        (x, float(np.log(point.ratio / other.ratio)), point.rank != other.rank)
        for x, point in along(a, axis)
        if (other := others.get(point.cell)) and point.ratio and other.ratio
    ]
    sure = [index for index, (_, _, is_sure) in enumerate(leads) if is_sure]
    for first, last in pairwise(sure):
        (low, before, _), (high, after, _) = leads[first], leads[last]
        if before * after >= 0 or low == high:
            continue
        # Ties between the two count towards the estimate.
        xs, logs, _ = np.array(leads[first : last + 1]).T
        slope, intercept = np.polyfit(np.log(xs) if low > 0 else xs, logs, 1)
        even = np.exp(-intercept / slope) if low > 0 else -intercept / slope
        names = (b.name, a.name) if after > 0 else (a.name, b.name)
        yield Crossover(*names, float(np.clip(even, low, high)), (low, high))


def crossovers_of(curves: Sequence[Curve], axis: str | None) -> list[Crossover]:
    if axis in (*_UNORDERED, "cores"):
        return []
    pairs = ((a, b) for a, b in combinations(curves, 2) if a.setting == b.setting)
    return [crossing for a, b in pairs for crossing in _crossings(a, b, axis)]
