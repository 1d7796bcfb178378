"""The state that a device is in. None always means unknown."""

import msgspec

ON_BATTERY = "on battery power"
SHARED = "another process used the device"


class Conditions(msgspec.Struct, frozen=True, kw_only=True):
    # From 0 to 1, as is the battery's share.
    load: float | None = None
    memory_used_bytes: int | None = None
    temperature_c: float | None = None
    power_w: float | None = None
    clock_mhz: float | None = None
    memory_clock_mhz: float | None = None
    # Empty when the device is known to be unthrottled.
    throttle_reasons: tuple[str, ...] | None = None
    battery_share: float | None = None
    on_battery: bool | None = None
    # These two cover all the time that has counted so far.
    mean_power_w: float | None = None
    warnings: tuple[str, ...] = ()
