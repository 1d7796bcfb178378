"""Times the reading of 100,000 cities in each format."""

import gzip
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from common import row

from acotui.problems.inputs import load

CITIES, REPEATS, TARGET_SECONDS = 100_000, 9, 0.3


def write_files(folder):
    points = np.random.default_rng(1).uniform(-80, 80, (CITIES, 2))

    def rows(pattern, factor=1):
        return "".join(
            pattern.format(n=n, a=a, b=b) + "\n"
            for n, (a, b) in enumerate((factor * points).tolist(), start=1)
        )

    tsplib = "EDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n" + rows("{n} {a:.4f} {b:.4f}", 1e4)
    texts = {
        "tsplib.tsp": tsplib,
        "x-y.csv": "x,y\n" + rows("{a},{b}"),
        "id-name-lat-lon.csv": "id,name,lat,lon\n" + rows('{n},"Stop {n}, east",{a:.6f},{b:.6f}'),
        "decimal-commas.csv": "name;x;y\n" + rows("Stop {n};{a:.6f};{b:.6f}").replace(".", ","),
        "name-x-y.tsv": "name\tx\ty\n" + rows("Stop {n}\t{a:.6f}\t{b:.6f}"),
        "plain-columns.txt": rows("{n} {a:.6f} {b:.6f}"),
        "savetxt.txt": rows("{a:.18e} {b:.18e}"),
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    (folder / "tsplib.tsp.gz").write_bytes(gzip.compress(tsplib.encode()))
    np.save(folder / "array.npy", points)


def seconds_to_read(path):
    start = time.perf_counter()
    assert load(path).size == CITIES
    return time.perf_counter() - start


if __name__ == "__main__":
    row("seconds", ["median", "slowest", f"under {TARGET_SECONDS}"])
    with tempfile.TemporaryDirectory() as name:
        write_files(Path(name))
        for path in sorted(Path(name).iterdir()):
            times = [seconds_to_read(path) for _ in range(REPEATS)]
            median = statistics.median(times)
            verdict = "met" if median < TARGET_SECONDS else "missed"
            row(path.name, [f"{median:.3f}", f"{max(times):.3f}", verdict])
