"""Reads a graph in whichever format the file's content shows."""

from pathlib import Path

from acotui.errors import InputError
from acotui.problems.graphs.dimacs import is_dimacs, read_dimacs
from acotui.problems.graphs.edge_lists import read_edge_list
from acotui.problems.graphs.graph import Graph
from acotui.problems.graphs.matrix_market import banner_of, read_matrix_market
from acotui.problems.graphs.text import CITIES_NOT_GRAPH, GraphText
from acotui.problems.npy import is_npy
from acotui.problems.streams import open_stream
from acotui.problems.tsplib import is_tsplib


def read_file(path: Path | None) -> Graph:
    """None is standard input."""
    with open_stream(path) as stream:
        if is_npy(stream):
            raise InputError(f"{stream.place}: a .npy file {CITIES_NOT_GRAPH}")
        text = GraphText(stream)
        if banner := banner_of(text):
            return read_matrix_market(text, *banner)
        if is_dimacs(text, path):
            return read_dimacs(text, path)
        if is_tsplib(text):
            raise InputError(f"{stream.place} {CITIES_NOT_GRAPH}")
        return read_edge_list(text)
