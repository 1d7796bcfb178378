"""Whether a finding holds: its rules, held against the figures that were just measured."""

import operator
import re
from collections.abc import Collection, Iterable, Mapping
from itertools import product
from typing import Literal, NamedTuple

import msgspec

from acotui.errors import InputError
from acotui.experiments.ratios import Interval
from acotui.experiments.studies.design import Finding, listed
from acotui.experiments.studies.figures import FoundFigure
from acotui.experiments.studies.rows import Quantity

Verdict = Literal["does not hold", "cannot be tested", "too close to call", "holds"]
# Of several rules or readings, the first of these that occurs is the verdict on all.
_BY_WEIGHT: tuple[Verdict, ...] = (
    "does not hold",
    "cannot be tested",
    "too close to call",
    "holds",
)

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_RULE = re.compile(r"\s*([\w-]+)\s*([<>]=?)\s*([\w.+-]+)\s*")
_NUMBER = re.compile(r"[+-]?([0-9]{1,18}\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]{1,2})?", re.IGNORECASE)


class Rule(NamedTuple):
    figure: str
    comparison: str
    # A number, or another figure's name.
    bound: float | str


class JudgedRule(msgspec.Struct, frozen=True):
    figure: str
    comparison: str
    bound: float | str
    verdict: Verdict


class JudgedFinding(msgspec.Struct, frozen=True):
    claim: str
    verdict: Verdict
    rules: tuple[JudgedRule, ...]
    # Why it cannot be tested.
    reason: str | None = None


def parse_rule(text: str, figures: Collection[str]) -> Rule:
    if not (parsed := _RULE.fullmatch(text.replace("≥", ">=").replace("≤", "<="))):
        raise InputError(
            f"{text!r} is no rule. One is a figure's name, then <, <=, > or >=, and then a plain "
            "number or another figure's name, as in 'lead >= 1.5'"
        )
    figure, comparison, bound = parsed.groups()
    is_number = _NUMBER.fullmatch(bound)
    for name in [figure] if is_number else [figure, bound]:
        if name not in figures:
            raise InputError(
                f"there is no figure {name!r}; there are: {', '.join(figures) or 'none'}"
            )
    return Rule(figure, comparison, float(bound) if is_number else bound)


def _ends(quantity: Quantity, tolerance_percent: float) -> Interval:
    margin = (1 + quantity.reach) * (1 + tolerance_percent / 100)
    return quantity.value / margin, quantity.value * margin


def _weightiest(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=_BY_WEIGHT.index)


def _named(rule: Rule, figures: Mapping[str, FoundFigure]) -> list[FoundFigure]:
    return [figures[name] for name in (rule.figure, rule.bound) if isinstance(name, str)]


def _verdict_on(
    rule: Rule, figures: Mapping[str, FoundFigure], tolerance_percent: float
) -> Verdict:
    if any(figure.lack for figure in _named(rule, figures)):
        return "cannot be tested"
    lefts = [_ends(each.quantity, tolerance_percent) for each in figures[rule.figure].readings]
    if isinstance(rule.bound, str):
        rights = [_ends(each.quantity, 0) for each in figures[rule.bound].readings]
    else:
        rights = [(rule.bound, rule.bound)]

    def between(left: Interval, right: Interval) -> Verdict:
        met = [_COMPARISONS[rule.comparison](*ends) for ends in product(left, right)]
        return "holds" if all(met) else "too close to call" if any(met) else "does not hold"

    return _weightiest(between(*pair) for pair in product(lefts, rights))


def judged(finding: Finding, figures: Mapping[str, FoundFigure]) -> JudgedFinding:
    rules = [parse_rule(text, figures) for text in listed(finding.holds_if)]
    verdicts = [_verdict_on(rule, figures, finding.tolerance_percent) for rule in rules]
    verdict = _weightiest(verdicts)
    lacks = (figure.lack for rule in rules for figure in _named(rule, figures) if figure.lack)
    return JudgedFinding(
        finding.claim,
        verdict,
        tuple(JudgedRule(*rule, each) for rule, each in zip(rules, verdicts, strict=True)),
        next(lacks) if verdict == "cannot be tested" else None,
    )
