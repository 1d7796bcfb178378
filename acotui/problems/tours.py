"""Tour files, in TSPLIB's format or as a bare list of city numbers."""

import os
import re
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from acotui.errors import InputError
from acotui.printable import printable
from acotui.problems.cities import Cities, Integers
from acotui.problems.lines import open_lines
from acotui.problems.paths import user_path
from acotui.problems.sections import holds_numbers, read_city_list
from acotui.problems.tsplib import split_keyword


def order_of(tour: str | os.PathLike[str] | ArrayLike | None, cities: Cities) -> Integers:
    """Indices into `cities`, from a file, from city numbers, or else in the input's order."""
    if tour is None:
        return np.arange(cities.size)
    if isinstance(tour, str | os.PathLike):
        return read_tour(user_path(tour), cities)
    by_label = cities.labels.argsort()
    labels = cities.labels[by_label]
    try:
        given = np.array(tour, np.float64)
    except (TypeError, ValueError):
        given = np.empty(0)
    if given.shape != labels.shape or not np.array_equal(np.sort(given), labels):
        raise InputError(
            f"a tour must have each of the {cities.size} cities once, "
            f"numbered {labels[0]} to {labels[-1]}"
        )
    return by_label[np.searchsorted(labels, given)]


def _starts_with_numbers(line: str) -> bool:
    """A title may start with one number, but not with two."""
    return all(map(holds_numbers, re.findall(r"[^\s,;|]+", line[:100])[:2]))


def read_tour(path: Path, cities: Cities) -> Integers:
    """The file's first tour, as indices into `cities`."""
    with open_lines(path) as lines:
        for line in lines:
            keyword, rest = split_keyword(line)
            if keyword.endswith("_SECTION") and keyword != "TOUR_SECTION":
                raise lines.error(f"{keyword} belongs in an instance; a tour has a TOUR_SECTION")
            if keyword == "TOUR_SECTION" and not rest:
                break
            if keyword == "TOUR_SECTION" or _starts_with_numbers(line):
                lines.put_back(rest if keyword else line)
                break
        line_of: dict[int, int] = {}
        for city in read_city_list(lines, cities.labels):
            returns_home = len(line_of) == cities.size and city == next(iter(line_of))
            if city in line_of and not returns_home:
                raise lines.error(f"city {cities.labels[city]} is already on line {line_of[city]}")
            line_of.setdefault(city, lines.number)
        if len(line_of) < cities.size:
            missing = next(city for city in range(cities.size) if city not in line_of)
            raise lines.error(
                f"the tour has {len(line_of)} of the {cities.size} cities; "
                f"city {cities.labels[missing]} is missing"
            )
    return np.array(list(line_of))


def tour_text(cities: Cities, order: Integers) -> str:
    return "\n".join(
        [
            f"NAME : {printable(cities.name)}.tour",
            f"COMMENT : Length {cities.in_input_units(cities.tour_length(order))}",
            "TYPE : TOUR",
            f"DIMENSION : {cities.size}",
            "TOUR_SECTION",
            *map(str, cities.labels[order].tolist()),
            "-1",
            "EOF\n",
        ]
    )
