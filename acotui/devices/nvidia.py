"""What NVIDIA's management library adds to either API's account of a card."""

from collections.abc import Callable
from typing import Any

import pynvml

# FP32 lanes in a multiprocessor, by compute capability.
_CORES_PER_UNIT = {
    **dict.fromkeys([30, 32, 35, 37], 192),
    **dict.fromkeys([60, 70, 72, 75, 80], 64),
    **dict.fromkeys([50, 52, 53, 61, 62, 86, 87, 89, 90, 100, 101, 103, 110, 120, 121], 128),
}


def ask(query: Callable[..., Any], *arguments: Any) -> Any:
    """Single queries fail under MIG, WSL and Jetson; each costs only its own answer."""
    try:
        pynvml.nvmlInit()
        return query(*arguments)
    except pynvml.NVMLError:
        return None


def newest_cuda_supported() -> int | None:
    """The major version, or None without a working driver."""
    version = ask(pynvml.nvmlSystemGetCudaDriverVersion)
    return version // 1000 if version else None


def card_specs(pci_address: str | None, architecture: int, compute_units: int) -> dict[str, Any]:
    specs = {
        "driver_version": ask(pynvml.nvmlSystemGetDriverVersion),
        "cores": _CORES_PER_UNIT.get(architecture, 0) * compute_units,
    }
    if card := pci_address and ask(pynvml.nvmlDeviceGetHandleByPciBusId, pci_address):
        top_clock = pynvml.nvmlDeviceGetMaxClockInfo
        specs["clock_mhz"] = ask(top_clock, card, pynvml.NVML_CLOCK_SM)
        specs["memory_clock_mhz"] = ask(top_clock, card, pynvml.NVML_CLOCK_MEM)
        specs["bus_width_bits"] = ask(pynvml.nvmlDeviceGetMemoryBusWidth, card)
    return {name: value for name, value in specs.items() if value}
