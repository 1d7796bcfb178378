"""Finds a study's file, by its name or its path, and reads it."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from acotui.errors import InputError
from acotui.experiments.studies.design import FORMAT_VERSION, Design, Figure, Part
from acotui.problems.paths import user_path

_MOST_BYTES = 2**20
_VERSION_KEY = "acotui_study"

Struct = TypeVar("Struct", bound=msgspec.Struct)


class StudyFile(NamedTuple):
    name: str
    text: str
    # Of a user's file, whose own inputs are found from there.
    folder: Path | None = None


@contextmanager
def within(place: str) -> Iterator[None]:
    """Says where in a file the fault lies."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def study_names() -> list[str]:
    names = (entry.name for entry in files("acotui.studies").iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def shipped_file(name: str) -> StudyFile:
    return StudyFile(name, (files("acotui.studies") / f"{name}.toml").read_text(encoding="utf-8"))


def study_file(typed: str | os.PathLike[str]) -> StudyFile:
    """A shipped study's bare name always means that study."""
    if isinstance(typed, str) and typed.strip().lower() in study_names():
        return shipped_file(typed.strip().lower())
    if not os.path.exists(path := user_path(typed)):
        raise InputError(
            f"{os.fspath(typed)!r} is neither a file nor a study ({', '.join(study_names())})"
        )
    try:
        with path.open("rb") as stream:
            content = stream.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise InputError(f"{path} is over 1 MiB, which no study is")
        return StudyFile(str(path), content.decode("utf-8-sig"), path.parent)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as that") from None


def _converted(table: Any, kind: type[Struct]) -> Struct:
    try:
        return msgspec.convert(table, kind, strict=False)
    except msgspec.ValidationError as error:
        fault = str(error).replace("`$.", "`").replace("object", "table").replace(" | null", "")
        if "unknown field" in fault and " - at " not in fault:
            fault += f"; choose from {', '.join(sorted(kind.__struct_fields__))}"
        raise InputError(
            fault.replace("Object ", "it ").replace("it missing", "it lacks the")
        ) from None


def design_of(file: StudyFile) -> Design:
    try:
        table = tomllib.loads(file.text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid TOML: {error}") from None
    if _VERSION_KEY not in table:
        raise InputError(f"a study's file starts with {_VERSION_KEY} = {FORMAT_VERSION}")
    if str(version := table[_VERSION_KEY]) != str(FORMAT_VERSION):
        raise InputError(
            f"it is of format {version}, and this acotui reads {FORMAT_VERSION}; upgrade to use it"
        )
    # One by one first, since msgspec does not say under which name a fault lies.
    for key, kind in (("parts", Part), ("figures", Figure)):
        for name, each in table[key].items() if isinstance(table.get(key), dict) else ():
            with within(f"{key}.{name}"):
                _converted(each, kind)
    return _converted(table, Design)
