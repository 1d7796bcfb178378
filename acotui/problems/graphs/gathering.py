"""Gathers a file's rows, holds them to what its header says, and builds the graph."""

from collections.abc import Iterable, Iterator

import numpy as np

from acotui.problems.cities import Integers
from acotui.problems.graphs.building import Edges, build_graph
from acotui.problems.graphs.graph import Graph
from acotui.problems.graphs.layout import Layout
from acotui.problems.graphs.limits import check_graph_size
from acotui.problems.graphs.rows import RowReader, Rows
from acotui.problems.graphs.text import GraphText
from acotui.problems.graphs.units import Numbers, TooHeavyError


def stated_rows(text: GraphText, layout: Layout, size: int, count: int) -> Iterator[Rows]:
    """The `count` rows below the line read last. Vertices 1 to `size` become indices."""
    header = text.number
    for rows in RowReader(text, layout).read(header + 1):
        if (extra := text.rows_read - count) > 0:
            raise text.error(
                f"line {header} says {count:,} rows, and more follow", rows.line_of(-extra)
            )
        for column in rows.vertices:
            if (is_outside := (column < 1) | (column > size)).any():
                at = int(is_outside.argmax())
                raise text.error(
                    f"there is no vertex {column[at]}: by line {header} they are 1 to {size}",
                    rows.line_of(at),
                )
            np.subtract(column, 1, out=column)
        yield rows
    if text.rows_read < count:
        raise text.error(
            f"the file is cut off: line {header} says {count:,} rows, not {text.rows_read:,}",
            text.last_line,
        )


def joined(parts: list[Numbers]) -> Numbers:
    """It empties the list, so that only one column at a time is held twice."""
    whole = np.concatenate(parts) if parts else np.empty(0, np.int32)
    parts.clear()
    return whole


class Gathered:
    def __init__(self, text: GraphText, batches: Iterable[Rows]) -> None:
        self._text = text
        self._heaviest: tuple[float, Rows] | None = None
        columns: tuple[list[Numbers], ...] = [], [], []
        for rows in batches:
            with text.blaming(text.last_line):
                check_graph_size(1, text.rows_read)
            weights = rows.values[0] if rows.values else np.ones(len(rows.vertices[0]), np.int8)
            for parts, part in zip(columns[::-1], [weights, *rows.vertices[::-1]], strict=False):
                parts.append(part)
            heaviest = max(float(weights.max()), -float(weights.min()))
            if rows.values and (not self._heaviest or heaviest > self._heaviest[0]):
                self._heaviest = heaviest, rows
        self.edges = Edges(*map(joined, columns))

    def build(self, labels: Integers, *, undirected: bool = False) -> Graph:
        try:
            return build_graph(self._text.name, labels, self.edges, undirected=undirected)
        except TooHeavyError as error:
            assert self._heaviest
            rows = self._heaviest[1]
            at = int(np.abs(rows.values[0].astype(np.float64)).argmax())
            raise self._text.error(str(error), rows.line_of(at)) from None
