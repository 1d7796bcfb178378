"""Parses many regular rows at once. It declines whatever needs a closer look."""

import io
import re
import warnings
from contextlib import suppress
from itertools import product

import msgspec
import numpy as np

from acotui.problems.graphs.layout import Layout
from acotui.problems.graphs.numbers import Numbers
from acotui.problems.table import SPACES, cells_of

_WHOLE, _REAL, _SPELLED, _TEXT, _SKIPPED = "i8", "f8", "S32", "O", "U2"
_MOST_NAME_BYTES = 128
# NumPy takes several times as long over a number with about as many digits as a float holds.
_MANY_DIGITS = re.compile(r"\.\d{11}")
_SAMPLE_CHARACTERS = 500
EXACT_IN_FLOATS = 2**53
_REALS = msgspec.json.Decoder(list[float])


def _reals(spelled: Numbers, decimal_mark: str | None) -> Numbers:
    """JSON's numbers are a strict subset of ours, and its parser is quick at any length."""
    cells = spelled.copy().view(np.uint8).reshape(len(spelled), -1)
    cells[:, -1] = ord("\n")
    marks = b",." if decimal_mark == "," else b".,"
    text = cells.tobytes().translate(bytes.maketrans(b"\0\n" + marks, b" ,.?"))
    return np.fromiter(_REALS.decode(b"[%b]" % text[:-1]), np.float64, len(spelled))


def _parse(text: str, layout: Layout, vertex: str, value: str, mark: str | None) -> list[Numbers]:
    kind_of = dict.fromkeys(layout.vertices, vertex) | dict.fromkeys(layout.values, value)
    if vertex.startswith("S") and not text.isascii():
        # NumPy makes bytes by Latin-1, in which two of UTF-8's bytes are spaces.
        text = text.encode().decode("latin-1")
        if layout.separator == SPACES and ("\x85" in text or "\xa0" in text):
            raise ValueError("a name could be split")
    with warnings.catch_warnings(action="error"):
        table = np.loadtxt(
            io.StringIO(text),
            [(str(at), kind_of.get(at, _SKIPPED)) for at in range(layout.width)],
            comments=None,
            delimiter=None if layout.separator == SPACES else layout.separator,
            quotechar='"',
            ndmin=1,
        )
    if '"' in text and len(table) != text.count("\n") + (not text.endswith("\n")):
        raise ValueError("a quote may have swallowed rows")
    if layout.tag and (table["0"] != layout.tag).any():
        raise ValueError("a row is of another kind")
    columns = [table[str(at)] for at in kind_of]
    if any(each[:, None].view(np.uint8)[:, -1].any() for each in columns if each.dtype.kind == "S"):
        raise ValueError("a cell was cut short")
    if layout.are_named and (columns[0] == ("" if vertex == _TEXT else b"")).any():
        raise ValueError("a row may be empty")
    if value == _SPELLED:
        ends = len(layout.vertices)
        columns[ends:] = [_reals(each, mark) for each in columns[ends:]]
    if not all((abs(each) < EXACT_IN_FLOATS).all() for each in columns if each.dtype == _REAL):
        raise ValueError("a number is not finite, or may have lost digits")
    return columns


def _vertex_kinds(sample: str, layout: Layout) -> list[str]:
    if not layout.are_named:
        return [_WHOLE, _REAL]
    rows = [cells_of(line, layout.separator) for line in sample.split("\n")]
    sizes = (len(row[at].encode()) for row in rows for at in layout.vertices if at < len(row))
    width = min(8 * ((max(sizes, default=0) + 2) // 8 + 1), _MOST_NAME_BYTES)
    return [f"S{width}", f"S{2 * width}", _TEXT]


def _value_kinds(sample: str, decimal_mark: str | None) -> list[str]:
    is_spelled = decimal_mark == "," or (decimal_mark and _MANY_DIGITS.search(sample))
    return [_WHOLE] + [_SPELLED] * bool(is_spelled) + [_REAL] * (decimal_mark == ".")


def parse_rows(text: str, layout: Layout, decimal_mark: str | None) -> list[Numbers] | None:
    """The vertices, then the values. Without a `decimal_mark`, only whole numbers are taken.

    Names come as UTF-8 bytes where they are short, else as strings.
    """
    if layout.are_named and layout.separator != SPACES and f'{layout.separator} "' in text:
        return None
    sample = text[:_SAMPLE_CHARACTERS]
    for vertex, value in product(_vertex_kinds(sample, layout), _value_kinds(sample, decimal_mark)):
        if vertex != _REAL or decimal_mark == ".":
            with suppress(ValueError, Warning, msgspec.DecodeError):
                return _parse(text, layout, vertex, value, decimal_mark)
    return None
