"""The half of the shortest-path tests that runs beside a driver, and their made-up graphs."""

from unittest.mock import patch

import numpy as np
import on_pool
from scipy.sparse import coo_array

from acotui.problems.graphs.inputs import load_graph
from acotui.workloads.meter import Meter
from acotui.workloads.paths.pairs import solver as pairs
from acotui.workloads.paths.single import plan as single_plan
from acotui.workloads.paths.single import solver as single


def random_graph(seed, least_weight=0, size=150, scale=1):
    """Directed, with a hub, zero weights, and vertices that cannot be reached."""
    random = np.random.default_rng(seed)
    count = size * (1, 2, 4)[seed % 3]
    ends = random.integers(0, size - 3, (2, count))
    ends[0, : count // 5] = random.integers(size // 2)
    weights = random.integers(0, (2, 30, 1000)[seed // 3 % 3], count)
    # Shifting by heights makes weights negative, and no cycle.
    heights = random.integers(0, 1 - least_weight, size)
    weights += heights[ends[0]] - heights[ends[1]]
    return load_graph(coo_array((weights * scale, ends), (size, size)))


def solve(device, workload, graph, solves=2, chunk=None, **options):
    """Gives the paths, and the last report. `chunk` makes hubs of ordinary vertices."""
    usual = single_plan.Plan.chunk
    with patch.object(single_plan.Plan, "chunk", chunk or usual):
        solver = on_pool.start(Meter(device), workload, graph, **options)
    list(solver.advance())
    found = solver.report().answer().paths
    for _ in range(solves - 1):
        list(solver.advance())
    return found, solver.report()


def solve_all(device, workload, graphs, **options):
    return [solve(device, workload, graph, **options)[0] for graph in graphs]


def solve_without_stale_reads(device, workload, graph, **options):
    """Reads that may be out of date by design are made atomic, so that any race is a fault."""
    build = device.build
    device.build = lambda files, defines: build(files, {**defines, "PEEK_ATOMICALLY": 1})
    solve(device, workload, graph, solves=1, chunk=4, **options)


def programs(device, team):
    """Between them, every method, both widths of distance, and both ways to hold an arc."""
    narrow, wide, negative = random_graph(1), random_graph(1, scale=2**40), random_graph(1, -9)
    for graph, method in [(narrow, "near-far"), (wide, "dijkstra"), (negative, "bellman-ford")]:
        yield single_plan.KERNEL_FILES, single.plan_for(graph, 0, method, device).defines(team)
    for graph, method in [(wide, "floyd-warshall"), (negative, "workfront")]:
        plan = pairs._plan(graph, method, device, team)
        yield plan.kernel_files, plan.defines()
