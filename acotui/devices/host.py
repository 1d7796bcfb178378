"""Facts about the host's processor that OpenCL runtimes leave out or get wrong."""

import os
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import cycle, repeat
from pathlib import Path
from typing import Any

import psutil

from acotui.devices.info import HOST_CPU, DeviceInfo

_CPU = Path("/sys/devices/system/cpu/cpu0")


def cpu_specs(driver_clock_mhz: float | None) -> dict[str, Any]:
    try:
        frequency = psutil.cpu_freq()
    except (OSError, NotImplementedError, AttributeError):
        frequency = None
    return {
        "hardware": HOST_CPU,
        "cores": psutil.cpu_count(logical=False),
        "clock_mhz": (frequency and (frequency.max or frequency.current)) or driver_clock_mhz,
        **cache_sizes(_CPU),
    }


def cache_sizes(cpu: Path) -> dict[str, int]:
    """The data caches that one core sees, from Linux's sysfs."""
    sizes = {}
    for cache in cpu.glob("cache/index*"):
        try:
            level, kind, size = (
                (cache / name).read_text().strip() for name in ("level", "type", "size")
            )
            if kind != "Instruction" and level in ("1", "2", "3"):
                sizes[f"l{level}_cache_bytes"] = int(size.removesuffix("K")) * 1024
        except (OSError, ValueError):
            continue
    return sizes


def allowed_cores() -> set[int] | None:
    return os.sched_getaffinity(0) if sys.platform == "linux" else None


@contextmanager
def driver_threads_spread(device: DeviceInfo) -> Iterator[None]:
    """Linux wakes PoCL's threads on one core for short launches, which would halve a ceiling."""
    if not (device.is_pocl and (cores := allowed_cores())):
        yield
        return
    ours = {thread.native_id for thread in threading.enumerate()}
    threads = sorted({thread.id for thread in psutil.Process().threads()} - ours)

    def confine(places: Iterable[set[int]]) -> None:
        for thread, place in zip(threads, places, strict=False):
            with suppress(OSError):
                os.sched_setaffinity(thread, place)

    confine({core} for core in cycle(sorted(cores)))
    try:
        yield
    finally:
        confine(repeat(cores))
