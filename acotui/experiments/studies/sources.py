"""A study's inputs: TSPLIB's own where they are at hand, and otherwise generated stand-ins."""

import os
from pathlib import Path
from typing import NamedTuple

from acotui.errors import InputError
from acotui.problems.cities import Cities
from acotui.problems.graphs.graph import Graph
from acotui.problems.graphs.inputs import load_graph
from acotui.problems.inputs import load
from acotui.problems.optima import Instance, instance_named
from acotui.problems.paths import STANDARD_INPUT, user_path


class Source(NamedTuple):
    # What a command could name it by.
    origin: str | Path
    problem: Cities | Graph
    stands_in: bool = False


class Shelf:
    """Reads each input once."""

    def __init__(self, study_folder: Path | None, tsplib: Path | None) -> None:
        if tsplib and not os.path.isdir(tsplib):
            raise InputError(f"there is no folder {tsplib} to look for TSPLIB's files in")
        self._study_folder, self._tsplib = study_folder, tsplib
        self._sources: dict[tuple[str, bool], Source] = {}

    def take(self, name: str, as_graph: bool) -> Source:
        if (name, as_graph) not in self._sources:
            self._sources[name, as_graph] = self._found(name, as_graph)
        return self._sources[name, as_graph]

    def _found(self, name: str, as_graph: bool) -> Source:
        if name == STANDARD_INPUT:
            raise InputError("a study cannot read standard input; name a file")
        if self._study_folder and os.path.isfile(file := self._study_folder / user_path(name)):
            return Source(file, load_graph(file) if as_graph else load(file))
        if as_graph:
            return Source(name, load_graph(name))
        if not (instance := instance_named(name)):
            return Source(name, load(name))
        if own := self._file_of(instance):
            if (cities := load(own)).optimum != instance.optimum:
                raise InputError(f"{own} is not TSPLIB's {instance.name}: its content differs")
            return Source(own, cities)
        if os.path.isfile(instance.path):
            return Source(instance.name, load(instance.name))
        stand_in = f"random:{instance.cities}"
        return Source(stand_in, load(stand_in), stands_in=True)

    def _file_of(self, instance: Instance) -> Path | None:
        if not self._tsplib:
            return None
        files = (self._tsplib / (instance.path.name + packing) for packing in ("", ".gz"))
        return next(filter(os.path.isfile, files), None)
