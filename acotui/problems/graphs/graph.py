"""A directed graph with whole weights, in compressed sparse rows."""

from contextlib import suppress
from difflib import get_close_matches
from typing import Any
from zlib import crc32

import msgspec
import numpy as np

from acotui.errors import InputError
from acotui.problems.cities import Integers
from acotui.problems.lines import quoted
from acotui.problems.metrics import Floats

_MOST_NAMES_COMPARED = 20_000


class Outline(msgspec.Struct, frozen=True):
    size: int
    arcs: int
    digest: int


class Graph(msgspec.Struct, frozen=True, kw_only=True, eq=False):
    """Vertices are indexed from 0; `labels` has the input's own numbers, ascending."""

    name: str
    labels: Integers
    # The arcs from vertex v are offsets[v]:offsets[v + 1], by ascending target. Both are uint32.
    offsets: Integers
    targets: Integers
    # int32 where all fit, else int64. Any `size` of them add up to less than 2^61.
    weights: Integers
    # Every arc has its reverse, at the same weight.
    symmetric: bool
    # Whole units in one unit of the input.
    scale: float = 1.0
    is_rounded: bool = False
    # One row a vertex, only to draw.
    points: Floats | None = None
    is_map_estimated: bool = False
    names: tuple[str, ...] | None = None
    # Stands for a large graph in the history, which then has no arcs and only a few vertices.
    outline: Outline | None = None

    @property
    def size(self) -> int:
        return self.outline.size if self.outline else len(self.labels)

    @property
    def arcs(self) -> int:
        return self.outline.arcs if self.outline else len(self.targets)

    def digest(self) -> int:
        """Of its arcs, to tell whether two runs had the same."""
        if self.outline:
            return self.outline.digest
        return crc32(self.weights.data, crc32(self.targets.data, crc32(self.offsets.data)))

    def in_input_units(self, distance: float) -> float:
        return distance if self.scale == 1 else distance / self.scale

    def index_of(self, label_or_name: str | int) -> int:
        """A name comes before a number that is written the same."""
        typed = str(label_or_name).strip()
        if self.names and isinstance(label_or_name, str) and typed in self.names:
            return self.names.index(typed)
        first, last = int(self.labels[0]), int(self.labels[-1])
        with suppress(ValueError):
            if first <= (label := int(typed)) <= last:
                at = int(np.searchsorted(self.labels, self.labels.dtype.type(label)))
                if self.labels[at] == label:
                    return at
        if self.names:
            close = get_close_matches(typed[:100], self.names[:_MOST_NAMES_COMPARED], 3)
            known = "have names such as " + ", ".join(map(quoted, close or self.names[:3]))
        else:
            gaps = ", with gaps" * (last - first >= self.size)
            known = f"are numbered from {first} to {last}{gaps}"
        raise InputError(f"{self.name} has no vertex {quoted(typed)}: its vertices {known}")


def sparse_matrix(offsets: Integers, targets: Integers, weights: Integers) -> Any:
    """SciPy's view of a graph's own arrays."""
    from scipy.sparse import csr_array

    size = len(offsets) - 1
    return csr_array((weights, targets.view(np.int32), offsets.view(np.int32)), (size, size))
