"""Parses many regular rows at once. It declines whatever needs a closer look."""

import io
import re
import warnings
from contextlib import suppress

import msgspec
import numpy as np

from acotui.problems.graphs.layout import Layout
from acotui.problems.graphs.units import Numbers
from acotui.problems.table import SPACES

_WHOLE, _REAL, _SPELLED, _NAME, _SKIPPED = "i8", "f8", "S32", "O", "U2"
# NumPy takes several times as long over a number with more digits than a float holds.
_MANY_DIGITS = re.compile(r"\d{15}")
_SAMPLE_CHARACTERS = 1000
EXACT_IN_FLOATS = 2**53
_REALS = msgspec.json.Decoder(list[float])


def _reals(spelled: Numbers, decimal_mark: str) -> Numbers:
    """JSON's numbers are a strict subset of ours, and its parser is quick at any length."""
    cells = spelled.copy().view(np.uint8).reshape(len(spelled), -1)
    if cells[:, -1].any():
        raise ValueError("a number was cut short")
    cells[:, -1] = ord("\n")
    marks = b"." + b"," if decimal_mark == "." else b"," + b"."
    text = cells.tobytes().translate(bytes.maketrans(b"\0\n" + marks, b" ,.?"))
    return np.fromiter(_REALS.decode(b"[%b]" % text[:-1]), np.float64, len(spelled))


def _parse(text: str, layout: Layout, kinds: tuple[str, str], decimal_mark: str) -> list[Numbers]:
    kind_of = dict.fromkeys(layout.vertices, kinds[0]) | dict.fromkeys(layout.values, kinds[1])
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
    columns = [_reals(each, decimal_mark) if each.dtype == _SPELLED else each for each in columns]
    if not all((abs(each) < EXACT_IN_FLOATS).all() for each in columns if each.dtype == _REAL):
        raise ValueError("a number is not finite, or may have lost digits")
    return columns


def parse_rows(text: str, layout: Layout, decimal_mark: str | None) -> list[Numbers] | None:
    """The vertices, then the values. Without a `decimal_mark`, only whole numbers are taken."""
    if layout.are_named and layout.separator != SPACES and f'{layout.separator} "' in text:
        return None
    vertex = _NAME if layout.are_named else _WHOLE
    attempts = [(vertex, _WHOLE)]
    if decimal_mark == "," or (decimal_mark and _MANY_DIGITS.search(text, 0, _SAMPLE_CHARACTERS)):
        attempts.append((vertex, _SPELLED))
    if decimal_mark == ".":
        attempts += [(vertex, _REAL), (_NAME if layout.are_named else _REAL, _REAL)]
    for kinds in dict.fromkeys(attempts):
        with suppress(ValueError, Warning, msgspec.DecodeError):
            return _parse(text, layout, kinds, decimal_mark or ".")
    return None
