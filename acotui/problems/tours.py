"""Tour files, in TSPLIB's format, as a list of city numbers or names, or as a table."""

import os
import re
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from acotui.errors import InputError
from acotui.printable import printable
from acotui.problems.cities import Cities, Integers
from acotui.problems.lines import open_lines, quoted
from acotui.problems.paths import user_path
from acotui.problems.sections import holds_numbers, read_numbers
from acotui.problems.tour_tables import Visit, numbered_by_name, visits_in_table
from acotui.problems.tsplib import split_keyword


def order_of(tour: str | os.PathLike[str] | ArrayLike | None, cities: Cities) -> Integers:
    """Indices into `cities`, from a file, from city numbers, or else in the input's order."""
    if tour is None:
        return np.arange(cities.size)
    if isinstance(tour, str | os.PathLike):
        return read_tour(user_path(tour), cities)
    if cities.names and isinstance(tour, list | tuple) and all(isinstance(x, str) for x in tour):
        named = [(str(name), f"at index {at}") for at, name in enumerate(tour)]
        return _order_of_visits(numbered_by_name(named, cities, ""), cities, "")
    try:
        given = np.array(tour, np.float64).squeeze()
    except (TypeError, ValueError):
        given = np.empty(())
    if given.ndim != 1 or not np.isfinite(given).all() or (given % 1).any():
        raise InputError("a tour must be a file, or a list of whole city numbers")
    visits = [Visit(int(number), f"at index {at}") for at, number in enumerate(given)]
    return _order_of_visits(visits, cities, "")


def _order_of_visits(visits: list[Visit], cities: Cities, source: str) -> Integers:
    """A list may end where it began, or start with its count as Concorde's do."""
    labels, size = cities.labels.tolist(), cities.size
    if len(visits) == size + 1 and visits[0].number == visits[-1].number:
        visits = visits[:-1]
    elif len(visits) == size + 1 and visits[0].number == size:
        visits = visits[1:]
    if labels == list(range(1, size + 1)) and {v.number for v in visits} == set(range(size)):
        labels = list(range(size))
    index_of = {label: index for index, label in enumerate(labels)}

    def called(number: int) -> str:
        name = f" ({quoted(cities.names[index_of[number]])})" if cities.names else ""
        return f"{number}{name}"

    seen: dict[int, str] = {}
    for number, where in visits:
        if number not in index_of:
            raise InputError(
                f"{source}there is no city {number}, {where}: "
                f"they are numbered {min(labels)} to {max(labels)}"
            )
        if number in seen:
            raise InputError(f"{source}city {called(number)} is {seen[number]}, and again {where}")
        seen[number] = where
    if len(seen) < size:
        missing = next(label for label in labels if label not in seen)
        raise InputError(
            f"{source}the tour has {len(seen)} of the {size} cities; "
            f"city {called(missing)} is missing"
        )
    return np.array([index_of[number] for number in seen])


def _starts_with_numbers(line: str) -> bool:
    """A title may start with one number, but not with two."""
    return all(map(holds_numbers, re.findall(r"[^\s,;|]+", line[:100])[:2]))


def read_tour(path: Path, cities: Cities) -> Integers:
    """The file's first tour, as indices into `cities`."""
    with open_lines(path) as lines:
        if (visits := visits_in_table(lines, cities)) is not None:
            return _order_of_visits(visits, cities, f"{path}: ")
        lines.read_as_spaces("[]")
        for line in lines:
            keyword, rest = split_keyword(line)
            if keyword.endswith("_SECTION") and keyword != "TOUR_SECTION":
                raise lines.error(f"{keyword} belongs in an instance; a tour has a TOUR_SECTION")
            if keyword == "TOUR_SECTION" and not rest:
                break
            if keyword == "TOUR_SECTION" or _starts_with_numbers(line):
                lines.put_back(rest if keyword else line)
                break
        # One too many is enough to refuse, however long the file.
        numbers = islice(read_numbers(lines), cities.size + 2)
        visits = [Visit(number, f"on line {lines.number}") for number in numbers]
    return _order_of_visits(visits, cities, f"{path}: ")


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
