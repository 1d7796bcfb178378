"""Measured ceilings, kept in the user's cache for each device and driver."""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

from acotui.devices.info import Ceilings, DeviceInfo


def _file_for(device: DeviceInfo) -> Path:
    identity = [device.name, device.runtime, device.driver_version, device.hardware]
    key = hashlib.sha256(repr([*identity, device.compute_units]).encode()).hexdigest()
    return user_cache_path("acotui") / "ceilings" / f"{key[:24]}.json"


def recall_ceilings(device: DeviceInfo) -> Ceilings | None:
    try:
        ceilings = msgspec.json.decode(_file_for(device).read_bytes(), type=Ceilings)
    except (OSError, msgspec.DecodeError):
        return None
    return ceilings if ceilings.gb_per_s > 0 and ceilings.gflops > 0 else None


def remember_ceilings(device: DeviceInfo, ceilings: Ceilings) -> None:
    file = _file_for(device)
    # Without a cache they are only measured again.
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(msgspec.json.encode(ceilings))
