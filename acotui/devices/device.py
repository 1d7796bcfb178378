"""The one interface that workloads see, whatever the API."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from math import prod
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from acotui.devices.ceilings import Clock
from acotui.devices.info import DeviceInfo
from acotui.devices.resources import Resources
from acotui.devices.teams import LaunchShape, TeamShape
from acotui.devices.timers import Timer

Defines = Mapping[str, int | str]


@dataclass(frozen=True)
class Buffer:
    handle: Any
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    # In the host's memory, where the device reaches it with no copy.
    on_host: bool

    @property
    def nbytes(self) -> int:
        return prod(self.shape) * self.dtype.itemsize


class Kernel(Protocol):
    def __call__(self, teams: int, scalars: Sequence[np.generic], timed: bool) -> Timer | None:
        """Queues a launch of at least `teams` teams. Gives a timer only if `timed`."""


class Program(Protocol):
    log: str

    def resources(self, name: str) -> Resources: ...

    def kernel(self, name: str, buffers: Sequence[Buffer]) -> Kernel:
        """Binds a kernel's leading arguments. Its scalars follow them, at each launch."""


class Device(Protocol):
    info: DeviceInfo
    team: TeamShape
    # Which clock its timers read. Anyone may change it.
    clock: Clock

    def reshape(self, shape: LaunchShape) -> None:
        """For the programs that are built from now on."""

    def build(self, files: Sequence[str], defines: Defines) -> Program:
        """Compiles files of `kernels/` as one program."""

    def allocate(
        self, shape: tuple[int, ...], dtype: np.dtype[Any], on_host: bool = False
    ) -> Buffer:
        """A buffer of zeros. Where memory is shared, all are on the host."""

    def upload(self, buffer: Buffer, values: NDArray[Any]) -> Timer:
        """Copies the values in, and waits for that."""

    def access(
        self, buffer: Buffer, write: bool, on_copy: Callable[[Timer], None]
    ) -> AbstractContextManager[NDArray[Any]]:
        """The buffer as an array, either to read or to overwrite whole, inside the block only.

        A buffer on the host is handed over as it is. Otherwise it is copied, and
        `on_copy` gets the copy's timer.
        """

    def finish(self) -> None:
        """Waits for all that is queued."""


def read(device: Device, buffer: Buffer) -> NDArray[Any]:
    """A copy, whose transfer nobody counts."""
    with device.access(buffer, False, lambda _: None) as array:
        return array.copy()
