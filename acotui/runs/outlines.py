"""What the history keeps of a large graph and its answer, so that each run takes little room."""

import numpy as np
from msgspec.structs import replace

from acotui.problems.cities import Integers
from acotui.problems.graphs.graph import Graph, Outline
from acotui.runs.messages import Solved
from acotui.runs.spec import RunSpec
from acotui.workloads.options import Vertex, options_of
from acotui.workloads.registry import workload_named

_MOST_BYTES = 2**20
_LONGEST_PATH = 100_000
_NOTHING = np.zeros(0, np.uint32)


def _is_large(graph: Graph) -> bool:
    arrays = graph.labels, graph.offsets, graph.targets, graph.weights, graph.points
    size = sum(each.nbytes for each in arrays if each is not None)
    return size > _MOST_BYTES or size + sum(map(len, graph.names or ())) > _MOST_BYTES


def _with_only(graph: Graph, vertices: Integers, outline: Outline) -> Graph:
    names = graph.names and tuple(graph.names[each] for each in vertices.tolist())
    no_arcs = dict.fromkeys(("offsets", "targets", "weights"), _NOTHING)
    labels = graph.labels[vertices]
    return replace(graph, **no_arcs, labels=labels, names=names, points=None, outline=outline)


class Outliner:
    """Of one run. A large graph keeps only the vertices that the options and the answer name."""

    def __init__(self, spec: RunSpec) -> None:
        self._graph = graph = spec.graph
        options = options_of(workload_named(spec.workload).options)
        named = (spec.options.get(each.name) for each in options if each.kind is Vertex)
        self._named = np.array([graph.index_of(x) for x in named if x is not None], np.int64)
        self._outline = (
            Outline(graph.size, graph.arcs, graph.digest()) if _is_large(graph) else None
        )

    def graph(self) -> Graph:
        if not self._outline:
            return self._graph
        return _with_only(self._graph, np.unique(self._named), self._outline)

    def answer(self, solved: Solved) -> Solved:
        paths = solved.paths
        if not self._outline:
            is_small = paths.distances is None or paths.distances.nbytes <= _MOST_BYTES
            return solved if is_small else replace(solved, paths=paths.without_arrays())
        if paths.path is not None and len(paths.path) > _LONGEST_PATH:
            paths = replace(paths, path=None)
        walks = {k: v for k in ("path", "cycle") if (v := getattr(paths, k)) is not None}
        vertices = np.unique(np.concatenate([self._named, *walks.values()]))
        walks = {k: np.searchsorted(vertices, v).astype(np.int32) for k, v in walks.items()}
        if paths.predecessors is not None:
            source = int(np.searchsorted(vertices, paths.sources[0]))
            paths = replace(paths, sources=(source, source + 1))
        return replace(
            solved,
            paths=replace(paths.without_arrays(), **walks),
            graph=_with_only(self._graph, vertices, self._outline),
        )
