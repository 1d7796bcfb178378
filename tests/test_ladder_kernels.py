"""Every rung of the ladder, against the reference that the usual colony is held to."""

import instances
import numpy as np
import on_ladder
import pytest
from oclgrind import under_oclgrind
from on_ladder import PAIRS, run_rungs
from test_colony import assert_trails_match
from test_counts import counted_and_seen
from test_draw import SIGNIFICANCE, replay
from test_kernel_checks import oclgrind_complaints

from acotui.problems.inputs import load

COLONY = {"ants": 900, "candidates": 9, "rho": 0.3}


def assert_true(bench, cities, rungs, **options):
    first, _, third = steps = bench(run_rungs, cities, rungs, steps=3, **COLONY, **options)
    assert (first.trails_before == 1).all()
    assert_trails_match(cities, steps, COLONY["rho"])
    candidates = COLONY["candidates"] * (rungs[0] in (4, 5, 6))
    assert (third.scanned_blocks > 0) == bool(candidates)
    for number in (0, 2):
        p_value, worst_z = replay(steps[number], number, cities, candidates, **options)
        assert p_value > SIGNIFICANCE
        assert worst_z < 4.5
    return steps


@pytest.mark.parametrize("rungs", PAIRS, ids=str)
def test_each_rung_draws_truly_and_lays_the_right_trails(main_bench, rungs):
    assert_true(main_bench, load("clustered:50"), rungs)


@pytest.mark.parametrize("rungs", [(5, 3), (7, 1)], ids=str)
def test_so_does_every_form_of_team(any_form, rungs):
    assert_true(any_form, load("clustered:50"), rungs)


@pytest.mark.parametrize("rungs", [(1, 2), (6, 4)], ids=str)
def test_asymmetric_trails_run_one_way(main_bench, rungs):
    cities = instances.matrix(37, 10**6, symmetric=False)
    assert_true(main_bench, cities, rungs, alpha=1.5, beta=1.0)


@pytest.mark.parametrize("rungs", [(2, 2), (7, 1)], ids=str)
def test_slightly_wrong_odds_would_show(main_bench, rungs):
    cities = load("clustered:50")
    [step] = main_bench(run_rungs, cities, rungs, **COLONY)
    assert replay(step, 0, cities, candidates=0, beta=2.1)[1] > 4.5


@pytest.mark.parametrize("rungs", [(2, 2), (5, 3), (7, 1)], ids=str)
def test_a_run_repeats_however_it_is_sliced(main_bench, rungs):
    whole, sliced, reseeded = (
        main_bench(run_rungs, load("clustered:50"), rungs, steps=3, **COLONY, **how)[-1]
        for how in ({}, {"slice_seconds": 1e-9, "bands": True}, {"seed": 2})
    )
    assert np.array_equal(whole.following, sliced.following)
    assert np.array_equal(whole.lengths, sliced.lengths)
    assert np.array_equal(whole.trails_after, sliced.trails_after)
    assert not np.array_equal(whole.following, reseeded.following)


@pytest.mark.parametrize(
    ("cities", "rungs"),
    [
        (load("random:3"), (4, 3)),
        (load("random:301"), (8, 3)),
        (load("random:257"), (6, 1)),
        (instances.awkward(20)["few spots"], (3, 5)),
        (instances.awkward(20)["huge weights"], (7, 2)),
    ],
    ids=["three cities", "two tiles", "a tile and an edge", "zero distances", "64-bit lengths"],
)
def test_awkward_instances(main_bench, cities, rungs):
    steps = main_bench(run_rungs, cities, rungs, steps=3, ants=7, rho=1.0)
    assert_trails_match(cities, steps, 1.0)


def test_reports_give_the_best_and_the_mean(main_bench):
    cities, best = load("clustered:50"), np.inf
    for number, step in enumerate(main_bench(run_rungs, cities, (4, 4), 8, **COLONY), start=1):
        improved, shortest = step.report.improved, step.lengths.min()
        assert (improved and cities.tour_length(improved.order)) == (
            shortest if shortest < best else None
        )
        best = min(best, shortest)
        assert [series.points for series in step.report.series] == [
            ((number, best),),
            ((number, pytest.approx(step.lengths.mean(), rel=1e-4)),),
        ]


def test_no_rung_has_a_race_or_a_stray_access(tmp_path):
    job = on_ladder.run_every_pair, load("random:9")
    assert oclgrind_complaints(tmp_path, "group", *job, ants=3, candidates=3, steps=2) == ""


def every_pair_counted_and_seen(device):
    options = {"cities": load("clustered:24"), "ants": 5, "candidates": 6}
    return [counted_and_seen(device, on_ladder.start, 2, rungs=each, **options) for each in PAIRS]


def test_requested_bytes_are_within_a_fifth_of_oclgrinds():
    settings = {"OCLGRIND_INST_COUNTS": "1"}
    for counted, seen in under_oclgrind(settings, "thread8", every_pair_counted_and_seen):
        assert counted == pytest.approx(seen, rel=0.2)
