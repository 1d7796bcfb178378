"""The folder in which every run is kept, and the names by which users find one."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace
from platformdirs import user_data_path

from acotui.errors import InputError
from acotui.problems.layout import layout_of
from acotui.problems.paths import user_path
from acotui.runs.outlines import Outliner
from acotui.runs.record import read_record
from acotui.runs.recorder import Recorder
from acotui.runs.spec import RunSpec
from acotui.runs.state import RunState

FOLDER_VARIABLE = "ACOTUI_HISTORY"
# A larger matrix, kept again for each run, would soon fill a disk.
_MOST_MATRIX_BYTES = 2**24


def folder() -> Path | None:
    """None if the user has turned the history off."""
    chosen = os.environ.get(FOLDER_VARIABLE, "")
    if chosen.lower() == "off":
        return None
    return user_path(chosen) if chosen else user_data_path("acotui") / "runs"


def recorder_for(spec: RunSpec) -> Recorder | None:
    if not ((origin := spec.origin) and (home := folder())):
        return None
    cities = spec.of_cities
    if cities and cities.weights is not None and cities.weights.nbytes > _MOST_MATRIX_BYTES:
        spec = replace(
            spec, of_cities=replace(cities, weights=None, points=layout_of(cities).points)
        )
    outliner = Outliner(spec) if spec.of_graph else None
    if outliner:
        spec = replace(spec, of_graph=outliner.graph())
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    name = f"{origin.started:%Y%m%dT%H%M%S.%f}Z-{origin.id}.rec"
    return Recorder((home / name).open("xb"), spec, outliner.answer if outliner else None)


def kept_files() -> list[Path]:
    """The newest first."""
    home = folder()
    return sorted(home.glob("[0-9]*Z-*.rec"), reverse=True) if home else []


def kept_runs(most: int) -> Iterator[tuple[Path, RunState | InputError]]:
    """One record that cannot be read does not hide the others."""
    for path in kept_files()[:most]:
        try:
            yield path, read_record(path)
        except InputError as error:
            yield path, error


def id_of(path: Path) -> str:
    return path.stem.rpartition("-")[2]


def find_record(name: str | os.PathLike[str]) -> Path:
    """A file; `last`, or `last~2` for two before that; or the start of an id."""
    path = user_path(name)
    if not isinstance(name, str) or (os.path.exists(path) and not os.path.isdir(path)):
        return path
    kept, wanted = kept_files(), name.strip().lower()
    if back := re.fullmatch(r"last(?:~([0-9]{1,9}))?", wanted):
        if (index := int(back[1] or 0)) >= len(kept):
            raise InputError(f"there is no run {name}: the history has {len(kept)}")
        return kept[index]
    matches = [each for each in kept if wanted and id_of(each).startswith(wanted)]
    if len(matches) > 1:
        raise InputError(f"{len(matches)} runs have an id that starts with {name}; type more of it")
    if not matches:
        raise InputError(f"{name!r} is neither a file nor a run in acotui history")
    return matches[0]
