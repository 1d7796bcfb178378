"""Keeps the ladder's weights within a float's range. They are summed, so are not logarithms."""

from math import log2

from acotui.errors import InputError
from acotui.workloads.aco.options import AcoOptions

# In units of a trail's first value.
LEAST_TRAIL = 1e-20
# Of two. `weight.h` says why.
LEAST_POWER, MOST_POWER = -120, 90

# A step's deposits, in the same units, if all ants take one edge on far better tours than the
# nearest-neighbour one. They stop counting once a trail is 2^24 times as large.
_MOST_LAID, _LEAST_RHO = 8, 2**-24


def _highest_power(options: AcoOptions) -> float:
    return options.alpha * log2(_MOST_LAID / max(options.rho, _LEAST_RHO)) + options.beta


def shift_for(options: AcoOptions) -> float:
    return MOST_POWER - _highest_power(options)


def check_range(options: AcoOptions, farthest: int) -> None:
    lowest = options.alpha * log2(LEAST_TRAIL) - options.beta * log2(max(farthest, 0.5))
    if (span := _highest_power(options) - lowest) > MOST_POWER - LEAST_POWER:
        raise InputError(
            f"with alpha {options.alpha:g} and beta {options.beta:g}, weights can be 2^{span:,.0f} "
            f"apart, but the ladder's floats hold 2^{MOST_POWER - LEAST_POWER}; "
            "lower them, or leave out construction and pheromone"
        )
