"""What the devices have each found and measured, as that of one run."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from acotui.devices.sensors.conditions import SHARED, Conditions
from acotui.errors import WrongAnswerError
from acotui.problems.graphs.paths import Paths
from acotui.profiling.profile import MOST_KERNELS, Profile, Row
from acotui.runs.sharing.crew import Member
from acotui.workloads.paths.pictures import shaded
from acotui.workloads.readings import Figure, Picture


def merged_paths(members: Sequence[Member]) -> Paths:
    """Of those that have sources, in their order. Raises WrongAnswerError."""
    parts = {member: paths for member in members if (paths := member.state.paths)}
    if cycles := [paths for paths in parts.values() if paths.cycle is not None]:
        if blind := [member.label for member, paths in parts.items() if paths.cycle is None]:
            raise WrongAnswerError(f"{', '.join(blind)}: it missed a negative cycle")
        return cycles[0]
    found = list(parts.values())
    tables = [paths.distances for paths in found if paths.distances is not None]
    return replace(
        next((paths for paths in found if paths.path is not None), found[0]),
        reached=sum(paths.reached or 0 for paths in found),
        distance_sum=str(sum(int(paths.distance_sum or 0) for paths in found)),
        farthest=max(paths.farthest or 0 for paths in found),
        sources=(0, members[-1].sources.stop),
        distances=np.concatenate(tables) if len(tables) == len(found) else None,
    )


def merged_picture(members: Sequence[Member]) -> Picture | None:
    maps = [member.heat for member in members if member.heat is not None]
    return shaded(np.minimum.reduce(maps), of_map=False) if maps else None


def merged_figures(members: Sequence[Member]) -> tuple[Figure, ...]:
    """Totals add up, without those of the trials. Any other figure is the largest."""
    merged: dict[str, Figure] = {}
    for member in members:
        trials = {figure.name: figure.value for figure in member.figures_of_trials}
        for figure in member.state.readings.figures:
            so_far = merged[figure.name].value if figure.name in merged else 0
            if figure.kind == "total":
                value = so_far + figure.value - trials.get(figure.name, 0)
            else:
                value = max(so_far, figure.value if member.sources else 0)
            merged[figure.name] = replace(figure, value=value)
    return tuple(merged.values())


def merged_profile(members: Sequence[Member], seconds: float) -> Profile:
    """Each row keeps its device's verdict, and its share of time is of the whole run's."""
    profiles = {
        member.state.spec.device.id: member.state.profile
        for member in members
        if member.state.profile and (member.sources or member.worked)
    }
    busy_ms = max(
        sum(row.total_ms or 0 for row in (*each.kernels, each.transfers))
        for each in profiles.values()
    )
    whole_ms = max(1e3 * seconds, busy_ms, 1e-9)

    def of_run(row: Row) -> Row:
        return replace(row, time_share=row.total_ms and row.total_ms / whole_ms)

    rows = [
        replace(of_run(row), name=f"{device} {row.name}", device=device)
        for device, profile in profiles.items()
        for row in profile.kernels
    ]
    kept = {row.name for row in sorted(rows, key=lambda row: -(row.total_ms or 0))[:MOST_KERNELS]}
    copies = [profile.transfers for profile in profiles.values()]
    transfers = Row(
        name=copies[0].name,
        calls=sum(row.calls for row in copies),
        timed_calls=sum(row.timed_calls for row in copies),
        total_ms=sum(row.total_ms or 0 for row in copies) or None,
    )
    device, first = next(iter(profiles.items()))
    return Profile(
        kernels=tuple(row for row in rows if row.name in kept),
        transfers=of_run(transfers),
        host_ms=whole_ms - busy_ms,
        host_share=1 - busy_ms / whole_ms,
        clock="host" if any(each.clock == "host" for each in profiles.values()) else "device",
        timeline=tuple(
            span if span.name == transfers.name else replace(span, name=f"{device} {span.name}")
            for span in first.timeline
        ),
    )


def merged_conditions(members: Sequence[Member]) -> Conditions:
    """The first device's readings, with everyone's warnings. Its power is not the run's."""
    warnings = []
    for member in members:
        spec, own = member.state.spec, member.state.conditions.warnings
        # To a processor, the workers of its partners are other processes.
        is_crowded_by_us = spec.device.kind == "CPU" and spec.partners
        own = tuple(each for each in own if not (each == SHARED and is_crowded_by_us))
        own += ("another of the devices is the same hardware",) * bool(spec.companions)
        warnings += [f"{spec.device.id}: {each}" for each in own]
    first = members[0].state.conditions
    return replace(first, power_w=None, mean_power_w=None, warnings=tuple(warnings))
