"""What a machine tells of its hardware's health. None always means unknown."""

import msgspec

# A desktop takes less of its card than this.
_BUSY = 0.5


class BusCard(msgspec.Struct, frozen=True):
    """A GPU as the system sees it, whether or not any API does."""

    address: str
    vendor: str
    kernel_driver: str | None
    # The variable that may keep it from this process.
    hidden_by: str | None = None


class Room(msgspec.Struct, frozen=True):
    """What others leave of a device, before we open it."""

    free_bytes: int | None = None
    other_users: int | None = None
    # From 0 to 1. In a container it shows users that cannot be counted.
    load: float | None = None
    # It takes one process at a time.
    is_exclusive: bool = False

    @property
    def is_taken(self) -> bool:
        return bool(self.other_users) or (self.load or 0) >= _BUSY


class Vitals(msgspec.Struct, frozen=True, kw_only=True):
    # Since the driver was loaded.
    corrected_errors: int | None = None
    uncorrected_errors: int | None = None
    # Of setting bad memory aside.
    repair_pending: bool | None = None
    repair_failed: bool | None = None
    link_lanes: int | None = None
    most_link_lanes: int | None = None
    throttle_reasons: tuple[str, ...] | None = None
    temperature_c: float | None = None
    power_w: float | None = None
