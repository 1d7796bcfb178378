"""Tries a device's team operations against their known answers."""

import numpy as np

from acotui.devices.device import Device, read
from acotui.errors import DeviceError


def teams_work(device: Device) -> bool:
    size = device.team.size
    expected = [size, size // 2, size - 1, size, 1, 0, 3 * size]
    try:
        program = device.build(["portable/self_test.cl"], {})
    except DeviceError:
        return False
    results = device.allocate((len(expected),), np.dtype(np.uint64))
    kernel = program.kernel("self_test", [results])
    kernel(1, (), False)
    return bool(read(device, results).tolist() == expected)
