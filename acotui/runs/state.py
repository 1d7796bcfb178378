"""The one fold from events to the state that every panel, table and result reads."""

import msgspec
from msgspec.structs import replace

from acotui.problems.cities import Integers
from acotui.profiling.profile import Profile
from acotui.runs.messages import (
    Clock,
    Ended,
    Ending,
    Entered,
    Event,
    Improved,
    Measured,
    Phase,
    Progress,
)
from acotui.runs.spec import RunSpec
from acotui.workloads.readings import Figure, Readings, Series


class RunState(msgspec.Struct, frozen=True, eq=False):
    spec: RunSpec
    phase: Phase = "starting"
    clock: Clock = Clock()
    best: Improved | None = None
    glimpse: Integers | None = None
    series: tuple[Series, ...] = ()
    readings: Readings = Readings()
    profile: Profile | None = None
    ending: Ending | None = None
    error: str | None = None

    @property
    def ms_per_step(self) -> float | None:
        return 1e3 * self.clock.step_seconds / self.clock.steps if self.clock.steps else None

    def rate_of(self, total: Figure) -> float | None:
        seconds = self.clock.step_seconds if total.of_steps else self.clock.seconds
        return total.value / seconds if seconds else None


def fold(state: RunState, event: Event) -> RunState:
    match event:
        case Entered(phase):
            return replace(state, phase=phase)
        case Measured(ceilings):
            device = replace(state.spec.device, measured=ceilings)
            return replace(state, spec=replace(state.spec, device=device))
        case Improved():
            return replace(state, best=event)
        case Progress(clock, profile, series, glimpse, readings):
            series = joined(state.series, series)
            return replace(
                state,
                clock=clock,
                profile=profile,
                series=series,
                glimpse=glimpse,
                readings=readings,
            )
        case Ended(ending, error):
            return replace(state, ending=ending, error=error, glimpse=None)
    return state


def joined(earlier: tuple[Series, ...], later: tuple[Series, ...]) -> tuple[Series, ...]:
    points = {series.name: series.points for series in earlier}
    for series in later:
        points[series.name] = points.get(series.name, ()) + series.points
    return tuple(Series(*entry) for entry in points.items())
