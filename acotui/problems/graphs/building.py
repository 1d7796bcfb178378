"""From a list of edges in any order to a Graph."""

from typing import Any, NamedTuple

import numpy as np

from acotui.problems.cities import Integers
from acotui.problems.graphs.graph import Graph, sparse_matrix
from acotui.problems.graphs.limits import check_graph_size
from acotui.problems.graphs.numbers import (
    Numbers,
    batches,
    is_first_of_run,
    keep_in_place,
    sorting_order,
)
from acotui.problems.graphs.units import whole_units


class Edges(NamedTuple):
    sources: Integers
    targets: Integers
    weights: Numbers


def numbered(count: int, first: int) -> Integers:
    return np.arange(first, first + count, dtype=np.int32)


def _keys(edges: Edges, vertex_bits: int, weight_bits: int, least: int) -> Integers:
    """Source, target and, if it is given bits, the weight above the least, in one number."""
    keys = edges.sources.astype(np.int64)
    keys <<= vertex_bits
    keys |= edges.targets.astype(np.int64)
    if weight_bits:
        keys <<= weight_bits
        keys |= edges.weights.astype(np.int64) - least
    return keys


def _least_of_each(keys: Integers, weights: Integers) -> tuple[Integers, Integers]:
    """For ascending keys."""
    is_first = is_first_of_run(keys)
    repeats = np.flatnonzero(~is_first)
    repeated = weights[repeats]
    keys, weights = keep_in_place(keys, is_first), keep_in_place(weights, is_first)
    np.minimum.at(weights, repeats - np.arange(len(repeats)) - 1, repeated)
    return keys, weights


def _merged(directions: list[Edges], vertex_bits: int) -> tuple[Integers, Integers]:
    """Each pair of vertices once, as an ascending key, and its least weight."""
    given = directions[0].weights
    least, most = int(given.min(initial=0)), int(given.max(initial=0))
    weight_type: type[np.signedinteger[Any]] = (
        np.int32 if least >= -(2**31) and most < 2**31 else np.int64
    )
    # Sorting numbers is far quicker than sorting by them, so weights ride along if they fit.
    weight_bits = (most - least).bit_length()
    weight_bits *= 2 * vertex_bits + weight_bits < 64
    keys = np.empty(len(directions) * len(given), np.int64)
    for row, edges in zip(np.split(keys, len(directions)), directions, strict=True):
        for batch in batches(len(given)):
            some = Edges(*(column[batch] for column in edges))
            row[batch] = _keys(some, vertex_bits, weight_bits, least)
    if weight_bits:
        keys.sort()
        weights: Integers = np.empty(len(keys), weight_type)
        np.bitwise_and(keys, 2**weight_bits - 1, out=weights, casting="unsafe")
        weights += least
        keys >>= weight_bits
    else:
        weights = given.astype(weight_type, copy=False).take(sorting_order(keys), mode="wrap")
        keys.sort()
    return _least_of_each(keys, weights)


def _offsets(sources: Integers, size: int) -> Integers:
    starts = np.append(np.flatnonzero(is_first_of_run(sources)), len(sources))
    rows = np.diff(sources[starts[:-1]], prepend=-1, append=size)
    return np.repeat(starts.astype(np.uint32), rows)


def _is_symmetric(
    offsets: Integers, sources: Integers, targets: Integers, weights: Integers
) -> bool:
    # Nearly every directed graph fails this, and is spared the transposing.
    if sources.sum() != targets.sum(dtype=np.int64):
        return False
    reverse = sparse_matrix(offsets, targets, weights).tocsc()
    pairs = (reverse.indptr, offsets), (reverse.indices, targets), (reverse.data, weights)
    return all(np.array_equal(*pair) for pair in pairs)


def build_graph(name: str, labels: Integers, edges: Edges, *, undirected: bool = False) -> Graph:
    """The edges join indices into `labels`, and have finite weights. Their arrays are used up."""
    size = len(labels)
    check_graph_size(size, len(edges.sources) * (1 + undirected))
    matters = (edges.sources != edges.targets) | (edges.weights < 0)
    if not matters.all():
        edges = Edges(*(keep_in_place(column, matters) for column in edges))
    units = whole_units(edges.weights, size)
    forward = edges._replace(weights=units.weights)
    backward = Edges(edges.targets, edges.sources, units.weights)
    vertex_bits = (size - 1).bit_length()
    keys, weights = _merged([forward, backward] if undirected else [forward], vertex_bits)
    targets = keys.astype(np.uint32)
    targets &= 2**vertex_bits - 1
    sources = np.right_shift(keys, vertex_bits, out=keys)
    offsets = _offsets(sources, size)
    if weights.dtype != np.int32 and np.array_equal(narrow := weights.astype(np.int32), weights):
        weights = narrow
    return Graph(
        name=name,
        labels=labels,
        offsets=offsets,
        targets=targets,
        weights=weights,
        symmetric=undirected or _is_symmetric(offsets, sources, targets, weights),
        scale=units.scale,
        is_rounded=units.is_rounded,
    )
