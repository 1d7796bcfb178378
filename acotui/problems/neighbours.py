"""Each city's nearest others, for instances of any size."""

import numpy as np

from acotui.problems.cities import Cities, Integers
from acotui.problems.matrix import distance_matrix, nearest_neighbours

# Up to here a whole matrix takes less time than importing SciPy.
_MOST_WITHOUT_TREE = 2500
_MINKOWSKI_POWERS = {"euclidean": 2, "manhattan": 1, "maximum": np.inf, "motors": np.inf}


def nearest_cities(cities: Cities, count: int, matrix: Integers | None = None) -> Integers:
    """Nearest first. Past the matrix's size, a motor's way round through 360 is not seen.

    `matrix` saves computing it again, and never changes the answer.
    """
    formula = cities.formula
    if formula is None or cities.size <= _MOST_WITHOUT_TREE:
        return nearest_neighbours(distance_matrix(cities) if matrix is None else matrix, count)

    from scipy.spatial import KDTree

    assert cities.points is not None
    points = cities.points * formula.scales
    _, found = KDTree(points).query(
        points, count + 1, p=_MINKOWSKI_POWERS[formula.norm], workers=-1
    )
    # Among cities on one spot, a city itself may come at any rank.
    is_itself = found == np.arange(cities.size)[:, None]
    return np.take_along_axis(found, is_itself.argsort(axis=1, kind="stable")[:, :count], axis=1)
