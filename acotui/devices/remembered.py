"""What is kept in the user's cache: measured ceilings, built programs and their logs."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

from acotui.devices.ceilings import Ceilings
from acotui.devices.host import allowed_cores
from acotui.devices.info import DeviceInfo
from acotui.devices.teams import FORM_VARIABLE


def file_for(folder: str, device: DeviceInfo, *more: object) -> Path:
    identity = [device.name, device.runtime, device.driver_version, device.hardware, *more]
    key = hashlib.sha256(repr(identity).encode()).hexdigest()
    return user_cache_path("acotui") / folder / key[:24]


def _keep(file: Path, contents: bytes) -> None:
    """Whole or not at all, whoever reads it meanwhile."""
    draft = file.with_suffix(f".{os.getpid()}")
    with suppress(OSError):
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(contents)
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)


def recall_binary(device: DeviceInfo, *made_from: object) -> bytes | None:
    """Behind its checksum, since a driver may crash on a damaged one."""
    try:
        kept = file_for("binaries", device, *made_from).read_bytes()
    except OSError:
        return None
    return kept[32:] if kept[:32] == hashlib.sha256(kept[32:]).digest() else None


def remember_binary(binary: bytes, device: DeviceInfo, *made_from: object) -> None:
    _keep(file_for("binaries", device, *made_from), hashlib.sha256(binary).digest() + binary)


def _ceilings_file(device: DeviceInfo) -> Path:
    """Ceilings hold only for the form of team, and the cores, that they were measured with."""
    cores = allowed_cores() if device.kind == "CPU" else None
    form = os.environ.get(FORM_VARIABLE) or None
    return file_for("ceilings", device, device.compute_units, cores and len(cores), form)


def recall_ceilings(device: DeviceInfo) -> Ceilings | None:
    try:
        ceilings = msgspec.json.decode(_ceilings_file(device).read_bytes(), type=Ceilings)
    except (OSError, msgspec.DecodeError):
        return None
    probes = filter(None, msgspec.structs.astuple(ceilings.probes))
    levels = [each for level in ceilings.levels for each in (level.stream, level.gather) if each]
    values = [ceilings.gb_per_s, ceilings.gflops, *(each.value for each in (*probes, *levels))]
    is_whole = ceilings.probes.fp32 and any(level.gather for level in ceilings.levels)
    return ceilings if is_whole and min(values) > 0 else None


def remember_ceilings(device: DeviceInfo, ceilings: Ceilings) -> None:
    _keep(_ceilings_file(device), msgspec.json.encode(ceilings))


def build_log(device: DeviceInfo, source: str, fresh_log: str) -> str:
    """A driver that finds a program in its cache has nothing to say, so the first log is kept."""
    file = file_for("build logs", device, source)
    if fresh_log := fresh_log.strip("\0 \n"):
        _keep(file, fresh_log.encode(errors="replace"))
        return fresh_log
    try:
        return file.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
