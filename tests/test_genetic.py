"""The island algorithm: its children, its migrations, and one answer on every device."""

from itertools import pairwise

import instances
import numpy as np
import pytest
import reference
from conftest import first_bench
from helpers import cli, refusal
from hypothesis import given, settings
from hypothesis import strategies as st
from on_device import run_islands

import acotui
from acotui.problems.inputs import load
from acotui.problems.metrics import METRICS
from acotui.problems.neighbours import nearest_cities

SMALL = {"islands": 5, "population": 6, "epoch": 60}


def assert_sound(cities, history):
    """Every member is a tour and knows its length, and the shortest is the one reported."""
    for epoch in history:
        tours = epoch.tours
        assert (np.sort(tours) == np.arange(cities.size)).all()
        assert (epoch.places == np.argsort(tours)).all()
        lengths = cities.distances(tours, np.roll(tours, -1, axis=-1)).sum(axis=-1)
        assert (epoch.lengths == lengths).all()
        assert (epoch.report.readings.chart.lengths == lengths.min(axis=1)).all()
    assert all((later.lengths <= sooner.lengths).all() for sooner, later in pairwise(history))
    best = [epoch.report.improved for epoch in history if epoch.report.improved][-1]
    assert cities.tour_length(best.order) == best.length == history[-1].lengths.min()


def figures(epoch):
    return {figure.name: figure.value for figure in epoch.report.readings.figures}


def edges(tour):
    return {frozenset(edge) for edge in zip(tour, np.roll(tour, -1), strict=True)}


def test_every_form_of_team_and_every_slicing_gives_the_same_islands(any_form):
    cities = load("clustered:300")
    expected = first_bench()(run_islands, cities, 6, **SMALL)
    history = any_form(run_islands, cities, 6, slice_seconds=0, **SMALL)
    assert_sound(cities, history)
    assert np.array_equal(history[-1].tours, expected[-1].tours)
    assert figures(history[-1]) == figures(expected[-1])


@pytest.mark.parametrize("metric", METRICS)
def test_every_distance_type(main_bench, metric):
    cities = instances.of_metric(metric, 70)
    assert_sound(cities, main_bench(run_islands, cities, 8, table=False, **SMALL))


@pytest.mark.parametrize(
    "cities",
    [
        *instances.awkward(40).values(),
        instances.matrix(40, 1000, symmetric=False),
        instances.matrix(3, 1000, symmetric=False),
        load("random:4"),
    ],
    ids=lambda cities: f"{cities.name}-{cities.size}",
)
def test_awkward_instances(main_bench, cities):
    assert_sound(cities, main_bench(run_islands, cities, 20, **SMALL))


@settings(max_examples=25)
@given(seed=st.integers(0, 2**63 - 1), ratio=st.floats(0, 1e6), islands=st.integers(1, 9))
def test_any_seed_and_ratio(main_bench, seed, ratio, islands):
    cities, options = load("random:12"), {**SMALL, "islands": islands, "ratio": ratio}
    history = main_bench(run_islands, cities, 3, seed, **options)
    assert_sound(cities, history)
    assert figures(history[-1])["offspring"] == 3 * islands * SMALL["epoch"]


def children_of_one_step(bench, ratio):
    """Gives the parent, the other member and the child, for each island that kept one."""
    options = {"islands": 300, "population": 2, "epoch": 1, "migration": "none", "ratio": ratio}
    before, after = bench(run_islands, load("random:12"), 1, **options)
    changed = np.argwhere(before.lengths != after.lengths)
    assert len(changed) > 50
    return [
        (
            before.tours[at, k].tolist(),
            before.tours[at, 1 - k].tolist(),
            after.tours[at, k].tolist(),
        )
        for at, k in changed
    ]


def test_a_crossover_is_an_order_crossover(main_bench):
    trios = children_of_one_step(main_bench, ratio=1e6)
    crossed = [child in reference.order_crossovers(parent, other) for parent, other, child in trios]
    # The rest changed nothing, and were mutated.
    assert sum(crossed) > 0.9 * len(trios)
    for (parent, _, child), is_crossed in zip(trios, crossed, strict=True):
        assert is_crossed or len(edges(child) - edges(parent)) <= 3


def test_a_mutation_changes_two_or_three_edges(main_bench):
    trios = children_of_one_step(main_bench, ratio=0)
    assert {len(edges(child) - edges(parent)) for parent, _, child in trios} == {2, 3}


def test_the_ratio_holds_and_an_idle_crossover_becomes_a_mutation(main_bench):
    counts = figures(main_bench(run_islands, load("random:12"), 100, ratio=3, **SMALL)[-1])
    assert counts["crossovers"] / counts["offspring"] == pytest.approx(0.75, abs=0.01)
    assert counts["idle crossovers"] > counts["crossovers"] / 2
    chosen = counts["offspring"] - counts["crossovers"]
    assert counts["mutations"] == chosen + counts["idle crossovers"]


@pytest.mark.parametrize("migration", ["ring", "all"])
def test_migrants_go_where_they_should(main_bench, migration):
    cities, options = load("random:12"), {**SMALL, "epoch": 3}
    apart = main_bench(run_islands, cities, 1, migration="none", **options)[-1]
    joined = main_bench(run_islands, cities, 1, migration=migration, **options)[-1]
    own = apart.lengths.min(axis=1)
    offered = np.roll(own, 1) if migration == "ring" else own.min()
    assert (joined.lengths.min(axis=1) == np.minimum(own, offered)).all()
    reached = np.flatnonzero(offered < own)
    assert joined.report.readings.chart.marked.tolist() == reached.tolist() != []
    assert (figures(apart)["migrations"], figures(joined)["migrations"]) == (0, len(reached))
    replaced = np.argwhere(joined.lengths != apart.lengths)
    assert replaced.tolist() == [[at, apart.lengths[at].argmax()] for at in reached]


def test_diversity_is_the_share_of_edges_that_differ(main_bench):
    options = {"islands": 300, "population": 2, "epoch": 5, "migration": "none"}
    last = main_bench(run_islands, load("random:12"), 1, **options)[-1]
    unshared = [len(edges(a) - edges(b)) for a, b in last.tours]
    assert figures(last)["diversity"] == pytest.approx(np.mean(unshared) / 12)


def test_the_largest_population(main_bench):
    cities = load("random:12")
    assert_sound(cities, main_bench(run_islands, cities, 2, islands=2, population=65_536))
    assert "65,536" in refusal(cli("run", "ga", "--population", 65_537))
    too_many = ("--crossover", "order", "--population", 65_536, "--islands", 65_536)
    assert "islands would fit" in refusal(cli("run", "ga", *too_many))


@pytest.mark.parametrize("source", ["circle:64", "grid:64"])
def test_it_finds_an_obvious_optimum_on_every_device(every_device, source):
    cities = load(source)
    around = np.argsort(np.arctan2(*(cities.points - cities.points.mean(axis=0)).T))
    optimum = cities.optimum or cities.tour_length(around)
    results = [
        acotui.run("ga", source, device=d, crossover="order", islands=256, steps=60)
        for d in every_device
    ]
    assert all((each.best_length, each.tour) == (optimum, results[0].tour) for each in results)


@pytest.mark.parametrize("metric", ["EUC_2D", "ATT", "MAN_3D", "MAX_2D"])
def test_neighbours_from_the_tree_are_the_nearest(metric):
    cities = instances.of_metric(metric, 2600)
    everyone = np.arange(cities.size)[:, None]
    found = nearest_cities(cities, 5)
    distances = reference.distances_of(cities)
    np.fill_diagonal(distances, 10**9)
    assert (found != everyone).all()
    assert (distances[everyone, found] == np.sort(distances)[:, :5]).all()
