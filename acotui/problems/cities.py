"""A travelling-salesman instance, and the exact length of a tour through it."""

from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from acotui.problems.metrics import METRICS, Floats, Formula

Integers = NDArray[np.integer[Any]]

EXPLICIT = "EXPLICIT"


class Cities(msgspec.Struct, frozen=True, kw_only=True, eq=False):
    """Cities are indexed from 0 in the input's order; `labels` has the input's own numbers."""

    name: str
    labels: Integers
    metric: str
    # One row a city. With explicit weights they serve only to draw, and may be missing.
    points: Floats | None = None
    weights: Integers | None = None
    symmetric: bool = True
    fixed_edges: tuple[tuple[int, int], ...] = ()
    optimum: int | None = None
    # Whole distance units in one unit of the input.
    scale: float = 1.0

    @property
    def size(self) -> int:
        return len(self.labels)

    @property
    def formula(self) -> Formula | None:
        """None where a device cannot work a distance out."""
        return None if self.weights is not None else METRICS[self.metric].formula

    @property
    def is_lost_in_rounding(self) -> bool:
        """True of distinct points that all lie within a unit square."""
        if self.points is None or not self.metric.startswith(("EUC", "CEIL", "ATT", "MA")):
            return False
        return bool(0 < np.ptp(self.points, axis=0).max() <= 1)

    def distances(self, origins: Integers, targets: Integers) -> Integers:
        """Exact distances between two index arrays that broadcast against each other."""
        if self.weights is not None:
            return self.weights[origins, targets].astype(np.int64)
        assert self.points is not None
        axes = self.points.T
        measure = METRICS[self.metric].measure
        return measure(axes.take(origins, axis=1), axes.take(targets, axis=1)).astype(np.int64)

    def is_tour(self, order: Integers) -> bool:
        return np.array_equal(np.sort(order), np.arange(self.size))

    def tour_length(self, order: Integers) -> int:
        return int(self.distances(order, np.roll(order, -1)).sum())

    def in_input_units(self, length: float) -> float:
        return length if self.scale == 1 else length / self.scale

    def gap_percent(self, length: float) -> float | None:
        return 100 * (length / self.optimum - 1) if self.optimum else None


def numbered_from_one(count: int) -> Integers:
    return np.arange(1, count + 1)


def narrowest_type(largest: int) -> np.dtype[Any]:
    """The smallest unsigned type, of 16 bits or more, that holds it."""
    return np.promote_types(np.min_scalar_type(largest), np.uint16)


def narrowed(values: Integers) -> Integers:
    """The same values in their narrowest type."""
    if values.min() < 0:
        return values
    return values.astype(narrowest_type(int(values.max())), copy=False)
