"""A study's file, checked whole before anything is measured."""

from pathlib import Path
from typing import NamedTuple

from acotui.experiments.studies.design import Design, Part, chosen, listed
from acotui.experiments.studies.figures import Recipe, keys_of, recipe_of
from acotui.experiments.studies.ladder_part import LadderPart
from acotui.experiments.studies.parts import Measuring
from acotui.experiments.studies.reading import StudyFile, design_of, within
from acotui.experiments.studies.sources import Shelf
from acotui.experiments.studies.sweep_part import SweepPart
from acotui.experiments.studies.transfers_part import TransfersPart
from acotui.experiments.studies.verdicts import parse_rule

_KINDS: dict[str, type[Measuring]] = {
    "sweep": SweepPart,
    "ladder": LadderPart,
    "transfers": TransfersPart,
}


class Layout(NamedTuple):
    show: tuple[str, ...]
    columns: str | None
    plot: str | None


class Plan(NamedTuple):
    name: str
    design: Design
    is_quick: bool
    parts: dict[str, Measuring]
    layouts: dict[str, Layout]
    recipes: dict[str, Recipe]
    # By TSPLIB's name, what is generated in its place.
    stand_ins: dict[str, str]


def _layout(part: Part, measuring: Measuring) -> Layout:
    measures, keys = measuring.measures, keys_of(measuring)
    numbered = [*["size"] * bool(measuring.sources), *measuring.axes]
    show = measures[:1] if part.show is None else listed(part.show)
    return Layout(
        tuple(str(chosen("show", each, measures)) for each in show),
        part.columns and str(chosen("columns", part.columns, keys)),
        part.plot and str(chosen("plot", part.plot, numbered)),
    )


def plan_of(file: StudyFile, quick: bool, tsplib: Path | None) -> Plan:
    shelf = Shelf(file.folder, tsplib)
    full, short, layouts, recipes = {}, {}, {}, {}
    with within(file.name):
        design = design_of(file)
        for name, part in design.parts.items():
            with within(f"parts.{name}"):
                kind = _KINDS[str(chosen("kind", part.kind, [*_KINDS]))]
                full[name] = kind(part, shelf)
                layouts[name] = _layout(part, full[name])
            with within(f"parts.{name}.quick"):
                short[name] = kind(part.quickened(), shelf)
        for name, figure in design.figures.items():
            with within(f"figures.{name}"):
                recipes[name] = recipe_of(figure, full)
        for number, finding in enumerate(design.findings, 1):
            with within(f"finding {number}"):
                for rule in listed(finding.holds_if):
                    parse_rule(rule, design.figures)
    parts = short if quick else full
    used = {name: source for each in parts.values() for name, source in each.source_named.items()}
    stand_ins = {name: source.problem.name for name, source in used.items() if source.stands_in}
    return Plan(file.name, design, quick, parts, layouts, recipes, stand_ins)
