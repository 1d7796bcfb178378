"""Whether an input is a graph or cities, as far as its name tells. That needs no NumPy."""

from pathlib import PurePath

from acotui.problems.paths import names_a_file
from acotui.workloads.registry import WORKLOADS
from acotui.workloads.workload import Workload

# Each kind of file, and whether it holds a graph. A table may hold either.
_FILES: dict[str, tuple[str, bool | None]] = {
    **dict.fromkeys((".tsp", ".atsp"), ("TSPLIB file", False)),
    **dict.fromkeys((".csv", ".tsv", ".txt", ".dat"), ("table", None)),
    ".npy": ("NumPy array", False),
    ".gr": ("DIMACS graph", True),
    ".mtx": ("Matrix Market graph", True),
    **dict.fromkeys((".el", ".wel", ".edges", ".edgelist"), ("edge list", True)),
}
_COMPRESSED = (".gz", ".bz2", ".xz")
# With sizes that suit the app.
GRAPH_GENERATORS = {"mesh": (40, 512), "rmat": (11, 16)}


def file_kind(name: str) -> tuple[str | None, bool | None]:
    path = PurePath(name.lower())
    return _FILES.get(
        PurePath(path.stem).suffix if path.suffix in _COMPRESSED else path.suffix, (None, None)
    )


def names_a_graph(source: str) -> bool | None:
    kind, is_graph = file_kind(source)
    if kind or not source or names_a_file(source):
        return is_graph
    generator, colon, _ = source.lower().partition(":")
    return bool(colon) and generator in GRAPH_GENERATORS if generator.isalnum() else None


def first_workload(takes_graph: bool) -> Workload:
    return next(each for each in WORKLOADS.values() if each.takes_graph == takes_graph)
