"""acotui profiles OpenCL and CUDA devices by running real solvers on them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from acotui.errors import AcotuiError, DeviceError, InputError

if TYPE_CHECKING:
    from acotui.api import (
        RunError,
        diff,
        export,
        history,
        length,
        list_devices,
        replay,
        run,
        show,
    )
    from acotui.devices.info import DeviceInfo
    from acotui.experiments.difference import Difference
    from acotui.runs.result import Result

__all__ = [
    "AcotuiError",
    "DeviceError",
    "DeviceInfo",
    "Difference",
    "InputError",
    "Result",
    "RunError",
    "diff",
    "export",
    "history",
    "length",
    "list_devices",
    "replay",
    "run",
    "show",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `acotui --help` does not wait for NumPy.
    if name in __all__:
        return getattr(import_module("acotui.api"), name)
    raise AttributeError(f"module 'acotui' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
