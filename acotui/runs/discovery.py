"""Asks each driver for its devices, and a device for its ceilings, each in a worker of its own."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from msgspec.structs import replace

from acotui.devices.drivers import installed_drivers, no_opencl
from acotui.devices.info import DeviceInfo, Unavailable
from acotui.devices.inventory import Inventory, take_inventory
from acotui.devices.remembered import recall_ceilings, remember_ceilings
from acotui.devices.theoretical import with_ceilings
from acotui.errors import DeviceError, InputError
from acotui.runs.messages import Command, Ended, Event, ListDevices, Listed, Measure, Measured
from acotui.runs.process import WorkerProcess

TIMEOUT_VARIABLE = "ACOTUI_DRIVER_SECONDS"
_LISTING_SECONDS = 15.0
_LONGEST_SECONDS = 86_400.0
# Measuring compiles kernels too.
_MEASURING_FACTOR = 4


def _listing_seconds() -> float:
    text = os.environ.get(TIMEOUT_VARIABLE) or _LISTING_SECONDS
    try:
        return min(float(text), _LONGEST_SECONDS)
    except ValueError:
        raise InputError(f"{TIMEOUT_VARIABLE} must be a number, not {text!r}") from None


def _answers(jobs: Sequence[Command], seconds: float) -> Iterator[Event]:
    """Runs the jobs side by side, and gives each one's only event."""
    hung = Ended("failed", f"no answer within {seconds:g} s ({TIMEOUT_VARIABLE} sets the limit)")
    with ExitStack() as stack:
        workers = [stack.enter_context(WorkerProcess(job)) for job in jobs]
        for worker in workers:
            worker.kill_after(seconds, hung)
        for worker in workers:
            yield next(worker.events())


def discover() -> Inventory:
    drivers = installed_drivers()
    found: list[DeviceInfo] = []
    unavailable: list[Unavailable] = []
    answers = _answers([ListDevices(driver) for driver in drivers], _listing_seconds())
    for driver, answer in zip(drivers, answers, strict=True):
        match answer:
            case Listed(devices, None):
                found += [replace(device, measured=recall_ceilings(device)) for device in devices]
            case Listed(_, Unavailable() as entry):
                unavailable.append(entry)
            case Ended(_, error):
                fix = "update or reinstall this driver, or remove it"
                unavailable.append(Unavailable(driver.name, str(error), fix))
    if not any(driver.api == "opencl" for driver in drivers):
        unavailable.append(no_opencl())
    return take_inventory(found, unavailable)


def measure(device: DeviceInfo) -> DeviceInfo:
    """The device with fresh ceilings, which are remembered."""
    [answer] = _answers([Measure(device)], _MEASURING_FACTOR * _listing_seconds())
    if not isinstance(answer, Measured):
        cause = answer.error if isinstance(answer, Ended) else answer
        raise DeviceError(f"{device.id} ({device.name}) could not be measured: {cause}")
    remember_ceilings(device, answer.ceilings)
    return with_ceilings(device, answer.ceilings)
