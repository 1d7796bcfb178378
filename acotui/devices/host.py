"""Facts about the host's processor that OpenCL runtimes leave out or get wrong."""

from pathlib import Path
from typing import Any

import psutil

from acotui.devices.info import HOST_CPU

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
