"""The sizes of graph that acotui takes."""

import psutil

from acotui.errors import InputError
from acotui.problems import limits

MAX_VERTICES = 100_000_000
MAX_ARCS = 2_000_000_000
# No sum of weights along a path reaches it.
DISTANCE_BOUND = 2**61
# At the least, while a graph is built.
_BYTES_PER_VERTEX, _BYTES_PER_ARC = 8, 20
# Text may be as long as a city file, and longer by so much for each edge that it has given.
_TEXT_BYTES_PER_EDGE, _LINES_PER_EDGE = 4096, 4


def check_graph_size(vertices: int, arcs: int) -> None:
    if vertices < 1:
        raise InputError("a graph needs at least one vertex")
    if vertices > MAX_VERTICES:
        raise InputError(f"{vertices:,} vertices are too many: the limit is {MAX_VERTICES:,}")
    if arcs > MAX_ARCS:
        raise InputError(
            f"{arcs:,} edges are too many: the limit is {MAX_ARCS:,}, with each direction counted"
        )
    needed = vertices * _BYTES_PER_VERTEX + arcs * _BYTES_PER_ARC
    if needed > (memory := psutil.virtual_memory().total):
        raise InputError(
            f"{vertices:,} vertices and {arcs:,} edges need {needed / 2**30:.1f} GiB to load, "
            f"and this machine has {memory / 2**30:.1f} GiB: "
            f"about {arcs * memory // needed:,} edges would fit"
        )


def check_text_size(size: int, lines: int, edges: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise InputError(limits.TOO_LARGE)
    if (
        size > limits.MAX_TEXT_BYTES + _TEXT_BYTES_PER_EDGE * edges
        or lines > limits.MAX_TEXT_LINES + _LINES_PER_EDGE * edges
    ):
        raise InputError(f"the file has {lines:,} lines so far, and only {edges:,} are edges")
