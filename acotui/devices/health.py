"""What a machine tells of its hardware's health. None always means unknown."""

import msgspec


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
