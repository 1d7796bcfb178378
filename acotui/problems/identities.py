"""The numbers and names by which a table's cities go."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from acotui.problems.cities import Cities, numbered_from_one
from acotui.problems.lines import Lines

_MOST_DIGITS = 18
_LEADING_ZERO = re.compile(r"\x000\d")


def whole_numbers(cells: Sequence[str]) -> list[int] | None:
    """None unless every cell is one. NumPy and pandas may write 7 as 7.0."""
    if "".join(cells).isdecimal() and all(cells) and max(map(len, cells)) <= _MOST_DIGITS:
        return list(map(int, cells))
    try:
        values = list(map(float, cells))
    except ValueError:
        return None
    is_whole = all(value.is_integer() and 0 <= value < 2**53 for value in values)
    return list(map(int, values)) if is_whole else None


def identified(
    cities: Cities,
    lines: Lines,
    numbers: list[int],
    ids: Sequence[str] | None,
    names: Sequence[str] | None,
) -> Cities:
    """Ids must all differ, but names need not. With no whole ids, rows count from 1."""
    names = None if names is None else list(map(str.strip, names))
    labels = None
    if ids is not None:
        ids = list(map(str.strip, ids))
        if "" in ids:
            raise lines.error("the city's id is missing", numbers[ids.index("")])
        labels = whole_numbers(ids)
        lines.check_distinct(labels or ids, numbers)
        if not names and (not labels or _LEADING_ZERO.search("\0" + "\0".join(ids))):
            names = ids
    elif names and (labels := whole_numbers(names)) and len(set(labels)) < len(labels):
        labels = None
    return replace(
        cities,
        name=lines.name,
        labels=np.array(labels) if labels else numbered_from_one(cities.size),
        names=tuple(names) if names else None,
    )
