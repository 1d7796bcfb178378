"""With this folder on PYTHONPATH, a worker's real device gets the fault that FAULT names.

FAULTY_ID keeps it to one device, and PCI_TREE stands in for the system's bus.
"""

import os
import signal
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace


def spoil_kernels(device, spoil):
    """`spoil(name, buffers, launch)` gives what takes the place of `launch`."""
    build = device.build

    def faulty_build(*arguments):
        program = build(*arguments)
        bind = program.kernel
        program.kernel = lambda name, buffers: spoil(name, buffers, bind(name, buffers))
        return program

    device.build = faulty_build


def after_launches(device, kernel, act, from_launch=1):
    def spoil(name, buffers, launch):
        launches = []

        def faulty(*arguments):
            timer = launch(*arguments)
            launches.append(name)
            if len(launches) >= from_launch:
                act(buffers)
            return timer

        return faulty if name == kernel else launch

    spoil_kernels(device, spoil)


@contextmanager
def edited(device, buffer):
    from acotui.devices.device import read

    yield (values := read(device, buffer))
    with device.access(buffer, True, lambda _: None) as array:
        array[:] = values


def lengthen_results(device, buffer):
    with edited(device, buffer) as lengths:
        lengths[::100] += 1


def flip_a_bit(device, buffer):
    with edited(device, buffer) as values:
        values.reshape(-1).view("u1")[0 if values.dtype.names else values.nbytes // 2] ^= 4


def slow_down(device):
    from acotui.devices.timers import HostTimer

    def spoil(name, _, launch):
        def faulty(teams, scalars, timed):
            return HostTimer.around(
                lambda: [launch(teams, scalars, False) for _ in range(8)], device.finish
            )

        return faulty if name == "fp32" else launch

    spoil_kernels(device, spoil)


def give_fault(device, fault):
    from acotui.devices.sensors import cpu

    # Other tests' load must not excuse a slow device.
    cpu.watch_for_rivals = lambda: lambda: fault == "crowded"
    if fault == "wrong answer":
        after_launches(device, "migrate", lambda buffers: flip_a_bit(device, buffers[2]))
    elif fault == "wrong distance":
        after_launches(device, "take_stock", lambda buffers: flip_a_bit(device, buffers[0]))
    elif fault in ("flipped bit", "bit flipped when hot"):
        # Only in the large buffers, which the host never reads.
        flip = lambda buffers: buffers[0].nbytes > 2**20 and flip_a_bit(device, buffers[0])  # noqa: E731
        after_launches(
            device, "write_pattern", flip, from_launch=1 if fault == "flipped bit" else 5
        )
    elif fault.startswith("skips "):
        spoil_kernels(
            device, lambda name, _, launch: (lambda *_: None) if name in fault.split() else launch
        )
    elif fault in ("slow", "crowded"):
        slow_down(device)
    elif fault in ("fades", "miscounts when hot"):
        sizes = []
        after_launches(device, "check_pattern", lambda buffers: sizes.append(buffers[0].nbytes))

        def when_hot(buffers):
            # The check has two passes, and so has each sample of the burn.
            if sizes.count(2**20) > 4 and fault == "fades":
                time.sleep(0.2)
            elif sizes.count(2**20) > 4:
                lengthen_results(device, buffers[-1])

        after_launches(device, "climb", when_hot)
    elif fault == "crash":
        after_launches(device, "climb", lambda _: os.kill(os.getpid(), signal.SIGSEGV))
    elif fault == "hang":
        after_launches(device, "write_pattern", lambda _: time.sleep(1000))
    elif fault == "no memory":
        import psutil

        psutil.virtual_memory = lambda: SimpleNamespace(available=2**20, total=2**30)


def install():
    from acotui.devices import drivers
    from acotui.devices.sensors import sysfs

    sysfs.PCI_DEVICES = Path(os.environ.get("PCI_TREE", sysfs.PCI_DEVICES))
    load_backend = drivers.load_backend

    def load_faulty(driver):
        backend = load_backend(driver)

        def open_device(info):
            device = backend.open_device(info)
            is_chosen = info.id == os.environ.get("FAULTY_ID", info.id)
            give_fault(device, os.environ.get("FAULT", "") if is_chosen else "")
            return device

        return SimpleNamespace(list_devices=backend.list_devices, open_device=open_device)

    drivers.load_backend = load_faulty


if "acotui.runs.worker" in sys.orig_argv:
    install()
