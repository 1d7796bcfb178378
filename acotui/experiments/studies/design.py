"""What a study's file holds. Users keep these files: see "The file" in docs/studies.md."""

from collections.abc import Sequence
from typing import Annotated, Self, TypeVar

import msgspec
from msgspec import Meta
from msgspec.structs import asdict, replace

from acotui.errors import InputError
from acotui.experiments.axes import Value

FORMAT_VERSION = 1

Setting = Value | bool
# Which measurements are meant: by `part`, `measure`, `device`, `input` and what is varied.
Selector = dict[str, Setting]
Item = TypeVar("Item", bound=Setting)


def chosen(what: str, typed: Setting, choices: Sequence[Value]) -> Value:
    for choice in choices:
        if typed == choice or str(typed).strip().lower() == str(choice).lower():
            return choice
    raise InputError(f"{what} must be one of {', '.join(map(str, choices))}, not {str(typed)!r}")


def listed(given: Item | list[Item] | None) -> list[Item]:
    """A list of one may be written without its brackets."""
    return given if isinstance(given, list) else [] if given is None else [given]


class _Strict(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Extent(_Strict, frozen=True, kw_only=True):
    """How much a part measures, which is what its quick form may change."""

    devices: str | list[str] | None = None
    inputs: str | list[str] | None = None
    vary: dict[str, Setting | list[Setting]] = {}
    steps: int | None = None
    seconds: float | None = None


class Part(Extent, frozen=True, kw_only=True):
    kind: str = "sweep"
    title: str = ""
    workload: str | None = None
    options: dict[str, Setting] = {}
    # Only one of the things varied leaves these values at a time.
    around: dict[str, Setting] = {}
    # The measures in its table, what has a column for each value, and what its plot goes along.
    show: str | list[str] | None = None
    columns: str | None = None
    plot: str | None = None
    quick: Extent = Extent()

    def quickened(self) -> Self:
        changes = {name: value for name, value in asdict(self.quick).items() if value is not None}
        return replace(self, **changes | {"vary": self.vary | self.quick.vary})


class Figure(_Strict, frozen=True, kw_only=True):
    title: str = ""
    of: Selector
    # Makes it a ratio, to the measurement that differs from the first in just these ways.
    over: Selector | None = None
    published: float | tuple[float, float] | None = None

    def __post_init__(self) -> None:
        # Not by Meta: msgspec 0.23 crashes on a bounded number in a union with a tuple.
        ends = self.published if isinstance(self.published, tuple) else [self.published or 0]
        if not all(0 <= end < 1e18 for end in ends):
            raise ValueError("published must be a number from 0 up, or two")


class Finding(_Strict, frozen=True, kw_only=True):
    claim: str
    holds_if: str | list[str]
    tolerance_percent: Annotated[float, Meta(ge=0, le=1000)] = 2

    def __post_init__(self) -> None:
        if not self.holds_if:
            raise ValueError("holds_if needs a rule")


class Design(_Strict, frozen=True, kw_only=True):
    acotui_study: int
    title: str
    # What was published and on what hardware, and how this study differs from it.
    notes: str | list[str] = []
    parts: Annotated[dict[str, Part], Meta(min_length=1)]
    figures: dict[str, Figure] = {}
    findings: list[Finding] = []
