"""A map for a graph that has no coordinates, from the distances to a few of its vertices."""

import numpy as np
from msgspec.structs import replace

from acotui.problems.graphs.graph import Graph
from acotui.problems.layout import flattened

_LANDMARKS = 24
# A smaller graph reads better as a list, and a larger one would keep the user waiting.
_FEWEST_VERTICES, _MOST_ARCS = 100, 400_000
# A flat network is at least about the root of its size across, in arcs.
_LEAST_HOPS_OVER_ROOT = 0.4
_MOST_LEFT_OUT = 0.05


def with_estimated_map(graph: Graph) -> Graph:
    """Only one that is flat, as roads and meshes are, gets a map."""
    if graph.points is not None or graph.size < _FEWEST_VERTICES or graph.arcs > _MOST_ARCS:
        return graph
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components, dijkstra

    lengths = np.maximum(np.abs(graph.weights.astype(float)), 1)
    parts = lengths, graph.targets.astype(np.int32), graph.offsets.astype(np.int32)
    arcs = csr_array(parts, (graph.size, graph.size))
    pieces = connected_components(arcs, directed=False)[1]
    main = np.flatnonzero(pieces == np.bincount(pieces).argmax())
    hops = dijkstra(arcs, directed=False, indices=main[0], unweighted=True)[main].max()
    if (
        len(main) < (1 - _MOST_LEFT_OUT) * graph.size
        or hops < _LEAST_HOPS_OVER_ROOT * len(main) ** 0.5
    ):
        return graph
    landmarks = np.random.default_rng(0).choice(len(main), _LANDMARKS, replace=False)
    distances = dijkstra(arcs, directed=False, indices=main[landmarks])[:, main].T
    placed = flattened(distances, landmarks)
    # What is not joined to the rest has no place, and goes in a corner.
    points = np.tile(placed.min(axis=0), (graph.size, 1))
    points[main] = placed
    return replace(graph, points=points, is_map_estimated=True)
