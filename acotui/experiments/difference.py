"""Whether one recorded run was slower than another."""

from collections.abc import Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from acotui.experiments.ratios import Interval, Outcome, Ratio, check_tolerance, with_interval
from acotui.profiling.timings import WARM_UP_SECONDS
from acotui.runs.result import Result, result_of
from acotui.runs.spec import RunSpec
from acotui.runs.state import RunState
from acotui.workloads.options import tour_option_names
from acotui.workloads.registry import workload_named

DEFAULT_TOLERANCE_PERCENT = 5.0
_MOST_BLOCKS = 8


class Difference(msgspec.Struct, frozen=True, kw_only=True):
    a: Result
    b: Result
    # What sets their work apart: "workload", "input", or the names of options.
    unlike: tuple[str, ...]
    # Of B against A.
    outcome: Outcome
    # B's time over A's for the steps that both took, and its 95% interval.
    ratio: float | None = None
    interval: Interval | None = None
    tolerance_percent: float


def _options(spec: RunSpec) -> dict[str, object]:
    """With the tour that was brought in place of its file's name."""
    names = tour_option_names(workload_named(spec.workload).options)
    return spec.options | dict.fromkeys(names, None if spec.start is None else spec.start.tolist())


def _is_same_input(a: RunSpec, b: RunSpec) -> bool:
    if a.of_graph and b.of_graph:
        return (a.graph.digest(), a.graph.scale) == (b.graph.digest(), b.graph.scale)
    ours, theirs = a.cities, b.cities
    if ours.metric != theirs.metric or ours.size != theirs.size:
        return False
    # A record of a large matrix has only its map.
    part = "points" if ours.weights is None or theirs.weights is None else "weights"
    pair = getattr(ours, part), getattr(theirs, part)
    return any(each is None for each in pair) or np.array_equal(*pair)


def _unlike(a: RunState, b: RunState) -> tuple[str, ...]:
    if a.spec.workload != b.spec.workload:
        return ("workload",)
    first, second = _options(a.spec), _options(b.spec)
    options = [name for name in {**first, **second} if first.get(name) != second.get(name)]
    return tuple(options if _is_same_input(a.spec, b.spec) else ["input", *options])


def _curve(states: Sequence[RunState]) -> NDArray[np.float64]:
    """The steps done and the seconds that they took, at each report with more steps."""
    reached = {state.clock.steps: state.clock.step_seconds for state in reversed(states)}
    return np.array(sorted({0: 0.0, **reached}.items())).T


def _ratio(a: NDArray[np.float64], b: NDArray[np.float64]) -> Ratio:
    """Later steps can be quicker than early ones, so blocks of the same steps are paired."""
    last = min(a[0, -1], b[0, -1])
    if not last:
        return Ratio()
    warm = max(np.interp(WARM_UP_SECONDS, seconds, steps) for steps, seconds in (a, b))
    first = min(warm, last / 2)
    reports = min(int(((first < steps) & (steps <= last)).sum()) for steps, _ in (a, b))
    # With fewer than two reports each, neighbouring blocks would share their errors.
    blocks = max(1, min(_MOST_BLOCKS, reports // 2))
    edges = np.linspace(first, last, blocks + 1)
    of_a, of_b = (np.diff(np.interp(edges, *curve)) for curve in (a, b))
    if min(of_a.min(), of_b.min()) <= 0:
        return Ratio()
    return with_interval(float(of_b.sum() / of_a.sum()), of_b / of_a)


def difference(
    a: Sequence[RunState], b: Sequence[RunState], tolerance_percent: float
) -> Difference:
    """The interval sees only how each run varied within itself. The tolerance is for the rest."""
    check_tolerance(tolerance_percent)
    unlike = _unlike(a[-1], b[-1])
    ratio = Ratio() if "workload" in unlike else _ratio(_curve(a), _curve(b))
    return Difference(
        a=result_of(a[-1]),
        b=result_of(b[-1]),
        unlike=unlike,
        outcome=ratio.outcome(tolerance_percent),
        ratio=ratio.value,
        interval=ratio.interval,
        tolerance_percent=tolerance_percent,
    )
