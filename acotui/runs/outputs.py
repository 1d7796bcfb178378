"""The files that a run leaves, written so that a mistake or a full disk loses nothing."""

import os
import re
import shutil
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import IO

from acotui.errors import InputError
from acotui.problems.answers import answer_table
from acotui.problems.graphs.answers import answer_file
from acotui.problems.paths import STANDARD_INPUT, user_path
from acotui.problems.tours import tour_text
from acotui.runs.state import RunState


def check_outputs(source: object, *outputs: Path | None) -> None:
    """Before the run, so that its work is not lost at the end."""
    uses: dict[str, str] = {}
    if isinstance(source, str) and source == STANDARD_INPUT:
        source = "/dev/stdin"
    if isinstance(source, str | os.PathLike) and os.path.isfile(file := user_path(source)):
        uses[os.path.realpath(file)] = "the input"
    for path in filter(None, outputs):
        if use := uses.get(target := os.path.realpath(path)):
            raise InputError(f"{path} is {use} too, and would be overwritten")
        uses[target] = "another output"
        if fault := _why_not_writable(path):
            raise InputError(f"cannot write {path}: {fault}")


def _why_not_writable(path: Path) -> str | None:
    if str(path) == "-":
        return "for standard output, use /dev/stdout"
    if os.path.isdir(path):
        return "it is a folder"
    if not os.path.isdir(path.parent):
        return f"there is no folder {path.parent}"
    needed = (
        [path]
        if _is_stream(path)
        else [Path(os.path.realpath(path)).parent, *filter(os.path.exists, [path])]
    )
    return None if all(os.access(each, os.W_OK) for each in needed) else "permission denied"


def _is_stream(path: Path) -> bool:
    """/dev/stdout counts even when it leads to a file, which is then the shell's to manage."""
    is_descriptor = str(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    return is_descriptor or (os.path.exists(path) and not os.path.isfile(path))


def open_record(path: Path) -> IO[bytes]:
    if os.path.isfile(path) and os.path.exists("/dev/stdout") and path.samefile("/dev/stdout"):
        raise InputError(f"cannot write {path}: the report goes there too, and would overwrite it")
    return path.open("ab" if _is_stream(path) else "wb")


def unused_path(name: str, suffix: str) -> Path:
    """In the current folder, whatever the name holds."""
    stem = re.sub(r"\W+", "-", name)[:60].strip("-") or "best"
    names = (stem + suffix if copy == 1 else f"{stem}-{copy}{suffix}" for copy in count(1))
    return Path(next(name for name in names if not os.path.lexists(name)))


def save_answer(state: RunState, path: Path) -> None:
    """If there is one. The tour of a table is a table too, unless it is a .tour."""
    ending = path.suffix.lower()
    if state.paths:
        write_whole(path, answer_file(state.spec.graph, state.paths, ending))
    if not state.best:
        return
    cities, order = state.spec.cities, state.best.order
    if cities.sheet and ending != ".tour":
        write_whole(path, answer_table(cities, cities.sheet, order, with_tabs=ending == ".tsv"))
    else:
        write_whole(path, tour_text(cities, order))


def write_whole(path: Path, content: str | Iterable[bytes]) -> None:
    pieces = [content.encode()] if isinstance(content, str) else content
    try:
        if _is_stream(path):
            with path.open("ab") as stream:
                stream.writelines(pieces)
        else:
            _replace_whole(Path(os.path.realpath(path)), pieces)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _replace_whole(path: Path, pieces: Iterable[bytes]) -> None:
    """An older file stays as it is until the new one is complete."""
    draft = path.with_name(f".acotui-{os.getpid()}.draft")
    try:
        with draft.open("wb") as stream:
            stream.writelines(pieces)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
