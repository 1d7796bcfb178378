"""Whole distance matrices, and what solvers derive from them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from typing import TypeVar

import numpy as np

from acotui.problems.cities import Cities, Integers, narrowed

T = TypeVar("T")

# Temporaries of this many cells stay in a core's own cache.
_BLOCK_CELLS = 2**17
# Past this the threads only queue for the interpreter's lock.
_MAX_THREADS = 6


def _by_row_blocks(size: int, work: Callable[[Integers], T]) -> list[T]:
    blocks = np.array_split(np.arange(size), min(size, max(1, size * size // _BLOCK_CELLS)))
    with ThreadPoolExecutor(min(_MAX_THREADS, cpu_count() or 1)) as pool:
        return list(pool.map(work, blocks))


def distance_matrix(cities: Cities) -> Integers:
    """Every distance, in the narrowest type that holds them all."""
    if cities.weights is not None:
        return cities.weights
    everyone = np.arange(cities.size)[None, :]
    return np.concatenate(
        _by_row_blocks(
            cities.size, lambda rows: narrowed(cities.distances(rows[:, None], everyone))
        )
    )


def nearest_neighbour_tour(matrix: Integers) -> Integers:
    """From the first city, always on to the nearest one left. Needs unsigned distances."""
    order = np.zeros(len(matrix), np.int64)
    left = np.ones(len(matrix), bool)
    barred = np.zeros(len(matrix), matrix.dtype)
    for position in range(1, len(matrix)):
        here = order[position - 1]
        left[here], barred[here] = False, np.iinfo(matrix.dtype).max
        nearest = (matrix[here] | barred).argmin()
        # A real distance can equal the bar.
        order[position] = nearest if left[nearest] else left.argmax()
    return order


def copy_renumbered(matrix: Integers, order: Integers, target: Integers) -> None:
    """Fills `target` so that its city k is the matrix's city `order[k]`."""

    def copy(rows: Integers) -> None:
        target[rows[0] : rows[-1] + 1] = matrix[order[rows]].take(order, axis=1)

    _by_row_blocks(len(matrix), copy)


def nearest_neighbours(matrix: Integers, count: int) -> Integers:
    """Each city's `count` nearest others, nearest first; ties go to the lower index."""
    size = len(matrix)
    index_bits = size.bit_length()
    key_type = np.uint32 if 8 * matrix.itemsize + index_bits <= 32 else np.uint64
    indices: Integers = np.arange(size).astype(key_type)

    def nearest(rows: Integers) -> Integers:
        keys: Integers = matrix[rows[0] : rows[-1] + 1].astype(key_type)
        keys <<= index_bits
        keys |= indices
        keys[np.arange(len(rows)), rows] = np.iinfo(key_type).max
        keys.partition(count - 1, axis=1)
        return np.asarray(np.sort(keys[:, :count]) & key_type(2**index_bits - 1), np.int64)

    return np.concatenate(_by_row_blocks(size, nearest))
