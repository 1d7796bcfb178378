"""The three experiments alike: their progress, their findings and their results."""

from acotui.experiments.comparison import Comparison, comparison_of
from acotui.experiments.experiment import Experiment
from acotui.experiments.lanes import RaceState
from acotui.experiments.sweep import Sweep
from acotui.experiments.tuning import Tuning
from acotui.views.experiments import comparison, sweep, tuning
from acotui.views.experiments.findings import Findings, Headway, progress_line
from acotui.views.palette import Palette
from acotui.views.text import Line, span
from acotui.workloads.registry import workload_named

State = RaceState | Sweep | Tuning


def headway_of(state: State) -> Headway:
    if isinstance(state, RaceState):
        return comparison.headway(state)
    return sweep.headway(state) if isinstance(state, Sweep) else tuning.headway(state)


def experiment_bar(kind: str, experiment: Experiment[State], palette: Palette) -> Line:
    state = experiment.state
    workload = (
        state.lanes[0].state.spec.workload if isinstance(state, RaceState) else state.workload
    )
    name = span(f"{workload_named(workload).title}  ", palette.text)
    if not experiment.wait(0):
        going = span(f"● {kind}  ", palette.good, bold=True)
        return [going, name, *progress_line(headway_of(state), palette)]
    ending = "failed" if experiment.failure else "stopped" if experiment.was_stopped else "done"
    return [span(f"● {kind} {ending}  ", palette.accent, bold=True), name]


def findings_of(state: State, palette: Palette) -> Findings:
    if isinstance(state, RaceState):
        return comparison.findings(state, palette)
    return (
        sweep.findings(state, palette)
        if isinstance(state, Sweep)
        else tuning.findings(state, palette)
    )


def outcome_of(state: State) -> Comparison | Sweep | Tuning:
    return comparison_of(state) if isinstance(state, RaceState) else state
