"""Distances as pictures: over a graph's map, and as a table of sources by vertices."""

import numpy as np

from acotui.problems.cities import Integers
from acotui.problems.graphs.paths import unreached_in
from acotui.problems.metrics import Floats
from acotui.workloads.readings import Picture

MAP_SIDE, TABLE_SIDE = 224, 128
# More vertices than this add nothing to a map of that size.
_MOST_DRAWN = 8 * MAP_SIDE**2


def shaded(distances: Integers, of_map: bool) -> Picture:
    is_reached = distances != unreached_in(distances.dtype)
    reached = distances[is_reached]
    low, high = int(reached.min(initial=0)), int(reached.max(initial=0))
    shades = np.full(distances.shape, Picture.UNREACHED, np.uint8)
    span = Picture.FARTHEST - Picture.NEAREST
    shades[is_reached] = Picture.NEAREST + np.rint((reached - low) * (span / max(high - low, 1)))
    return Picture(shades, low, high, of_map)


class Map:
    """Draws one set of distances after another, and marks what has changed in between."""

    def __init__(self, points: Floats) -> None:
        drawn = np.random.default_rng(0).integers(len(points), size=_MOST_DRAWN)
        self._drawn = drawn if len(points) > _MOST_DRAWN else np.arange(len(points))
        spots = points[self._drawn] - points.min(axis=0)
        # Few vertices get fewer cells, so that a grid of them has no gaps.
        side = min(MAP_SIDE, max(2, round(len(points) ** 0.5)))
        across, up = np.rint(spots * (side - 1) / (spots.max() or 1)).astype(np.int64).T
        self._shape = int(up.max()) + 1, int(across.max()) + 1
        self._cells = (up.max() - up) * self._shape[1] + across
        self._before: Integers | None = None

    def draw(self, distances: Integers, is_final: bool) -> Picture:
        nothing = np.iinfo(distances.dtype).max
        nearest = np.full(self._shape, nothing, distances.dtype)
        np.minimum.at(nearest.reshape(-1), self._cells, distances[self._drawn])
        is_empty = nearest == nothing
        nearest[is_empty] = unreached_in(distances.dtype)
        picture = shaded(nearest, of_map=True)
        picture.shades[is_empty] = Picture.EMPTY
        if self._before is not None and not is_final:
            picture.shades[nearest != self._before] = Picture.FRESH
        self._before = nearest
        return picture
