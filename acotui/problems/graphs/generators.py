"""Made-up undirected graphs. `mesh:64` is the same everywhere, whatever the run's seed."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from acotui.errors import InputError
from acotui.problems.cities import Integers
from acotui.problems.graphs.building import Edges, build_graph, numbered
from acotui.problems.graphs.graph import Graph
from acotui.problems.graphs.limits import MAX_ARCS, MAX_VERTICES, check_graph_size

_HEAVIEST_IN_MESH, _HEAVIEST_IN_RMAT = 1000, 255
# Graph500's: edges per vertex, and the percentage of them in each quarter of the matrix.
_EDGE_FACTOR, _QUARTERS = 16, (57, 19, 19, 5)
_LEVELS_PER_DRAW = 3
_EDGES_PER_DRAW = 2**16


def _mesh(side: int, random: np.random.RandomState) -> Graph:
    check_graph_size(side**2, 4 * side * (side - 1))
    grid = numbered(side**2, 0).reshape(side, side)
    sources = np.concatenate([grid[:, :-1], grid[:-1]], axis=None)
    targets = np.concatenate([grid[:, 1:], grid[1:]], axis=None)
    weights = random.randint(1, _HEAVIEST_IN_MESH + 1, len(sources), np.int16)
    edges = Edges(sources, targets, weights)
    graph = build_graph(f"mesh:{side}", numbered(side**2, 1), edges, undirected=True)
    steps = np.arange(side, dtype=np.float64)
    return replace(graph, points=np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2))


def _rmat_cells() -> Integers:
    """Equally likely outcomes of several levels: the row's bits in one byte, the column's below."""
    level = np.repeat(np.array([0x000, 0x001, 0x100, 0x101], np.uint16), _QUARTERS)
    cells = level
    for _ in range(_LEVELS_PER_DRAW - 1):
        cells = np.add.outer(cells * 2, level).ravel()
    return cells


def _rmat(scale: int, random: np.random.RandomState) -> Graph:
    size, count = 2**scale, _EDGE_FACTOR * 2**scale
    check_graph_size(size, 2 * count)
    cells, shuffled = _rmat_cells(), random.permutation(numbered(size, 0))
    ends = np.zeros((2, count), np.int32)
    for start in range(0, count, _EDGES_PER_DRAW):
        batch = ends[:, start : start + _EDGES_PER_DRAW]
        for _ in range(0, scale, _LEVELS_PER_DRAW):
            drawn = cells.take(random.randint(0, len(cells), batch.shape[1], np.int64))
            batch <<= _LEVELS_PER_DRAW
            batch[0] |= drawn >> 8
            batch[1] |= drawn & 0xFF
        batch[:] = shuffled.take(batch & (size - 1))
    weights = random.randint(1, _HEAVIEST_IN_RMAT + 1, count, np.uint8)
    edges = Edges(ends[0], ends[1], weights)
    return build_graph(f"rmat:{scale}", numbered(size, 1), edges, undirected=True)


class Generator(NamedTuple):
    make: Callable[[int, np.random.RandomState], Graph]
    parameter: str
    example: int
    least: int
    most: int


GENERATORS = {
    "mesh": Generator(_mesh, "SIDE", 1024, 2, math.isqrt(MAX_VERTICES)),
    "rmat": Generator(_rmat, "SCALE", 20, 1, int(math.log2(MAX_ARCS / (2 * _EDGE_FACTOR)))),
}


def generate(kind: str, text: str) -> Graph:
    make, parameter, example, least, most = GENERATORS[kind]
    if not (text.strip().isdecimal() and len(text) < 20 and least <= int(text) <= most):
        raise InputError(
            f"{kind}:{parameter} takes a whole number from {least} to {most:,}, such as "
            f"{kind}:{example}; a graph may have {MAX_VERTICES:,} vertices and {MAX_ARCS:,} edges"
        )
    # NumPy promises never to change this generator's stream.
    return make(int(text), np.random.RandomState(int(text)))
