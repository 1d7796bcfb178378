"""Works out an edge list's layout from its opening lines."""

import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from acotui.problems.graphs.layout import Layout
from acotui.problems.graphs.roles import is_numeric, names_ends, roles_of
from acotui.problems.graphs.rows import COMMENT_AT_END, check_comment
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
_OPEN_QUOTE = re.compile(r'(^|[\s,;|])"')
_FRACTION = re.compile(r"[.,]\d*[1-9]")
NO_EDGES = "there are no edges here: a row needs a source and a target, and may have a weight"


class Line(NamedTuple):
    number: int
    text: str
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Preamble(NamedTuple):
    header: Line | None
    # Numbers alone above the rows, which should count the vertices or the edges, with their lines.
    counts: list[tuple[int, int]]
    rows: list[Line]


class Opening(NamedTuple):
    layout: Layout
    first_line: int
    counts: list[tuple[int, int]]


def _whole_rows(block: Block) -> Iterator[tuple[int, str]]:
    """A quoted cell may run over several lines."""
    lines = zip(*block, strict=False)
    for number, first in lines:
        row = first
        while _OPEN_QUOTE.search(row) and row.count('"') % 2 and (more := next(lines, None)):
            row += "\n" + more[1]
        yield number, row


def _opening_lines(text: GraphText) -> list[tuple[int, str]]:
    comments: deque[tuple[int, str]] = deque(maxlen=_LAST_COMMENTS)
    for block in text.blocks(is_comment):
        comments.extend(zip(*block, strict=True))
    numbers, texts = text.ahead(_OPENING_LINES)
    short = sum(size <= _OPENING_CHARACTERS for size in accumulate(map(len, texts)))
    lines = [*comments, *_whole_rows(Block(numbers, texts[: max(short, _LEAST_OPENING_LINES)]))]
    for number, line in lines:
        if len(line) > MAX_ROW_CHARACTERS:
            raise text.error("the line is too long for a row of a table", number)
    return lines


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


def _uncommented(lines: list[Line]) -> list[Line]:
    return [line for line in lines if not is_comment(line.text)]


def _comes_again(cells: list[str], rows: list[Line]) -> bool:
    return not {cell for row in rows for cell in row.filled}.isdisjoint(cells)


def _is_header(line: Line, rows: list[Line], width: int) -> bool:
    """Titles may be any words, but a word that comes again in the `rows` below is no title."""
    cells = line.cells
    # A matrix has an empty corner, and the same names along its top and its side.
    if len(line.filled) < 2 or (cells[0] and _comes_again(cells[:2], rows)):
        return False
    if is_comment(line.text):
        return len(cells) in (width, len(rows[0].filled) if rows else 0) and (
            names_ends(cells) or names_coordinates(cells)
        )
    if any(map(is_number, cells)) or not (width - 1 <= len(cells) <= width or not cells[-1]):
        return False
    has_numbers = any(map(is_numeric, _columns(rows, width)))
    return names_ends(cells) or (has_numbers and len(cells) >= width)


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
    if is_numeric([cell for row in rows for cell in row.filled[:2]]):
        return numbers == 0 or (numbers == 1 and len(cells) != width and not is_number(cells[-1]))
    is_near_width = abs(len(cells) - width) == 1
    looks_like_row = is_number(cells[-1]) or _comes_again(cells, rows)
    return len(cells) != width and not (is_near_width and looks_like_row)


def _preamble(lines: list[Line], width: int) -> Preamble:
    header: Line | None = None
    counts: list[tuple[int, int]] = []
    for at, line in enumerate(lines):
        below = _uncommented(lines[at + 1 :])
        is_under_header = header is not None and not is_comment(header.text)
        is_settled = is_under_header and header is not None and names_ends(header.cells)
        if not is_settled and _is_header(line, below, width):
            header = line
        elif is_comment(line.text):
            continue
        elif not is_under_header and len(counts) < 2 and _is_count(line, below):
            counts += [(line.number, int(cell)) for cell in line.filled]
        elif is_settled or not _is_title(line, below, width):
            return Preamble(header, counts, [line, *below])
    return Preamble(header, counts, [])


def _is_matrix(columns: list[tuple[str, ...]]) -> bool:
    """Whether one mark runs down the diagonal of a square, with or without names at its side."""
    square = columns[not is_numeric(columns[0]) or not is_numeric(columns[1]) :]
    height = len(columns[0])
    if len(columns) < 4 or not (
        height == len(square) or _LEAST_OPENING_LINES <= height < len(square)
    ):
        return False
    return len({column[at] for at, column in enumerate(square[:height])}) == 1


def _titles(header: Line, columns: list[tuple[str, ...]]) -> list[str]:
    """R leaves out the title of its row names, and a separator may end the rows only."""
    missing = [""] * (len(columns) - len(header.cells))
    return (missing + header.cells if any(columns[-1]) else header.cells + missing)[: len(columns)]


def _layout(
    text: GraphText, header: Line | None, rows: list[Line], separator: str, width: int
) -> Layout:
    columns, number = _columns(rows, width), (header or rows[0]).number
    titles = header and _titles(header, columns)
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
    bare = line.lstrip("#% ") if is_comment(line) else line
    is_remarked = separator == SPACES and bare.lstrip()[:1].isdecimal()
    return cells_of(COMMENT_AT_END.sub("", bare) if is_remarked else bare, separator)


def read_opening(text: GraphText) -> Opening:
    texts = _opening_lines(text)
    if not (uncommented := [line for _, line in texts if not is_comment(line)]):
        raise text.error(NO_EDGES, text.last_line)
    separator = _separator(uncommented)
    lines = [Line(number, line, _cells(line, separator)) for number, line in texts]
    rows = _uncommented(lines)
    widths = Counter(len(row.cells) for row in rows[(len(rows) - 1) // 2 :])
    width = max(widths, key=lambda each: (widths[each], each))
    if width < 2:
        raise text.error(NO_EDGES, rows[0].number)
    header, counts, rows = _preamble(lines, width)
    if not rows:
        raise text.error(NO_EDGES, lines[-1].number)
    layout = _layout(text, header, rows, separator, width)
    for line in lines:
        if (header.number if header else 0) < line.number < rows[0].number and is_comment(
            line.text
        ):
            check_comment(text, layout, line.text, line.number)
    return Opening(layout, rows[0].number, counts)
