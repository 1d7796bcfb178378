"""A tour as a table: the input's own rows, in the order of the visits."""

import re
from collections.abc import Sequence

import numpy as np

from acotui.printable import inert
from acotui.problems.cities import Cities, Integers
from acotui.problems.notation import is_number
from acotui.problems.sheet import Sheet
from acotui.problems.titles import CITY_NUMBER, STOP, TO_NEXT

# Only these go: names need joiners and other characters that are not printable.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# A spreadsheet may split at any of these, whichever the file has.
_NEEDS_QUOTES = re.compile(r'[,;|"]')


def table_cell(value: object, separator: str) -> str:
    text = _CONTROL.sub(" ", str(value)).strip()
    if is_number(text) and separator not in text:
        return text
    text = text if is_number(text) else inert(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def answer_table(cities: Cities, sheet: Sheet, order: Integers, with_tabs: bool) -> str:
    separator = "\t" if with_tabs else ";" if sheet.separator == ";" else ","
    visits = order.tolist()
    legs = map(cities.in_input_units, cities.distances(order, np.roll(order, -1)).tolist())
    to_next = TO_NEXT + (f"_{cities.unit}" if cities.unit else "")
    # An answer can be the next input, whose answer has these columns only once.
    own: list[Sequence[object]] = [
        [table_cell(title, separator), *(table_cell(column[city], separator) for city in visits)]
        for title, column in zip(sheet.titles, sheet.columns, strict=True)
        if title not in (STOP, CITY_NUMBER, to_next) and (title or any(map(str, column)))
    ]
    columns = [
        [STOP, *range(1, cities.size + 1)],
        [CITY_NUMBER, *cities.labels[order].tolist()],
        *own,
        [
            to_next,
            *(table_cell(str(leg).replace(".", sheet.decimal_mark), separator) for leg in legs),
        ],
    ]
    rows = (separator.join(map(str, row)) for row in zip(*columns, strict=True))
    return "\n".join(rows) + "\n"
