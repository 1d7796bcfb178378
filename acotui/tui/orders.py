"""The experiments that the app's keys ask for, from what the form holds."""

import re
from typing import Any

from msgspec.structs import asdict

from acotui.experiments.axes import parse_axes
from acotui.experiments.experiment import Experiment
from acotui.experiments.starts import Order, new_checker, new_ladder, new_race, new_sweep, new_tuner
from acotui.problems.cities import Cities
from acotui.problems.generators import GENERATORS
from acotui.problems.graphs.graph import Graph
from acotui.runs.machines import Machines
from acotui.tui.input_kinds import GRAPH_GENERATORS
from acotui.tui.requests import Kind, Request


def experiment_for(
    kind: Kind,
    request: Request,
    problem: Cities | Graph,
    machines: Machines,
    device_id: str,
    wants_table: bool,
) -> Experiment[Any]:
    controls, options = asdict(request.controls), dict(request.options)
    order = Order(request.workload, [request.source], [], options, controls, problem)
    if kind == "check":
        return new_checker(machines, [], {})
    if kind == "race":
        return new_race(machines, order._replace(wants_table=wants_table), watched=True)
    on_one = order._replace(devices=[device_id], controls={"seed": controls["seed"]})
    if kind == "tuning":
        return new_tuner(machines, on_one)
    if kind == "ladder":
        return new_ladder(machines, on_one._replace(workload="aco", options={}))
    axes = parse_axes(re.findall(r"[^\s=]+\s*=.*?(?=\s+[^\s=]+\s*=|$)|\S+", request.vary))
    # The form has a value for everything, and what is varied takes its place.
    for name in (*axes, "target"):
        options.pop(name, None)
        controls.pop(name, None)
    if (
        "size" in axes
        and request.source.lower().partition(":")[0] not in GENERATORS | GRAPH_GENERATORS
    ):
        order = order._replace(inputs=[])
    if axes and not {"device", "cores"} & set(axes):
        order = order._replace(devices=[device_id])
    return new_sweep(machines, order, axes)
