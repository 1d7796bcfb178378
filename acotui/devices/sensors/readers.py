"""What a kind of device offers to the monitor, and the parts that readers are made of."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")
Reader = Callable[[], float | None]

_CORE_SHARE_OF_A_COSTLY_SENSOR = 0.0005
_LONGEST_WAIT_S = 30


def unknown() -> None:
    return None


@dataclass(frozen=True, kw_only=True)
class Sensors:
    """A reader may raise anything, or give nonsense."""

    load: Reader = unknown
    memory_used_bytes: Reader = unknown
    temperature_c: Reader = unknown
    power_w: Reader = unknown
    energy_j: Reader = unknown
    clock_mhz: Reader = unknown
    memory_clock_mhz: Reader = unknown
    throttle_reasons: Callable[[], tuple[str, ...] | None] = unknown
    # A GPU knows whether it has other users; a CPU, how much of its load is ours.
    has_other_users: Callable[[], bool | None] = unknown
    our_load: Reader = unknown


def attempt(read: Callable[[], T]) -> T | None:
    """Drivers and psutil fail in too many ways to list."""
    try:
        return read()
    except Exception:
        return None


def within(low: float, high: float, read: Reader) -> float | None:
    value = attempt(read)
    return value if value is not None and low <= value <= high else None


def reasons_in(bits: int, masks: dict[str, int]) -> tuple[str, ...]:
    return tuple(reason for reason, mask in masks.items() if bits & mask)


def rate(counter: Reader) -> Reader:
    """Growth a second since the call before. Unknown if the counter went backwards."""
    last: tuple[float, float | None] = (0, None)

    def read() -> float | None:
        nonlocal last
        then, before = last
        last = now, count = time.monotonic(), attempt(counter)
        if before is None or count is None or count < before:
            return None
        return (count - before) / (now - then)

    return read


def seldom(costly: Callable[[], T], wait_s: float) -> Callable[[], T | None]:
    """Repeats an answer for a while, and for longer where asking proves expensive."""
    answer: T | None = None
    due = -math.inf

    def read() -> T | None:
        nonlocal answer, due
        if time.monotonic() >= due:
            start = time.thread_time()
            answer = attempt(costly)
            affordable_s = (time.thread_time() - start) / _CORE_SHARE_OF_A_COSTLY_SENSOR
            due = time.monotonic() + min(max(wait_s, affordable_s), _LONGEST_WAIT_S)
        return answer

    return read
