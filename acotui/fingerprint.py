"""Tells one state of the code from another, which the version number alone does not."""

import hashlib
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from importlib.resources import files
from importlib.resources.abc import Traversable

_IN_A_WORKER = ("problems", "devices", "profiling", "workloads", "runs", "kernels")


def _sources(folder: Traversable) -> Iterator[str]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _sources(entry)
        elif entry.name.endswith((".py", ".cl", ".h")):
            yield entry.read_text(encoding="utf-8")


@cache
def fingerprint(*packages: str) -> str:
    text = "".join(each for name in packages for each in _sources(files(f"acotui.{name}")))
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def release() -> str:
    """Two machines must have the same, or they might not do the same work."""
    return f"{metadata.version('acotui')} (build {fingerprint(*_IN_A_WORKER)})"
