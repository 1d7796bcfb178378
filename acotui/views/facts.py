"""A result as plain labelled text, for side-by-side tables and exports."""

from collections.abc import Mapping

from acotui.printable import printable
from acotui.runs.result import Result
from acotui.views import units
from acotui.workloads.registry import workload_named


def local_time(result: Result) -> str:
    return f"{result.started.astimezone():%Y-%m-%d %H:%M}" if result.started else units.UNKNOWN


def heading(result: Result) -> str:
    return printable(f"{workload_named(result.workload).title} on {result.input.name}")


def best_length(result: Result) -> str:
    if result.best_length is None:
        return "none"
    gap = "" if result.gap_percent is None else f" ({units.gap(result.gap_percent)})"
    return units.tour_length(result.best_length, result.input.unit) + gap


def options_text(options: Mapping[str, object]) -> str:
    return ", ".join(f"{name} {value}" for name, value in options.items() if value is not None)


def facts(result: Result) -> dict[str, str]:
    device, step = result.device, workload_named(result.workload).step_name
    scale, unit = result.input.scale, result.input.unit
    found = {
        "run": result.id,
        "started": local_time(result),
        "host": result.host,
        "device": f"{device.id} {device.name}",
        "driver": f"{device.runtime}, {device.driver_version or units.UNKNOWN}",
        "acotui": result.versions.get("acotui"),
        "workload": result.workload,
        "input": f"{result.input.name}, {result.input.size:,} cities"
        + (f", distances {units.rounding(scale, unit)}" if scale else ""),
        "options": options_text(result.options),
        "shape": f"tuned: {result.tuned_shape}" if result.tuned_shape else "default",
        "seed": str(result.seed),
        "ending": ": ".join(filter(None, (result.ending or "cut short", result.error))),
        "steps": f"{result.steps:,} in {units.elapsed(result.seconds)}",
        "a step": result.ms_per_step and f"{units.duration(result.ms_per_step)} per {step}",
        "energy": result.joules_per_step and f"{units.energy(result.joules_per_step)} per {step}",
        "best tour": best_length(result),
        "warnings": "; ".join(result.warnings) or "none",
    }
    return {name: printable(str(text or units.UNKNOWN)) for name, text in found.items()}
