"""What a launch does, as its workload counts it."""

from typing import NamedTuple


class Work(NamedTuple):
    # Bytes of global memory that the kernel asks for, whichever cache serves them.
    requested_bytes: float = 0
    # Bytes that it touches at least once: the least that memory must move if no cache holds them.
    distinct_bytes: float = 0
    float_operations: float = 0
    integer_operations: float = 0
    # Steps that each wait for the one before.
    dependent_steps: float = 0

    @property
    def operations(self) -> float:
        return self.float_operations + self.integer_operations

    def plus(self, other: "Work", times: float = 1) -> "Work":
        return Work(*(mine + times * theirs for mine, theirs in zip(self, other, strict=True)))
