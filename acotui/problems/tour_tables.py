"""Tours that are a table with a header, as an answer is, or a list of names."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from acotui.errors import InputError
from acotui.printable import inert
from acotui.problems.cities import Cities
from acotui.problems.identities import whole_numbers
from acotui.problems.limits import MAX_ROW_CHARACTERS
from acotui.problems.lines import Lines, quoted
from acotui.problems.notation import is_number
from acotui.problems.table import cells_of
from acotui.problems.titles import CITY_NUMBER, columns_of

_MOST_TITLE_LINES = 10


class Visit(NamedTuple):
    number: int
    where: str


def _numbers_by_name(cities: Cities) -> dict[str, int]:
    """With each name also as an answer writes it."""
    pairs = list(zip(cities.names or (), cities.labels.tolist(), strict=False))
    return {inert(name): number for name, number in pairs} | dict(pairs)


def numbered_by_name(named: Sequence[tuple[str, str]], cities: Cities, source: str) -> list[Visit]:
    """Each name comes with where it stands."""
    numbers, uses = _numbers_by_name(cities), Counter(cities.names or ())
    for name, where in named:
        if name not in numbers:
            raise InputError(f"{source}there is no city {quoted(name)}, {where}")
        if uses[name] > 1:
            raise InputError(
                f"{source}{uses[name]} cities are called {quoted(name)}, {where}; "
                "give the tour by city numbers"
            )
    return [Visit(numbers[name], where) for name, where in named]


def _rest(lines: Lines, after: int, most: int) -> list[tuple[str, int]]:
    """One too many is enough to refuse, however long the file."""
    found: list[tuple[str, int]] = []
    for numbers, texts in lines.blocks():
        found += (each for each in zip(texts, numbers, strict=True) if each[1] > after)
        if len(found) >= most:
            break
    return [(text[:MAX_ROW_CHARACTERS], number) for text, number in found[:most]]


def _header(text: str, names_suffice: bool) -> tuple[str, int] | None:
    """Its separator, and the column that tells the cities apart."""
    for separator in "\t;,":
        titles = cells_of(text, separator)
        if CITY_NUMBER in titles:
            return separator, titles.index(CITY_NUMBER)
    separator = max("\t;,", key=text.count)
    titles = cells_of(text, separator)
    ids, names = columns_of("id", titles), columns_of("name", titles) * (len(titles) > 1)
    # Beside names, an index may only count the stops.
    columns = names + ids if names_suffice else ids + names
    return (separator, columns[0]) if columns and not any(map(is_number, titles)) else None


def visits_in_table(lines: Lines, cities: Cities) -> list[Visit] | None:
    """None, with nothing used up, if the file is of another kind."""
    if not cities.is_scale_chosen:
        return None
    known, most = _numbers_by_name(cities), cities.size + 2
    for number, line in zip(*lines.ahead(_MOST_TITLE_LINES), strict=True):
        text = line[:MAX_ROW_CHARACTERS].strip()
        if text.strip('"') in known and not is_number(text):
            rest = _rest(lines, number - 1, most)
            cells = [(text.strip().strip('"'), number) for text, number in rest]
            break
        if header := _header(
            line[:MAX_ROW_CHARACTERS], len(set(cities.names or ())) == cities.size
        ):
            separator, column = header
            rows = ((cells_of(text, separator), at) for text, at in _rest(lines, number, most))
            cells = [("".join(row[column : column + 1]), at) for row, at in rows]
            break
    else:
        return None
    named = [(cell, f"on line {at}") for cell, at in cells]
    if named and (numbers := whole_numbers([cell for cell, _ in named])):
        return [Visit(number, where) for number, (_, where) in zip(numbers, named, strict=True)]
    # Where most are numbers, the others are at fault.
    words = [each for each in named if not each[0].isdecimal()]
    named = words if 2 * len(words) < len(named) and words and words[0][0] not in known else named
    return numbered_by_name(named, cities, f"{lines.place}: ")
