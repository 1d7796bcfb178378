"""The machine's devices as one list: their ids, which are the same hardware, and which to pick."""

from collections import Counter
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from acotui.devices.drivers import how_to_add_a_device
from acotui.devices.info import DeviceInfo, Unavailable
from acotui.devices.theoretical import with_theoretical_rates
from acotui.errors import DeviceError, InputError

_KINDS_BY_SPEED = ["other", "CPU", "integrated GPU", "discrete GPU"]
# Facts of the hardware that one API may know and another not.
_SHARED_SPECS = ("cores", "clock_mhz", "l1_cache_bytes", "l2_cache_bytes", "l3_cache_bytes")


class Inventory(msgspec.Struct, frozen=True):
    devices: tuple[DeviceInfo, ...]
    unavailable: tuple[Unavailable, ...]

    def pick(self, wanted: str | None = None) -> DeviceInfo:
        """By id, `gpu`, `cpu`, API or part of a name; of several matches, the likely fastest."""
        if wanted is None and not self.devices:
            causes = "".join(f". {entry.name}: {entry.reason}" for entry in self.unavailable)
            raise DeviceError(f"no device works{causes}. To add one: {how_to_add_a_device()}")
        matches = self.devices if wanted is None else self._matching(wanted.strip().lower())
        if not matches:
            raise InputError(f"no device matches {wanted!r}; {self._what_there_is(wanted or '')}")
        return max(matches, key=_likely_speed)

    def _matching(self, wanted: str) -> Sequence[DeviceInfo]:
        if wanted in ("gpu", "cpu"):
            return [device for device in self.devices if wanted in device.kind.lower()]
        if wanted in ("cuda", "opencl") or wanted.startswith(("cuda:", "opencl:")):
            return [device for device in self.devices if wanted in (device.id, device.api)]
        # A bare number is a mistaken id, though many a name contains it.
        if not wanted or (wanted.isdigit() and len(wanted) < 3):
            return []
        return [device for device in self.devices if wanted in device.name.lower()]

    def _what_there_is(self, wanted: str) -> str:
        listed = ", ".join(f"{device.id} ({device.name})" for device in self.devices)
        api = wanted.lower().partition(":")[0]
        causes = [
            f". {entry.name}: {entry.reason}; {entry.fix}"
            for entry in self.unavailable
            if not listed or (api and entry.name.lower().startswith(api))
        ]
        return f"the devices are: {listed or 'none'}" + "".join(causes)


def _likely_speed(device: DeviceInfo) -> tuple[int, float, bool, bool]:
    throughput = device.theoretical_gflops or device.compute_units
    # Between entries for one piece of hardware, CUDA and Intel's runtime launch the fastest.
    return (
        _KINDS_BY_SPEED.index(device.kind),
        throughput,
        device.api == "cuda",
        device.runtime.startswith("Intel"),
    )


def take_inventory(found: Sequence[DeviceInfo], unavailable: Sequence[Unavailable]) -> Inventory:
    counts: Counter[str] = Counter()
    # A driver that is installed under two names lists the same devices twice.
    distinct = {
        (d.runtime, d.driver_version, d.name, d.hardware, d.api, d.index_in_driver): d
        for d in found
    }
    numbered = []
    for device in distinct.values():
        numbered.append(replace(device, id=f"{device.api}:{counts[device.api]}"))
        counts[device.api] += 1
    return Inventory(tuple(_with_twins(each, numbered) for each in numbered), tuple(unavailable))


def _with_twins(device: DeviceInfo, devices: Sequence[DeviceInfo]) -> DeviceInfo:
    twins = [
        other
        for other in devices
        if device.hardware and other.hardware == device.hardware and other is not device
    ]
    borrowed = {
        spec: getattr(twin, spec)
        for twin in twins
        for spec in _SHARED_SPECS
        if getattr(device, spec) is None and getattr(twin, spec) is not None
    }
    ids = tuple(twin.id for twin in twins)
    return with_theoretical_rates(replace(device, same_hardware_as=ids, **borrowed))
