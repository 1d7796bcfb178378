"""The ladder around one chosen rung: the list, the roofline, and what that rung changed."""

from math import log

from msgspec.structs import replace

from acotui.devices.ceilings import BY_HOST_CLOCK, Clock
from acotui.experiments.ladder import Ladder
from acotui.experiments.rung_time import RungTime
from acotui.profiling.profile import Profile, Row
from acotui.views import kernels
from acotui.views.evidence import evidence
from acotui.views.experiments import ladder as words
from acotui.views.palette import Palette
from acotui.views.roofline import roofline
from acotui.views.text import Line, bar, centred, fitted, paragraph, span
from acotui.workloads.aco.ladder.rungs import EVERY_RUNG, caveat, described

_TITLE_WIDTH, _TIME_WIDTH, _BOUND_WIDTH, _LEAST_BAR = 25, 10, 12, 8


def _timed(ladder: Ladder, index: int) -> RungTime | None:
    return ladder.rungs[index] if index < len(ladder.rungs) else None


def _profile_of(rows: list[Row], clock: Clock = "device") -> Profile:
    return Profile(tuple(rows), Row(name="transfers", calls=0), 0, 0, clock)


def shown_rungs(chosen: int, height: int) -> list[int | None]:
    """By line, the index in EVERY_RUNG. Each stage opens with a line or two that have none."""
    lines: list[int | None] = []
    has_room = height >= len(EVERY_RUNG) + 3
    for stage in words.STAGE_TITLES if has_room else EVERY_RUNG[chosen][:1]:
        lines += [None] * (2 if lines else 1)
        lines += [index for index, each in enumerate(EVERY_RUNG) if each[0] == stage]
    return lines


def rung_list(ladder: Ladder, chosen: int, palette: Palette, width: int, height: int) -> list[Line]:
    """A bar's length follows the logarithm of the time."""
    every_ms = [each.ms for each in ladder.rungs if each.ms] or [1]
    floor, top = min(every_ms) / 2, max(every_ms)
    bar_width = width - _TITLE_WIDTH - _TIME_WIDTH - _BOUND_WIDTH - 3

    def entry(index: int) -> Line:
        (stage, number), found, is_chosen = (
            EVERY_RUNG[index],
            _timed(ladder, index),
            index == chosen,
        )
        colour = palette.accent if is_chosen else palette.text if found else palette.muted
        title = f"{'◆' if is_chosen else ' '} {number or ' '} {described(stage, number).title}"
        time = (words.time_text(found) if found else "–").rjust(_TIME_WIDTH)
        line = [span(fitted(title, _TITLE_WIDTH) + time, colour, bold=is_chosen)]
        if found and found.ms and found.kernel and bar_width >= _LEAST_BAR:
            share = log(found.ms / floor) / log(top / floor)
            ink = palette.accent if is_chosen else palette.of_device(ladder.device)
            line += [span("  ", colour), *bar(share, bar_width, ink, palette.border)]
            line.append(span(f" {found.kernel.bound}", colour))
        return line

    def heading(index: int | None) -> Line:
        if index is None:
            return []
        title = words.STAGE_TITLES[EVERY_RUNG[index][0]].ljust(_TITLE_WIDTH)
        return [span(title + "a step".rjust(_TIME_WIDTH), palette.muted, bold=True)]

    shown = shown_rungs(chosen, height)
    return [
        heading(shown[row + 1]) if index is None else entry(index)
        for row, index in enumerate(shown)
    ]


def rungs_roofline(
    ladder: Ladder, chosen: int, palette: Palette, width: int, height: int
) -> list[Line]:
    """All the rungs of its stage, so that the frame holds still as the choice moves."""
    rows, colours, chosen_name = [], [], ""
    for index, each in enumerate(ladder.rungs):
        if not (each.kernel and each.stage == EVERY_RUNG[chosen][0]):
            continue
        # The heaviest is drawn on top, and only a kernel with shares has its own roof drawn.
        row = replace(each.kernel, name=str(each.rung or "own"), total_ms=float(index == chosen))
        if index == chosen:
            chosen_name = row.name
        else:
            row = replace(row, bandwidth_share=None, cache_share=None, compute_share=None)
        rows.append(row)
        colours.append(palette.accent if index == chosen else palette.muted)
    if not rows:
        return centred("no rung of this stage has a time", palette.muted, width, height)
    inks = replace(palette, kernels=tuple(colours))
    return roofline(
        _profile_of(rows), ladder.device.measured, inks, width, height, chosen=chosen_name
    )


def headline(ladder: Ladder, chosen: int, palette: Palette) -> Line:
    line = [span(words.name_of(*EVERY_RUNG[chosen]), palette.accent, bold=True)]
    if found := _timed(ladder, chosen):
        against = words.comparison(found, words.rung_before(found, ladder.rungs))
        line.append(span(f"  {words.time_text(found)}", palette.text, bold=True))
        line.append(span(f", {against}" * bool(against), palette.text))
    return line


def estimate_line(ladder: Ladder, chosen: int, palette: Palette) -> Line:
    found = _timed(ladder, chosen)
    return [span(words.estimate_note(found), palette.warning)] if found and found.estimated else []


def story(ladder: Ladder, chosen: int, palette: Palette, width: int, height: int) -> list[Line]:
    """With the evidence for its verdict, if there is room."""
    stage, number = EVERY_RUNG[chosen]
    lines = paragraph(described(stage, number).change, palette.text, width)
    lines += paragraph(caveat(stage, number, ladder.device) or "", palette.muted, width)
    if not (found := _timed(ladder, chosen)):
        return [*lines, [span("It has not been timed.", palette.muted)]]
    if not found.kernel:
        return lines + paragraph(found.refusal or found.error or "", palette.bad, width)
    lines += kernels.verdict(replace(found.kernel, time_share=None), palette, width)
    lines += paragraph("; ".join(found.warnings), palette.warning, width)
    profile = _profile_of([found.kernel], "host" if BY_HOST_CLOCK in found.warnings else "device")
    fuller = [*lines, [], *evidence(found.kernel, profile, palette, width)]
    return fuller if len(fuller) <= height else lines
