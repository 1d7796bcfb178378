"""A comparison in words and tables."""

import numpy as np

from acotui.experiments.breakdown import BETWEEN
from acotui.experiments.comparison import Comparison, Standing, comparison_of
from acotui.experiments.lanes import RaceState
from acotui.experiments.ratios import FEWEST_PAIRS
from acotui.runs.result import PathsResult
from acotui.views import units
from acotui.views.charts import Chart, Curve
from acotui.views.experiments.findings import (
    NONE,
    Findings,
    Headway,
    Table,
    between,
    distinct_colours,
    times,
)
from acotui.views.facts import options_text, paths_found
from acotui.views.palette import Palette
from acotui.workloads.registry import workload_named

_ENDINGS = {
    "tight": "until the intervals were tight",
    "seconds": "until the time was up",
    "steps": "until the steps were done",
    "stopped": "until it was stopped",
}


def lane_colours(race: RaceState, palette: Palette) -> list[str]:
    return distinct_colours([lane.state.spec.device.position for lane in race.lanes], palette)


def headway(race: RaceState) -> Headway:
    repeats = max(len(lane.repeats) for lane in race.lanes)
    return Headway(
        f"repeat {repeats + 1}" if race.stage == "repeating" else race.stage, race.share_done
    )


def _versus(first: Standing, other: Standing) -> str:
    if other.outcome == "too close to call":
        return (
            f"{first.entry} and {other.entry} are too close to call "
            f"({times(other.ratio)}, 95% interval {between(other.interval)})."
        )
    if not other.interval and other.rank == first.rank:
        return f"The work was too short to tell {first.entry} and {other.entry} apart."
    sureness = (
        f"95% interval {between(other.interval)}"
        if other.interval
        else "too few repeats to be sure"
    )
    verb = "is" if other.interval else "seems"
    return f"{first.entry} {verb} {times(other.ratio)} as fast as {other.entry} ({sureness})."


def _conclusions(found: Comparison) -> list[str]:
    ranked = [each for each in found.ranking if each.rank]
    if not ranked:
        return ["There is nothing to rank."] if found.ending else []
    if len(ranked) == 1 and (found.errors or len(found.ranking) > 1):
        return [f"Only {ranked[0].entry} has a time, so there is nothing to rank."]
    if len(ranked) == 1 and found.ending:
        return [
            f"Only {ranked[0].entry} ran, so there is nothing to rank. --on adds other machines."
        ]
    return [_versus(ranked[0], other) for other in ranked[1:]]


def _answer(found: Comparison) -> list[str]:
    answered = [run for run in found.runs if isinstance(run, PathsResult) and run.verified]
    if not answered or found.errors:
        return []
    return [f"{'All' if len(answered) > 1 else 'It'} found {paths_found(answered[0])}."]


def _ranking(found: Comparison, colours: list[str]) -> Table:
    target = (
        f"to {units.tour_length(found.target, found.input.unit)}"
        if found.target is not None
        else "to target"
    )
    rows = [["entry", "a step", "time", "95% interval", "steps/s", target, "energy"]]
    ranks = [each.rank for each in found.ranking]
    for each in found.ranking:
        rank = (
            f"{each.rank}{'=' if ranks.count(each.rank) > 1 else ' '}" if each.rank else f"{NONE} "
        )
        unreached = "not reached" if found.target is not None and each.rank else NONE
        rows.append(
            [
                f"{rank} {each.entry}",
                units.duration(each.ms_per_step) if each.ms_per_step else NONE,
                times(each.ratio),
                between(each.interval),
                units.compact(each.steps_per_s) if each.steps_per_s else NONE,
                units.elapsed(each.seconds_to_target) if each.seconds_to_target else unreached,
                units.energy(each.joules_per_step) if each.joules_per_step else units.UNKNOWN,
            ]
        )
    if workload_named(found.workload).takes_graph:
        column = rows[0].index(target)
        rows = [row[:column] + row[column + 1 :] for row in rows]
    return Table(rows, [colours[each.run] for each in found.ranking])


def _parts(found: Comparison) -> Table:
    ranked = [each for each in found.ranking if each.rank]
    names = dict.fromkeys(part.name for each in ranked for part in each.parts)
    rows = [["of a step", *(each.entry for each in ranked)]]
    for name in sorted(names, key=lambda name: name == BETWEEN):
        parts = (next((part for part in each.parts if part.name == name), None) for each in ranked)
        cells = (
            f"{units.duration(part.ms_per_step):>7} {part.bound or ''}" if part else NONE.rjust(7)
            for part in parts
        )
        rows.append([name, *cells])
    return Table(rows, text_columns=len(rows[0]))


def length_chart(race: RaceState, palette: Palette) -> Chart:
    curves = []
    for lane, colour in zip(race.lanes, lane_colours(race, palette), strict=True):
        if lane.has_pace and (points := lane.best_by_step()):
            steps, lengths = np.array(points).T
            milliseconds = 1e3 * np.interp(steps, *lane.pace())
            scale = lane.state.spec.cities.scale
            curves.append(
                Curve(lane.label, np.column_stack([milliseconds, lengths / scale]), colour)
            )
    return Chart("Best tour", "ms of work", curves)


def _method(race: RaceState, found: Comparison) -> list[str]:
    lines = []
    for lane, run in zip(race.lanes, found.runs, strict=True):
        device = run.device
        about = [device.name, f"{device.runtime}, driver {device.driver_version or units.UNKNOWN}"]
        about += [f"on {run.host}"] * bool(device.host and run.host)
        about += [f"tuned shape: {run.tuned_shape}"] * bool(run.tuned_shape)
        about.append(f"{len(lane.repeats)} repeats")
        about += [f"run {run.id}"] * bool(run.id)
        lines.append(f"{lane.label}: {'; '.join(about)}.")
    first, sharing = found.runs[0], workload_named(found.workload).sharing_options
    options = options_text(
        {name: value for name, value in first.options.items() if name not in sharing}
    )
    until = " ".join(filter(None, ["in turn after a warm-up", _ENDINGS.get(found.ending or "")]))
    if not any(each.interval for each in found.ranking):
        has_repeats = all(each.repeats >= FEWEST_PAIRS for each in found.ranking if each.rank)
        how = (
            "after a warm-up" if has_repeats else "from the start, with too few repeats to warm up"
        )
        return [*lines, f"Seed {first.seed}, {options}. Timed {how}."]
    return [
        *lines,
        f"All had seed {first.seed}, {options}. They were timed {until}. One is called faster "
        f"only if the whole interval is more than {found.tolerance_percent:g}% from even.",
    ]


def findings(race: RaceState, palette: Palette) -> Findings:
    found = comparison_of(race)
    name, size, workload = found.input.name, found.input.size, workload_named(found.workload)
    return Findings(
        title=f"{workload.title} on {name} ({size:,} {workload.size_unit}), compared",
        conclusions=[*_conclusions(found), *_answer(found)],
        tables=[_ranking(found, lane_colours(race, palette)), _parts(found)],
        charts=[length_chart(race, palette)],
        reasons=[
            f"{each.entry}: {each.reason}" for each in found.ranking if each.rank and each.reason
        ],
        warnings=[*found.warnings, *race.notices],
        errors=found.errors,
        method=_method(race, found),
    )
