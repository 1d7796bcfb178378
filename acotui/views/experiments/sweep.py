"""A sweep in words, a table and plots."""

from collections.abc import Callable

from acotui.experiments import points
from acotui.experiments.growth import Crossover, Fit
from acotui.experiments.points import Point, along, curves_of
from acotui.experiments.sweep import Sweep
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
from acotui.views.palette import Palette
from acotui.workloads.registry import workload_named

# The last points' own exponent is worth a mention when it is this far from the fit's.
_BEND = 0.2


def headway(sweep: Sweep) -> Headway:
    doing = f"{sweep.cells_done:,} of {sweep.cells:,} cells"
    if sweep.seconds_left:
        minutes = round(sweep.seconds_left / 60)
        doing += (
            f", about {f'{minutes:,} min' if minutes > 1 else f'{sweep.seconds_left:.0f} s'} left"
        )
    return Headway(doing, sweep.cells_done / sweep.cells)


def _unit(sweep: Sweep) -> str:
    return workload_named(sweep.workload).size_unit if sweep.axis == "size" else sweep.axis or ""


def _place(sweep: Sweep, *values: float) -> str:
    numbers = " and ".join(f"{value:,.0f}" if value >= 100 else f"{value:.3g}" for value in values)
    return f"{numbers} {_unit(sweep)}" if sweep.axis == "size" else f"{sweep.axis} {numbers}"


def _growth(fit: Fit, sweep: Sweep) -> str:
    said = f"{fit.curve}: a step's time goes as {_unit(sweep)}^{fit.exponent:.2f}"
    if fit.interval:
        said += f" (95% interval {fit.interval[0]:.2f} to {fit.interval[1]:.2f})"
    if abs(fit.last_exponent - fit.exponent) > _BEND:
        said += f", and at the end as ^{fit.last_exponent:.2f}"
    return said + "."


def _overtaking(crossover: Crossover, sweep: Sweep) -> str:
    at = float(f"{crossover.at:.2g}")
    at = min(max(at, crossover.between[0]), crossover.between[1])
    return (
        f"{crossover.overtaker} overtakes {crossover.overtaken} at about {_place(sweep, at)} "
        f"(measured: between {_place(sweep, *crossover.between)})."
    )


def _conclusions(sweep: Sweep) -> list[str]:
    said = [_growth(fit, sweep) for fit in sweep.fits]
    said += [_overtaking(each, sweep) for each in sweep.crossovers]
    devices = {curve.device for curve in curves_of(sweep.points, sweep.axis)}
    if len(devices) > 1 and sweep.fits and not sweep.crossovers and sweep.axis != "cores":
        behind = {point.device for point in sweep.points if (point.rank or 0) > 1}
        never = " and ".join(sorted(devices - behind))
        said.append("No device overtakes another here." + f" Never behind: {never}." * bool(never))
    return said


def _table(sweep: Sweep, palette: Palette) -> Table:
    names = list(sweep.points[0].values) if sweep.points else []
    is_race = len({point.device for point in sweep.points}) > 1
    titles = ["a step", "time", "95% interval", "best", "gap", "reached", "steps", "bound"]

    def row(point: Point) -> list[str]:
        best, gap = point.best_length, point.gap_percent
        return [
            point.input,
            *(str(point.values[name]) for name in names),
            point.device,
            units.duration(point.ms_per_step) if point.ms_per_step else "failed",
            times(point.ratio if is_race else None),
            between(point.interval),
            NONE if best is None else units.tour_length(best),
            NONE if gap is None else units.gap(gap),
            "neg. cycle"
            if point.negative_cycle
            else f"{point.reached:,}"
            if point.reached
            else NONE,
            f"{point.steps:,}",
            point.bound or NONE,
        ]

    positions = {point.device: point.position for point in sweep.points}
    colours = dict(zip(positions, distinct_colours(list(positions.values()), palette), strict=True))
    rows = [["input", *names, "device", *titles], *map(row, sweep.points)]
    table = Table(
        rows, [colours[point.device] for point in sweep.points], len(names) + 2, len(names) + 2
    )
    return table.without_empty_columns() if sweep.points else table


def _chart(
    sweep: Sweep, palette: Palette, title: str, value: Callable[[Point], float | None]
) -> Chart:
    def plotted(curve: points.Curve) -> list[tuple[float, float]]:
        return [(x, y) for x, point in along(curve, sweep.axis) if x > 0 and (y := value(point))]

    curves = [curve for curve in curves_of(sweep.points, sweep.axis) if plotted(curve)]
    colours = distinct_colours([curve.points[0].position for curve in curves], palette)
    drawn = [
        Curve(curve.name, plotted(curve), colour)
        for curve, colour in zip(curves, colours, strict=True)
    ]
    return Chart(title, _unit(sweep), drawn, is_discrete=True)


def _method(sweep: Sweep) -> list[str]:
    timed = [point for point in sweep.points if point.ms_per_step]
    said = list(dict.fromkeys(f"{p.device}: {p.device_name}, on {p.host}." for p in timed))
    if timed:
        skipped = {*timed[0].values, *workload_named(sweep.workload).sharing_options}
        moving = [
            name
            for name, value in timed[0].options.items()
            if name not in skipped and any(point.options[name] != value for point in timed)
        ]
        if moving:
            said.append(
                f"Defaults that differ between cells, and with them a step: {', '.join(moving)}."
            )
    if sweep.cells_resumed:
        said.append(f"Resumed after {sweep.cells_resumed:,} of {sweep.cells:,} cells.")
    return said


def findings(sweep: Sweep, palette: Palette) -> Findings:
    plots = [_chart(sweep, palette, "ms a step", lambda point: point.ms_per_step)]
    if sweep.axis not in ("size", "cores"):
        plots.append(_chart(sweep, palette, "Best tour", lambda point: point.best_length))
    failed = (
        f"{point.device} on {point.input}: {point.error}" for point in sweep.points if point.error
    )
    part = f", {sweep.cells_done:,} of {sweep.cells:,} cells" * (sweep.cells_done < sweep.cells)
    by = f" by {sweep.axis}" if sweep.axis else ""
    return Findings(
        title=f"{workload_named(sweep.workload).title}, swept{by}{part}",
        conclusions=_conclusions(sweep),
        tables=[_table(sweep, palette)],
        charts=plots,
        warnings=sweep.warnings,
        errors=list(dict.fromkeys(failed)),
        method=_method(sweep),
    )
