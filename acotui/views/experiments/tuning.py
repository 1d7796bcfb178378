"""A tuning in words and a table."""

from acotui.experiments.tuning import Trial, Tuning
from acotui.views.experiments.findings import Findings, Headway, Table, between, times
from acotui.views.palette import Palette
from acotui.workloads.registry import workload_named


def headway(tuning: Tuning) -> Headway:
    tried = len(tuning.trials)
    doing = f"{tried} of {tuning.shapes} shapes" if tried < tuning.shapes else "the final"
    return Headway(doing, tried / (tuning.shapes + 1))


def _conclusion(tuning: Tuning) -> str:
    (first, last), workload = tuning.sizes, workload_named(tuning.workload)
    sizes = f"{first:,} to {last:,} {workload.size_unit}"
    runs = f"Runs of {tuning.workload} on {tuning.device.id} with {sizes}"
    if tuning.ending == "stopped":
        return "It was stopped, so nothing has changed."
    if tuning.ending == "too short":
        return "The trials were too short to tell, so nothing has changed. Give them more seconds."
    if tuning.chosen and (final := tuning.final):
        return (
            f"{runs} now use {tuning.chosen}. It takes {times(final.ratio)} the default's time "
            f"(95% interval {between(final.interval)}), and gives the same {workload.answers}."
        )
    why = "No shape is surely faster. " * bool(tuning.trials)
    return f"{why}{runs} use the default shape."


def findings(tuning: Tuning, palette: Palette) -> Findings:
    def row(trial: Trial, heat: str = "") -> list[str]:
        answers = "refused" if trial.fault else "the same"
        return [f"{heat}{trial.shape}", times(trial.ratio), between(trial.interval), answers]

    trials = sorted(tuning.trials, key=lambda trial: trial.ratio or float("inf"))
    workload = workload_named(tuning.workload)
    rows = [["shape", "of the default's time", "95% interval", workload.answers], *map(row, trials)]
    rows += [row(tuning.final, "again: ")] if tuning.final else []
    device, name, size = tuning.device, tuning.input.name, tuning.input.size
    return Findings(
        title=f"{workload.title} on {name} ({size:,} {workload.size_unit}), "
        f"launch shapes for {device.id} {device.name}",
        conclusions=[_conclusion(tuning)] if tuning.ending else [],
        tables=[Table(rows)],
        warnings=[f"{trial.shape}: {trial.fault}" for trial in trials if trial.fault],
    )
