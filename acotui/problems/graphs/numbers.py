"""Going through, sorting and grouping many millions of numbers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acotui.problems.cities import Integers

Numbers = NDArray[Any]

_BATCH = 2**16


def batches(count: int) -> Iterator[slice]:
    """Temporary arrays of this length stay in the processor's cache."""
    return (slice(start, min(start + _BATCH, count)) for start in range(0, count, _BATCH))


def look_up_in_place(indices: Integers, table: Integers) -> None:
    for batch in batches(len(indices)):
        indices[batch] = table.take(indices[batch])


def keep_in_place(values: Numbers, is_kept: Numbers) -> Numbers:
    """As `values[is_kept]`, at the front of the same memory."""
    count = 0
    for batch in batches(len(values)):
        kept = values[batch][is_kept[batch]]
        values[count : count + len(kept)] = kept
        count += len(kept)
    return values[:count]


def sorting_order(keys: Integers) -> Integers:
    """As `argsort`, for 64-bit keys that are not negative.

    NumPy sorts numbers far faster than it sorts by them, so each position rides below a
    digit of its key, in one pass or two.
    """
    position_bits = len(keys).bit_length()
    order: Integers | None = None
    for shift in range(0, int(keys.max(initial=1)).bit_length(), 64 - position_bits):
        packed = (keys.copy() if order is None else keys.take(order)).view(np.uint64)
        packed >>= shift
        packed <<= position_bits
        for batch in batches(len(keys)):
            packed[batch] |= np.arange(batch.start, batch.stop, dtype=np.uint64)
        packed.sort()
        packed &= 2**position_bits - 1
        earlier, order = order, packed.view(np.int64)
        if earlier is not None:
            look_up_in_place(order, earlier)
    assert order is not None
    return order


def is_first_of_run(values: Integers) -> Numbers:
    is_first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    return is_first
