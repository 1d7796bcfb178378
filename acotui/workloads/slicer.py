"""Cuts a long launch into short ones, so that a display stays live and a stop is prompt."""

from collections.abc import Callable, Iterator
from time import perf_counter

from acotui.devices.device import Device
from acotui.devices.teams import pipelines

LONGEST_SECONDS = 0.04
_FASTEST_GROWTH = 8


def next_slice(size: float, seconds: float) -> float:
    """How much work makes a short launch, when `size` has just taken `seconds`."""
    return size * min(_FASTEST_GROWTH, LONGEST_SECONDS / seconds)


class Slicer:
    """Learns how much fits in a short launch. Once all of it does, it never waits again."""

    def __init__(self, device: Device, least: int | None = None) -> None:
        """Without `least`, the work is counted in teams, and a slice has enough for the device."""
        self._device = device
        self._least = self._size = least or pipelines(device.info)

    def run(self, total: int, launch: Callable[[int, int], None]) -> Iterator[int]:
        """Calls `launch(first, count)` over all the work, yielding the count done between calls."""
        if total <= self._size:
            launch(0, total)
            return
        done = 0
        while done < total:
            if done:
                yield done
            slices_left = -(-(total - done) // self._size)
            count = -(-(total - done) // slices_left)
            self._device.finish()
            started = perf_counter()
            launch(done, count)
            self._device.finish()
            self._size = max(self._least, int(next_slice(count, perf_counter() - started)))
            done += count
