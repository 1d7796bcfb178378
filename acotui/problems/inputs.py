"""What INPUT can be: a file, a sample's name, a generator, or an array."""

import os
from importlib.resources import as_file, files

from numpy.typing import ArrayLike

from acotui.errors import InputError
from acotui.problems.arrays import from_array
from acotui.problems.cities import Cities
from acotui.problems.generators import GENERATORS, generate
from acotui.problems.paths import user_path
from acotui.problems.tsplib import read_tsplib

Input = str | os.PathLike[str] | Cities | ArrayLike


def sample_names() -> list[str]:
    names = (entry.name for entry in files("acotui.samples").iterdir())
    return sorted(name.removesuffix(".tsp") for name in names if name.endswith(".tsp"))


def load(source: Input) -> Cities:
    if isinstance(source, Cities):
        return source
    if isinstance(source, os.PathLike):
        return read_tsplib(user_path(source))
    if not isinstance(source, str):
        return from_array(source)

    # os.path, unlike Path, never raises on text that cannot be a file's name.
    path = user_path(source)
    if os.path.exists(path) and not os.path.isdir(path):
        return read_tsplib(path)
    name = source.strip().lower()
    kind, colon, count = name.partition(":")
    if kind in GENERATORS and colon:
        return generate(kind, count)
    if name in sample_names():
        with as_file(files("acotui.samples") / f"{name}.tsp") as sample:
            return read_tsplib(sample)
    raise InputError(
        f"{source!r} is not a file, a sample ({', '.join(sample_names())}) "
        f"or a generator ({', '.join(kind + ':N' for kind in GENERATORS)})"
    )
