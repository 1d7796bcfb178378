"""The Device interface on CuPy."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import prod
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from acotui.devices import nvidia
from acotui.devices.device import Buffer, Defines, Device, Kernel, Timer
from acotui.devices.drivers import DriverUnavailableError
from acotui.devices.info import DeviceInfo, Driver, pci_address
from acotui.devices.source import build_failure, program_source
from acotui.devices.teams import chosen_shapes, nvidia_shapes

_RESERVED_BYTES_PER_GROUP = 1024


def _unavailable(reason: str) -> DriverUnavailableError:
    newest = nvidia.newest_cuda_supported()
    if newest is None:
        return DriverUnavailableError(
            "no NVIDIA driver is loaded", "if there is an NVIDIA card, install its driver"
        )
    if newest < 12:
        return DriverUnavailableError(f"the driver stops at CUDA {newest}", "update it")
    major = min(newest, 13)
    return DriverUnavailableError(
        reason,
        f"uv run --extra cuda{major} acotui, or "
        f"pip install cupy-cuda{major}x 'cuda-toolkit[nvrtc,cudart]=={major}.*'",
    )


try:
    import cupy
    from cupy.cuda import runtime
except ImportError as error:
    missing = error.name == "cupy"
    raise _unavailable("CuPy is not installed" if missing else f"CuPy fails: {error}") from None


def list_devices(driver: Driver) -> list[DeviceInfo]:
    try:
        return [_describe(index, driver) for index in range(runtime.getDeviceCount())]
    except runtime.CUDARuntimeError as error:
        if "NoDevice" in str(error):
            raise DriverUnavailableError(
                "the driver finds no device", "check CUDA_VISIBLE_DEVICES and nvidia-smi"
            ) from None
        raise _unavailable(str(error)) from None


def _architecture(properties: dict[str, Any]) -> int:
    return int(10 * properties["major"] + properties["minor"])


def _describe(index: int, driver: Driver) -> DeviceInfo:
    properties = runtime.getDeviceProperties(index)
    major, minor = divmod(runtime.runtimeGetVersion() // 10, 100)
    info = DeviceInfo(
        name=properties["name"].decode(errors="replace"),
        api="cuda",
        kind="integrated GPU" if properties["integrated"] else "discrete GPU",
        vendor="NVIDIA",
        runtime=f"CuPy {cupy.__version__}",
        api_version=f"CUDA {major}.{minor}",
        driver_version=None,
        compute_units=properties["multiProcessorCount"],
        clock_mhz=runtime.deviceGetAttribute(runtime.cudaDevAttrClockRate, index) / 1e3 or None,
        l2_cache_bytes=properties["l2CacheSize"] or None,
        local_memory_bytes=properties["sharedMemPerBlock"],
        memory_bytes=properties["totalGlobalMem"],
        max_allocation_bytes=properties["totalGlobalMem"],
        shares_host_memory=bool(properties["integrated"]),
        has_doubles=True,
        bus_width_bits=properties["memoryBusWidth"] or None,
        hardware=pci_address(*(properties[f"pci{part}ID"] for part in ("Domain", "Bus", "Device"))),
        driver=driver,
        index_in_driver=index,
    )
    card = nvidia.card_specs(info.hardware, _architecture(properties), info.compute_units)
    # Under MIG the card's bus is wider than the slice that CUDA sees.
    card.pop("bus_width_bits", None)
    return replace(info, **card)


def open_device(info: DeviceInfo) -> Device:
    return CudaDevice(info)


def _timed(command: Callable[..., object], *arguments: object) -> Timer:
    start, end = cupy.cuda.Event(), cupy.cuda.Event()
    start.record()
    command(*arguments)
    end.record()
    return lambda: float(cupy.cuda.get_elapsed_time(start, end)) * 1e-3


class CudaDevice:
    def __init__(self, info: DeviceInfo) -> None:
        self.info = info
        cupy.cuda.Device(info.index_in_driver).use()
        self.properties = runtime.getDeviceProperties(info.index_in_driver)
        self.team = chosen_shapes(nvidia_shapes(_architecture(self.properties)))[0]

    def build(self, files: Sequence[str], defines: Defines) -> "CudaProgram":
        module = cupy.RawModule(code=program_source(files, self.team, defines))
        try:
            module.compile()
        except cupy.cuda.compiler.CompileException as error:
            raise build_failure(str(error)) from None
        return CudaProgram(module, self)

    def allocate(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Buffer:
        size = prod(shape) * dtype.itemsize
        if self.info.shares_host_memory:
            memory = cupy.cuda.PinnedMemory(size, runtime.hostAllocMapped)
        else:
            memory = cupy.cuda.Memory(size)
        runtime.memsetAsync(memory.ptr, 0, size, 0)
        return Buffer(memory, shape, dtype)

    @contextmanager
    def access(
        self, buffer: Buffer, write: bool, on_copy: Callable[[Timer], None]
    ) -> Iterator[NDArray[Any]]:
        address, size = buffer.handle.ptr, buffer.nbytes
        if self.info.shares_host_memory:
            self.finish()
            shared = (ctypes.c_char * size).from_address(address)
            yield np.frombuffer(memoryview(shared), buffer.dtype).reshape(buffer.shape)
            return
        staged = np.zeros(buffer.shape, buffer.dtype)
        host = staged.ctypes.data
        if not write:
            on_copy(_timed(runtime.memcpy, host, address, size, runtime.memcpyDeviceToHost))
        yield staged
        if write:
            on_copy(_timed(runtime.memcpy, address, host, size, runtime.memcpyHostToDevice))

    def finish(self) -> None:
        runtime.deviceSynchronize()


class CudaProgram:
    def __init__(self, module: Any, device: CudaDevice) -> None:
        self._module, self._team, self._properties = module, device.team, device.properties

    def _leave_rest_to_cache(self, function: Any, groups: int) -> None:
        """Local memory and the L1 cache share one store. Left alone, the driver reserves local
        memory for all the groups that could fit, however few are launched."""
        resident = -(-groups // self._properties["multiProcessorCount"])
        needed = resident * (function.shared_size_bytes + _RESERVED_BYTES_PER_GROUP)
        percent = -(-100 * needed // self._properties["sharedMemPerMultiprocessor"])
        function.preferred_shared_memory_carveout = min(100, percent)

    def kernel(self, name: str, buffers: Sequence[Buffer]) -> Kernel:
        function = self._module.get_function(name)
        pointers = [np.uintp(buffer.handle.ptr) for buffer in buffers]
        team, block = self._team, (self._team.group_size,)

        most_groups = 0

        def launch(teams: int, scalars: Sequence[np.generic], timed: bool) -> Timer | None:
            nonlocal most_groups
            if team.groups_for(teams) > most_groups:
                most_groups = team.groups_for(teams)
                self._leave_rest_to_cache(function, most_groups)
            grid, arguments = (team.groups_for(teams),), (*pointers, *scalars)
            if timed:
                return _timed(function, grid, block, arguments)
            function(grid, block, arguments)
            return None

        # The kernel holds bare addresses, so it must keep their memory alive.
        launch.__dict__["buffers"] = buffers
        return launch
