"""How the rows of a file are laid out."""

from typing import NamedTuple

from acotui.problems.table import SPACES


class Layout(NamedTuple):
    # What a row should be, for messages.
    pattern: str
    width: int
    # The columns that hold vertices, and those that hold weights or coordinates.
    vertices: tuple[int, ...]
    values: tuple[int, ...]
    separator: str = SPACES
    # A row may leave out so many cells of text at its end.
    optional: int = 0
    are_named: bool = False
    # DIMACS starts each row with a letter.
    tag: str = ""
