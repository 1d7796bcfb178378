"""Timing statistics, the model of memory, and verdicts."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import CEILINGS, rate
from msgspec.structs import replace

from acotui.devices.resources import Resources
from acotui.devices.teams import TeamShape
from acotui.profiling.profile import Capacity, Ledger, summarise
from acotui.profiling.roofs import Roofs
from acotui.profiling.timings import Timings
from acotui.profiling.verdict import Launch, judge
from acotui.profiling.work import Work
from acotui.workloads.meter import Meter
from acotui.workloads.tariff import Tariff

ROOFS = Roofs(CEILINGS)
CAPACITY = Capacity(pipelines=4, resident_teams=16)


@given(st.lists(st.floats(1e-7, 10), min_size=1, max_size=200))
def test_quartiles_agree_with_numpy(seconds):
    timings = Timings()
    timings.add(len(seconds), seconds)
    expected = np.quantile(seconds, [0.25, 0.5, 0.75], method="inverted_cdf")
    assert timings.quartiles() == pytest.approx(expected, rel=0.0011)
    assert timings.total_seconds == pytest.approx(sum(seconds))


def test_a_sample_stands_for_its_batch():
    timings = Timings()
    timings.add(3, [9.0, 9.0, 9.0])
    timings.add(1000, [1.0])
    assert (timings.calls, timings.timed_calls, timings.total_seconds) == (1003, 4, 1027)
    assert timings.quartiles()[1] == pytest.approx(1, rel=0.001)


def test_small_trial_slices_do_not_set_the_median():
    timings = Timings()
    timings.add(4, [0.01, 0.02, 0.16, 1.0], sizes=[1, 2, 16, 100])
    assert timings.quartiles() == pytest.approx([1, 1, 1], rel=0.001)


def test_broken_timers_give_unknown_not_infinity():
    ledger = Ledger("kernel", work=Work(1e9, 1e9, 1e9))
    ledger.timings.add(3, [0.0, -1.0, float("inf")])
    [row] = summarise([ledger], Ledger("transfers"), 1.0, ROOFS, CAPACITY).kernels
    assert (row.calls, row.median_ms, row.gb_per_s, row.bound) == (3, None, None, "unknown")


@given(st.lists(st.floats(1e-6, 1), min_size=1, max_size=99))
def test_the_distribution_agrees_with_numpy(seconds):
    timings = Timings()
    timings.add(len(seconds), seconds)
    found = timings.distribution()
    edges = np.geomspace(found.from_ms, found.to_ms, len(found.shares) + 1) / 1e3
    below = np.cumsum([0, *found.shares])
    for slack, holds in ((0.9999, np.less_equal), (1.0001, np.greater_equal)):
        counted = (np.array(seconds) < slack * edges[:, None]).mean(axis=1)
        assert holds(counted.round(9), below.round(9)).all()


def test_the_warm_up_leaves_all_but_the_totals():
    ledger = Ledger("kernel")

    def after(calls, seconds, size):
        ledger.timings.add(calls, [seconds] * calls)
        ledger.work += calls * Work(requested_bytes=size)
        return summarise([ledger], Ledger("transfers"), 999, ROOFS, CAPACITY).kernels[0]

    after(20, 9.0, 1e9)
    ledger.end_warm_up()
    assert after(1, 1.0, 5e9).median_ms == pytest.approx(9000, rel=0.001)
    row = after(7, 1.0, 5e9)
    assert (row.median_ms, row.mean_ms, row.gb_per_s) == pytest.approx((1000, 1000, 5), rel=0.001)
    assert (row.distribution.to_ms < 1200, row.calls, row.total_ms) == (True, 28, 188_000)


def test_the_last_cache_is_read_off_the_curve():
    assert (ROOFS.nearest_cache, ROOFS.memory) == pytest.approx((2000e9, 100e9))
    assert (ROOFS.cache_bytes, ROOFS.last_cache) == (2**22, pytest.approx(450e9))
    assert [ROOFS.missed_at_random(2**power) for power in (20, 22, 24)] == [0, 0, 0.75]
    assert [ROOFS.missed_in_turn(2**power) for power in (20, 22, 24)] == [0, 0, 1]


def gpu(footprint):
    return Tariff(SimpleNamespace(kind="discrete GPU"), TeamShape("warp", 32), ROOFS, footprint)


LARGE, SMALL = gpu(2**30), gpu(2**20)
FLOATS = SMALL.scalar(floats=1e9 / 32)


@pytest.mark.parametrize(
    ("launch", "bound", "words"),
    [
        (Launch(LARGE.fresh(70e9), 1), "memory", "about 70% of"),
        (Launch(LARGE.fresh(59e9), 1), "latency", "No roof is near"),
        (Launch(0.7e9 * LARGE.gathered(4, among=2**30), 1), "memory", "about 70% of"),
        (Launch(SMALL.fresh(400e9), 1), "cache", "fits in the cache"),
        (Launch(4e9 * SMALL.gathered(2, among=2**21), 1), "cache", "scattered"),
        (Launch(gpu(2**23).fresh(2**23), 2**23 / 150e9), "cache", "faster than memory"),
        (Launch(LARGE.fresh(150e9), 1), "memory", "about all of"),
        (Launch(400 * FLOATS + LARGE.fresh(65e9), 1), "compute", "80% of the FP32"),
        (Launch(SMALL.scalar(doubles=9e9 / 32), 1), "compute", "90% of the FP64"),
        (Launch(SMALL.scalar(integer=1e10, other=1e10), 1), "compute", "80% of the instr"),
        (
            Launch(FLOATS + Work(dependent_steps=1002), 1, 0, "ants", 0.1, 0.02),
            "latency",
            "more ants",
        ),
        (Launch(FLOATS + Work(dependent_steps=1002), 1), "latency", "1,002 steps"),
        (
            Launch(100 * FLOATS + Work(dependent_steps=9), 1, 0, "islands", 0.25, 0.25),
            "parallelism",
            "more islands",
        ),
        (Launch(FLOATS, 1, fill=0.001), "parallelism", "under 1%"),
        (Launch(FLOATS, 1, fill=0.9), "latency", "No roof is near"),
        (Launch(SMALL.scalar(other=9e10), 1), "unknown", "--measure"),
        (Launch(SMALL.fresh(100), 6e-6), "launch", "larger launches"),
        (Launch(LARGE.fresh(90e9), 1, copy_seconds=9), "transfer", "9.0 times"),
    ],
)
def test_verdicts(launch, bound, words):
    verdict = judge(launch, ROOFS)
    assert (verdict.bound, words in verdict.reason) == (bound, True)
    assert (verdict.reason.count(";"), verdict.reason.count(". ")) == (1, 0)


@given(
    st.tuples(*[st.floats(0, 1e13)] * 3),
    st.floats(1e-7, 10),
    st.sampled_from([LARGE, SMALL]),
    st.integers(1, 99),
)
def test_no_row_passes_a_roof_or_names_one_that_is_far(amounts, seconds, tariff, teams):
    streamed, floats, gathers = amounts
    work = (
        tariff.fresh(streamed) + tariff.scalar(floats=floats) + gathers * tariff.gathered(4, 2**21)
    )
    ledger = Ledger("kernel", work=work, teams=teams)
    ledger.timings.add(1, [seconds])
    [row] = summarise([ledger], Ledger("transfers"), seconds, ROOFS, CAPACITY).kernels
    assert (row.gb_per_s or 0) <= 1.1 * 2000
    assert (row.gops_per_s or 0) <= 1.1 * 800
    if row.bound not in ("unknown", "launch"):
        shares = row.bandwidth_share, row.cache_share, row.compute_share
        assert max(shares) <= 1
        assert (max(shares) >= 0.6) == (row.bound in ("memory", "cache", "compute"))
        assert row.work.modelled_memory_bytes / seconds <= 1.0001 * 100e9


def test_a_profile_accounts_for_all_the_time():
    held = Resources(resident_teams=8, most_teams=32)
    kernel = Ledger("kernel", resources=held, work=LARGE.fresh(8e9) + 4 * FLOATS, teams=4 * 20)
    transfers = Ledger("transfers")
    kernel.timings.add(4, [0.5])
    transfers.timings.add(1, [1.0])
    profile = summarise([kernel], transfers, 4.0, ROOFS, CAPACITY)
    [row] = profile.kernels
    assert (row.time_share, profile.transfers.time_share, profile.host_share) == (0.5, 0.25, 0.25)
    assert (row.gb_per_s, row.gops_per_s, row.bandwidth_share) == (4, 2, pytest.approx(0.04))
    assert (row.work.requested_bytes, row.teams, row.occupancy) == (2e9, 20, 0.25)


@pytest.mark.parametrize("launch_us", [3, 50, 4000, 10**6])
def test_launches_are_timed_seldom_enough_to_cost_under_a_percent(launch_us):
    probes = replace(CEILINGS.probes, timed_launch=rate(20))
    meter = Meter(SimpleNamespace(), replace(CEILINGS, probes=probes))
    meter.pace(launch_us * 1e-3, launches=1000)
    assert 20 / (meter.timed_every * launch_us) < 0.01
    assert meter.timed_every == 1 or 20 / (meter.timed_every * launch_us) > 0.002
