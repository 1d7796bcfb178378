"""Tour files, in TSPLIB's format or as a bare list of city numbers."""

from pathlib import Path

import numpy as np

from acotui.problems.cities import Cities, Integers
from acotui.problems.lines import open_lines
from acotui.problems.sections import holds_numbers, read_city_list
from acotui.problems.tsplib import split_keyword


def read_tour(path: Path, cities: Cities) -> Integers:
    """The file's first tour, as indices into `cities`."""
    with open_lines(path) as lines:
        for line in lines:
            keyword, rest = split_keyword(line)
            if keyword.endswith("_SECTION") and keyword != "TOUR_SECTION":
                raise lines.error(f"{keyword} belongs in an instance; a tour has a TOUR_SECTION")
            if keyword == "TOUR_SECTION" and not rest:
                break
            if keyword == "TOUR_SECTION" or holds_numbers(line):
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
            f"NAME : {cities.name}.tour",
            f"COMMENT : Length {cities.in_input_units(cities.tour_length(order))}",
            "TYPE : TOUR",
            f"DIMENSION : {cities.size}",
            "TOUR_SECTION",
            *map(str, cities.labels[order].tolist()),
            "-1",
            "EOF\n",
        ]
    )
