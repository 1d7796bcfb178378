"""Puts a program's text together, so that no driver has to find files."""

import re
from collections.abc import Iterator, Sequence
from importlib.resources import files

from acotui.devices.device import Defines
from acotui.devices.teams import TeamShape
from acotui.errors import DeviceError

_INCLUDE = re.compile(r'#include "(.+)"')


def kernel_text(name: str) -> str:
    return files("acotui.kernels").joinpath(name).read_text(encoding="utf-8")


def program_source(names: Sequence[str], team: TeamShape, defines: Defines) -> str:
    lines = [f"#define {name} {value}" for name, value in {**team.defines(), **defines}.items()]
    included: dict[str, None] = {}
    for name in names:
        lines.extend(_expanded(name, included))
    return "\n".join(lines) + "\n"


def file_of(kernel: str, names: Sequence[str]) -> str | None:
    opening = re.compile(rf"^KERNEL {kernel}\(", re.MULTILINE)
    return next((name for name in names if opening.search(kernel_text(name))), None)


def own_files(name: str) -> list[str]:
    """A file, and then all that it includes from its own folder."""
    included: dict[str, None] = {}
    list(_expanded(name, included))
    return [each for each in included if each.partition("/")[0] == name.partition("/")[0]]


def build_failure(log: str) -> DeviceError:
    first_error = next((line for line in log.splitlines() if "error" in line), log)
    return DeviceError(f"the kernels did not build: {first_error.strip()}")


def _expanded(name: str, included: dict[str, None]) -> Iterator[str]:
    """A file's lines with its includes in place. Each file goes in once."""
    if name in included:
        return
    included[name] = None
    yield f'#line 1 "{name}"'
    text = kernel_text(name)
    for number, line in enumerate(text.splitlines(), start=1):
        if include := _INCLUDE.match(line):
            yield from _expanded(include[1], included)
            yield f'#line {number + 1} "{name}"'
        else:
            yield line
