"""Refuses a job that a device cannot hold, before anything is allocated."""

from bisect import bisect_left
from collections.abc import Callable, Iterable

from acotui.devices.info import DeviceInfo
from acotui.errors import InputError

# The driver and the display need some too.
_USABLE_SHARE = 0.9


def check_fits(
    device: DeviceInfo, cities: int, buffers_for: Callable[[int], Iterable[int]]
) -> None:
    """`buffers_for` gives the size in bytes of each buffer that so many cities need."""

    def too_large(count: int) -> bool:
        sizes = list(buffers_for(count))
        return (
            sum(sizes) > _USABLE_SHARE * device.memory_bytes
            or max(sizes) > device.max_allocation_bytes
        )

    if too_large(cities):
        fitting = bisect_left(range(1, cities + 1), True, key=too_large)
        raise InputError(
            f"{cities:,} cities need {sum(buffers_for(cities)) / 2**30:.2f} GiB, but "
            f"{device.id} has {device.memory_bytes / 2**30:.2f} GiB, in pieces of at most "
            f"{device.max_allocation_bytes / 2**30:.2f} GiB; {fitting:,} cities would fit"
        )
