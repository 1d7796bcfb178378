"""Everything that a worker needs to make one run."""

import os
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from acotui.devices.info import DeviceInfo
from acotui.devices.teams import LaunchShape
from acotui.errors import InputError
from acotui.printable import printable
from acotui.problems.cities import Cities, Integers
from acotui.problems.tours import order_of
from acotui.runs.controls import Controls
from acotui.runs.origin import Origin, origin_now
from acotui.workloads import tuned
from acotui.workloads.options import parse_options, tour_option
from acotui.workloads.registry import workload_named
from acotui.workloads.workload import Job


class RunSpec(msgspec.Struct, frozen=True, kw_only=True):
    workload: str
    # The workload's options, with every default filled in.
    options: dict[str, Any]
    controls: Controls
    cities: Cities
    device: DeviceInfo
    # Someone is watching the map, so glimpses of the search are worth sending.
    watched: bool = False
    start: Integers | None = None
    origin: Origin | None = None
    # One that tuning has found, or is trying.
    shape: LaunchShape | None = None
    # It works only when given a turn, beside so many other workers on its hardware.
    takes_turns: bool = False
    companions: int = 0

    @property
    def job(self) -> Job:
        controls = self.controls
        return Job(
            self.cities, controls.seed, controls.steps, controls.seconds, self.start, self.shape
        )


def make_spec(
    workload_name: str,
    options: Mapping[str, Any],
    controls: Controls,
    cities: Cities,
    device: DeviceInfo,
    needs_end: bool = False,
    source: object = None,
    shape: LaunchShape | None = None,
) -> RunSpec:
    """Raises InputError for whatever the workload cannot do there. `source` gave the cities.

    Without a `shape`, it has the one that tuning has found, if any.
    """
    is_below_optimum = controls.target is not None and controls.target < (cities.optimum or 0)
    if is_below_optimum and controls.steps is None and controls.seconds is None:
        raise InputError(f"the run would never end: no tour is shorter than {cities.optimum}")
    workload = workload_named(workload_name)
    parsed = parse_options(workload.options, options)
    start = None
    if brought := tour_option(parsed):
        name, tour = brought
        start = order_of(tour, cities)
        called = os.fspath(tour) if isinstance(tour, str | os.PathLike) else "given"
        parsed = replace(parsed, **{name: printable(called)})
        if controls.is_endless:
            controls = replace(controls, steps=1)
    spec = RunSpec(
        workload=workload.name,
        options={},
        controls=controls.with_an_end() if needs_end else controls,
        cities=cities,
        device=device,
        start=start,
        origin=origin_now(source, brought and brought[1]),
        shape=shape or tuned.recall(device, workload, asdict(parsed), cities.size),
    )
    resolved = workload.implementation(parsed).resolve(parsed, spec.job, device)
    return replace(spec, options=asdict(resolved))
