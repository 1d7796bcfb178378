"""Asks each driver for its devices, and a device for its ceilings, each in a worker of its own."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress

from msgspec.structs import replace

from acotui.devices.drivers import installed_drivers, no_opencl
from acotui.devices.info import DeviceInfo, Unavailable
from acotui.devices.inventory import Inventory, take_inventory
from acotui.devices.remembered import recall_ceilings
from acotui.devices.theoretical import with_ceilings
from acotui.errors import DeviceError, InputError
from acotui.runs.messages import Command, Ended, Event, ListDevices, Listed, Measure, Measured
from acotui.runs.process import Worker, WorkerProcess

TIMEOUT_VARIABLE = "ACOTUI_DRIVER_SECONDS"
_LISTING_SECONDS = 15.0
_LONGEST_SECONDS = 86_400.0
# Measuring compiles kernels too.
_MEASURING_FACTOR, _SETTING_UP_FACTOR = 4, 8


def seconds_from(variable: str, default: float) -> float:
    text = os.environ.get(variable) or default
    with suppress(ValueError):
        if float(text) > 0:
            return min(float(text), _LONGEST_SECONDS)
    raise InputError(f"{variable} must be a number above 0, not {text!r}")


def _listing_seconds() -> float:
    return seconds_from(TIMEOUT_VARIABLE, _LISTING_SECONDS)


def setting_up_seconds() -> float:
    """For a worker that others wait for."""
    return _SETTING_UP_FACTOR * _listing_seconds()


def _answers(
    jobs: Sequence[Command], seconds: float, start: Callable[[Command], Worker] = WorkerProcess
) -> Iterator[Event]:
    """Runs the jobs side by side, and gives each one's only event."""
    hung = Ended("failed", f"no answer within {seconds:g} s ({TIMEOUT_VARIABLE} sets the limit)")
    with ExitStack() as stack:
        workers = [stack.enter_context(start(job)) for job in jobs]
        for worker in workers:
            worker.kill_after(seconds, hung)
        for worker in workers:
            yield next(worker.events())


def only_answer(job: Command, seconds: float, start: Callable[[Command], Worker]) -> Event:
    [answer] = _answers([job], seconds, start)
    return answer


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
                unavailable.append(Unavailable(driver.name, str(error), fix, is_broken=True))
    if not any(driver.api == "opencl" for driver in drivers):
        unavailable.append(no_opencl())
    return take_inventory(found, unavailable)


def measure(device: DeviceInfo, start: Callable[[Command], Worker] = WorkerProcess) -> DeviceInfo:
    """The device with fresh ceilings, which are remembered."""
    answer = only_answer(Measure(device), _MEASURING_FACTOR * _listing_seconds(), start)
    if not isinstance(answer, Measured):
        cause = answer.error if isinstance(answer, Ended) else answer
        raise DeviceError(f"{device.id} ({device.name}) could not be measured: {cause}")
    return with_ceilings(device, answer.ceilings)
