"""Sizes a job to a device's memory, or refuses it, before anything is allocated."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from math import prod
from typing import Any, NoReturn

import numpy as np

from acotui.devices.info import DeviceInfo
from acotui.errors import InputError
from acotui.problems.graphs.graph import Graph

Shape = tuple[tuple[int, ...], np.dtype[Any]]
# The buffers that so many cities, climbers or islands need.
Needs = Callable[[int], Mapping[str, Shape]]

# The driver and the display need some too.
_USABLE_SHARE = 0.9
# A default leaves the rest to other programs.
_DEFAULT_SHARE = 0.125


def rounded_up(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple


def sizes_of(buffers: Mapping[str, Shape]) -> list[int]:
    return [prod(shape) * dtype.itemsize for shape, dtype in buffers.values()]


def most_that_fit(
    device: DeviceInfo, wanted: int, needs: Needs, share: float = _DEFAULT_SHARE
) -> int:
    def too_large(count: int) -> bool:
        sizes = sizes_of(needs(count))
        return sum(sizes) > share * device.memory_bytes or max(sizes) > device.max_allocation_bytes

    return bisect_left(range(1, wanted + 1), True, key=too_large) if too_large(wanted) else wanted


def _shortage(device: DeviceInfo, buffers: Mapping[str, Shape]) -> str:
    return (
        f"need {sum(sizes_of(buffers)) / 2**30:.2f} GiB, but {device.id} has "
        f"{device.memory_bytes / 2**30:.2f} GiB, in pieces of at most "
        f"{device.max_allocation_bytes / 2**30:.2f} GiB"
    )


def _refuse(device: DeviceInfo, why: str) -> NoReturn:
    hint = ". Its firmware may be able to give it more"
    raise InputError(why + hint * (device.kind == "integrated GPU"))


def check_fits(device: DeviceInfo, count: int, needs: Needs, things: str = "cities") -> None:
    if (fitting := most_that_fit(device, count, needs, _USABLE_SHARE)) < count:
        shortage = _shortage(device, needs(count))
        _refuse(device, f"{count:,} {things} {shortage}; {fitting:,} {things} would fit")


def check_graph_fits(device: DeviceInfo, graph: Graph, buffers: Mapping[str, Shape]) -> None:
    sizes = sizes_of(buffers)
    room = (
        _USABLE_SHARE * device.memory_bytes / sum(sizes),
        device.max_allocation_bytes / max(sizes),
    )
    if (share := min(room)) < 1:
        _refuse(
            device,
            f"{graph.size:,} vertices and {graph.arcs:,} arcs {_shortage(device, buffers)}; "
            f"about {int(share * graph.size):,} and {int(share * graph.arcs):,} would fit",
        )
