"""Shortest paths on a small mesh, held against SciPy's."""

import numpy as np

from acotui.devices.device import Device
from acotui.errors import WrongAnswerError
from acotui.problems.graphs.answers import lengths_of
from acotui.problems.graphs.generators import generate
from acotui.problems.graphs.graph import sparse_matrix
from acotui.workloads.exams.examinee import Examinee
from acotui.workloads.workload import Job

# Enough for many teams to contend, and for Floyd-Warshall to have several blocks.
_MESH_SIDES = {"sssp": 96, "apsp": 16}
# The methods for sparse graphs load a device much as one source does.
_OPTIONS = {"apsp": {"method": "floyd-warshall"}}
# Each is held against the first.
_SOLVES = 3


def find_known_distances(device: Device, name: str) -> None:
    from scipy.sparse.csgraph import dijkstra

    graph = generate("mesh", str(_MESH_SIDES[name]))
    examinee = Examinee(device, name, Job(graph, wants_table=True), **_OPTIONS.get(name, {}))
    answer = examinee.advance().answer
    paths = answer().paths if answer else None
    if paths is None or paths.distances is None:
        raise WrongAnswerError("it gave no distances")
    arcs = sparse_matrix(graph.offsets, graph.targets, graph.weights)
    known = dijkstra(arcs, indices=range(*paths.sources))
    if wrong := np.count_nonzero(lengths_of(graph, paths.distances) != known):
        raise WrongAnswerError(f"{wrong:,} of its {known.size:,} distances are not the shortest")
    for _ in range(_SOLVES - 1):
        examinee.advance()
