"""Measures each device's ceilings from cold caches, beside clpeak's.

python benchmarks/ceilings.py [--device ID] [--clpeak PATH]
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from common import argument_parser, devices, figure, row

from acotui.runs.discovery import measure

# Our probe, and the test of clpeak's whose best figure it is held against.
TESTS = {
    "memory": "global-memory-bandwidth",
    "local_memory": "local-memory-bandwidth",
    "fp32": "single-precision-compute",
    "fp64": "double-precision-compute",
    "integer": "integer-compute",
    "pageable": "transfer-bandwidth",
    "round_trip": "kernel-launch-latency",
}
# It reads a smaller set on a CPU, and of its transfers and latencies these are the like of ours.
CPU_SET_BYTES = 2**27
METRICS = {"pageable": "enqueuewritebuffer", "round_trip": "roundtrip"}


def clpeak_figures(clpeak, info):
    with tempfile.TemporaryDirectory() as folder:
        results, driver = Path(folder, "results.json"), Path(folder, "only.icd")
        driver.write_text(info.driver.library)
        others = {key: value for key, value in os.environ.items() if key != "OCL_ICD_FILENAMES"}
        tests = [f"--{test}" for test in TESTS.values()]
        subprocess.run(
            [clpeak, *tests, "--max-time", "100", "--json-file", results],
            env={**others, "OCL_ICD_VENDORS": f"{folder}/"},
            capture_output=True,
            check=True,
        )
        entries = [each for each in json.loads(results.read_text())["entries"] if each.get("value")]
    if not entries:
        sys.exit(f"clpeak gave no figures for {info.id}")
    return {
        probe: max(
            (
                each["value"]
                for each in entries
                if each["test"].replace("_", "-") == test
                and each["metric"].lower().startswith(METRICS.get(probe, ""))
            ),
            default=None,
        )
        for probe, test in TESTS.items()
    }


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--clpeak", help="version 2, which is run on each OpenCL device")
    arguments, peer = parser.parse_args(), {}
    for info in sorted(devices(arguments), key=lambda info: info.api == "cuda"):
        seconds = []
        for _ in range(2):
            started = perf_counter()
            ceilings = measure(info).measured
            seconds.append(perf_counter() - started)
        print(f"{info.id} {info.name}: {seconds[0]:.1f} s cold, then {seconds[1]:.1f} s")
        if arguments.clpeak and info.api == "opencl":
            peer[info.hardware] = clpeak_figures(arguments.clpeak, info)
        theirs = peer.get(info.hardware, {})
        row("", ["measured", "theoretical", "clpeak", "ratio"])
        probes = {
            name: getattr(ceilings.probes, name) for name in ceilings.probes.__struct_fields__
        }
        if info.kind == "CPU":
            [probes["memory, 128 MiB"]] = [
                each.stream for each in ceilings.levels if each.bytes == CPU_SET_BYTES
            ]
            theirs = {**theirs, "memory, 128 MiB": theirs.get("memory")}
        for name, found in probes.items():
            if found:
                ours = f"{figure(found.value)} ±{found.error / found.value:.1%}"
                against = (
                    [figure(other), f"{found.value / other:.2f}"]
                    if (other := theirs.get(name))
                    else []
                )
                row(f"{name}, {found.unit}", [ours, figure(found.theoretical), *against])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as caches:
        os.environ.update(XDG_CACHE_HOME=caches, CUPY_CACHE_DIR=caches, CUDA_CACHE_PATH=caches)
        main()
