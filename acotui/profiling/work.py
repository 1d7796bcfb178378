"""What a launch does, as its workload counts it."""

from operator import add, sub

import msgspec
from msgspec.structs import astuple


class Work(msgspec.Struct, frozen=True):
    # Bytes of global memory that the kernel asks for, whichever cache serves them.
    requested_bytes: float = 0
    # Bytes that it reads at least once, and bytes that it writes at least once.
    distinct_bytes: float = 0
    # An operation is one instruction on one value, so a multiply-add is one.
    float_operations: float = 0
    double_operations: float = 0
    integer_operations: float = 0
    # Roots, logarithms and powers.
    special_operations: float = 0
    # Of each thread, with its loads, stores, moves and branches. One on a vector counts once.
    instructions: float = 0
    # Steps that each wait for the one before.
    dependent_steps: float = 0
    # The model's part: the bytes that no cache holds, and the least time that all bytes take.
    modelled_memory_bytes: float = 0
    modelled_memory_seconds: float = 0
    modelled_streaming_seconds: float = 0
    modelled_scattered_seconds: float = 0

    @property
    def operations(self) -> float:
        floating = self.float_operations + self.double_operations + self.special_operations
        return floating + self.integer_operations

    def __add__(self, other: "Work") -> "Work":
        return Work(*map(add, astuple(self), astuple(other)))

    def __sub__(self, other: "Work") -> "Work":
        return Work(*map(sub, astuple(self), astuple(other)))

    def __mul__(self, times: float) -> "Work":
        return Work(*[times * amount for amount in astuple(self)])

    __rmul__ = __mul__
