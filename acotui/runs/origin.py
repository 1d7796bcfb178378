"""When and where a run was made, and from what."""

import os
import platform
import secrets
from datetime import UTC, datetime
from importlib import metadata

import msgspec
from msgspec.structs import asdict, replace

from acotui.problems.paths import STANDARD_INPUT, user_path

_PACKAGES = ("acotui", "numpy", "pyopencl")


class Setting(msgspec.Struct, frozen=True, kw_only=True):
    host: str
    system: str
    versions: dict[str, str]


class Origin(Setting, frozen=True, kw_only=True):
    id: str
    started: datetime
    # The input and the tour that was brought, as a command in any folder could name them.
    source: str | None = None
    start: str | None = None
    # The flags that reach the machine, if it was another.
    reach: tuple[str, ...] = ()

    def moved_to(self, setting: Setting, reach: tuple[str, ...]) -> "Origin":
        return replace(self, **asdict(setting), reach=reach)


def _lasting_name(given: object) -> str | None:
    """An array or a pipe has none."""
    if not isinstance(given, str | os.PathLike) or given == STANDARD_INPUT:
        return None
    path = user_path(given)
    is_special = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
    if is_special or str(path).startswith(("/dev/std", "/dev/fd/", "/proc/")):
        return None
    name = str(path.resolve()) if os.path.isfile(path) else os.fspath(given).strip()
    # A name that is not valid text could be neither stored nor printed.
    return name if name.isprintable() else None


def setting_here() -> Setting:
    versions = {name: metadata.version(name) for name in _PACKAGES}
    return Setting(
        host=platform.node(),
        system=f"{platform.system()} {platform.release()} {platform.machine()}",
        versions={**versions, "python": platform.python_version()},
    )


def origin_now(source: object, start: object) -> Origin:
    return Origin(
        **asdict(setting_here()),
        id=secrets.token_hex(4),
        started=datetime.now(UTC),
        source=_lasting_name(source),
        start=_lasting_name(start),
    )
