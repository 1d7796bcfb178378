"""Everything that a worker needs to make one run."""

from collections.abc import Mapping
from typing import Any

import msgspec

from acotui.devices.info import DeviceInfo
from acotui.errors import InputError
from acotui.problems.cities import Cities
from acotui.runs.controls import Controls
from acotui.workloads.options import parse_options
from acotui.workloads.registry import workload_named


class RunSpec(msgspec.Struct, frozen=True, kw_only=True):
    workload: str
    # The workload's options, with every default filled in.
    options: dict[str, Any]
    controls: Controls
    cities: Cities
    device: DeviceInfo
    # Someone is watching the map, so glimpses of the search are worth sending.
    watched: bool = False


def make_spec(
    workload_name: str,
    options: Mapping[str, Any],
    controls: Controls,
    cities: Cities,
    device: DeviceInfo,
) -> RunSpec:
    """Raises InputError for whatever the workload cannot do there."""
    is_below_optimum = controls.target is not None and controls.target < (cities.optimum or 0)
    if is_below_optimum and controls.steps is None and controls.seconds is None:
        raise InputError(f"the run would never end: no tour is shorter than {cities.optimum}")
    workload = workload_named(workload_name)
    parsed = parse_options(workload.options, options)
    resolved = workload.implementation().resolve(parsed, cities, device)
    return RunSpec(
        workload=workload.name,
        options=msgspec.structs.asdict(resolved),
        controls=controls,
        cities=cities,
        device=device,
    )
