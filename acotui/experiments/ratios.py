"""How much longer one thing takes than another, from paired measurements of both."""

from numbers import Real
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from acotui.errors import InputError

FEWEST_PAIRS = 3
_CONFIDENCE = 0.95

Interval = tuple[float, float]
Outcome = Literal["slower", "faster", "too close to call", "too short to tell"]


class Ratio(NamedTuple):
    value: float | None = None
    # At 95%.
    interval: Interval | None = None

    def outcome(self, tolerance_percent: float) -> Outcome:
        if not self.interval:
            return "too short to tell"
        margin, (low, high) = 1 + tolerance_percent / 100, self.interval
        return "slower" if low > margin else "faster" if high < 1 / margin else "too close to call"


def check_tolerance(percent: float) -> None:
    if not (isinstance(percent, Real) and 0 <= percent < np.inf):
        raise InputError(f"tolerance must be a percentage from 0 up, not {percent!r}")


def student_t(degrees_of_freedom: int) -> float:
    """The standard errors that an interval reaches either way."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees_of_freedom, (1 + _CONFIDENCE) / 2))


def with_interval(overall: float, of_pairs: ArrayLike, shared_error: float = 0) -> Ratio:
    """`shared_error` is a standard error, as a share, that all the pairs have in common."""
    logs = np.log(np.asarray(of_pairs, float))
    if len(logs) < FEWEST_PAIRS:
        return Ratio(overall)
    error = np.hypot(logs.std(ddof=1) / np.sqrt(len(logs)), shared_error)
    factor = float(np.exp(student_t(len(logs) - 1) * error))
    return Ratio(overall, (overall / factor, overall * factor))
