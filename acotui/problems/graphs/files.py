"""Reads a graph in whichever format the file's content shows."""

from pathlib import Path

import numpy as np

from acotui.problems.graphs.building import Edges, build_graph, numbered
from acotui.problems.graphs.graph import Graph
from acotui.problems.lines import Lines
from acotui.problems.streams import open_stream

CITIES_NOT_GRAPH = (
    "holds cities for a tour, not a graph; "
    "shortest paths need an edge list, a DIMACS or Matrix Market file"
)


def read_file(path: Path | None) -> Graph:
    """None is standard input."""
    with open_stream(path) as stream:
        lines = Lines(stream)
        rows = [line.split() for line in lines if not line.startswith("c")]
        if not rows or rows[0][:2] != ["p", "sp"]:
            raise lines.error("this is not a DIMACS file", 1)
        arcs = np.array([row[1:] for row in rows[1:]], np.int64).reshape(-1, 3)
        edges = Edges(arcs[:, 0] - 1, arcs[:, 1] - 1, arcs[:, 2])
        return build_graph(stream.name, numbered(int(rows[0][2]), 1), edges)
