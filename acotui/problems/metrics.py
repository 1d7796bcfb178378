"""TSPLIB's distance functions, in double precision and with its rounding.

Each takes two arrays whose first axis is the coordinate, and broadcasts over the rest.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_TSPLIB_PI = 3.141592
_EARTH_RADIUS_KM = 6378.388


class Metric(NamedTuple):
    dimensions: int
    measure: Callable[[Floats, Floats], Floats]


def _nearest(distance: Floats) -> Floats:
    # Halves round up; NumPy's own rounding would send them to the even neighbour.
    return np.floor(distance + 0.5)


def _squared(a: Floats, b: Floats) -> Floats:
    total: Floats = np.square(a[0] - b[0])
    for axis in range(1, len(a)):
        total += np.square(a[axis] - b[axis])
    return total


def _euclidean(a: Floats, b: Floats) -> Floats:
    return _nearest(np.sqrt(_squared(a, b)))


def _ceiling(a: Floats, b: Floats) -> Floats:
    return np.ceil(np.sqrt(_squared(a, b)))


def _pseudo_euclidean(a: Floats, b: Floats) -> Floats:
    return np.ceil(np.sqrt(_squared(a, b) / 10.0))


def _manhattan(a: Floats, b: Floats) -> Floats:
    return _nearest(np.abs(a - b).sum(axis=0))


def _maximum(a: Floats, b: Floats) -> Floats:
    return _nearest(np.abs(a - b).max(axis=0))


def geo_radians(degrees_and_minutes: Floats) -> Floats:
    """Reads DDD.MM, cutting the degrees off as the published optima do."""
    degrees = np.trunc(degrees_and_minutes)
    return _TSPLIB_PI * (degrees + 5.0 * (degrees_and_minutes - degrees) / 3.0) / 180.0


def _geographical(a: Floats, b: Floats) -> Floats:
    (latitude_a, longitude_a), (latitude_b, longitude_b) = geo_radians(a), geo_radians(b)
    east = np.cos(longitude_a - longitude_b)
    north = np.cos(latitude_a - latitude_b)
    across = np.cos(latitude_a + latitude_b)
    cosine = 0.5 * ((1.0 + east) * north - (1.0 - east) * across)
    kilometres: Floats = _EARTH_RADIUS_KM * np.arccos(np.clip(cosine, -1.0, 1.0))
    return np.floor(kilometres + 1.0)


def _diffractometer(*motor_speeds: float) -> Callable[[Floats, Floats], Floats]:
    """Time for the slowest of three motors, the first of which turns full circle."""

    def measure(a: Floats, b: Floats) -> Floats:
        turns = np.abs(a - b)
        turns[0] = np.minimum(turns[0], np.abs(turns[0] - 360.0))
        times = [turn / speed for turn, speed in zip(turns, motor_speeds, strict=True)]
        return _nearest(100.0 * np.max(times, axis=0))

    return measure


METRICS = {
    "EUC_2D": Metric(2, _euclidean),
    "EUC_3D": Metric(3, _euclidean),
    "CEIL_2D": Metric(2, _ceiling),
    "ATT": Metric(2, _pseudo_euclidean),
    "MAN_2D": Metric(2, _manhattan),
    "MAN_3D": Metric(3, _manhattan),
    "MAX_2D": Metric(2, _maximum),
    "MAX_3D": Metric(3, _maximum),
    "GEO": Metric(2, _geographical),
    "XRAY1": Metric(3, _diffractometer(1.0, 1.0, 1.0)),
    "XRAY2": Metric(3, _diffractometer(1.25, 1.5, 1.15)),
}
