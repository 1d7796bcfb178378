"""The colony's tours, lengths and trails, on every device."""

import numpy as np
import pytest
import reference
from on_device import run_colony

from acotui.devices.teams import TeamShape
from acotui.problems.inputs import load
from acotui.workloads.aco.plan import Plan
from acotui.workloads.memory import sizes_of


def assert_sound(cities, step):
    """Every ant made one loop through all cities, and knows its length."""
    ants, size = step.following.shape
    everyone, here = np.arange(ants), np.zeros(ants, int)
    lengths = np.zeros(ants, np.int64)
    for position in range(size):
        following = step.following[everyone, here]
        assert (step.preceding[everyone, following] == here).all()
        assert ((following == 0) == (position == size - 1)).all()
        lengths += cities.distances(here, following)
        here = following
    assert lengths.tolist() == step.lengths.tolist()


def assert_trails_match(cities, steps, rho):
    distances = reference.distances_of(cities)
    for step in steps:
        assert_sound(cities, step)
        expected = reference.updated_trails(
            step.trails_before, step.following, distances, rho, cities.symmetric
        )
        np.testing.assert_allclose(step.trails_after, expected, rtol=1e-5)


@pytest.mark.slow_in_groups
@pytest.mark.parametrize("candidates", [0, 32])
def test_trails_match_numpy(any_form, candidates):
    cities = load("clustered:100")
    steps = any_form(run_colony, cities, steps=4, ants=3000, candidates=candidates, rho=0.3)
    assert (steps[0].trails_before == 1).all()
    assert_trails_match(cities, steps, 0.3)


@pytest.mark.parametrize("rho", [0.0, 0.5, 1.0])
def test_asymmetric_trails_run_one_way(bench, rho):
    cities = load(np.random.default_rng(2).integers(1, 10**6, (37, 37)))
    assert_trails_match(cities, bench(run_colony, cities, steps=3, rho=rho), rho)


@pytest.mark.thorough
@pytest.mark.parametrize("size", [3, 4, 32, 33, 129, 130])
def test_sizes_at_the_edges_of_lists_and_legs(bench, size):
    cities = load(f"random:{size}")
    steps = bench(run_colony, cities, steps=2, ants=1 + size % 7, candidates=size % 2)
    assert_trails_match(cities, steps, 0.5)


@pytest.mark.slow_in_groups
@pytest.mark.parametrize("candidates", [0, 32])
def test_many_cities(any_form, candidates):
    """GPU forms then keep a bit for each city, and sum deposits in tiles."""
    cities = load("random:4200")
    first, second = any_form(run_colony, cities, steps=2, ants=5, candidates=candidates, rho=1.0)
    assert_sound(cities, second)
    # With no other trail left, ants mostly follow the first step's edges.
    known = (second.following[:, None] == np.r_[first.following, first.preceding]).any(axis=1)
    assert known.mean() > 0.9


def test_lengths_past_32_bits(bench):
    cities = load(np.random.default_rng(3).integers(0, 10**11, (40, 2)))
    steps = bench(run_colony, cities, steps=2)
    assert steps[0].lengths.min() > 2**36
    assert_trails_match(cities, steps, 0.5)


@pytest.mark.parametrize("candidates", [0, 8])
@pytest.mark.parametrize("places", [1, 7], ids=["all in one place", "piled in seven places"])
def test_long_runs_survive_underflow_and_zero_distances(bench, candidates, places):
    cities = load(np.random.default_rng(4).integers(0, 1000, (places, 2))[np.arange(50) % places])
    [step] = bench(
        run_colony, cities, skip=400, candidates=candidates, rho=0.9, alpha=5.0, beta=9.0
    )
    assert_trails_match(cities, [step], 0.9)
    assert step.trails_after.min() == np.float32(1e-20)


def test_the_largest_exponents_still_give_tours(bench):
    cities = load("clustered:100")
    [step] = bench(run_colony, cities, skip=80, ants=3000, candidates=0, alpha=1e6, beta=1e6)
    assert_sound(cities, step)


def test_ants_in_several_rounds_all_deposit(bench):
    cities = load("random:3")
    first, second = bench(run_colony, cities, steps=2, ants=20_001, rho=0.25)
    # Every tour is the nearest-neighbour one, so all ants together lay exactly one unit.
    off_diagonal = ~np.eye(3, dtype=bool)
    np.testing.assert_allclose(first.trails_after[off_diagonal], 0.75 + 1, rtol=1e-5)
    np.testing.assert_allclose(second.trails_after[off_diagonal], 0.75 * 1.75 + 1, rtol=1e-5)
    [(_, mean)] = second.report.series[1].points
    assert mean == pytest.approx(cities.tour_length(np.arange(3)), rel=1e-3)


def test_reports_give_the_best_and_the_mean(bench):
    cities = load("clustered:100")
    best = np.inf
    for number, step in enumerate(bench(run_colony, cities, steps=12, ants=3000), start=1):
        improved, (best_series, mean_series) = step.report.improved, step.report.series
        assert (improved is not None) == (step.lengths.min() < best)
        best = min(best, step.lengths.min())
        if improved:
            assert improved.length == best == cities.tour_length(improved.order)
        assert best_series.points == ((number, best),)
        assert mean_series.points[0][1] == pytest.approx(step.lengths.mean(), rel=1e-4)


def test_a_run_repeats_however_it_is_sliced(bench):
    cities = load("clustered:100")
    whole, sliced, reseeded = (
        bench(run_colony, cities, skip=5, ants=3000, **how)[0]
        for how in ({}, {"slice_seconds": 1e-9}, {"seed": 2})
    )
    assert np.array_equal(whole.following, sliced.following)
    assert np.array_equal(whole.trails_after, sliced.trails_after)
    assert not np.array_equal(whole.following, reseeded.following)


@pytest.mark.parametrize("size", [198, 1002, 2392, 8000, 10_000, 20_000])
@pytest.mark.parametrize("distance_bytes", [2, 4])
def test_memory_is_at_most_16_bytes_a_pair(size, distance_bytes):
    plan = Plan(size, size, 32, True, distance_bytes, TeamShape("warp", 32, 4))
    assert sum(sizes_of(plan.buffers())) <= 16 * size**2 + 700 * size + 2**17
