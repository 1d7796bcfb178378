"""Coordinates in floats, from which kernels estimate distances, and how far those can be out."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from acotui.devices.device import Defines
from acotui.problems.cities import Cities
from acotui.workloads.distances import Distances

# Rounding can add this much to a gain, for each of the move's old edges.
_ROUNDING = 1.0
# Of the largest coordinate: its own rounding to a float, and that of the differences.
_FLOAT_ERROR = 2.0**-22


class Estimates(NamedTuple):
    spots: NDArray[Any]
    defines: Defines


def estimates_of(cities: Cities, distances: Distances) -> Estimates:
    spots = np.zeros((cities.size, 4), np.float32)
    formula = distances.formula
    if formula is None:
        spots[:, 0] = np.arange(cities.size)
        # A matrix may have short cuts. The globe has none, but for its rounding.
        is_globe = cities.weights is None
        return Estimates(
            spots, {"IS_METRIC": int(is_globe), "EDGE_ALLOWANCE": f"{_ROUNDING * is_globe}f"}
        )

    assert cities.points is not None
    centre = (cities.points.min(axis=0) + cities.points.max(axis=0)) / 2
    scaled = (cities.points - centre) * formula.scales
    spots[:, : distances.axes] = scaled
    full_turn = 360 * float(formula.scales[0]) if formula.norm == "motors" else 0.0
    error = _FLOAT_ERROR * float(np.abs(scaled).max(axis=0).sum() + full_turn)
    return Estimates(
        spots,
        {
            "IS_METRIC": int(formula.norm != "motors"),
            "EDGE_ALLOWANCE": f"{_ROUNDING + 1e-3 + 2 * error:e}f",
            "FULL_TURN": f"{full_turn:.9e}f",
        },
    )
