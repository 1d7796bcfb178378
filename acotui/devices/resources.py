"""What a built kernel takes from its device. None always means unknown."""

import msgspec


class Resources(msgspec.Struct, frozen=True, kw_only=True):
    # For each thread, as are the bytes that did not fit in registers.
    registers: int | None = None
    spilled_bytes: int | None = None
    # For each work-group.
    local_memory_bytes: int | None = None
    # How many of its teams the device runs at once, and how many of the lightest kernel's.
    resident_teams: int | None = None
    most_teams: int | None = None
    # Its file in `kernels/`.
    source: str | None = None
