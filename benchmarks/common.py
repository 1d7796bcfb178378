"""What the benchmarks share: their arguments, their devices and their tables."""

import argparse
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import acotui
from acotui.devices.drivers import load_backend
from acotui.devices.host import keep_to_cores

# These runs are no part of anyone's history.
os.environ["ACOTUI_HISTORY"] = "off"


def argument_parser(doc):
    parser = argparse.ArgumentParser(description=doc.splitlines()[0])
    parser.add_argument("folder", type=Path, nargs="?", help="without it, random cities stand in")
    parser.add_argument("--device", action="append", help="an id; by default, every device")
    parser.add_argument("--seconds", type=float, default=4)
    return parser


def devices(arguments):
    return [each for each in acotui.list_devices() if each.id in (arguments.device or [each.id])]


def _opened_for(function, info, *arguments):
    if info.core_limit:
        keep_to_cores(info.core_limit)
    return function(load_backend(info.driver).open_device(info), *arguments)


def beside_driver(function, info, *arguments):
    """Calls `function(device, ...)` in a process of its own, since one process takes one driver."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_opened_for, function, info, *arguments).result()


def sources_of(arguments, sizes):
    return [
        arguments.folder / f"{name}.tsp" if arguments.folder else f"random:{size}"
        for name, size in sizes.items()
    ]


def row(label, cells):
    # Past an app, which takes over the usual output.
    line = f"  {label:<34}" + "".join(f"{cell:>19}" for cell in cells)
    print(line, file=sys.__stdout__, flush=True)


def figure(value):
    return "unknown" if value is None else f"{float(f'{value:.3g}'):,.10g}"


def against_targets(targets, rates):
    pairs = zip(targets, rates, strict=True)
    row(
        "target",
        [f"{figure(t)} ({'met' if (r or 0) >= t else 'missed'})" if t else "" for t, r in pairs],
    )


def against_peer(peer, theirs, rates):
    pairs = zip(theirs, rates, strict=True)
    row(f"{peer} (ratio)", [f"{figure(t)} ({(r or 0) / t:.1f}x)" if t else "" for t, r in pairs])
