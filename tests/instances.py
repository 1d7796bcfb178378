"""Made-up instances of every distance type, and some that are awkward."""

import numpy as np

from acotui.problems.cities import EXPLICIT, Cities, narrowed, numbered_from_one
from acotui.problems.metrics import METRICS


def from_points(points, metric="EUC_2D"):
    points = np.asarray(points, float)
    return Cities(name=metric, labels=numbered_from_one(len(points)), metric=metric, points=points)


def of_metric(metric, size, seed=0):
    """Tenths, so that many distances lie at the edge of their rounding."""
    reach = {"GEO": 800, "XRAY1": 3600, "XRAY2": 3600}.get(metric, 600)
    tenths = np.random.default_rng(seed).integers(0, reach, (size, METRICS[metric].dimensions))
    return from_points(tenths / 10, metric)


def matrix(size, most, symmetric=True, seed=0):
    """With no triangle inequality."""
    weights = np.random.default_rng(seed).integers(0, most + 1, (size, size))
    weights = np.triu(weights, 1) + (np.triu(weights, 1).T if symmetric else np.tril(weights, -1))
    labels = numbered_from_one(size)
    return Cities(
        name="matrix",
        labels=labels,
        metric=EXPLICIT,
        weights=narrowed(weights),
        symmetric=symmetric,
    )


def awkward(size):
    random = np.random.default_rng(size)
    near = random.integers(0, 50, (size, 2))
    return {
        "few spots": from_points(7 * random.integers(0, 3, (size, 2))),
        "a line": from_points(near * [3, 0]),
        "past a float's digits": from_points(near + random.integers(-1, 2, (size, 2)) * 9e10),
        "an outlier": from_points([*near[1:], (1e11, -1e11)]),
        "ties in a matrix": matrix(size, 2),
        "huge weights": matrix(size, 10**13),
    }
