"""Works out an edge list's layout from its opening lines."""

import re
from collections import Counter, deque
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from acotui.problems.graphs.layout import Layout
from acotui.problems.graphs.roles import is_numeric, names_ends, roles_of
from acotui.problems.graphs.rows import COMMENT_AT_END, may_be_named_edge
from acotui.problems.graphs.text import CITIES_NOT_GRAPH, GraphText
from acotui.problems.limits import MAX_ROW_CHARACTERS
from acotui.problems.lines import Block
from acotui.problems.notation import is_number
from acotui.problems.table import SEPARATORS, SPACES, cells_of, is_comment
from acotui.problems.titles import names_coordinates

_OPENING_LINES, _LEAST_OPENING_LINES, _OPENING_CHARACTERS = 200, 10, 2**15
_LAST_COMMENTS = 10
# In a first cell these show the wrong separator.
_SEVERAL_NUMBERS = re.compile(r"\d+(\s+\d+(\s|$)|,\d+,)")
_SPACES_AND_DECIMAL_COMMA = re.compile(r"\s*([^\s,]+\s+){2,}[-+\u2212]?[\d.]+,\d+(\s[^,]*)?")
_FRACTION = re.compile(r"[.,]\d*[1-9]")
NO_EDGES = "there are no edges here: a row needs a source and a target, and may have a weight"


class Line(NamedTuple):
    number: int
    text: str
    cells: list[str]


class Opening(NamedTuple):
    layout: Layout
    first_line: int
    # Numbers alone above the rows, which should count the vertices or the edges, with their lines.
    counts: list[tuple[int, int]]


def _opening_lines(text: GraphText) -> Block:
    comments: deque[tuple[int, str]] = deque(maxlen=_LAST_COMMENTS)
    for block in text.blocks(is_comment):
        comments.extend(zip(*block, strict=True))
    numbers, texts = text.ahead(_OPENING_LINES)
    short = sum(size <= _OPENING_CHARACTERS for size in accumulate(map(len, texts)))
    lines = [*comments, *zip(numbers, texts[: max(short, _LEAST_OPENING_LINES)], strict=False)]
    for number, line in lines:
        if len(line) > MAX_ROW_CHARACTERS:
            raise text.error("the line is too long for a row of a table", number)
    return Block([number for number, _ in lines], [line for _, line in lines])


def _splits(line: str, separator: str) -> bool:
    cells = [cell for cell in cells_of(line, separator) if cell]
    is_decimal = separator == "," and _SPACES_AND_DECIMAL_COMMA.fullmatch(line)
    return len(cells) > 1 and not is_decimal and not _SEVERAL_NUMBERS.match(cells[0])


def _separator(texts: list[str]) -> str:
    # Titles stand in the first half.
    rows = texts[len(texts) // 2 :]
    splitting = [
        each for each in SEPARATORS if 2 * sum(_splits(row, each) for row in rows) >= len(rows)
    ]
    titled = (
        each for each in splitting if any(names_ends(cells_of(line, each)) for line in texts[:5])
    )
    separator = next(titled, splitting[0] if splitting else SPACES)
    by_tabs, by_spaces = ({len(cells_of(row, each)) for row in texts} for each in ("\t", SPACES))
    # Tabs that only line columns up give rows of many widths.
    return SPACES if separator == "\t" and len(by_spaces) == 1 < len(by_tabs) else separator


def _columns(rows: Sequence[Line], width: int) -> list[tuple[str, ...]]:
    return list(zip(*((row.cells + [""] * width)[:width] for row in rows), strict=True))


def _is_header(line: Line, below: list[Line], width: int) -> bool:
    """Titles may be any words, but a word that comes again as a vertex is no title."""
    cells, rows = line.cells, [row for row in below if not is_comment(row.text)]
    known = {cell for row in rows for cell in row.cells if cell}
    if sum(map(bool, cells)) < 2 or not known.isdisjoint(cells[:2]):
        return False
    if is_comment(line.text):
        return len(cells) == width and (names_ends(cells) or names_coordinates(cells))
    if any(map(is_number, cells)) or not (width - 1 <= len(cells) <= width or not cells[-1]):
        return False
    has_numbers = any(map(is_numeric, _columns(rows, width)))
    return names_ends(cells) or (has_numbers and len(cells) >= width)


def _is_title(line: Line, width: int) -> bool:
    """What may be a damaged row is never skipped as a title."""
    filled = [cell for cell in line.cells if cell]
    if len(filled) == width:
        return False
    return len(filled) < 2 or not any(map(is_number, filled[:2])) or not is_number(filled[-1])


def _is_matrix(columns: list[tuple[str, ...]]) -> bool:
    """Whether one mark runs down the diagonal of a square, with or without names at its side."""
    square = columns[not is_numeric(columns[0]) or not is_numeric(columns[1]) :]
    height = len(columns[0])
    if len(columns) < 4 or not (
        height == len(square) or _LEAST_OPENING_LINES <= height < len(square)
    ):
        return False
    return len({column[at] for at, column in enumerate(square[:height])}) == 1


def _layout(
    text: GraphText, header: Line | None, rows: list[Line], separator: str, width: int
) -> Layout:
    columns, number = _columns(rows, width), (header or rows[0]).number
    titles = header and ([""] * (width - len(header.cells)) + header.cells)[:width]
    if not (titles and names_ends(titles)):
        if titles and names_coordinates(titles):
            raise text.error(f"this {CITIES_NOT_GRAPH}", number)
        if _is_matrix(columns):
            raise text.error(
                "this looks like a matrix of distances between cities, not a list of edges; "
                "write a row for each edge, under a header such as source,target,weight",
                number,
            )
    with text.blaming(number):
        ends, weight = roles_of(titles, columns)
    if len(ends) < 2:
        raise text.error(NO_EDGES, number)
    fractions = [cell for cell in columns[ends[1]] if is_number(cell) and _FRACTION.search(cell)]
    if 2 * len(fractions) > len(rows) and not (titles and names_ends(titles)):
        raise text.error(f"this {CITIES_NOT_GRAPH}", number)
    vertices = [cell for at in ends for cell in columns[at] if cell]
    needed = max([*ends, *weight, *(at for at in range(width) if is_numeric(columns[at]))]) + 1
    return Layout(
        f"{width} cells, like the others",
        width,
        tuple(ends),
        tuple(weight),
        separator,
        optional=width - needed,
        are_named=not is_numeric(vertices),
    )


def _cells(line: str, separator: str) -> list[str]:
    # SNAP and NumPy write their headers as comments.
    bare = (
        line.lstrip("#% ") if is_comment(line) and line.strip()[1:2] != separator.strip() else line
    )
    is_remarked = separator == SPACES and bare.lstrip()[:1].isdecimal()
    return cells_of(COMMENT_AT_END.sub("", bare) if is_remarked else bare, separator)


def read_opening(text: GraphText) -> Opening:
    numbers, texts = _opening_lines(text)
    if not (uncommented := [line for line in texts if not is_comment(line)]):
        raise text.error(NO_EDGES, text.last_line)
    separator = _separator(uncommented)
    lines = [Line(*each, _cells(each[1], separator)) for each in zip(numbers, texts, strict=True)]
    rows = [line for line in lines if not is_comment(line.text)]
    widths = Counter(len(row.cells) for row in rows[(len(rows) - 1) // 2 :])
    width = max(widths, key=lambda each: (widths[each], each))
    if width < 2:
        raise text.error(NO_EDGES, rows[0].number)

    header, counts, first = None, [], len(lines)
    for at, line in enumerate(lines):
        filled = [cell for cell in line.cells if cell]
        has_ends = header is not None and not is_comment(header.text) and names_ends(header.cells)
        if not has_ends and _is_header(line, lines[at + 1 :], width):
            header = line
        elif is_comment(line.text):
            continue
        elif header and not is_comment(header.text):
            first = at
            break
        elif (
            0 < len(filled) != width
            and len(filled) <= 3
            and all(map(_is_count, filled))
            and len(counts) < 2
        ):
            counts += [(line.number, int(cell)) for cell in filled]
        elif not _is_title(line, width):
            first = at
            break
    rows = [line for line in lines[first:] if not is_comment(line.text)]
    if not rows:
        raise text.error(NO_EDGES, lines[-1].number)
    layout = _layout(text, header, rows, separator, width)
    doubtful = (
        line
        for line in lines[:first]
        if line.number > (header.number if header else 0)
        and is_comment(line.text)
        and may_be_named_edge(line.text, layout)
    )
    return Opening(layout, next(doubtful, rows[0]).number, counts)


def _is_count(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 16
