"""What each command does."""

import sys
from pathlib import Path
from typing import Any

from acotui.cli import output
from acotui.cli.flags import MACHINE_FLAGS
from acotui.devices.inventory import Inventory
from acotui.errors import DeviceError
from acotui.problems.inputs import load
from acotui.problems.tours import order_of
from acotui.runs.attended import attend, start_run
from acotui.runs.controls import Controls
from acotui.runs.machines import Machines
from acotui.runs.outputs import save_answer
from acotui.runs.remote.relay import serve
from acotui.runs.remote.route import routes_to
from acotui.runs.result import failure_of, summary_of
from acotui.runs.state import RunState
from acotui.views import units
from acotui.views.devices import device_report, unavailable_lines
from acotui.views.inputs import distance_note
from acotui.views.palette import TERMINAL
from acotui.views.report import run_report
from acotui.views.text import Line, span


def machines_from(flags: dict[str, Any], only_those: bool = False) -> Machines:
    """Takes their flags out."""
    routes = routes_to(*map(flags.pop, MACHINE_FLAGS))
    return Machines(
        routes,
        tell=output.print_notice if sys.stderr.isatty() else None,
        with_local=not (only_those and routes),
    )


def relay(silent_seconds: float) -> None:
    serve(silent_seconds)


def _live_lines(state: RunState, width: int) -> list[Line]:
    return run_report(state, TERMINAL, width, live=True)


def run(
    workload: str,
    input: str | None,
    device: tuple[str, ...],
    out: Path | None,
    record: Path | None,
    as_json: bool,
    evidence: bool,
    **options: Any,
) -> None:
    controls = {name: options.pop(name) for name in Controls.__struct_fields__}
    with machines_from(options) as machines:
        started = start_run(machines, workload, input, device, controls, options, out, record)
        try:
            with output.live_progress(_live_lines) as show_progress:
                attend(started, show_progress)
        finally:
            if started.unkept:
                output.print_notice(started.unkept)
            conclude(started.state, out, as_json, evidence)


def conclude(state: RunState, out: Path | None, as_json: bool, evidence: bool = False) -> None:
    """The answer is saved and the result printed, even if the other fails."""
    try:
        if out:
            save_answer(state, out)
    finally:
        output.print_run(state, as_json, evidence)
    if state.error:
        raise DeviceError(failure_of(state))
    if state.ending == "seconds" and not state.has_answer:
        first = "solve" if state.spec.of_graph else "tour"
        output.print_notice(f"the time was up before the first {first}; give it more, or --steps 1")


def devices(measure: bool, device: str | None, as_json: bool, **flags: Any) -> None:
    with machines_from(flags) as machines:
        machines.connect()
        _list_devices(machines, measure, device, as_json)
        machines.check_connected()


def _list_devices(machines: Machines, measure: bool, device: str | None, as_json: bool) -> None:
    inventory = machines.inventory if device is None else machines.inventory_for([device])
    listed = list(inventory.devices) if device is None else [inventory.pick(device)]
    failures, measured = [], set()
    for index, each in enumerate(listed if measure else []):
        try:
            listed[index] = machines.measure(each)
            measured.add(each.id)
        except DeviceError as error:
            failures.append(str(error))

    if as_json:
        output.print_json(Inventory(tuple(listed), inventory.unavailable))
    else:
        width = output.width()
        lines: list[Line] = []
        for each in listed:
            lines += [*device_report(each, TERMINAL, width, in_full=each.id in measured), []]
        # Not wrapped, so that a fix can be copied whole.
        lines += unavailable_lines(inventory.unavailable, TERMINAL, 10**4)
        output.print_lines(lines)
    inventory.pick()  # With no device at all, this says how to add one.
    if failures:
        raise DeviceError("; ".join(failures))


def length(source: str, tour: str | None, as_json: bool) -> None:
    cities = load(source)
    total = cities.tour_length(order_of(tour, cities))
    gap = cities.gap_percent(total)
    length = cities.in_input_units(total)
    if as_json:
        figures = {"length": length, "optimum": cities.optimum, "gap_percent": gap}
        output.print_json({"input": summary_of(cities), **figures})
        return
    line = [span(str(length), TERMINAL.text, bold=True)]
    if note := distance_note(cities):
        line.append(span(f"{' ' + cities.unit if cities.unit else ''}  ({note})", TERMINAL.muted))
    if gap is not None:
        against = f" over the optimum of {cities.optimum}" if gap else ""
        line.append(span(f"  ({units.gap(gap)}{against})", TERMINAL.muted))
    output.print_lines([line])
