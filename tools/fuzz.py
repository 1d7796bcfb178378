"""Feeds damaged files, graphs or records to acotui, and lists each kind of crash once."""

import argparse
import itertools
import os
import random
import resource
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import damage
import graph_files

TARGETS = {
    "files": (damage.damaged_file, damage.use_file),
    "graphs": (graph_files.damaged_graph, graph_files.use_graph),
    "records": (damage.damaged_record, damage.use_record),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    make, use = TARGETS[arguments.target]
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
    warnings.simplefilter("error", RuntimeWarning)
    deadline, crashes, opened = time.monotonic() + arguments.seconds, set(), 0
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ACOTUI_HISTORY"] = folder
        for seed in itertools.count(arguments.first_seed):
            try:
                opened += use(make(random.Random(seed)), Path(folder))
            except Exception as error:
                frames = traceback.extract_tb(error.__traceback__)
                ours = [each for each in frames if "site-packages" not in each.filename][-3:]
                where = " ".join(f"{Path(each.filename).name}:{each.lineno}" for each in ours)
                if where not in crashes:
                    crashes.add(where)
                    print(f"seed {seed}: {where}: {error!r:.150}", flush=True)
            if time.monotonic() > deadline:
                break
    print(f"{seed + 1 - arguments.first_seed:,} tried, {opened:,} opened, {len(crashes)} crashes")
    return bool(crashes)


if __name__ == "__main__":
    sys.exit(main())
