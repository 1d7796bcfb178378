"""Whether a record's graph, its paths and its pictures fit together."""

import re

import numpy as np

from acotui.problems.cities import Integers
from acotui.problems.graphs import limits
from acotui.problems.graphs.graph import Graph
from acotui.problems.graphs.paths import NOBODY, Paths
from acotui.workloads.readings import Picture

_LONGEST_PICTURE_SIDE = 1024


def is_row(array: Integers) -> bool:
    return array.ndim == 1 and array.dtype.kind in "iu"


def _are_within(array: Integers, least: int, end: int) -> bool:
    is_whole = array.dtype.kind in "iu"
    return is_whole and (not array.size or least <= int(array.min()) <= int(array.max()) < end)


def _has_sound_arcs(graph: Graph) -> bool:
    offsets = graph.offsets
    return (
        offsets.dtype == graph.targets.dtype == np.uint32
        and graph.weights.dtype.kind == "i"
        and len(offsets) == graph.size + 1
        and (offsets[0], offsets[-1], len(graph.weights)) == (0, graph.arcs, graph.arcs)
        and bool((offsets[1:] >= offsets[:-1]).all())
        and _are_within(graph.targets, 0, graph.size)
    )


def fault_of_graph(graph: Graph) -> str | None:
    labels, points = graph.labels, graph.points
    if not all(map(is_row, (labels, graph.offsets, graph.targets, graph.weights))):
        return "the graph's arrays are no rows of whole numbers"
    if not (1 <= graph.size <= limits.MAX_VERTICES and 0 <= graph.arcs <= limits.MAX_ARCS):
        return f"it has {graph.size} vertices and {graph.arcs} arcs"
    if not (_are_within(labels, 0, 2**63) and (labels[1:] > labels[:-1]).all()):
        return "the numbers of the vertices do not ascend"
    if graph.names is not None and len(graph.names) != len(labels):
        return "the names do not fit the vertices"
    if points is not None and (points.shape != (len(labels), 2) or points.dtype != np.float64):
        return "the points do not fit the vertices"
    return None if graph.outline or _has_sound_arcs(graph) else "the arcs do not fit the vertices"


def _is_forest(predecessors: Integers) -> bool:
    """Going back from any vertex comes to an end."""
    ancestors = np.pad(predecessors, (0, 1), constant_values=NOBODY)
    for _ in range(len(predecessors).bit_length()):
        ancestors = ancestors[ancestors]
    return bool((ancestors == NOBODY).all())


def _has_sound_arrays(paths: Paths, graph: Graph) -> bool:
    distances, tree, size = paths.distances, paths.predecessors, graph.size
    if distances is None or graph.outline:
        return distances is None and tree is None
    shape = paths.sources[1] - paths.sources[0], size
    if distances.shape != shape or distances.dtype not in (np.int32, np.int64):
        return False
    if tree is None:
        return shape == (size, size)
    is_tree = tree.shape == shape == (1, size) and tree.dtype.kind == "i"
    return is_tree and _are_within(tree, NOBODY, size) and _is_forest(tree[0])


def fault_of_paths(paths: Paths, graph: Graph) -> str | None:
    walks = (each for each in (paths.path, paths.cycle) if each is not None)
    if not all(is_row(walk) and _are_within(walk, 0, len(graph.labels)) for walk in walks):
        return "a path leaves the graph"
    if not 0 <= paths.sources[0] <= paths.sources[1] <= graph.size:
        return "the sources are not in the graph"
    totals = paths.reached, paths.distance_sum, paths.farthest
    if paths.cycle is not None or paths.cycle_weight is not None:
        is_cycle = paths.cycle is not None and len(paths.cycle) and (paths.cycle_weight or 0) < 0
        if not (is_cycle and totals == (None, None, None)):
            return "its negative cycle is none"
    elif (
        None in totals
        or (paths.reached or 0) < 1
        or not re.fullmatch(r"-?[0-9]{1,30}", paths.distance_sum or "")
    ):
        return "the distances have no totals"
    if paths.path is not None and bool(len(paths.path)) != (paths.path_length is not None):
        return "a path does not fit its length"
    return None if _has_sound_arrays(paths, graph) else "the distances do not fit the graph"


def is_sound_picture(picture: Picture) -> bool:
    shades = picture.shades
    return (
        shades.ndim == 2
        and shades.dtype == np.uint8
        and all(1 <= side <= _LONGEST_PICTURE_SIDE for side in shades.shape)
        and picture.low <= picture.high
    )
