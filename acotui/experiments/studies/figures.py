"""A study's figures: the measurements that each one means, and their ratios."""

from collections.abc import Iterator, Mapping, Sequence
from math import hypot
from typing import NamedTuple

import msgspec

from acotui.errors import InputError
from acotui.experiments.axes import Value
from acotui.experiments.studies.design import Figure, Selector, chosen
from acotui.experiments.studies.parts import Measuring
from acotui.experiments.studies.roles import EVERY_DEVICE, checked_role, description_of
from acotui.experiments.studies.rows import Quantity, Row

RATIO = "ratio"


class Pick(NamedTuple):
    """A selector that has been checked. It means every row of the part that has its keys."""

    part: str
    measure: str
    role: str | None
    keys: dict[str, Value]


class Recipe(NamedTuple):
    figure: Figure
    of: Pick
    over: Pick | None


class Reading(msgspec.Struct, frozen=True):
    # The keys of its row.
    at: dict[str, Value]
    quantity: Quantity


class FoundFigure(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    title: str
    measure: str
    published: float | tuple[float, float] | None
    readings: tuple[Reading, ...] = ()
    # Why some or all of its readings are missing.
    lack: str | None = None


class Evidence(NamedTuple):
    rows: Mapping[str, Sequence[Row]]
    # By part, why it has not all its rows.
    lacks: Mapping[str, str]
    # By role, the device that plays it.
    players: Mapping[str, str | None]
    stand_ins: Mapping[str, str]
    is_quick: bool


def keys_of(part: Measuring) -> list[str]:
    return [*["input"] * bool(part.sources), *part.axes, "device"]


def _pick(selector: Selector, parts: Mapping[str, Measuring], like: Pick | None) -> Pick:
    rest = {key.strip().lower(): value for key, value in selector.items()}
    if "part" not in rest and not like and len(parts) > 1:
        raise InputError(f"it must name a part: {', '.join(parts)}")
    name = str(chosen("part", rest.pop("part", like.part if like else next(iter(parts))), [*parts]))
    part = parts[name]
    usual = like.measure if like else part.measures[0]
    measure = str(chosen("measure", rest.pop("measure", usual), part.measures))
    role = checked_role(rest.pop("device")) if "device" in rest else None
    keys: dict[str, Value] = {}
    for key, value in rest.items():
        chosen("a key", key, ["part", "measure", *keys_of(part)])
        if key == "input":
            keys[key] = part.source_named[
                str(chosen(key, value, [*part.source_named]))
            ].problem.name
        else:
            keys[key] = chosen(key, value, part.axes[key])
    return Pick(name, measure, None if role == EVERY_DEVICE else role, keys)


def recipe_of(figure: Figure, parts: Mapping[str, Measuring]) -> Recipe:
    of = _pick(figure.of, parts, None)
    return Recipe(figure, of, None if figure.over is None else _pick(figure.over, parts, of))


class _LackError(Exception):
    pass


def _rows(pick: Pick, evidence: Evidence, like: Mapping[str, Value]) -> list[Row]:
    player = evidence.players[pick.role] if pick.role else None
    wanted = {**like, **pick.keys, **({"device": player} if player else {})}
    return [
        row
        for row in evidence.rows[pick.part]
        if all(wanted.get(key, value) == value for key, value in row.keys.items())
    ]


def _quantity(row: Row, measure: str, evidence: Evidence) -> Quantity:
    if measure in row.measures:
        return row.measures[measure]
    if row.error:
        raise _LackError(f"{row.device} failed: {row.error}")
    if measure != "gap_percent":
        raise _LackError(f"this workload has no {measure}")
    if row.input in evidence.stand_ins.values():
        raise _LackError(f"it needs TSPLIB's own instances: the optimum of {row.input} is unknown")
    raise _LackError(f"the optimum of {row.input} is unknown")


def _ratio(above: Quantity, below: Quantity) -> Quantity:
    if not below.value:
        raise _LackError("a ratio is to a measurement of 0")
    return Quantity.derived(
        above.value / below.value, hypot(above.reach, below.reach), above, below
    )


def _pairs(recipe: Recipe, evidence: Evidence) -> Iterator[tuple[Row, Row | None]]:
    _, of, over = recipe
    for row in _rows(of, evidence, {}):
        if not over:
            yield row, None
            continue
        others = _rows(over, evidence, row.keys)
        yield from ((row, each) for each in others if each is not row or over.measure != of.measure)


def _readings(recipe: Recipe, evidence: Evidence) -> tuple[list[Reading], str | None]:
    picks = [pick for pick in (recipe.of, recipe.over) if pick]
    if absent := [pick.role for pick in picks if pick.role and not evidence.players[pick.role]]:
        return [], f"it needs {description_of(absent[0])}"
    readings = []
    lacks = [evidence.lacks[pick.part] for pick in picks if pick.part in evidence.lacks]
    for row, other in _pairs(recipe, evidence):
        try:
            found = _quantity(row, recipe.of.measure, evidence)
            if other and recipe.over:
                found = _ratio(found, _quantity(other, recipe.over.measure, evidence))
            readings.append(Reading(row.keys, found))
        except _LackError as lack:
            lacks.append(str(lack))
    if not readings:
        lacks.append(
            f"{'the quick form' if evidence.is_quick else 'the study'} does not measure that here"
        )
    return readings, next(iter(lacks), None)


def figure_from(name: str, recipe: Recipe, evidence: Evidence) -> FoundFigure:
    readings, lack = _readings(recipe, evidence)
    return FoundFigure(
        name=name,
        title=recipe.figure.title or name,
        measure=RATIO if recipe.over else recipe.of.measure,
        published=recipe.figure.published,
        readings=tuple(readings),
        lack=lack,
    )
