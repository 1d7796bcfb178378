"""Where to draw each city."""

from typing import NamedTuple

import numpy as np

from acotui.problems.cities import GREAT_CIRCLE, Cities, Integers
from acotui.problems.metrics import Floats, geo_radians

_LANDMARKS = 128


class Layout(NamedTuple):
    points: Floats
    estimated: bool


def layout_of(cities: Cities) -> Layout:
    if cities.points is None:
        return Layout(_from_distances(cities), estimated=True)
    if cities.metric in ("GEO", GREAT_CIRCLE):
        to_radians = geo_radians if cities.metric == "GEO" else np.radians
        latitude, longitude = to_radians(cities.points).T
        # Places on both sides of the date line are drawn side by side.
        if np.ptp(eastward := longitude % (2 * np.pi)) < np.ptp(longitude) / 2:
            longitude = eastward
        # East-west distances are true at the middle latitude.
        narrowing = np.cos((latitude.min() + latitude.max()) / 2)
        return Layout(np.column_stack([longitude * narrowing, latitude]), estimated=False)
    return Layout(cities.points[:, :2], estimated=False)


def _from_distances(cities: Cities) -> Floats:
    everyone = np.arange(cities.size)[:, None]
    landmarks = np.unique(np.linspace(0, cities.size - 1, _LANDMARKS).astype(np.int64))
    there, back = cities.distances(everyone, landmarks), cities.distances(landmarks, everyone)
    return flattened((there + back) / 2, landmarks)


def flattened(to_landmarks: Floats, landmarks: Integers) -> Floats:
    """Landmark multidimensional scaling: the flat map that fits the distances best."""
    squares = np.square(to_landmarks)
    squares -= squares[landmarks].mean(axis=0)
    products = -0.5 * (squares - squares.mean(axis=1, keepdims=True))
    spreads, directions = np.linalg.eigh(products[landmarks])
    widest = [-1, -2]
    points: Floats = products @ directions[:, widest] / np.sqrt(np.maximum(spreads[widest], 1e-9))
    return points
