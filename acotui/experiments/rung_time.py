"""One rung's time on one device: measured, or estimated from a slice where it would take long."""

import threading
from typing import Any

import msgspec
from msgspec.structs import replace

from acotui.devices.ceilings import Ceilings
from acotui.devices.info import DeviceInfo
from acotui.errors import InputError
from acotui.problems.cities import Cities
from acotui.problems.graphs.graph import Graph
from acotui.profiling.profile import Row
from acotui.runs.controls import Controls
from acotui.runs.machines import Machines
from acotui.runs.messages import Turn
from acotui.runs.run import Run
from acotui.runs.spec import RunSpec, make_spec
from acotui.runs.state import RunState
from acotui.workloads.aco.ladder.rungs import (
    KERNELS,
    PUBLISHED_CANDIDATES,
    Stage,
    caveat,
    described,
)

DEFAULT_SECONDS = 0.5
# A stage that would take longer than this is estimated.
PATIENCE_SECONDS = 5.0

_POLL_SECONDS = 0.02
# The first launches are short trials, and so slower for their work than the rest.
_SHORTEST_SLICE_SECONDS = 0.3
_USUAL_KERNELS: dict[Stage, str] = {"construction": "build_tours", "pheromone": "update_trails"}


class RungTime(msgspec.Struct, frozen=True, kw_only=True):
    stage: Stage
    # None is the kernel that Ant System uses off the ladder.
    rung: int | None
    title: str
    change: str
    # Why the rung means less on this device, if it does.
    caveat: str | None = None
    # Of the stage's kernels, in one step.
    ms: float | None = None
    # Whether `ms` is scaled up from part of one step.
    estimated: bool = False
    # Those that were timed. For an estimate it is the share of one.
    steps: float = 0
    # The stage's main kernel, with the work of its mean launch, its rates and its verdict.
    kernel: Row | None = None
    warnings: tuple[str, ...] = ()
    # Why there is no time: the rung refuses this input, or its run failed.
    refusal: str | None = None
    error: str | None = None


def rung_spec(
    cities: Cities | Graph, device: DeviceInfo, stage: Stage, rung: int | None, seed: int = 1
) -> RunSpec:
    """The published settings. Raises InputError if the rung cannot take them there."""
    options: dict[str, Any] = {"algorithm": "as", "candidates": PUBLISHED_CANDIDATES, stage: rung}
    spec = make_spec("aco", options, Controls(seed=seed), cities, device)
    # With no origin it stays out of the history.
    return replace(spec, takes_turns=True, origin=None)


def time_rung(
    machines: Machines,
    cities: Cities | Graph,
    device: DeviceInfo,
    stage: Stage,
    rung: int | None,
    *,
    seed: int = 1,
    seconds: float = DEFAULT_SECONDS,
    patience: float = PATIENCE_SECONDS,
    stopped: threading.Event | None = None,
) -> tuple[RungTime, Ceilings | None]:
    """Runs Ant System on that rung of a stage, and gives the stage's time in one step.

    It blocks. The colony is the published one: an ant for each city, and 30 neighbours on the
    rungs that have lists. A `rung` of None times the usual kernels on the same colony.

    Whole steps run for about `seconds`, and at least one. But once the stage has had `seconds`
    of a first step that would take it over `patience`, the run ends, and the time is scaled up
    from the share that is done: `estimated` is then true, and whatever shows the time must say so.

    A refused input or a failed run raises nothing: `ms` is None, and `refusal` or `error` says
    why. Setting `stopped` ends it at once, with none of the three.

    With the time come the ceilings that its verdict rests on, which a first run measures.
    """
    about = described(stage, rung)
    found = RungTime(
        stage=stage,
        rung=rung,
        title=about.title,
        change=about.change,
        caveat=caveat(stage, rung, device),
    )
    try:
        spec = rung_spec(cities, device, stage, rung, seed)
    except InputError as refusal:
        return replace(found, refusal=str(refusal)), device.measured
    run, stopped = machines.start(spec), stopped or threading.Event()
    try:
        _see_enough(run, stage, seconds, patience, stopped)
    finally:
        run.stop()
        run.wait()
    return found if stopped.is_set() else _timed(found, run.state), run.state.spec.device.measured


def _steps_done(state: RunState, stage: Stage) -> float:
    """By the stage's main kernel, with the share of the step in hand."""
    tours = {figure.name: figure.value for figure in state.readings.figures}
    done = tours.get(KERNELS[stage].figure)
    return state.clock.steps if done is None else done / int(state.spec.options["ants"])


def _see_enough(
    run: Run, stage: Stage, seconds: float, patience: float, stopped: threading.Event
) -> None:
    # On the run's clock, the last report before the stage began.
    began = 0.0
    while not (run.wait(_POLL_SECONDS) or stopped.is_set()):
        is_waiting, state = run.is_waiting, run.state
        done, spent = _steps_done(state, stage), state.clock.seconds - began
        if is_waiting and state.clock.steps:
            return
        if is_waiting:
            run.give_turn(Turn(seconds=seconds))
        elif not done:
            began = state.clock.seconds
        elif done < 1 and spent >= max(seconds, _SHORTEST_SLICE_SECONDS, done * patience):
            return


def _timed(found: RungTime, state: RunState) -> RungTime:
    rows = {row.name: row for row in state.profile.kernels} if state.profile else {}
    names, steps = KERNELS[found.stage], _steps_done(state, found.stage)
    main = rows.get(names.main if found.rung else _USUAL_KERNELS[found.stage])
    if state.error or not (main and main.total_ms and steps):
        return replace(found, error=state.error or "its kernel has no valid time")
    helping_ms = (rows[names.helper].total_ms or 0) if names.helper in rows else 0
    return replace(
        found,
        ms=main.total_ms / steps + helping_ms / max(steps, 1),
        estimated=steps < 1,
        steps=steps,
        kernel=main,
        warnings=state.warnings,
    )
