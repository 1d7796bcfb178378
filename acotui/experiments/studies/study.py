"""Measures a study's parts in turn, and judges its findings by what has been measured so far."""

import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from acotui.devices.info import DeviceInfo
from acotui.experiments.experiment import Experiment
from acotui.experiments.studies.design import listed
from acotui.experiments.studies.figures import Evidence, FoundFigure, figure_from
from acotui.experiments.studies.parts import Harvest
from acotui.experiments.studies.plan import Plan, plan_of
from acotui.experiments.studies.reading import study_file
from acotui.experiments.studies.roles import description_of, players_of
from acotui.experiments.studies.rows import Row
from acotui.experiments.studies.verdicts import JudgedFinding, judged
from acotui.runs.machines import Machines
from acotui.runs.outputs import check_outputs

_CUT_SHORT = "the study ended before that was measured"


class MeasuredPart(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    title: str
    cells: int
    cells_done: int
    rows: tuple[Row, ...]
    # Why it was left out.
    lack: str | None
    show: tuple[str, ...]
    columns: str | None
    plot: str | None
    size_unit: str = "cities"


class Study(msgspec.Struct, frozen=True, kw_only=True):
    """As the Python API returns it and `study --json` prints it."""

    name: str
    title: str
    notes: tuple[str, ...]
    quick: bool
    # By role, the device that played it.
    devices: dict[str, str | None]
    # By TSPLIB's name, what was generated in its place.
    stand_ins: dict[str, str]
    # The part that is being measured.
    doing: str | None
    parts: tuple[MeasuredPart, ...]
    figures: tuple[FoundFigure, ...]
    findings: tuple[JudgedFinding, ...]
    warnings: tuple[str, ...]
    errors: tuple[str, ...]


def _cast(roles: Sequence[str], devices: Sequence[DeviceInfo]) -> list[DeviceInfo]:
    return list({each.id: each for role in roles for each in players_of(role, devices)}.values())


def study_of(
    plan: Plan,
    devices: Sequence[DeviceInfo],
    harvests: dict[str, Harvest],
    doing: str | None = None,
) -> Study:
    parts = []
    for name, part in plan.parts.items():
        lack = None if _cast(part.roles, devices) else f"it needs {description_of(part.roles[0])}"
        parts.append(
            MeasuredPart(
                name=name,
                title=part.part.title or name,
                cells=0 if lack else part.cells,
                cells_done=harvests[name].cells_done,
                rows=tuple(harvests[name].rows),
                lack=lack,
                size_unit=part.workload.size_unit,
                **plan.layouts[name]._asdict(),
            )
        )
    picks = (pick for recipe in plan.recipes.values() for pick in (recipe.of, recipe.over) if pick)
    players = {
        pick.role: next((each.id for each in players_of(pick.role, devices)), None)
        for pick in picks
        if pick.role
    }
    evidence = Evidence(
        {part.name: part.rows for part in parts},
        {
            part.name: part.lack or _CUT_SHORT
            for part in parts
            if part.lack or part.cells_done < part.cells
        },
        players,
        plan.stand_ins,
        plan.is_quick,
    )
    figures = {name: figure_from(name, each, evidence) for name, each in plan.recipes.items()}
    failed = (row for part in parts for row in part.rows if row.error)
    errors = (
        row.device + f" on {row.input}" * bool(row.input) + f": {row.error}" for row in failed
    )
    return Study(
        name=plan.name,
        title=plan.design.title,
        notes=tuple(listed(plan.design.notes)),
        quick=plan.is_quick,
        devices=players,
        stand_ins=plan.stand_ins,
        doing=doing,
        parts=tuple(parts),
        figures=tuple(figures.values()),
        findings=tuple(judged(finding, figures) for finding in plan.design.findings),
        warnings=tuple(dict.fromkeys(each for of in harvests.values() for each in of.warnings)),
        errors=tuple(dict.fromkeys(errors)),
    )


class Conductor(Experiment[Study]):
    def __init__(self, machines: Machines, plan: Plan, devices: Sequence[DeviceInfo]) -> None:
        super().__init__()
        self._plan, self._devices = plan, devices
        self._to_do = []
        for name, part in plan.parts.items():
            if cast := _cast(part.roles, devices):
                part.assign(machines, cast)
                self._to_do.append(name)
        self._doing: str | None = None
        self._latest: tuple[object, Study] | None = None

    @property
    def state(self) -> Study:
        harvests, doing = {name: part.state for name, part in self._plan.parts.items()}, self._doing
        stage = doing, [each.cells_done for each in harvests.values()]
        # Judging takes from a CPU that is being timed, so it waits for news.
        if not self._latest or self._latest[0] != stage:
            self._latest = stage, study_of(self._plan, self._devices, harvests, doing)
        return self._latest[1]

    @property
    def has_findings(self) -> bool:
        return any(part.rows for part in self.state.parts) or not (self.failure or self.was_stopped)

    def _conduct(self) -> None:
        try:
            for name in self._to_do:
                if not self.was_stopped:
                    self._doing = name
                    self._see_through(self._plan.parts[name])
        finally:
            self._doing = None


def new_study(
    machines: Machines,
    name: str | os.PathLike[str],
    quick: bool,
    devices: Sequence[str],
    tsplib: Path | None,
    report: Path | None,
) -> Conductor:
    """What can be refused is, before any driver is asked."""
    plan = plan_of(study_file(name), quick, tsplib)
    for source in (name, *(each.origin for part in plan.parts.values() for each in part.sources)):
        check_outputs(source, report)
    found = machines.inventory_for(devices).among(devices)
    return Conductor(machines, plan, list({each.id: each for each in found}.values()))
