"""Facts about the host's processor that OpenCL runtimes leave out or get wrong."""

import os
import platform
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import cycle, repeat
from pathlib import Path
from typing import Any

import psutil

from acotui.devices.info import HOST_CPU, DeviceInfo
from acotui.errors import DeviceError

_CPU = Path("/sys/devices/system/cpu/cpu0")
_LARGE_BYTES = 2**26
# PoCL's old and new names, and Intel's.
_THREAD_COUNT_VARIABLES = ("POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT", "DPCPP_CPU_NUM_CUS")


@cache
def machine_identity() -> str:
    """Containers on one machine have names of their own, but share its boot."""
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text()
    except OSError:
        return platform.node()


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
    for folder in cpu.glob("cache/index*"):
        try:
            level, kind, size = (
                (folder / name).read_text().strip() for name in ("level", "type", "size")
            )
            if kind != "Instruction" and level in ("1", "2", "3"):
                sizes[f"l{level}_cache_bytes"] = int(size.removesuffix("K")) * 1024
        except (OSError, ValueError):
            continue
    return sizes


def check_host_has(size: int, finish: Callable[[], None]) -> None:
    """A device that shares the host's memory may claim all of it, whatever is in use."""
    if size >= _LARGE_BYTES:
        finish()  # Earlier buffers take their room only as they are cleared.
        if size > (free := psutil.virtual_memory().available):
            raise MemoryError(
                f"{size / 2**30:.2f} GiB more are needed, and {free / 2**30:.2f} are free"
            )


def allowed_cores() -> set[int] | None:
    return os.sched_getaffinity(0) if sys.platform == "linux" else None


def _is_second_thread(core: int) -> bool:
    try:
        siblings = (_CPU.with_name(f"cpu{core}") / "topology/thread_siblings_list").read_text()
    except OSError:
        return False
    return siblings.replace("-", ",").split(",")[0].strip() != str(core)


def keep_to_cores(count: int) -> None:
    """For a worker, before its driver loads. Whole cores come before their second threads."""
    if (cores := allowed_cores()) is None:
        raise DeviceError("only on Linux can a run be kept to some of the cores")
    os.sched_setaffinity(0, sorted(cores, key=lambda core: (_is_second_thread(core), core))[:count])
    os.environ.update(dict.fromkeys(_THREAD_COUNT_VARIABLES, str(count)))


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
