"""Paths as users type them."""

import os
from pathlib import Path

STANDARD_INPUT = "-"


def user_path(typed: str | os.PathLike[str]) -> Path:
    """With ~ expanded. Path's own method would raise on a name such as `~draft.tsp`."""
    return Path(os.path.expanduser(typed))
