"""Gathers a file's rows, holds them to what its header says, and builds the graph."""

from collections.abc import Iterable, Iterator

import numpy as np

from acotui.problems.cities import Integers
from acotui.problems.graphs.building import Edges, build_graph
from acotui.problems.graphs.graph import Graph
from acotui.problems.graphs.layout import Layout
from acotui.problems.graphs.limits import check_graph_size
from acotui.problems.graphs.numbers import Numbers
from acotui.problems.graphs.rows import RowReader, Rows
from acotui.problems.graphs.text import GraphText
from acotui.problems.graphs.units import TooHeavyError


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


class _Column:
    """It grows in place, where joining its parts would hold them twice."""

    def __init__(self) -> None:
        self._bytes, self._type = bytearray(), np.dtype(np.int8)

    def extend(self, part: Numbers) -> None:
        if (wider := np.promote_types(self._type, part.dtype)) != self._type:
            self._bytes, self._type = bytearray(self.values().astype(wider).data), wider
        self._bytes += np.ascontiguousarray(part, self._type).data

    def values(self) -> Numbers:
        return np.frombuffer(self._bytes, self._type)


class Gathered:
    def __init__(self, text: GraphText, batches: Iterable[Rows]) -> None:
        self._text = text
        self._heaviest: tuple[float, Rows] | None = None
        sources, targets, weights = _Column(), _Column(), _Column()
        for rows in batches:
            with text.blaming(text.last_line):
                check_graph_size(1, text.rows_read)
            for column, part in zip((sources, targets), rows.vertices, strict=False):
                column.extend(part)
            if rows.values:
                weights.extend(rows.values[0])
                self._note_heaviest(rows)
        given = weights.values() if self._heaviest else np.ones(text.rows_read, np.int8)
        self.edges = Edges(sources.values(), targets.values(), given)

    def _note_heaviest(self, rows: Rows) -> None:
        heaviest = max(float(rows.values[0].max()), -float(rows.values[0].min()))
        if not self._heaviest or heaviest > self._heaviest[0]:
            self._heaviest = heaviest, rows

    def build(self, labels: Integers, *, undirected: bool = False) -> Graph:
        try:
            return build_graph(self._text.name, labels, self.edges, undirected=undirected)
        except TooHeavyError as error:
            assert self._heaviest
            rows = self._heaviest[1]
            at = int(np.abs(rows.values[0].astype(np.float64)).argmax())
            raise self._text.error(str(error), rows.line_of(at)) from None
