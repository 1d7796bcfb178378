"""Times the reading of 100,000 cities, or of ten million edges, in each format."""

import argparse
import gzip
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from common import row

from acotui.problems.graphs.inputs import load_graph
from acotui.problems.inputs import load

CITIES, VERTICES, EDGES = 100_000, 1_000_000, 10_000_000


def city_files(folder):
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
    return sorted(folder.iterdir())


def graph_files(folder):
    """One at a time. Random edges in no order are the slowest to sort."""
    random = np.random.default_rng(1)
    ends, reals = random.integers(1, VERTICES + 1, (2, EDGES)), random.uniform(0, 1000, EDGES)
    matrix = f"%%MatrixMarket matrix coordinate {{}}\n{VERTICES} {VERTICES} {EDGES}\n".format
    formats = {
        "dimacs.gr": (f"p sp {VERTICES} {EDGES}\n", "a {0} {1} {2:.0f}"),
        "dimacs.gr.gz": (f"p sp {VERTICES} {EDGES}\n", "a {0} {1} {2:.0f}"),
        "integer.mtx": (matrix("integer general"), "{0} {1} {2:.0f}"),
        "pattern-symmetric.mtx": (matrix("pattern symmetric"), "{0} {1}"),
        "full-precision.mtx": (matrix("real general"), "{0} {1} {2}"),
        "snap.txt": ("# FromNodeId\tToNodeId\n", "{0}\t{1}"),
        "weighted.wel": ("", "{0} {1} {2:.0f}"),
        "long-ids.wel": ("", "{0}000000007 {1}000000007 {2:.0f}"),
        "decimals.csv": ("source,target,weight\n", "{0},{1},{2:.3f}"),
        "decimal-commas.csv": ("source;target;weight\n", "{0};{1};{2:.2f}"),
        "full-precision.csv": ("source,target,weight\n", "{0},{1},{2}"),
        "names.csv": ("source,target,weight\n", "n{0},n{1},{2:.0f}"),
    }
    for name, (header, pattern) in formats.items():
        text = header + "".join(map(f"{pattern}\n".format, *ends.tolist(), reals.tolist()))
        data = (text.replace(".", ",") if ";" in header else text).encode()
        (folder / name).write_bytes(gzip.compress(data, 6) if name.endswith(".gz") else data)
        yield folder / name
        (folder / name).unlink()
    yield from ("mesh:1024", "rmat:20")


# The inputs, their reader, the repeats, and the target in seconds.
KINDS = {"cities": (city_files, load, 9, 0.3), "graphs": (graph_files, load_graph, 3, 3)}


def seconds_to(read, source):
    start = time.process_time()
    read(source)
    return time.process_time() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS, nargs="?", default="cities")
    sources, read, repeats, target = KINDS[parser.parse_args().kind]
    row("CPU seconds", ["median", "slowest", f"under {target}"])
    with tempfile.TemporaryDirectory() as name:
        for source in sources(Path(name)):
            times = [seconds_to(read, source) for _ in range(repeats)]
            median = statistics.median(times)
            verdict = "met" if median < target else "missed"
            row(Path(source).name, [f"{median:.3f}", f"{max(times):.3f}", verdict])
