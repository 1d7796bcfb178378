"""Ants draw from the true distribution, whichever tier of the kernel settles the draw."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest
import reference
from on_device import run_colony
from scipy import stats

from acotui.problems.inputs import load

SIGNIFICANCE = 1e-4
# Bounds of the groups of cities by weight: each favourite, the nearby list, and the rest.
TIERS = [0, 1, 2, 3, 8, 31, 10**6]


def replay(step, step_number, cities, candidates=32, alpha=1.0, beta=2.0, **_):
    """Walks every ant's tour again, and holds each choice against its true odds.

    Gives the p-value of a chi-square test on where each choice fell in its distribution, and the
    worst z-score among the counts of choices from each tier.
    """
    ants, size = step.following.shape
    distances = reference.distances_of(cities)
    weights = reference.log_weights(step.trails_before, distances, alpha, beta)
    np.fill_diagonal(weights, -np.inf)
    by_weight = np.argsort(-weights, axis=1)
    is_candidate = np.ones((size, size), bool)
    if candidates:
        keys = distances * size + np.argsort(step.city_at) + np.diag(np.full(size, 2**60))
        is_candidate = keys <= np.sort(keys, axis=1)[:, [candidates - 1]]

    random, everyone = np.random.default_rng(0), np.arange(ants)
    here = step.city_at[reference.homes(1, step_number, ants, size)]
    is_open = np.ones((ants, size), bool)
    quantiles, excess, variance = [], 0, 0
    for _position in range(size - 1):
        is_open[everyone, here] = False
        chosen = step.following[everyone, here]
        assert is_open[everyone, chosen].all()
        allowed = is_open & is_candidate[here]
        draws = allowed.any(axis=1)

        heaviest = np.where(is_open, weights[here], -np.inf).max(axis=1)
        assert np.allclose(weights[here, chosen][~draws], heaviest[~draws], atol=1e-4)
        assert allowed[everyone, chosen][draws].all()

        order = by_weight[here[draws]]
        odds = np.take_along_axis(reference.odds(weights[here[draws]], allowed[draws]), order, 1)
        hit = order == chosen[draws, None]
        quantiles.append(odds.cumsum(axis=1)[hit] - random.random(len(odds)) * odds[hit])
        starts = [start for start in TIERS if start < size]
        tier_odds = np.add.reduceat(odds, starts, axis=1)
        excess += (np.add.reduceat(hit, starts, axis=1) - tier_odds).sum(axis=0)
        variance += (tier_odds * (1 - tier_odds)).sum(axis=0)
        here = chosen

    counts, _ = np.histogram(np.concatenate(quantiles).clip(0, 1), bins=50, range=(0, 1))
    return stats.chisquare(counts).pvalue, np.abs(excess / np.sqrt(variance + 1)).max()


def assert_true_draw(bench, source, skip, ants=3000, **options):
    cities = load(source)
    [step] = bench(run_colony, cities, skip=skip, ants=ants, **options)
    p_value, worst_z = replay(step, skip, cities, **options)
    assert p_value > SIGNIFICANCE
    assert worst_z < 4.5
    assert step.scanned_blocks > 0


@pytest.mark.slow_in_groups
@pytest.mark.parametrize("candidates", [0, 32])
@pytest.mark.parametrize("skip", [0, 8], ids=["flat trails", "formed trails"])
def test_every_team_form_draws_truly(any_form, candidates, skip):
    assert_true_draw(any_form, "clustered:100", skip, candidates=candidates)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("skip", "options"),
    [
        (0, {"candidates": 0, "beta": 0.0}),
        (3, {"candidates": 0, "alpha": 2.5, "beta": 0.5, "rho": 0.9}),
        (2, {"candidates": 0, "alpha": 0.3, "beta": 60.0}),
        (90, {"candidates": 0}),
        (90, {"candidates": 32}),
        (4, {"candidates": 5}),
        (4, {"candidates": 45}),
    ],
    ids=str,
)
def test_any_options_draw_truly(bench, skip, options):
    assert_true_draw(bench, "clustered:100", skip, **options)


@pytest.mark.thorough
def test_long_rows_draw_truly(bench):
    assert_true_draw(bench, "random:700", 1, ants=100, candidates=0, beta=1.0)


@pytest.mark.parametrize("skip", [0, 3])
def test_pruned_scans_still_find_the_heaviest_city(any_form, skip):
    cities, options = load("clustered:700"), {"ants": 60, "candidates": 3}
    [pruned] = any_form(run_colony, cities, skip=skip, prune_from=1, **options)
    assert replay(pruned, skip, cities, **options)[0] > SIGNIFICANCE


def test_asymmetric_distances_draw_truly(bench):
    matrix = np.random.default_rng(5).integers(0, 200, (60, 60))
    assert_true_draw(bench, matrix, 3, candidates=0)


def test_the_test_rejects_slightly_wrong_odds(bench):
    cities = load("clustered:100")
    [step] = bench(run_colony, cities, ants=3000, candidates=0)
    p_value, worst_z = replay(step, 0, cities, candidates=0, beta=2.05)
    assert p_value < SIGNIFICANCE
    assert worst_z > 4.5


def test_whole_tours_come_as_often_as_enumeration_says(bench):
    cities = load("random:6")
    weights = reference.log_weights(np.ones(1), reference.distances_of(cities), 0, 1)
    expected = Counter()
    for tour in permutations(range(6)):
        chance = 1 / 6
        for k in range(5):
            chance *= reference.odds(weights[tour[k]], np.isin(range(6), tour[k + 1 :]))[
                tour[k + 1]
            ]
        expected[tuple(tour[(tour.index(city) + 1) % 6] for city in range(6))] += chance

    steps = bench(run_colony, cities, steps=20, ants=5000, alpha=0.0, beta=1.0)
    seen = Counter(tuple(ant) for step in steps for ant in step.following.tolist())
    assert set(seen) <= set(expected)
    counts = [seen[tour] for tour in expected]
    assert stats.chisquare(counts, [100_000 * p for p in expected.values()]).pvalue > SIGNIFICANCE
