"""Cities from a NumPy array of coordinates or of distances. They are numbered from 0."""

import math

import numpy as np
from numpy.typing import ArrayLike

from acotui.errors import InputError
from acotui.problems.cities import EXPLICIT, Cities, narrowed
from acotui.problems.limits import MAX_COORDINATE, check_city_count
from acotui.problems.metrics import Floats

_DIGITS_KEPT = 7


def _scale_for(values: Floats, extent: float) -> float:
    """Whole numbers are used as they are; others are scaled so that rounding loses little."""
    if extent == 0 or (np.abs(values).max() <= MAX_COORDINATE and np.all(values == values.round())):
        return 1.0
    return 10.0 ** min(300, _DIGITS_KEPT - math.floor(math.log10(extent)))


def from_array(array: ArrayLike) -> Cities:
    try:
        values = np.array(array, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"the array is not a table of numbers: {error}") from None
    count, columns = values.shape if values.ndim == 2 else (0, 0)
    # Three cities in space make a square array too, but seldom one with an empty diagonal.
    is_matrix = count == columns > 0 and (count > 3 or not values.diagonal().any())
    if not is_matrix and columns not in (2, 3):
        raise InputError(
            f"an array of shape {values.shape} is neither coordinates, (n, 2) or (n, 3), "
            "nor distances, (n, n)"
        )
    check_city_count(count, as_matrix=is_matrix)
    if is_matrix:
        np.fill_diagonal(values, 0)
    if not np.isfinite(values).all():
        row = int(np.isfinite(values).all(axis=1).argmin())
        raise InputError(f"row {row} of the array has a value that is not a finite number")

    labels = np.arange(count)
    if is_matrix:
        scale = _scale_for(values, np.abs(values).max())
        weights = narrowed(np.floor(values * scale + 0.5).astype(np.int64))
        return Cities(
            name="array",
            labels=labels,
            metric=EXPLICIT,
            weights=weights,
            symmetric=np.array_equal(weights, weights.T),
            scale=scale,
        )
    scale = _scale_for(values, np.ptp(values, axis=0).max())
    points = (values - values.min(axis=0)) * scale
    return Cities(name="array", labels=labels, metric=f"EUC_{columns}D", points=points, scale=scale)
