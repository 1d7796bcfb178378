"""What stands above an edge list's rows: titles, counts and a header."""

import re
from typing import NamedTuple

from acotui.problems.graphs.opening import Line, columns_of, uncommented
from acotui.problems.graphs.roles import is_numeric, names_ends
from acotui.problems.notation import is_number
from acotui.problems.table import SPACES
from acotui.problems.titles import names_coordinates

_PLAIN_HEADERS = ({"source", "target"}, {"from", "to"}, {"src", "dst"})
_MOST_TITLES = 10
_FIRST_AND_SECOND = re.compile(r"(\D{4,})(?:1\n\1[2]|a\n\1b)", re.IGNORECASE)


class Preamble(NamedTuple):
    header: Line | None
    # Numbers alone above the rows, which should count the vertices or the edges, with their lines.
    counts: list[tuple[int, int]]
    rows: list[Line]


def _comes_again(cells: list[str], rows: list[Line]) -> bool:
    return not {cell for row in rows for cell in row.filled}.isdisjoint(cells)


def _is_plain_header(line: Line) -> bool:
    cells = {cell.lower() for cell in line.cells}
    return any(pair <= cells for pair in _PLAIN_HEADERS) and names_ends(line.cells)


def _is_header(line: Line, rows: list[Line], width: int, separator: str) -> bool:
    cells = line.cells
    if len(line.filled) < 2 or any(map(is_number, cells)):
        return False
    fits = len(cells) == width or any(len(line.filled) == len(row.filled) for row in rows[:1])
    if line.is_comment:
        return fits and (names_ends(cells) or names_coordinates(cells))
    # Prose may have these words too, and then has another count of them.
    may_name_ends = (
        fits or separator != SPACES or cells[0].lower() in ("from", "source") or '"' in line.text
    )
    if may_name_ends and _is_plain_header(line):
        return True
    # A word that comes again is a vertex, except along the top of a matrix, whose corner is empty.
    if cells[0] and _comes_again(cells[:2], rows):
        return False
    if may_name_ends and names_ends(cells):
        return True
    if fits and (pair := _FIRST_AND_SECOND.fullmatch("\n".join(cells[:2]))):
        return not any(cell.startswith(pair[1]) for row in rows for cell in row.cells)
    return fits and any(map(is_numeric, columns_of(rows, width)))


def _is_count(line: Line, rows: list[Line]) -> bool:
    are_counts = all(cell.isdecimal() and len(cell) < 16 for cell in line.filled)
    sizes = {len(row.filled) for row in rows[1:] or rows}
    return are_counts and bool(rows) and len(line.filled) in {1, 2, 3} - sizes


def _is_title(line: Line, rows: list[Line], width: int) -> bool:
    """What may be a damaged row is never skipped as a title."""
    cells = line.filled
    if len(cells) < 2:
        return not _comes_again(cells, rows)
    numbers = sum(map(is_number, cells[:2]))
    if numbers < 2 and any(map(_is_plain_header, rows[:_MOST_TITLES])):
        return True
    if is_numeric([cell for row in rows for cell in row.filled[:2]]):
        return numbers < 2 and not (len(cells) == width and any(map(is_number, cells)))
    looks_like_row = is_number(cells[-1]) or _comes_again(cells, rows)
    return abs(len(cells) - width) > looks_like_row


def read_preamble(lines: list[Line], width: int, separator: str) -> Preamble:
    header, is_under_header, is_settled = None, False, False
    counts: list[tuple[int, int]] = []
    for at, line in enumerate(lines):
        below = uncommented(lines[at + 1 :])
        if not is_settled and _is_header(line, below, width, separator):
            header, is_under_header = line, not line.is_comment
            is_settled = is_under_header and names_ends(line.cells)
        elif line.is_comment:
            continue
        elif not is_under_header and len(counts) < 2 and _is_count(line, below):
            counts += [(line.number, int(cell)) for cell in line.filled]
        elif is_settled or not _is_title(line, below, width):
            return Preamble(header, counts, [line, *below])
    return Preamble(header, counts, [])
