"""Gives an edge list's vertices their indices, be they numbers with gaps or names."""

from collections import defaultdict
from itertools import count

import numpy as np

from acotui.printable import printable
from acotui.problems.cities import Integers
from acotui.problems.graphs.building import Edges
from acotui.problems.graphs.rows import Rows
from acotui.problems.graphs.text import GraphText

_MOST_NUMBERS_PER_EDGE = 8


def close_gaps(edges: Edges) -> tuple[Integers, Edges]:
    """The numbers that occur, ascending, and the edges between indices into them."""
    ends = edges.sources, edges.targets
    span = max(int(each.max()) for each in ends) + 1
    if span > _MOST_NUMBERS_PER_EDGE * len(edges.sources):
        labels, indices = np.unique(np.concatenate(ends), return_inverse=True)
        return labels, Edges(*np.split(indices, 2), edges.weights)
    occurs = np.zeros(span, bool)
    for each in ends:
        occurs[each] = True
    index_of = np.cumsum(occurs, dtype=np.int32) - 1
    return np.flatnonzero(occurs), Edges(*(index_of[each] for each in ends), edges.weights)


class Names:
    """In the order in which the file first has them."""

    def __init__(self, text: GraphText) -> None:
        self._text = text
        self._index_of: dict[str, int] = defaultdict(count().__next__)

    def all(self) -> tuple[str, ...]:
        return tuple(map(printable, self._index_of))

    def indexed(self, rows: Rows) -> Rows:
        names = list(map(str.strip, np.column_stack(rows.vertices).ravel().tolist()))
        indices = np.fromiter(map(self._index_of.__getitem__, names), np.int32, len(names))
        if "" in self._index_of:
            raise self._text.error("a vertex is missing", rows.line_of(names.index("") // 2))
        if "\ufffd" in "".join(names):
            at = next(at for at, name in enumerate(names) if "\ufffd" in name)
            raise self._text.error("this is not UTF-8; save it as CSV UTF-8", rows.line_of(at // 2))
        return rows._replace(vertices=[indices[0::2], indices[1::2]])
