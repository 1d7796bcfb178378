"""The files that a run leaves, written so that a mistake or a full disk loses nothing."""

import os
import re
from itertools import count
from pathlib import Path

from acotui.errors import InputError
from acotui.problems.tours import tour_text
from acotui.runs.state import RunState


def check_outputs(source: object, *outputs: Path | None) -> None:
    """Before the run, so that its work is not lost at the end."""
    taken = (
        {os.path.realpath(os.path.expanduser(source))} if isinstance(source, str | Path) else set()
    )
    for path in filter(None, outputs):
        target = os.path.realpath(path)
        if target in taken and os.path.isfile(target):
            raise InputError(f"{path} is the input, and would be overwritten")
        if outputs.count(path) > 1:
            raise InputError(f"{path} cannot be both the tour and the record")
        try:
            if path.is_dir():
                raise InputError(f"cannot write {path}: it is a folder")
            if not path.parent.is_dir():
                raise InputError(f"cannot write {path}: there is no folder {path.parent}")
            if not os.access(path if path.exists() else path.parent, os.W_OK):
                raise InputError(f"cannot write {path}: permission denied")
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None


def unused_tour_path(state: RunState) -> Path:
    """In the current folder, whatever the instance calls itself."""
    stem = re.sub(r"\W+", "-", state.spec.cities.name)[:60].strip("-") or "best"
    names = (f"{stem}.tour" if copy == 1 else f"{stem}-{copy}.tour" for copy in count(1))
    return Path(next(name for name in names if not os.path.lexists(name)))


def save_tour(state: RunState, path: Path) -> None:
    """Writes the best tour, if there is one. An older file stays whole until the new one is."""
    if state.best is None:
        return
    text = tour_text(state.spec.cities, state.best.order)
    target = path.resolve()
    draft = target.with_name(f".acotui-{os.getpid()}.tour")
    try:
        if path.exists() and not path.is_file():  # A pipe or a device.
            path.write_text(text, encoding="utf-8")
            return
        try:
            draft.write_text(text, encoding="utf-8")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
