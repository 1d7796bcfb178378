"""Where the drivers in a worker keep what they build."""

import os
import shutil
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from platformdirs import user_cache_path

_FOLDERS = {"POCL_CACHE_DIR": "pocl", "CUPY_CACHE_DIR": "cupy"}
_LEAST_ROOM = 2**24


def _has_room(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(b"room")
        return shutil.disk_usage(folder).free >= _LEAST_ROOM
    except OSError:
        return False


def cache_variables(until_closed: ExitStack) -> dict[str, str]:
    """These drivers fail where they cannot write, so they then get a folder for the time being."""
    folder = user_cache_path("acotui")
    if not _has_room(folder):
        with suppress(OSError):
            scratch = tempfile.TemporaryDirectory(prefix="acotui-", ignore_cleanup_errors=True)
            folder = Path(until_closed.enter_context(scratch))
    return {name: os.environ.get(name) or str(folder / part) for name, part in _FOLDERS.items()}


def clear_pocls_cache() -> None:
    """It checks nothing that it reads there, and crashes on a damaged file."""
    shutil.rmtree(user_cache_path("acotui") / _FOLDERS["POCL_CACHE_DIR"], ignore_errors=True)
