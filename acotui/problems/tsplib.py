"""Reads TSPLIB instances: the keywords, and which sections they call for."""

import re
from itertools import islice

import numpy as np

from acotui.problems import sections
from acotui.problems.cities import EXPLICIT, Cities, Integers, numbered_from_one
from acotui.problems.limits import MAX_CITIES, check_city_count
from acotui.problems.lines import Lines, quoted
from acotui.problems.metrics import METRICS, Floats
from acotui.problems.optima import known_optimum

_KEYWORD = re.compile(r'"?([A-Za-z_]*)[\s:=,;"]*')
_ONLY_IN_TSPLIB = re.compile(
    r'[\s"]*(EDGE_WEIGHT_|[A-Z_]{1,30}_SECTION|DIMENSION\s*:|TYPE\s*:\s*(A?TSP|CVRP|HCP|SOP|TOUR)\b)',
    re.IGNORECASE,
)
_CHOICES = {
    "TYPE": ["TSP", "ATSP"],
    "EDGE_WEIGHT_TYPE": [*METRICS, EXPLICIT],
    "EDGE_WEIGHT_FORMAT": [*sections.LAYOUTS, "FUNCTION"],
}
_KEYWORDS = (*_CHOICES, "NAME", "DIMENSION")
# How far into a file a title may push the first keyword.
_MAX_TITLE_LINES = 100
_MAX_HEADER_LINES = 10_000
_LONGEST_VALUE = 1000


def split_keyword(line: str) -> tuple[str, str]:
    """`Dimension : 52` gives ("DIMENSION", "52")."""
    match = _KEYWORD.match(line)
    assert match
    return match[1][:_LONGEST_VALUE].upper(), line[match.end() :].rstrip(' \t,;"')


def is_tsplib(lines: Lines) -> bool:
    return any(map(_ONLY_IN_TSPLIB.match, lines.ahead(_MAX_HEADER_LINES).texts))


def read_tsplib(lines: Lines) -> Cities:
    return _Reader(lines).read()


class _Reader:
    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.header: dict[str, str] = {}
        self.sections_read: set[str] = set()
        self.size: int | None = None
        self.labels: Integers | None = None
        self.points: Floats | None = None
        self.weights: Integers | None = None
        self.fixed: list[int] = []

    def read(self) -> Cities:
        for count, line in enumerate(self.lines):
            keyword, value = split_keyword(line)
            if count > _MAX_HEADER_LINES:
                raise self.lines.error(f"over {_MAX_HEADER_LINES:,} lines are outside any section")
            if not self.header and self._is_title(line, keyword, value):
                if count > _MAX_TITLE_LINES:
                    break
            elif keyword == "EOF":
                break
            elif keyword.endswith("_SECTION"):
                self._read_section(keyword, value)
            elif keyword in _KEYWORDS:
                self._read_keyword(keyword, " ".join(value[:_LONGEST_VALUE].split()))
            elif sections.holds_numbers(line):
                raise self.lines.error(
                    "numbers outside a section: is NODE_COORD_SECTION or "
                    "EDGE_WEIGHT_SECTION missing above them?"
                )
            elif self.sections_read and ":" not in line and keyword != "COMMENT":
                raise self.lines.error(f"{quoted(line)} is neither data nor a keyword")
        return self._cities()

    @staticmethod
    def _is_title(line: str, keyword: str, value: str) -> bool:
        """A title may begin like a keyword, but then runs on for several words with no colon."""
        is_keyword = keyword in _KEYWORDS or keyword.endswith("_SECTION")
        return not is_keyword or (":" not in line and len(value.split(maxsplit=1)) > 1)

    def _read_keyword(self, keyword: str, value: str) -> None:
        if keyword != "NAME":
            value = value.partition(" ")[0].upper()
            if self.header.get(keyword, value) != value:
                raise self.lines.error(f"{keyword} is given twice, with different values")
        if keyword in _CHOICES and value not in _CHOICES[keyword]:
            raise self.lines.error(
                f"{keyword} is {quoted(value)}; acotui reads {', '.join(_CHOICES[keyword])}"
            )
        self.header[keyword] = value
        if keyword == "DIMENSION":
            stated = self.lines.whole(value)
            if self.labels is not None and stated != len(self.labels):
                raise self.lines.error(f"DIMENSION is {stated}, after {len(self.labels)} cities")
            self.size = stated
        self._check_size()

    def _check_size(self) -> None:
        if self.size is not None:
            as_matrix = self.header.get("EDGE_WEIGHT_TYPE") in (EXPLICIT, "GEO")
            with self.lines.blaming():
                check_city_count(self.size, as_matrix=as_matrix)

    def _needed(self, keyword: str, section: str) -> str:
        if keyword not in self.header:
            raise self.lines.error(f"{keyword} must come before {section}")
        return self.header[keyword]

    def _read_section(self, section: str, rest_of_line: str) -> None:
        if section in self.sections_read:
            raise self.lines.error(f"a second {section}")
        self.sections_read.add(section)
        if rest_of_line:
            self.lines.put_back(rest_of_line)
        match section:
            case "NODE_COORD_SECTION" | "DISPLAY_DATA_SECTION":
                self._read_points(section)
            case "EDGE_WEIGHT_SECTION":
                self._read_weights(section)
            case "FIXED_EDGES_SECTION":
                self.fixed = list(islice(sections.read_numbers(self.lines), 2 * MAX_CITIES))
                if len(self.fixed) % 2:
                    raise self.lines.error("a fixed edge needs two cities")
            case _:
                raise self.lines.error(f"{section} has no place in a travelling-salesman instance")

    def _read_points(self, section: str) -> None:
        metric = self._needed("EDGE_WEIGHT_TYPE", section)
        if metric == EXPLICIT:
            self._needed("DIMENSION", section)
            labels, points = sections.read_points(self.lines, None, self.size)
            self.labels, self.points = np.sort(labels), points[labels.argsort()]
        elif section == "NODE_COORD_SECTION":
            dimensions = METRICS[metric].dimensions
            self.labels, self.points = sections.read_points(self.lines, dimensions, self.size)
            self.size = len(self.labels)
            self._check_size()
        else:
            # Cities with coordinates are drawn where they are measured.
            sections.read_points(self.lines, None, self.size)

    def _read_weights(self, section: str) -> None:
        if self._needed("EDGE_WEIGHT_TYPE", section) != EXPLICIT:
            raise self.lines.error(f"{section} needs EDGE_WEIGHT_TYPE: {EXPLICIT}")
        self._needed("DIMENSION", section)
        layout = self._needed("EDGE_WEIGHT_FORMAT", section)
        if layout not in sections.LAYOUTS:
            raise self.lines.error(f"{section} needs a matrix layout, not {layout}")
        assert self.size is not None
        self.weights = sections.read_weights(self.lines, layout, self.size)

    def _cities(self) -> Cities:
        if not self.header:
            raise self.lines.error("not a TSPLIB file: it has no DIMENSION or EDGE_WEIGHT_TYPE", 1)
        metric = self.header.get("EDGE_WEIGHT_TYPE", "")
        needed = "EDGE_WEIGHT_SECTION" if metric == EXPLICIT else "NODE_COORD_SECTION"
        if needed not in self.sections_read:
            raise self.lines.error(f"the file ends without its {needed}")
        assert self.size is not None
        labels = numbered_from_one(self.size) if self.labels is None else self.labels
        if strangers := set(self.fixed) - set(labels.tolist()):
            raise self.lines.error(f"a fixed edge has city {min(strangers)}, which is not there")
        return Cities(
            name=self.header.get("NAME") or self.lines.name,
            labels=labels,
            metric=metric,
            points=self.points,
            weights=self.weights,
            symmetric=self.weights is None or np.array_equal(self.weights, self.weights.T),
            fixed_edges=tuple(zip(self.fixed[::2], self.fixed[1::2], strict=True)),
            optimum=known_optimum(self.lines.fingerprint()),
        )
