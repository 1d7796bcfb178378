"""Watches the app's memory and descriptors through a long run, and through many starts and stops.

python benchmarks/soak.py [--minutes 60] [--starts 200] [--device ID]
"""

import argparse
import asyncio
import os
import tempfile
from time import monotonic

import psutil
from common import row

from acotui.tui.app import AcotuiApp
from acotui.tui.requests import Opening

READINGS = 6


def take_reading(label):
    app = psutil.Process()
    workers = app.children()
    cells = [f"{app.memory_info().rss / 2**20:.1f}", app.num_fds(), app.num_threads(), len(workers)]
    row(
        label,
        [*cells, *(f"{each.memory_info().rss / 2**20:.1f}, {each.num_fds()}" for each in workers)],
    )


async def until(condition):
    while not condition():
        await asyncio.sleep(0.02)


async def soak(arguments):
    app = AcotuiApp(Opening(device=arguments.device))
    session = app.session
    async with app.run_test(size=(120, 40)) as pilot:
        for start in range(1, arguments.starts + 1):
            earlier = session.run
            await pilot.press("n" if earlier else "s")
            await until(lambda earlier=earlier: session.run is not earlier and session.state.best)
            await pilot.press("x")
            await until(lambda: session.run.wait(0))
            if start % max(arguments.starts // READINGS, 1) == 0 or start == arguments.starts:
                take_reading(f"after {start} starts")
        if arguments.minutes:
            await pilot.press("s")
            started = monotonic()
            for _ in range(READINGS):
                await asyncio.sleep(60 * arguments.minutes / READINGS)
                assert session.is_live
                take_reading(f"after {(monotonic() - started) / 60:.0f} minutes")
    session.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--starts", type=int, default=200)
    parser.add_argument("--device")
    with tempfile.TemporaryDirectory() as history:
        os.environ["ACOTUI_HISTORY"] = history
        row("", ["app MiB", "descriptors", "threads", "workers", "its MiB, fds"])
        asyncio.run(soak(parser.parse_args()))
