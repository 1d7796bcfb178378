"""A study names devices by the role that they play, so that one file suits every machine."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from acotui.devices.info import DeviceInfo
from acotui.devices.inventory import likely_speed, with_cores
from acotui.errors import InputError

EVERY_DEVICE = "all"


class _Role(NamedTuple):
    description: str
    # Takes a device, and the one that is `cuda`.
    suits: Callable[[DeviceInfo, DeviceInfo | None], bool]


_ROLES = {
    "fastest": _Role("a device", lambda *_: True),
    "cpu": _Role("a CPU", lambda device, _: device.kind == "CPU"),
    "gpu": _Role("a GPU", lambda device, _: "GPU" in device.kind),
    "discrete": _Role("a discrete GPU", lambda device, _: device.kind == "discrete GPU"),
    "integrated": _Role("an integrated GPU", lambda device, _: device.kind == "integrated GPU"),
    "nvidia": _Role("an NVIDIA GPU", lambda device, _: bool(device.architecture)),
    "cuda": _Role("a CUDA device", lambda device, _: device.api == "cuda"),
    "cuda-twin": _Role(
        "one card through both CUDA and OpenCL",
        lambda device, cuda: cuda is not None and device.id in cuda.same_hardware_as,
    ),
}


def checked_role(typed: object) -> str:
    role = str(typed).strip().lower()
    if role in (*_ROLES, EVERY_DEVICE) or re.fullmatch(r"cpu@[1-9][0-9]{0,5}", role):
        return role
    raise InputError(
        f"{str(typed)!r} is no role of a device; choose from {', '.join(_ROLES)}, cpu@CORES or "
        f"{EVERY_DEVICE}, and name the devices themselves with --device"
    )


def description_of(role: str) -> str:
    name, _, cores = role.partition("@")
    return f"a CPU with {cores} cores" if cores not in ("", "1") else _ROLES[name].description


def _kept_to(cpu: DeviceInfo, cores: int) -> list[DeviceInfo]:
    if cores >= cpu.compute_units:
        return [cpu] * (cores == cpu.compute_units)
    whole = replace(cpu, id=cpu.id.rpartition("@")[0]) if cpu.core_limit else cpu
    return [with_cores(whole, cores)]


def players_of(role: str, devices: Sequence[DeviceInfo]) -> list[DeviceInfo]:
    """All the devices, or else the likely fastest that suits the role, or none."""
    if role == EVERY_DEVICE:
        return list(devices)
    name, _, cores = role.partition("@")
    cuda = next(iter(players_of("cuda", devices)), None) if name == "cuda-twin" else None
    if not (suited := [each for each in devices if _ROLES[name].suits(each, cuda)]):
        return []
    best = max(suited, key=likely_speed)
    return _kept_to(best, int(cores)) if cores else [best]
