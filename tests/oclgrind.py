"""Runs a function on Oclgrind's simulated device, in a process of its own."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import on_device
from helpers import missing

from acotui.devices.drivers import load_backend
from acotui.devices.info import Driver

LIBRARY = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")


def _call(settings, form, function, arguments, keywords):
    os.environ.update(settings)
    driver = Driver("opencl", "Oclgrind", str(LIBRARY))
    [info] = load_backend(driver).list_devices(driver)
    assert info.kind == "other"
    return on_device.call(info, form, function, arguments, keywords)


def under_oclgrind(settings, form, function, *arguments, **keywords):
    if not LIBRARY.exists():
        missing("Oclgrind")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_call, settings, form, function, arguments, keywords).result()
