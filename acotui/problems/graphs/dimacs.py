"""The 9th DIMACS Challenge's graphs (.gr), and their coordinates (.co)."""

import os
import re
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from acotui.problems.graphs.building import numbered
from acotui.problems.graphs.gathering import Gathered, stated_rows
from acotui.problems.graphs.graph import Graph
from acotui.problems.graphs.layout import Layout
from acotui.problems.graphs.limits import check_graph_size
from acotui.problems.graphs.text import HEADER_LINES, GraphText
from acotui.problems.lines import quoted
from acotui.problems.metrics import Floats
from acotui.problems.streams import UNPACKERS, open_stream

_PROBLEM = re.compile(r"\s*p\s+(sp|aux|edges?|col|max|min|asn|tw)\s", re.IGNORECASE)
_ARC = re.compile(r"\s*a\s+\d+\s+\d+\s+-?\d", re.IGNORECASE)
_COMMENT = re.compile(r"\s*c(\s|$)", re.IGNORECASE)
_ARCS = Layout("'a FROM TO WEIGHT'", 4, (1, 2), (3,), tag="a")
_COORDINATES = Layout("'v VERTEX X Y'", 4, (1,), (2, 3), tag="v")


def _unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in UNPACKERS else path


def is_dimacs(text: GraphText, path: Path | None) -> bool:
    """Also one that has lost its problem line, which would pass for edges between names."""
    rows = [each for each in text.ahead(HEADER_LINES).texts if not _COMMENT.match(each)]
    if not rows:
        return path is not None and _unpacked_name(path).suffix.lower() == ".gr"
    return any(map(_PROBLEM.match, rows)) or 2 * sum(map(bool, map(_ARC.match, rows))) > len(rows)


def _sizes(text: GraphText, pattern: str) -> list[int]:
    """From the problem line. The pattern has its sizes in capitals."""
    expected = pattern.split()
    keywords = [word for word in expected if word.islower()]
    for line in text:
        words = line.lower().split()
        if words[: len(keywords)] == keywords and len(words) == len(expected):
            return [text.count(word) for word in words[len(keywords) :]]
        if words[0] in ("p", _ARCS.tag, _COORDINATES.tag):
            hint = "; give the .gr file beside it" * (words[1:2] == ["aux"] != keywords[1:2])
            raise text.error(f"expected '{pattern}', not {quoted(line)}{hint}")
    raise text.error(f"the file ends before its line '{pattern}'", text.last_line)


def _read_points(path: Path, size: int) -> Floats:
    with open_stream(path) as stream:
        text = GraphText(stream)
        if (stated := _sizes(text, "p aux sp co VERTICES")[0]) != size:
            raise text.error(f"this has {stated:,} vertices, and the graph beside it {size:,}")
        header, batches = text.number, list(stated_rows(text, _COORDINATES, size, size))
        points = np.full((size, 2), np.nan)
        for rows in batches:
            points[rows.vertices[0]] = np.column_stack(rows.values)
        if (is_missing := np.isnan(points[:, 0])).any():
            raise text.error(f"vertex {is_missing.argmax() + 1} has no coordinates", header)
        return points


def _points_beside(path: Path, size: int) -> Floats | None:
    graph = _unpacked_name(path)
    for packing in ("", *UNPACKERS):
        if os.path.isfile(beside := graph.with_suffix(".co" + packing)) and beside != path:
            return _read_points(beside, size)
    return None


def read_dimacs(text: GraphText, path: Path | None) -> Graph:
    size, count = _sizes(text, "p sp VERTICES ARCS")
    with text.blaming():
        check_graph_size(size, count)
    graph = Gathered(text, stated_rows(text, _ARCS, size, count)).build(numbered(size, 1))
    return replace(graph, points=path and _points_beside(path, size))
