"""How many tours a pool starts with, and how far it may grow."""

from acotui.devices.info import DeviceInfo
from acotui.workloads.memory import Needs, check_fits, most_that_fit, sizes_of

_USUAL_GROWTH = 4
# Room to grow is taken at the start, so it is kept modest.
_BYTES_TO_GROW = {"CPU": 2**28, "GPU": 2**31}


def power_of_two(about: float, least: float, most: float) -> int:
    """The largest that is not past `about`, once that is held within the bounds."""
    return 1 << int(max(least, min(about, most))).bit_length() - 1


def settled_size(
    device: DeviceInfo, given: int | None, usual: int, least: int, needs: Needs, things: str
) -> int:
    size = given or max(least, most_that_fit(device, usual, needs))
    check_fits(device, size, needs, things)
    return size


def usual_growth(device: DeviceInfo, size: int, most: int, needs: Needs) -> int:
    """How many times `size` can double, without passing `most`."""
    room = _BYTES_TO_GROW[device.family] + sum(sizes_of(needs(size)))
    fitting = most_that_fit(device, min(most, size << _USUAL_GROWTH), needs)
    doublings = range(1, _USUAL_GROWTH + 1)
    return sum(size << k <= fitting and sum(sizes_of(needs(size << k))) <= room for k in doublings)
