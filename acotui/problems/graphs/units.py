"""Weights as whole units, so that every device adds them exactly and alike."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from acotui.errors import InputError
from acotui.problems.cities import Integers
from acotui.problems.graphs.limits import DISTANCE_BOUND
from acotui.problems.graphs.numbers import Numbers, batches

_MOST_PLACES = 300
# Higher powers of ten are not exact as floats.
_MOST_EXACT_PLACES = 22
_POWERS = np.array([float(f"1e{places}") for places in range(_MOST_PLACES + 1)])
_LEAST_TYPICAL_UNITS = 1000


class Units(NamedTuple):
    weights: Integers
    scale: float = 1.0
    is_rounded: bool = False


class TooHeavyError(InputError):
    """A reader adds the line of the weight."""


def _too_large(weight: float, size: int) -> InputError:
    return TooHeavyError(
        f"a weight of {weight} is too large to add exactly: with {size:,} vertices the limit is "
        f"{(DISTANCE_BOUND - 1) // size:,}; leave out edges that must not be taken"
    )


def _most_places(largest: float, size: int) -> int:
    # The margin covers what rounding may add to the largest weight.
    room = Fraction((DISTANCE_BOUND - 1) // size) / Fraction(largest) * (1 - Fraction(1, 2**50))
    places = min(_MOST_PLACES, math.ceil(math.log10(room.numerator) - math.log10(room.denominator)))
    return places if Fraction(10) ** places <= room else places - 1


def _shifted(values: Numbers, places: Numbers | int) -> Numbers:
    shifted: Numbers = values * _POWERS[np.maximum(places, 0)] / _POWERS[np.maximum(-places, 0)]
    return shifted


def _in_units(weights: Numbers, places: int) -> tuple[Integers, bool]:
    """Also whether they are exact. A float stands for the short decimal that reads as it."""
    values = weights.astype(np.float64)
    leading = np.floor(np.log10(np.abs(values), where=values != 0, out=np.zeros_like(values)))
    trusted = np.finfo(weights.dtype).precision - 1 - leading.astype(np.int64)
    own_places = np.clip(trusted, min(places, 0), places)
    digits = np.rint(_shifted(values, own_places))
    restored = _shifted(digits, -own_places).astype(weights.dtype)
    is_exact = restored == weights
    if abs(places) > _MOST_EXACT_PLACES:
        is_exact |= np.abs(restored - values) <= np.spacing(np.abs(values))
    # Zeros are appended in integers, since a float has too few digits.
    units = digits.astype(np.int64) * _POWERS[np.minimum(places - own_places, 18)].astype(np.int64)
    if is_exact.all():
        return units, True
    nearest = np.rint(_shifted(values, places))
    # However small a weight is, it keeps its sign.
    nearest = np.where(nearest == 0, np.sign(values), nearest)
    return np.where(is_exact, units, nearest.astype(np.int64)), False


def _from_reals(weights: Numbers, largest: float, size: int) -> Units:
    places = _most_places(largest, size)
    units = weights.view(np.int64) if weights.itemsize == 8 else np.empty(len(weights), np.int64)
    is_exact = True
    for batch in batches(len(weights)):
        units[batch], is_batch_exact = _in_units(weights[batch], places)
        is_exact &= is_batch_exact
    if is_exact:
        divisor = str(np.gcd.reduce(units))
        spare = min(max(places, 0), len(divisor) - len(divisor.rstrip("0")))
        units //= 10**spare
        places -= spare
    elif places < 0 and np.percentile(np.abs(units[units != 0]), 10) < _LEAST_TYPICAL_UNITS:
        raise _too_large(largest, size)
    return Units(units, float(f"1e{places}"), not is_exact)


def whole_units(weights: Numbers, size: int) -> Units:
    """For finite weights, whose array is used up. The units may come in any integer type."""
    largest = max(weights.min(initial=0).item(), weights.max(initial=0).item(), key=abs)
    fits = int(abs(largest)) * size < DISTANCE_BOUND
    if weights.dtype.kind != "f":
        if not fits:
            raise _too_large(largest, size)
        return Units(weights)
    if fits and all(
        np.array_equal(weights[at], np.rint(weights[at])) for at in batches(len(weights))
    ):
        return Units(weights.astype(np.int64))
    return _from_reals(weights, abs(largest), size)
