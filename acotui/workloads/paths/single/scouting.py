"""What kind of graph lies round a source, and so which method and bucket suit it."""

import heapq
from typing import NamedTuple

import numpy as np

from acotui.devices.info import DeviceInfo
from acotui.problems.graphs.graph import Graph

# It is a glance, and takes some milliseconds.
_MOST_VERTICES, _MOST_ARCS, _SAMPLED_WEIGHTS = 2048, 30_000, 2**16
# A wide bucket saves rounds, and a narrow one saves relaxing arcs again.
_HOPS_IN_A_BUCKET, _ARCS_IN_A_BUCKET = {"CPU": 12, "GPU": 24}, 2


class Surroundings(NamedTuple):
    # The rim of what is explored is smaller than its inside, as on a map.
    has_long_paths: bool
    # The mean arc of a shortest path. Outliers among the weights hardly touch it.
    hop: float
    # How far the second half of the explored vertices stretches.
    stretch: int


def scout(graph: Graph, source: int) -> Surroundings:
    """By the first steps of Dijkstra's method. A negative weight counts as 0."""
    waiting, seen, settled = [(0, source, 0)], {source}, dict[int, int]()
    hops = arcs = 0
    while waiting and len(settled) < _MOST_VERTICES:
        distance, vertex, hop = heapq.heappop(waiting)
        if vertex in settled:
            continue
        settled[vertex], hops = distance, hops + hop
        own = slice(*graph.offsets[vertex : vertex + 2].tolist())
        if (arcs := arcs + own.stop - own.start) > _MOST_ARCS:
            return Surroundings(False, 0, 0)
        for target, weight in zip(
            graph.targets[own].tolist(), graph.weights[own].tolist(), strict=True
        ):
            if target not in settled:
                seen.add(target)
                heapq.heappush(waiting, (distance + max(weight, 0), target, weight))
    distances = list(settled.values())
    stretch = distances[-1] - distances[len(distances) // 2]
    return Surroundings(len(seen) < 2 * len(settled), hops / len(settled), stretch)


def usual_width(graph: Graph, around: Surroundings, device: DeviceInfo) -> int:
    if around.has_long_paths:
        hops = _HOPS_IN_A_BUCKET[device.family]
        return max(1, round(hops * around.hop), around.stretch)
    # So many of a vertex's arcs then fall within a bucket.
    weights = graph.weights[:: max(1, graph.arcs // _SAMPLED_WEIGHTS) | 1]
    share = min(_ARCS_IN_A_BUCKET * graph.size / graph.arcs, 0.5)
    return int(np.quantile(weights[weights > 0], share)) if weights.max() > 0 else 1
