"""Made-up instances. `random:500` is the same 500 cities everywhere, whatever the run's seed."""

import math
from collections.abc import Callable

import numpy as np

from acotui.errors import InputError
from acotui.problems.cities import Cities, numbered_from_one
from acotui.problems.limits import check_city_count
from acotui.problems.metrics import Floats

_SIDE = 1_000_000
_GRID_STEP = 1000
_CITIES_PER_CLUSTER = 50


def _random(count: int, random: np.random.RandomState) -> Floats:
    return random.uniform(0, _SIDE, (count, 2))


def _clustered(count: int, random: np.random.RandomState) -> Floats:
    centres = _random(max(2, count // _CITIES_PER_CLUSTER), random)
    spread = _SIDE / (8 * math.sqrt(len(centres)))
    return random.normal(centres[np.arange(count) % len(centres)], spread)


def _circle(count: int, _: np.random.RandomState) -> Floats:
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    points: Floats = _SIDE / 2 * (1 + np.column_stack([np.cos(angles), np.sin(angles)]))
    return points


def _grid(count: int, _: np.random.RandomState) -> Floats:
    rows, columns = np.divmod(np.arange(count), math.ceil(math.sqrt(count)))
    return np.asarray(np.column_stack([columns, rows]) * _GRID_STEP, np.float64)


GENERATORS: dict[str, Callable[[int, np.random.RandomState], Floats]] = {
    "random": _random,
    "clustered": _clustered,
    "circle": _circle,
    "grid": _grid,
}


def _evident_optimum(kind: str, points: Floats) -> int | None:
    """A full grid with an even number of cities has a tour of nothing but shortest edges."""
    columns, rows = points.max(axis=0) / _GRID_STEP + 1
    is_full_grid = kind == "grid" and columns * rows == len(points)
    return len(points) * _GRID_STEP if is_full_grid and len(points) % 2 == 0 else None


def generate(kind: str, count_text: str) -> Cities:
    try:
        count = int(count_text)
    except ValueError:
        raise InputError(f"{kind}:N needs a whole number of cities, such as {kind}:500") from None
    check_city_count(count)
    # NumPy promises never to change this generator's stream.
    random = np.random.RandomState(count)
    # Shuffled, so that the order of the cities gives no tour away.
    points = random.permutation(np.round(GENERATORS[kind](count, random)))
    return Cities(
        name=f"{kind}:{count}",
        labels=numbered_from_one(count),
        metric="EUC_2D",
        points=points,
        optimum=_evident_optimum(kind, points),
    )
