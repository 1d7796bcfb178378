"""A run's outcome, as the Python API returns it and `--json` prints it."""

import shlex
from datetime import datetime
from typing import Any

import msgspec
from msgspec.structs import asdict

from acotui.devices.ceilings import Clock
from acotui.devices.info import DeviceInfo
from acotui.devices.sensors.conditions import Conditions
from acotui.devices.teams import LaunchShape
from acotui.problems.cities import Cities
from acotui.profiling.profile import Row, Span
from acotui.runs.messages import Ending
from acotui.runs.state import RunState
from acotui.workloads.options import tour_option_names
from acotui.workloads.registry import workload_named


class InputSummary(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    size: int
    # Of lengths, where it is known.
    unit: str | None = None
    # Each distance is rounded to a whole number after it is multiplied by this. None is 1.
    scale: float | None = None


def summary_of(cities: Cities) -> InputSummary:
    scale = None if cities.scale == 1 else cities.scale
    return InputSummary(cities.name, cities.size, cities.unit, scale)


class Result(msgspec.Struct, frozen=True, kw_only=True):
    id: str | None
    started: datetime | None
    host: str | None
    versions: dict[str, str]
    command: str | None
    workload: str
    input: InputSummary
    device: DeviceInfo
    options: dict[str, Any]
    tuned_shape: LaunchShape | None
    seed: int
    ending: Ending | None
    error: str | None
    steps: int
    seconds: float
    setup_seconds: float
    verify_seconds: float
    ms_per_step: float | None
    verified: bool
    best_length: float | None
    optimum: int | None
    gap_percent: float | None
    figures: dict[str, float | None]
    tour: list[int]
    tour_names: list[str] | None = None
    kernels: tuple[Row, ...]
    transfers: Row | None
    host_ms: float | None
    clock: Clock | None
    timeline: tuple[Span, ...]
    sensors: Conditions
    joules_per_step: float | None
    warnings: tuple[str, ...]
    build_log: str


def _figures(state: RunState) -> dict[str, float | None]:
    figures: dict[str, float | None] = {}
    for figure in state.readings.figures:
        key = figure.name.replace(" ", "_")
        figures[key] = figure.value
        if figure.kind == "total":
            figures[f"{key}_per_s"] = state.rate_of(figure)
    return figures


def _command(state: RunState) -> str | None:
    """One that takes the same steps again. None if the input was not something it could name."""
    spec, origin = state.spec, state.spec.origin
    if not (origin and origin.source) or (spec.start is not None and not origin.start):
        return None
    flags = {**spec.options, "device": spec.device.id, "seed": spec.controls.seed}
    flags |= dict.fromkeys(tour_option_names(workload_named(spec.workload).options), origin.start)
    flags |= {"steps": state.clock.steps} if state.clock.steps else asdict(spec.controls)
    words = ["acotui", "run", spec.workload, origin.source, *origin.reach]
    for name, value in flags.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif value is not None:
            words += f"--{flag}", str(value)
    return shlex.join(words)


def result_of(state: RunState) -> Result:
    spec, clock, best, profile = state.spec, state.clock, state.best, state.profile
    cities, names, origin = spec.cities, spec.cities.names, spec.origin
    return Result(
        id=origin.id if origin else None,
        started=origin.started if origin else None,
        host=origin.host if origin else None,
        versions={**origin.versions, "system": origin.system} if origin else {},
        command=_command(state),
        workload=spec.workload,
        input=summary_of(cities),
        device=spec.device,
        options=spec.options,
        tuned_shape=spec.shape,
        seed=spec.controls.seed,
        ending=state.ending,
        error=state.error,
        steps=clock.steps,
        seconds=clock.seconds,
        setup_seconds=clock.setup_seconds,
        verify_seconds=clock.verify_seconds,
        ms_per_step=state.ms_per_step,
        verified=best is not None and state.ending != "wrong answer",
        best_length=cities.in_input_units(best.length) if best else None,
        optimum=cities.optimum,
        gap_percent=cities.gap_percent(best.length) if best else None,
        figures=_figures(state),
        tour=cities.labels[best.order].tolist() if best else [],
        tour_names=[names[city] for city in best.order.tolist()] if best and names else None,
        kernels=profile.kernels if profile else (),
        transfers=profile.transfers if profile else None,
        host_ms=profile.host_ms if profile else None,
        clock=profile.clock if profile else None,
        timeline=profile.timeline if profile else (),
        sensors=state.conditions,
        joules_per_step=state.joules_per_step,
        warnings=state.warnings,
        build_log=state.build_log,
    )


def failure_of(state: RunState) -> str:
    device = state.spec.device
    return f"the run on {device.id} ({device.name}) failed: {state.error}"
