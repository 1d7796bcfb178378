"""The Device interface on pyopencl."""

import ctypes
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import prod
from typing import Any

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray

from acotui.devices import opencl_specs
from acotui.devices.device import Buffer, Defines, Device, Kernel, Timer
from acotui.devices.drivers import DriverUnavailableError, how_to_add_a_device
from acotui.devices.info import DeviceInfo, Driver
from acotui.devices.self_test import teams_work
from acotui.devices.source import build_failure, program_source
from acotui.devices.teams import TeamShape, chosen_shapes
from acotui.errors import DeviceError

# NVIDIA's compiler prints warnings on success.
warnings.simplefilter("ignore", cl.CompilerWarning)


def _or_none_found(listing: Callable[[], list[Any]]) -> list[Any]:
    """Drivers report an empty list as an error."""
    try:
        return listing()
    except cl.Error:
        return []


def _native_devices() -> list[Any]:
    platforms = _or_none_found(cl.get_platforms)
    return [device for platform in platforms for device in _or_none_found(platform.get_devices)]


def list_devices(driver: Driver) -> list[DeviceInfo]:
    if devices := _native_devices():
        return [opencl_specs.describe(device, driver, i) for i, device in enumerate(devices)]
    if not driver.library:
        raise DriverUnavailableError("no driver has a device", how_to_add_a_device())
    try:
        # The loader skips a broken library in silence; loading it here gives the reason.
        ctypes.CDLL(driver.library)
    except OSError as error:
        raise DriverUnavailableError(str(error), "reinstall this driver, or remove it") from None
    raise DriverUnavailableError(
        "the driver finds no device",
        "check that its hardware is present and that you may use it (the render group, on Linux)",
    )


def open_device(info: DeviceInfo) -> Device:
    devices = _native_devices()
    if info.index_in_driver >= len(devices):
        raise DeviceError("the driver no longer lists this device")
    native = devices[info.index_in_driver]
    for shape in chosen_shapes(opencl_specs.team_shapes(native)):
        device = OpenClDevice(native, info, shape)
        # Sub-groups vary the most between drivers, so they must prove themselves first.
        if shape.form != "subgroup" or teams_work(device):
            return device
    raise DeviceError("the driver's sub-groups give wrong answers")


def _timer(event: Any) -> Timer:
    return lambda: float(event.profile.end - event.profile.start) * 1e-9


class OpenClDevice:
    def __init__(self, native: Any, info: DeviceInfo, team: TeamShape) -> None:
        self.info = info
        self.team = team
        self._context = cl.Context([native])
        self._queue = cl.CommandQueue(
            self._context, properties=cl.command_queue_properties.PROFILING_ENABLE
        )
        self._options = opencl_specs.build_options(native, team)

    def build(self, files: Sequence[str], defines: Defines) -> "OpenClProgram":
        program = cl.Program(self._context, program_source(files, self.team, defines))
        try:
            return OpenClProgram(program.build(self._options), self._queue, self.team)
        except cl.Error as error:
            raise build_failure(str(error)) from None

    def allocate(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Buffer:
        flags = cl.mem_flags.READ_WRITE
        if self.info.shares_host_memory:
            flags |= cl.mem_flags.ALLOC_HOST_PTR
        words = -(-prod(shape) * dtype.itemsize // 4)
        handle = cl.Buffer(self._context, flags, 4 * words)
        cl.enqueue_fill_buffer(self._queue, handle, np.uint32(0), 0, 4 * words)
        return Buffer(handle, shape, dtype)

    @contextmanager
    def access(
        self, buffer: Buffer, write: bool, on_copy: Callable[[Timer], None]
    ) -> Iterator[NDArray[Any]]:
        if self.info.shares_host_memory:
            flags = cl.map_flags.WRITE if write else cl.map_flags.READ
            mapped, _ = cl.enqueue_map_buffer(
                self._queue, buffer.handle, flags, 0, buffer.shape, buffer.dtype
            )
            try:
                yield mapped
            finally:
                mapped.base.release(self._queue)
            return
        staged = np.zeros(buffer.shape, buffer.dtype)
        if not write:
            on_copy(_timer(cl.enqueue_copy(self._queue, staged, buffer.handle)))
        yield staged
        if write:
            on_copy(_timer(cl.enqueue_copy(self._queue, buffer.handle, staged)))

    def finish(self) -> None:
        self._queue.finish()


class OpenClProgram:
    def __init__(self, program: Any, queue: Any, team: TeamShape) -> None:
        self._program, self._queue, self._team = program, queue, team

    def kernel(self, name: str, buffers: Sequence[Buffer]) -> Kernel:
        native = cl.Kernel(self._program, name)
        handles = [buffer.handle for buffer in buffers]
        queue, team, group_size = self._queue, self._team, self._team.group_size
        is_typed = False

        def launch(teams: int, scalars: Sequence[np.generic], timed: bool) -> Timer | None:
            nonlocal is_typed
            if not is_typed:
                # Untold, pyopencl finds each argument's type by trial, at 5 to 15 us apiece.
                native.set_scalar_arg_dtypes(
                    [*(None for _ in handles), *(s.dtype for s in scalars)]
                )
                is_typed = True
            threads = team.groups_for(teams) * group_size
            event = native(queue, (threads,), (group_size,), *handles, *scalars)
            return _timer(event) if timed else None

        return launch
