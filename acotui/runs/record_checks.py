"""What a record must hold beyond the right types, so that every view can trust it."""

from datetime import datetime
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import asdict

from acotui.problems import limits
from acotui.problems.cities import EXPLICIT, GREAT_CIRCLE, Cities, Integers
from acotui.problems.metrics import METRICS
from acotui.runs.messages import Event, Improved, Progress, Start
from acotui.runs.spec import RunSpec
from acotui.runs.state import RunState
from acotui.workloads.readings import Dots, Histogram
from acotui.workloads.registry import WORKLOADS

# Sums, products and quotients of figures between these stay finite.
_SMALLEST, _LARGEST = 1e-30, 1e30
# These follow the user's numbers, or are checked with the cities.
_UNBOUNDED = {"scale", "options", "target", "fixed_edges", "names"}
# Each state has its own list of a series' points, so their sum grows with the square of a file.
_MOST_POINTS_HELD = 2 * 10**7
_MOST_MESSAGES = 500_000
_MOST_ROWS = 64


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise msgspec.DecodeError(fault)


def _check_figures(value: Any, name: str) -> None:
    if isinstance(value, int | float):
        _require(value == 0 or _SMALLEST <= abs(value) <= _LARGEST, f"{name} is {value}")
    elif isinstance(value, tuple):
        for each in value:
            _check_figures(each, name)
    elif isinstance(value, msgspec.Struct):
        for field, each in asdict(value).items():
            if each is not None and field not in _UNBOUNDED:
                _check_figures(each, field)
    elif isinstance(value, datetime):
        _require(1970 <= value.year < 3000, f"{name} is in the year {value.year}")


def _is_row(array: Integers) -> bool:
    return array.ndim == 1 and array.dtype.kind in "iu"


def _check_cities(cities: Cities) -> None:
    _require(_is_row(cities.labels), "the cities have no numbers")
    size, points, weights = cities.size, cities.points, cities.weights
    _require(limits.MIN_CITIES <= size <= limits.MAX_CITIES, f"it has {size} cities")
    _require(cities.metric in (*METRICS, EXPLICIT, GREAT_CIRCLE), "its distances are of no kind")
    _require(cities.names is None or len(cities.names) == size, "the names do not fit the cities")
    _require(1e-302 <= cities.scale <= 1e300, f"the scale is {cities.scale}")
    _require(points is not None or weights is not None, "the cities have no places")
    if points is not None:
        axes = (2,) if cities.metric in ("GEO", GREAT_CIRCLE) else (2, 3)
        fits = points.shape in [(size, each) for each in axes] and points.dtype == np.float64
        _require(fits and np.abs(points).max() <= _LARGEST, "the points do not fit the cities")
    if weights is not None:
        fits = weights.shape == (size, size) and weights.dtype.kind in "iu"
        _require(fits, "the distances do not fit the cities")


def _check_tour(order: Integers | None, cities: Cities) -> None:
    is_sound = order is None or (_is_row(order) and cities.is_tour(order))
    _require(is_sound, "a tour does not visit each city once")


def _check_spec(spec: RunSpec) -> None:
    _require(spec.workload in WORKLOADS, "its workload is unknown, or needs a newer acotui")
    plain = str | int | float | None
    _require(all(isinstance(each, plain) for each in spec.options.values()), "an option is odd")
    _check_cities(spec.cities)
    _check_tour(spec.start, spec.cities)


def _check_progress(report: Progress, state: RunState) -> None:
    _check_tour(report.glimpse, state.spec.cities)
    _require(0 < len(report.profile.kernels) <= _MOST_ROWS, "a report has no kernels, or too many")
    _require(len(state.series) + len(report.series) <= _MOST_ROWS, "there are too many series")
    points = (point for series in report.series for point in series.points)
    _require(all(step >= 1 and length >= 0 for step, length in points), "a series is out of range")
    match report.readings.chart:
        case Histogram(counts=counts):
            _require(counts, "a histogram is empty")
        case Dots(lengths=lengths, marked=marked):
            _require(_is_row(lengths) and len(lengths), "a chart is empty")
            _require(marked is None or _is_row(marked), "a chart's marks are no list")


class Inspector:
    """Of one record. It raises DecodeError."""

    def __init__(self) -> None:
        self._messages = self._points_held = 0

    def check(self, message: Start | Event, state: RunState | None) -> None:
        """`state` is the one before the message."""
        self._messages += 1
        _require(self._messages <= _MOST_MESSAGES, "it has too many events")
        _require(isinstance(message, Start) == (state is None), "it must start exactly one run")
        _check_figures(message, "a figure")
        if isinstance(message, Start):
            _check_spec(message.spec)
        elif isinstance(message, Improved) and state:
            _check_tour(message.order, state.spec.cities)
        elif isinstance(message, Progress) and state:
            _check_progress(message, state)
            growing = [each.name for each in message.series if each.points]
            # A name that is given twice is joined twice.
            _require(len(set(growing)) == len(growing), "a series is given twice")
            self._points_held += sum(len(x.points) for x in state.series if x.name in growing)
            _require(self._points_held <= _MOST_POINTS_HELD, "its series are too long")
