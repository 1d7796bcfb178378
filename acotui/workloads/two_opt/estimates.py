"""Coordinates in floats, from which kernels estimate distances, and how far those can be out."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from acotui.devices.device import Defines
from acotui.problems.cities import Cities
from acotui.workloads.distances import Distances

# Rounding can add this much to a gain, for each of the move's old edges.
_ROUNDING = 1.001
# Twice what floats can lose of a coordinate, over both ends of an old edge and of a new one.
_COORDINATE_ERROR = 2.0**-21


class Estimates(NamedTuple):
    spots: NDArray[Any]
    defines: Defines


def estimates_of(cities: Cities, distances: Distances) -> Estimates:
    spots = np.zeros((cities.size, 4), np.float32)
    formula = distances.formula
    if formula is None:
        # A matrix may have short cuts. The globe has none, but for its rounding.
        is_globe = cities.weights is None
        spots[:, 0] = np.arange(cities.size)
        allowance = f"{_ROUNDING * is_globe}f"
        return Estimates(spots, {"IS_METRIC": int(is_globe), "EDGE_ALLOWANCE": allowance})

    assert cities.points is not None
    # From the median, so that a far outlier costs the other cities none of their digits.
    scaled = (cities.points - np.median(cities.points, axis=0)) * formula.scales
    full_turn = 360 * float(formula.scales[0]) if formula.norm == "motors" else 0.0
    spots[:, : distances.axes] = scaled
    return Estimates(
        spots,
        {
            "IS_METRIC": int(not full_turn),
            "EDGE_ALLOWANCE": f"{_ROUNDING + 2 * _COORDINATE_ERROR * full_turn:e}f",
            "COORDINATE_ERROR": f"{_COORDINATE_ERROR:e}f",
            "FULL_TURN": f"{full_turn:.9e}f",
        },
    )
