"""Matrix Market files: the entry in row i and column j is the edge from i to j."""

import re

import numpy as np

from acotui.problems.graphs.arrays import check_square, dense_edges
from acotui.problems.graphs.building import Edges, numbered
from acotui.problems.graphs.gathering import Gathered, stated_rows
from acotui.problems.graphs.graph import Graph
from acotui.problems.graphs.layout import Layout
from acotui.problems.graphs.limits import check_graph_size
from acotui.problems.graphs.numbers import Numbers
from acotui.problems.graphs.text import HEADER_LINES, GraphText
from acotui.problems.lines import quoted

_BANNER = re.compile(r"\s*%+\s*MatrixMarket(.*)", re.IGNORECASE)
_GENERAL, _SKEW = "general", "skew-symmetric"
_BANNER_WORDS = (
    ("matrix",),
    ("coordinate", "array"),
    ("real", "double", "integer", "unsigned-integer", "pattern"),
    (_GENERAL, "symmetric", _SKEW, "hermitian"),
)
_WEIGHTED = Layout("'ROW COLUMN VALUE'", 3, (0, 1), (2,))
_PATTERN = Layout("'ROW COLUMN'", 2, (0, 1), ())
_DENSE = Layout("one value", 1, (), (0,))


def banner_of(text: GraphText) -> tuple[int, list[str]] | None:
    """Its line and its words."""
    for number, line in zip(*text.ahead(HEADER_LINES), strict=True):
        if banner := _BANNER.match(line):
            return number, banner[1].lower().split()
    return None


def _check_banner(text: GraphText, number: int, words: list[str]) -> None:
    for at, known in enumerate(_BANNER_WORDS):
        if at >= len(words) or words[at] not in known:
            found = quoted(words[at]) if at < len(words) else "nothing"
            raise text.error(f"this says {found} where a graph needs {' or '.join(known)}", number)


def _sizes(text: GraphText, banner_line: int, pattern: str) -> list[int]:
    line = next((line for line in text if text.number > banner_line), None)
    if line is None:
        raise text.error(f"the file ends before its line '{pattern}'", text.last_line)
    if len(line.split()) != len(pattern.split()):
        raise text.error(f"expected '{pattern}', not {quoted(line)}")
    sizes = list(map(text.count, line.split()))
    with text.blaming():
        check_square(tuple(sizes[:2]))
    return sizes


def _square(values: Numbers, size: int, symmetry: str) -> Numbers:
    """Values go column by column, and only through the lower triangle of a symmetric matrix."""
    if symmetry == _GENERAL:
        return values.reshape(size, size).T
    square = np.zeros((size, size), values.dtype)
    square.T[~np.tri(size, k=0 if symmetry == _SKEW else -1, dtype=bool)] = values
    return square


def read_matrix_market(text: GraphText, banner_line: int, words: list[str]) -> Graph:
    _check_banner(text, banner_line, words)
    _, storage, field, symmetry = words[:4]
    if storage == "array":
        size, _ = _sizes(text, banner_line, "ROWS COLUMNS")
        triangle = size * (size - 1 if symmetry == _SKEW else size + 1) // 2
        layout, count = _DENSE, size**2 if symmetry == _GENERAL else triangle
    else:
        size, _, count = _sizes(text, banner_line, "ROWS COLUMNS ENTRIES")
        layout = _PATTERN if field == "pattern" else _WEIGHTED
    with text.blaming():
        check_graph_size(size, count if symmetry == _GENERAL else 2 * count)
    gathered = Gathered(text, stated_rows(text, layout, size, count))
    if layout == _DENSE:
        gathered.edges = dense_edges(_square(gathered.edges.weights, size, symmetry))
    if symmetry == _SKEW:
        sources, targets, weights = gathered.edges
        both_ways = (sources, targets), (targets, sources), (weights, -weights)
        gathered.edges = Edges(*map(np.concatenate, both_ways))
    return gathered.build(numbered(size, 1), undirected=symmetry not in (_GENERAL, _SKEW))
