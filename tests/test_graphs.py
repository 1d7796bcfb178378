"""Graphs from matrices and generators, and their weights."""

import io
import zlib
from decimal import Decimal
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from graph_files import arcs_of
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from acotui import InputError
from acotui.problems.graphs.graph import Graph
from acotui.problems.graphs.inputs import load_graph
from acotui.runs import wire


def path_of(weights, dtype=None):
    count = len(weights)
    ends = np.arange(count), np.arange(count) + 1
    return load_graph(sparse.coo_array((np.array(weights, dtype), ends), (count + 1, count + 1)))


@given(st.sampled_from([3, 2**31, 2**57]), st.data())
def test_parallel_edges_take_their_least_and_only_negative_loops_stay(most, data):
    edge = st.tuples(st.integers(0, 6), st.integers(0, 6), st.integers(-most, most))
    edges = data.draw(st.lists(edge, max_size=30))
    if data.draw(st.booleans()):
        edges += [(t, s, w) for s, t, w in edges]
    sources, targets, weights = np.array(edges, np.int64).reshape(-1, 3).T
    graph = load_graph(sparse.coo_array((weights, (sources, targets)), (7, 7)))
    assert arcs_of(graph) == {(s, t): w for s, t, w in sorted(edges)[::-1] if s != t or w < 0}


@pytest.mark.parametrize("most", [99, 2**55])
def test_parallel_edges_across_batches(most):
    random = np.random.default_rng(1)
    ends, weights = random.integers(0, 50, (2, 150_000)), random.integers(0, most, 150_000)
    least = np.full((50, 50), most)
    np.minimum.at(least, tuple(ends), weights)
    graph = load_graph(sparse.coo_array((weights, tuple(ends))))
    assert np.array_equal(graph.weights, least[~np.eye(50, dtype=bool)])


@given(st.lists(st.tuples(st.integers(-99999, 99999), st.integers(0, 11)), min_size=1, max_size=9))
def test_decimals_are_exact_at_the_smallest_power_of_ten(numbers):
    decimals = [Decimal(digits).scaleb(-places).normalize() for digits, places in numbers]
    places = max(0, *(-each.as_tuple().exponent for each in decimals))
    graph = path_of(list(map(float, decimals)))
    assert (graph.scale, graph.is_rounded) == (10**places, False)
    assert graph.weights.tolist() == [each.scaleb(places) for each in decimals]


@given(st.lists(st.floats(-1e15, 1e15), min_size=1, max_size=9))
def test_any_reals_keep_their_signs_and_are_rounded_at_the_largest_scale(weights):
    graph = path_of(weights)
    assert np.sign(graph.weights).tolist() == np.sign(weights).tolist()
    assert list(arcs_of(graph).values()) == pytest.approx(weights, 1e-15, 1 / graph.scale)
    if graph.is_rounded and graph.scale < 1e300:
        assert 10.001 * graph.size * float(abs(graph.weights).max()) > 2**61


@pytest.mark.parametrize(
    ("weights", "dtype", "units", "scale", "is_rounded"),
    [
        ([0.1, 0.2, -0.3], np.float64, [1, 2, -3], 10, False),
        ([0.1, 0.2, -0.3], np.float32, [1, 2, -3], 10, False),
        ([100, 0], np.float64, [100, 0], 1, False),
        ([3e-30, 1.1e-29], np.float64, [3, 11], 1e30, False),
        ([1e-99, -1e-99, 1], np.float64, [1, -1, 10**17], 1e17, True),
        ([1e30, 2e25], np.float64, [10**17, 2 * 10**12], 1e-13, False),
        ([2**60 - 1], np.uint64, [2**60 - 1], 1, False),
        ([-128, 127], np.int8, [-128, 127], 1, False),
        ([True, True], bool, [1, 1], 1, False),
    ],
)
def test_whole_units(weights, dtype, units, scale, is_rounded):
    graph = path_of(weights, dtype)
    assert (graph.weights.tolist(), graph.scale, graph.is_rounded) == (units, scale, is_rounded)


@pytest.mark.parametrize(
    ("weights", "complaint"),
    [
        ([2**60], "too large to add exactly"),
        ([-(2**63)], "too large to add exactly"),
        ([1.5, 2.5, 1e300], "leave out edges that must not be taken"),
        ([1, np.nan], r"at \(1, 2\) is nan"),
        ([1j], "not complex128"),
    ],
)
def test_weights_that_cannot_be_added(weights, complaint):
    with pytest.raises(InputError, match=complaint):
        path_of(weights)


@pytest.mark.parametrize("form", ["coo", "csr", "csc", "lil", "dok"])
def test_a_stored_zero_is_an_edge_and_the_matrix_stays_as_it_was(form):
    matrix = sparse.coo_matrix(([1, 0, 5.5], ([0, 0, 2], [0, 1, 0])), (3, 3)).asformat(form)
    assert arcs_of(load_graph(matrix)) == {(0, 1): 0, (2, 0): 5.5}
    assert matrix.toarray().tolist() == [[1, 0, 0], [0, 0, 0], [5.5, 0, 0]]


def test_a_dense_zero_is_an_edge_only_if_something_else_marks_the_missing_ones():
    assert arcs_of(load_graph([[np.nan, 0], [2, 0]])) == {(1, 0): 2}
    marked = np.array([[0, 0, np.inf], [2, 0, np.nan], [np.inf, np.inf, -1]])
    masked = np.ma.array([[0, 0, 9], [2, 0, 9], [9, 9, -1]], mask=~np.isfinite(marked))
    for matrix in marked, masked:
        assert arcs_of(load_graph(matrix)) == {(0, 1): 0, (1, 0): 2, (2, 2): -1}


def test_a_mesh_joins_neighbours():
    graph = load_graph("Mesh:40")
    arcs = arcs_of(graph)
    here, there = graph.points[np.array(list(arcs)).T - 1]
    assert (graph.size, graph.arcs, graph.symmetric) == (1600, 4 * 40 * 39, True)
    assert set(abs(here - there).sum(axis=1)) == {1}
    assert (min(arcs.values()), max(arcs.values())) == (1, 1000)


def test_rmat_has_the_published_shape():
    graph = load_graph("rmat:10")
    assert (graph.size, graph.labels[0], graph.symmetric) == (1024, 1, True)
    assert set(arcs_of(graph).values()) == set(range(1, 256))
    chances = np.ones((1, 1))
    for _ in range(10):
        chances = np.kron(chances, [[0.57, 0.19], [0.19, 0.05]])
    np.fill_diagonal(chances, 0)
    expected = -np.expm1(-2 * 16 * 1024 * chances)
    degrees = np.diff(graph.offsets)
    assert graph.arcs == pytest.approx(expected.sum(), rel=0.02)
    assert degrees.max() == pytest.approx(expected[0].sum(), rel=0.1)
    assert degrees.argmax() != 0
    _, parts = connected_components(sparse.csr_array((graph.weights, graph.targets, graph.offsets)))
    assert np.bincount(parts).max() > 800


@pytest.mark.parametrize(("name", "checksum"), [("mesh:9", 3004628260), ("rmat:7", 1583056381)])
def test_generators_never_change(name, checksum):
    assert zlib.crc32(str(arcs_of(load_graph(name))).encode()) == checksum


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("mesh:10001", "from 2 to 10,000"),
        ("mesh:wide", "such as mesh:1024"),
        ("rmat:26", "from 1 to 25"),
        ("rmat:-1", "from 1 to 25"),
        ("random:50", "holds cities"),
        ("berlin52", "holds cities"),
        ("nowhere.gr", "not a file or a generator"),
        (sparse.coo_array((10**9, 10**9)), "the limit is 100,000,000"),
        (np.zeros((5, 2)), "square matrix"),
        (np.zeros((0, 0)), "at least one vertex"),
        ([[0, 1], [1]], "not a table of numbers"),
        ([[0, -np.inf], [1, 0]], "is -inf"),
    ],
)
def test_refused_inputs(source, complaint):
    with pytest.raises(InputError, match=complaint):
        load_graph(source)


def test_a_graph_that_the_host_cannot_hold(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=2**30))
    with pytest.raises(InputError, match=r"this machine has 1\.0 GiB: about .* edges would fit"):
        load_graph("rmat:24")


def test_a_graph_travels():
    graph, stream = load_graph("mesh:3"), io.BytesIO()
    wire.send(stream, graph)
    [arrived] = wire.receive(io.BytesIO(stream.getvalue()), Graph)
    assert arcs_of(load_graph(arrived)) == arcs_of(graph)
    assert np.array_equal(arrived.points, graph.points)
