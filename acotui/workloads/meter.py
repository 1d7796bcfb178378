"""Stands between a workload and its device, and keeps account of every launch and copy."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from acotui.devices.device import Buffer, Device, Kernel, Program, Timer
from acotui.devices.info import Ceilings
from acotui.profiling.profile import Ledger, Profile, summarise
from acotui.profiling.work import Work
from acotui.workloads.memory import Shape


class _Account:
    """Calls whose timers cannot be read until the device has caught up."""

    def __init__(self, name: str) -> None:
        self.ledger = Ledger(name)
        self.calls: dict[Work, int] = {}
        # Each with its size, and the count of calls with the same work up to it.
        self.timed: list[tuple[Timer, int, int]] = []

    def enter(self, work: Work, timer: Timer | None, size: int = 1) -> None:
        self.calls[work] = self.calls.get(work, 0) + 1
        if timer:
            self.timed.append((timer, size, self.calls[work]))

    def settle(self) -> None:
        seconds = [timer() for timer, _, _ in self.timed]
        sizes = [size for _, size, _ in self.timed]
        self.ledger.timings.add(sum(self.calls.values()), seconds, sizes)
        for work, calls in self.calls.items():
            self.ledger.work = self.ledger.work.plus(work, calls)
        self.calls, self.timed = {}, []


class MeteredKernel:
    def __init__(self, kernel: Kernel, account: _Account, meter: "Meter") -> None:
        self._kernel, self._account, self._meter = kernel, account, meter

    def __call__(self, teams: int, work: Work, *scalars: np.generic) -> None:
        self._account.enter(work, self._kernel(teams, scalars, self._meter.timing), teams)

    def strike_last(self, work: Work, count: int) -> None:
        """For a kernel of one `work`, whose last launches found nothing to do and are no calls."""
        account = self._account
        account.calls[work] -= count
        account.timed = [each for each in account.timed if each[2] <= account.calls[work]]

    def add_counted(self, work: Work) -> None:
        """For work that depends on the data, once the kernel's own count has been read."""
        self._account.ledger.work = self._account.ledger.work.plus(work)


class Meter:
    def __init__(self, device: Device) -> None:
        self.device = device
        # Timing a launch slows it, so whoever drives the workload turns this on for samples.
        self.timing = True
        self._kernels: list[_Account] = []
        self._transfers = _Account("transfers")

    def allocate(self, shape: tuple[int, ...], dtype: DTypeLike) -> Buffer:
        return self.device.allocate(shape, np.dtype(dtype))

    def allocate_all(self, shapes: Mapping[str, Shape]) -> dict[str, Buffer]:
        return {name: self.allocate(*shape) for name, shape in shapes.items()}

    def binder(
        self, program: Program, buffers: Mapping[str, Buffer]
    ) -> Callable[[str, str], MeteredKernel]:
        """Gives kernels by their name and their buffers' names, which have spaces between."""
        return lambda kernel, names: self.kernel(
            program, kernel, [buffers[name] for name in names.split()]
        )

    def kernel(self, program: Program, name: str, buffers: Sequence[Buffer]) -> MeteredKernel:
        self._kernels.append(_Account(name))
        return MeteredKernel(program.kernel(name, buffers), self._kernels[-1], self)

    def reading(self, buffer: Buffer) -> AbstractContextManager[NDArray[Any]]:
        return self._access(buffer, write=False)

    def writing(self, buffer: Buffer) -> AbstractContextManager[NDArray[Any]]:
        return self._access(buffer, write=True)

    def read(self, buffer: Buffer) -> NDArray[Any]:
        with self.reading(buffer) as array:
            # As bytes, since NumPy copies records one field at a time.
            return array.view(np.uint8).copy().view(array.dtype)

    def write(self, buffer: Buffer, values: NDArray[Any]) -> None:
        with self.writing(buffer) as array:
            array[:] = values

    def _access(self, buffer: Buffer, write: bool) -> AbstractContextManager[NDArray[Any]]:
        work = Work(requested_bytes=buffer.nbytes)
        return self.device.access(buffer, write, lambda timer: self._transfers.enter(work, timer))

    def settle(self) -> None:
        """Waits for the device, and books what it has done."""
        self.device.finish()
        for account in (*self._kernels, self._transfers):
            account.settle()

    def forget(self) -> None:
        """Drops all that is booked, so that set-up stays out of the statistics."""
        self.settle()
        for account in (*self._kernels, self._transfers):
            account.ledger = Ledger(account.ledger.name)

    def profile(self, wall_seconds: float, ceilings: Ceilings | None) -> Profile:
        kernels = [account.ledger for account in self._kernels]
        return summarise(kernels, self._transfers.ledger, wall_seconds, ceilings)
