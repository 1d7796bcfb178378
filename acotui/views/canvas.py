"""A braille canvas: each cell is two dots wide and four high, so its dots are square."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rich.segment import Segment

from acotui.views.text import Line, style_of

_BLANK_BRAILLE = 0x2800
_DOT_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]], np.uint32)


class Canvas:
    """Coordinates are in dots, from the bottom left. A cell has the colour drawn in it last."""

    def __init__(self, columns: int, rows: int, colours: Sequence[str]) -> None:
        self.width, self.height = 2 * columns, 4 * rows
        self._styles = [style_of(colour) for colour in colours]
        self._dots = np.zeros((self.height, self.width), bool)
        self._inks = np.zeros((rows, columns), np.intp)
        self._reserved = np.zeros((rows, columns), bool)

    def reserve_drawn_cells(self) -> None:
        """Later drawing goes around what is there, and so cannot take on its colour."""
        rows, columns = self._inks.shape
        self._reserved = np.asarray(self._dots.reshape(rows, 4, columns, 2).any(axis=(1, 3)))

    def dots(self, points: NDArray[np.float64], ink: ArrayLike) -> None:
        """`ink` indexes the colours, for all points or for each."""
        x = np.clip(np.rint(points[:, 0]), 0, self.width - 1).astype(np.intp)
        y = self.height - 1 - np.clip(np.rint(points[:, 1]), 0, self.height - 1).astype(np.intp)
        free = ~self._reserved[y // 4, x // 2]
        x, y = x[free], y[free]
        self._dots[y, x] = True
        self._inks[y // 4, x // 2] = np.broadcast_to(ink, len(free))[free]

    def path(self, points: NDArray[np.float64], ink: ArrayLike) -> None:
        """Joins the points. `ink` is for the whole path, or for the stretch after each point."""
        corners = np.rint(points)
        moves = np.diff(corners, axis=0, append=corners[-1:])
        counts = np.maximum(np.abs(moves).max(axis=1), 1).astype(np.intp)
        stretch = np.repeat(np.arange(len(points)), counts)
        along = (np.arange(len(stretch)) - (counts.cumsum() - counts)[stretch]) / counts[stretch]
        inks = np.broadcast_to(ink, len(points))[stretch]
        self.dots(corners[stretch] + moves[stretch] * along[:, None], inks)

    def lines(self) -> list[Line]:
        rows, columns = self._inks.shape
        cells = self._dots.reshape(rows, 4, columns, 2)
        bits = (cells * _DOT_BITS[None, :, None, :]).sum(axis=(1, 3))
        codes = np.where(bits, bits + _BLANK_BRAILLE, ord(" ")).astype("<u4")
        lines = []
        for row_codes, row_bits, inks in zip(codes, bits, self._inks, strict=True):
            text = row_codes.tobytes().decode("utf-32-le")
            # Blank cells join the run before them, which keeps the runs few.
            drawn = np.flatnonzero(row_bits)
            changes = drawn[np.flatnonzero(np.diff(inks[drawn], prepend=-1))].tolist() or [0]
            starts, ends = [0, *changes[1:]], [*changes[1:], columns]
            lines.append(
                [
                    Segment(text[start:end], self._styles[inks[change]])
                    for change, start, end in zip(changes, starts, ends, strict=True)
                ]
            )
        return lines
