"""Timing statistics and verdicts."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from acotui.devices.info import Ceilings
from acotui.profiling.profile import Ledger, summarise
from acotui.profiling.timings import Timings
from acotui.profiling.verdict import judge
from acotui.profiling.work import Work

CEILINGS = Ceilings(gb_per_s=100, gflops=1000, launch_us=5)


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
    assert timings.quartiles()[1] == 1


def test_small_trial_slices_do_not_set_the_median():
    timings = Timings()
    timings.add(4, [0.01, 0.02, 0.16, 1.0], sizes=[1, 2, 16, 100])
    assert timings.quartiles() == (1, 1, 1)


def test_broken_timers_give_unknown_not_infinity():
    ledger = Ledger("kernel", work=Work(1e9, 1e9, 1e9))
    ledger.timings.add(3, [0.0, -1.0, float("inf")])
    [row] = summarise([ledger], Ledger("transfers"), 1.0, CEILINGS).kernels
    assert (row.calls, row.median_ms, row.gb_per_s, row.bound) == (3, None, None, "unknown")


@pytest.mark.parametrize(
    ("work", "seconds", "bound"),
    [
        (Work(distinct_bytes=70e9), 1, "memory"),
        (Work(distinct_bytes=300e9), 1, "cache"),
        (Work(distinct_bytes=65e9, float_operations=500e9, integer_operations=400e9), 1, "compute"),
        (Work(requested_bytes=900e9, distinct_bytes=50e9, dependent_steps=1000), 1, "latency"),
        (Work(distinct_bytes=50e9), 1, "neither"),
        (Work(distinct_bytes=100), 6e-6, "launch"),
    ],
)
def test_verdicts(work, seconds, bound):
    verdict = judge(work, seconds, CEILINGS)
    assert verdict.bound == bound
    assert max(verdict.bandwidth_share, verdict.compute_share) <= 1


def test_a_profile_accounts_for_all_the_time():
    kernel, transfers = Ledger("kernel", work=Work(8e9, 2e9, 3e9, 1e9)), Ledger("transfers")
    kernel.timings.add(4, [0.5])
    transfers.timings.add(1, [1.0])
    profile = summarise([kernel], transfers, 4.0, CEILINGS)
    [row] = profile.kernels
    assert (row.time_share, profile.transfers.time_share, profile.host_share) == (0.5, 0.25, 0.25)
    assert (row.gb_per_s, row.gops_per_s, row.bandwidth_share) == (4, 2, pytest.approx(0.01))
