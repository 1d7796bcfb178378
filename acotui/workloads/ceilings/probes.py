"""Measures a device's memory bandwidth, arithmetic rate and launch cost, in about a second."""

from collections.abc import Callable
from statistics import median
from time import perf_counter

import numpy as np
from numpy import float32, int32

from acotui.devices.device import Buffer, Device, Kernel, Program
from acotui.devices.info import Ceilings
from acotui.errors import WrongAnswerError

KERNEL_FILES = ("ceilings/probes.cl",)
# Twelve chains fill two pipelines of latency five, and still fit in AVX2's sixteen registers.
DEFINES = {"STREAMS": 8, "CHAINS": 12, "REPEATS": 8}

_SECONDS_EACH = 0.15
_LAUNCH_SECONDS = 0.005
_BLOCK_FLOATS = 2**14
_LEAST_BYTES, _MOST_BYTES = 2**28, 2**30
# Counting in floats stays exact below 2**24.
_MOST_ROUNDS = 2**20


def measure_ceilings(device: Device) -> Ceilings:
    program = device.build(KERNEL_FILES, DEFINES)
    gflops, launch_us = _arithmetic_and_launch(device, program)
    return Ceilings(_bandwidth(device, program), gflops, launch_us)


def _seconds(device: Device, kernel: Kernel, teams: int, *scalars: np.generic) -> float:
    started = perf_counter()
    timer = kernel(teams, scalars, True)
    device.finish()
    wall = perf_counter() - started
    assert timer
    # A timer that reads nothing, or more than has passed, is broken.
    return seconds if 0 < (seconds := timer()) <= wall else wall


def _fastest(launch: Callable[[], float]) -> float:
    deadline = perf_counter() + _SECONDS_EACH
    times = [launch(), launch(), launch()]
    while perf_counter() < deadline:
        times.append(launch())
    return min(times)


def _check_sums(device: Device, sums: Buffer, expected: float, probe: str) -> None:
    with device.access(sums, False, lambda _: None) as found:
        if not np.allclose(found, expected, rtol=1e-5, atol=0):
            raise WrongAnswerError(f"the {probe} probe gave a wrong sum")


def _bandwidth(device: Device, program: Program) -> float:
    info = device.info
    last_cache = info.l3_cache_bytes or info.l2_cache_bytes or 0
    wanted = _MOST_BYTES if info.kind == "discrete GPU" else max(_LEAST_BYTES, 4 * last_cache)
    size = min(wanted, _MOST_BYTES, info.max_allocation_bytes, info.memory_bytes // 8)
    teams = size // (4 * _BLOCK_FLOATS)
    data = device.allocate((teams, _BLOCK_FLOATS), np.dtype(float32))
    sums = device.allocate((teams,), np.dtype(float32))
    shape = int32(_BLOCK_FLOATS), int32(teams)
    _seconds(device, program.kernel("fill_blocks", [data]), teams, *shape)
    read = program.kernel("read_blocks", [data, sums])
    seconds = _fastest(lambda: _seconds(device, read, teams, *shape))
    _check_sums(device, sums, 127.5 * _BLOCK_FLOATS, "bandwidth")
    return data.nbytes / seconds / 1e9


def _arithmetic_and_launch(device: Device, program: Program) -> tuple[float, float]:
    teams = device.info.compute_units * (16 if device.info.kind == "CPU" else 128)
    sums = device.allocate((teams,), np.dtype(float32))
    kernel = program.kernel("multiply_add", [sums])

    def launch(rounds: int) -> float:
        return _seconds(device, kernel, teams, float32(1), int32(rounds), int32(teams))

    rounds = 1
    while rounds < _MOST_ROUNDS and min(launch(rounds), launch(rounds)) < _LAUNCH_SECONDS / 2:
        rounds *= 2
    seconds = _fastest(lambda: launch(rounds))

    width, chains, additions = device.team.width, DEFINES["CHAINS"], rounds * DEFINES["REPEATS"]
    mean_value = (width - 1) / 2 + (chains - 1) / 2 + additions
    _check_sums(device, sums, width * chains * mean_value, "arithmetic")

    # Queued behind real work, as launches are in a run: on an idle device they read longer.
    kernel(teams, (float32(1), int32(rounds), int32(teams)), False)
    timers = [kernel(1, (float32(1), int32(0), int32(0)), True) for _ in range(21)]
    device.finish()
    empty = max(0.0, median(timer() for timer in timers if timer))
    return 2 * teams * width * chains * additions / seconds / 1e9, empty * 1e6
