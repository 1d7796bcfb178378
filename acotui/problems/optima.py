"""TSPLIB's instances and published optima (Gerhard Reinelt, Heidelberg), known by their content.

A name proves nothing: linhp318 calls itself lin318, and is another problem.
"""

import csv
from functools import cache
from importlib.resources import files
from pathlib import Path

import msgspec
from platformdirs import user_cache_path


class Instance(msgspec.Struct, frozen=True):
    name: str
    # tsp or atsp: both its folder in the library and its file's ending.
    kind: str
    cities: int
    optimum: int
    sha256_of_words: str

    @property
    def path(self) -> Path:
        """Where it is kept once it is fetched."""
        return user_cache_path("acotui") / "tsplib" / f"{self.name}.{self.kind}"


@cache
def instances() -> dict[str, Instance]:
    """By their names in lower case."""
    table = files("acotui.problems").joinpath("optima.csv").read_text(encoding="utf-8")
    rows = msgspec.convert(list(csv.DictReader(table.splitlines())), list[Instance], strict=False)
    return {row.name.lower(): row for row in rows}


def instance_named(name: str) -> Instance | None:
    """With or without its file's ending."""
    stem = name.strip().lower().removesuffix(".gz").removesuffix(".tsp").removesuffix(".atsp")
    return instances().get(stem)


def known_optimum(fingerprint: str) -> int | None:
    known = (each for each in instances().values() if each.sha256_of_words == fingerprint)
    return next((each.optimum for each in known), None)
