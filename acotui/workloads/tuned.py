"""The launch shapes that tuning has found, in the user's cache."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from acotui.devices.info import DeviceInfo
from acotui.devices.remembered import file_for
from acotui.devices.teams import FORM_VARIABLE, LaunchShape
from acotui.errors import AcotuiError
from acotui.fingerprint import fingerprint
from acotui.workloads.aco.ladder.rungs import is_on_ladder
from acotui.workloads.options import options_of
from acotui.workloads.workload import Workload

Options = Mapping[str, Any]


def sizes_like(size: int) -> range:
    """Those that share a shape: all that are nearest to one power of two."""
    power = round(math.log2(size))
    return range(math.ceil(2 ** (power - 0.5)), math.ceil(2 ** (power + 0.5)))


def _file(device: DeviceInfo, workload: Workload, options: Options, size: int) -> Path:
    """The options that are words choose a method, and with it other code."""
    words = [each.name for each in options_of(workload.options) if isinstance(each.kind, tuple)]
    work = workload.name, [options[name] for name in words], sizes_like(size)
    return file_for(
        "shapes", device, device.api, device.compute_units, fingerprint("kernels"), work
    )


def recall(
    device: DeviceInfo, workload: Workload, options: Options, size: int
) -> LaunchShape | None:
    if os.environ.get(FORM_VARIABLE) or is_on_ladder(options):
        return None
    try:
        saved = _file(device, workload, options, size).read_bytes()
        shape = msgspec.json.decode(saved, type=LaunchShape)
    except (OSError, msgspec.DecodeError):
        return None
    return shape if shape in shapes_for(device, workload) else None


def remember(
    shape: LaunchShape | None, device: DeviceInfo, workload: Workload, options: Options, size: int
) -> None:
    file = _file(device, workload, options, size)
    try:
        if shape:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(msgspec.json.encode(shape))
        else:
            file.unlink(missing_ok=True)
    except OSError as error:
        raise AcotuiError(f"cannot keep the shape in {file.parent}: {error.strerror}") from None


def shapes_for(device: DeviceInfo, workload: Workload) -> list[LaunchShape]:
    """All but the default. Each gives the workload's answers, to the bit."""
    usual, *others = device.forms or ("",)
    # A CPU emulates barriers slowly, and a GPU's single threads are no team to speak of.
    fitting = [form for form in others if form.startswith("thread") == (device.kind == "CPU")]
    # Another width would add floats up in another order.
    shapes = [LaunchShape(form=form) for form in fitting if workload.is_exact]
    if usual == "warp":
        groups, units = (1, 2, None, 8), (16, None, 24, 32)
        shapes += [
            LaunchShape(None, group, unit) for group in groups for unit in units if group or unit
        ]
    elif usual.startswith("thread"):
        forms = [None, *(shape.form for shape in shapes)]
        shapes += [LaunchShape(form, group) for form in forms for group in (2, 4)]
    return shapes
