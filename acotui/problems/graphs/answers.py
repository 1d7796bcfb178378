"""Shortest paths in the input's own numbers, names and units, as arrays and as files."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np

from acotui.errors import InputError
from acotui.problems.answers import table_cell
from acotui.problems.cities import Integers
from acotui.problems.graphs.graph import Graph
from acotui.problems.graphs.paths import NOBODY, Paths, unreached_in
from acotui.problems.metrics import Floats

_CELLS_AT_ONCE = 2**17


def _places(graph: Graph) -> int:
    return round(math.log10(graph.scale))


def exact_length(graph: Graph, units: int) -> int | float:
    """Whole where the weights are, and otherwise the float that is nearest to the decimal."""
    if graph.scale == 1:
        return units
    length = units / Fraction(10) ** _places(graph)
    return int(length) if graph.scale < 1 else float(length)


def lengths_of(graph: Graph, distances: Integers) -> Floats:
    """Infinite where no path leads."""
    lengths: Floats = distances / graph.scale
    lengths[distances == unreached_in(distances.dtype)] = np.inf
    return lengths


def numbers_of(graph: Graph, vertices: Integers) -> Integers:
    """Nobody stays -1."""
    return np.where(vertices == NOBODY, NOBODY, graph.labels[vertices].astype(np.int64))


def _length_cells(graph: Graph, distances: Integers) -> list[str]:
    if places := _places(graph):
        cells = [f"{Decimal(x).scaleb(-places).normalize():f}" for x in distances.tolist()]
    else:
        cells = list(map(str, distances.tolist()))
    for index in np.flatnonzero(distances == unreached_in(distances.dtype)).tolist():
        cells[index] = "inf"
    return cells


def _lines(rows: Iterable[Iterable[str]], separator: str) -> bytes:
    return ("\n".join(map(separator.join, rows)) + "\n").encode(errors="replace")


def _npy(array: np.ndarray) -> bytes:
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


class _Text:
    def __init__(self, graph: Graph, separator: str) -> None:
        self._graph, self._separator = graph, separator
        self._names = [table_cell(name, separator) for name in graph.names or ()]

    def _titles(self, number: str, name: str) -> list[str]:
        return [number, name] if self._names else [number]

    def _columns(self, vertices: Integers) -> list[Sequence[str]]:
        """Their numbers, and their names if they have any. Nobody has neither."""
        columns = [list(map(str, self._graph.labels[vertices].tolist()))]
        if self._names:
            columns.append([self._names[each] for each in vertices.tolist()])
        for index in np.flatnonzero(vertices == NOBODY).tolist():
            for column in columns:
                column[index] = ""
        return [*columns]

    def cycle(self, cycle: Integers) -> Iterator[bytes]:
        yield _lines([self._titles("cycle_vertex", "name")], self._separator)
        yield _lines(zip(*self._columns(cycle), strict=True), self._separator)

    def tree(self, distances: Integers, predecessors: Integers) -> Iterator[bytes]:
        before = self._titles("predecessor", "predecessor_name")
        yield _lines([[*self._titles("vertex", "name"), "distance", *before]], self._separator)
        for start in range(0, len(distances), _CELLS_AT_ONCE):
            some = np.arange(start, min(start + _CELLS_AT_ONCE, len(distances)))
            lengths = _length_cells(self._graph, distances[some])
            columns = *self._columns(some), lengths, *self._columns(predecessors[some])
            yield _lines(zip(*columns, strict=True), self._separator)

    def table(self, distances: Integers) -> Iterator[bytes]:
        called = self._columns(np.arange(len(distances)))[-1]
        yield _lines([["source", *called]], self._separator)
        for source, row in zip(called, distances, strict=True):
            yield _lines([[source, *_length_cells(self._graph, row)]], self._separator)


def _npy_tree(graph: Graph, distances: Integers, predecessors: Integers) -> bytes:
    columns = graph.labels, lengths_of(graph, distances), numbers_of(graph, predecessors)
    fields = [("vertex", "<i8"), ("distance", "<f8"), ("predecessor", "<i8")]
    return _npy(np.rec.fromarrays(columns, np.dtype(fields)))


def _npy_table(graph: Graph, distances: Integers) -> Iterator[bytes]:
    """Row by row, since the whole of it as floats may not fit in memory."""
    layout = {"descr": np.dtype(float).str, "fortran_order": False, "shape": distances.shape}
    np.lib.format.write_array_header_1_0(header := io.BytesIO(), layout)
    yield header.getvalue()
    yield from (lengths_of(graph, row).tobytes() for row in distances)


def answer_file(graph: Graph, paths: Paths, ending: str) -> Iterable[bytes]:
    """A negative cycle, or one source's tree, or the table of all pairs."""
    is_npy, text = ending == ".npy", _Text(graph, "\t" if ending == ".tsv" else ",")
    if paths.cycle is not None:
        return [_npy(numbers_of(graph, paths.cycle))] if is_npy else text.cycle(paths.cycle)
    if paths.distances is None:
        raise InputError("this run has not kept its distances; run it again with --out")
    if paths.predecessors is None:
        return _npy_table(graph, paths.distances) if is_npy else text.table(paths.distances)
    tree = paths.distances[0], paths.predecessors[0]
    return [_npy_tree(graph, *tree)] if is_npy else text.tree(*tree)
