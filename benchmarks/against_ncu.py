"""Holds times, counts and verdicts against Nsight Compute's, launch for launch, on cuda:0.

python benchmarks/against_ncu.py [FOLDER]

The same launches are made three times: alone, under ncu for its times and memory traffic, and
under ncu for the counters that need replays. ncu leaves the clocks and the caches alone.
"""

import csv
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import msgspec
from common import argument_parser, sources_of

import acotui
from acotui.devices.drivers import load_backend
from acotui.profiling.verdict import NEAR_ROOF
from acotui.runs.discovery import discover, measure
from acotui.workloads import slicer
from acotui.workloads.meter import Meter
from acotui.workloads.options import parse_options
from acotui.workloads.registry import workload_named
from acotui.workloads.two_opt import climbers, launches
from acotui.workloads.workload import Job

# None of these went into the counts' constants.
SIZES = {"a280": 280, "pcb1173": 1173}
LARGE, ONE_CLIMB = "clustered:4000", "random:20000"
FULL_CARD = {"climbers": 10**6}
# The workload, its options, and the advances before and in the sample.
METHODS = {
    "as": ("aco", {"algorithm": "as"}, 200, 1),
    "as, full rule": ("aco", {"candidates": 0}, 200, 1),
    "2opt": ("2opt", FULL_CARD, 30, 1),
    "2opt, scan": ("2opt", {**FULL_CARD, "search": "scan"}, 30, 1),
    "order": ("ga", {"crossover": "order"}, 50, 1),
}
CREW = ("2opt", {"climbers": 1}, 3000, 4)
# Their work depends on the data, and on graphs also on which team comes first.
OF_THE_DATA = [
    ("mmas", "random:1500", "aco", {}, 10, 1),
    ("eax", "random:1500", "ga", {}, 5, 1),
    ("sssp", "mesh:400", "sssp", {}, 2, 1),
    ("sssp", "rmat:18", "sssp", {}, 2, 1),
    ("floyd-warshall", "mesh:40", "apsp", {"method": "floyd-warshall"}, 1, 1),
    ("many sources", "rmat:12", "apsp", {"method": "workfront"}, 2, 1),
]
ALLOWANCE = 4_000_000
LEAST_SHARE = 0.05

TIME, TRAFFIC = "gpu__time_duration.sum", "dram__bytes.sum"
BYTES = "smsp__sass_data_bytes_mem_global.sum"
OPERATIONS = [
    f"smsp__sass_thread_inst_executed_op_{kind}_pred_on.sum" for kind in ("integer", "fp32", "fp64")
]
SHARES = {
    bound: f"{unit}_throughput.avg.pct_of_peak_sustained_elapsed"
    for bound, unit in {
        "compute": "sm_",
        "memory": "gpu__dram",
        "cache": "gpu__compute_memory",
    }.items()
}


def cases(arguments):
    sources = [*map(str, sources_of(arguments, SIZES)), LARGE]
    found = [(label, source, *method) for label, method in METHODS.items() for source in sources]
    return [*found, ("2opt, one climb", ONE_CLIMB, *CREW), *OF_THE_DATA]


def launch_all(info, jobs):
    """Gives each case's rows. No launch may depend on a clock, or they would differ under ncu."""
    device = load_backend(info.driver).open_device(info)
    from cupy.cuda import runtime

    slicer.LONGEST_SECONDS, launches.LONGEST_SECONDS = 1e6, 0
    climbers.next_slice = lambda *_: ALLOWANCE
    for _, source, name, options, before, sampled in jobs:
        workload, meter = workload_named(name), Meter(device, info.measured)
        job = Job(workload.load(source))
        given = parse_options(workload.options, options)
        module = workload.implementation(given)
        resolved = module.resolve(given, job, info)
        solver = module.start(resolved, job, meter)
        for _ in range(before):
            list(solver.advance())
        solver.report()
        meter.forget()
        # In a run, copies are rare beside launches, so here they must not weigh on a verdict.
        meter.reading = lambda buffer: device.access(buffer, False, lambda _: None)
        runtime.profilerStart()
        for _ in range(sampled):
            list(solver.advance())
        device.finish()
        runtime.profilerStop()
        solver.report()
        meter.settle()
        rows = meter.profile(0).kernels
        yield msgspec.to_builtins([each for each in rows if each.name != "copy_tour"])


def in_child(info, jobs, metrics=None):
    """Gives the rows, and ncu's figures for each launch."""
    with tempfile.TemporaryDirectory() as folder:
        log, command = Path(folder, "log"), [sys.executable, __file__, "--child", f"{folder}/rows"]
        if metrics:
            options = (
                "--profile-from-start off --clock-control none --cache-control none --csv "
                "--page raw --print-units base "
                "-k regex:_|climb|evolve|migrate|rework|breed|summarise"
            )
            wanted = "--log-file", log, "--metrics", ",".join(metrics)
            command = ["ncu", *options.split(), *wanted, *command]
        subprocess.run(command, input=msgspec.json.encode([info, jobs]), check=True)
        lines = (
            [line for line in log.read_text().splitlines() if line[:1] == '"'] if metrics else []
        )
        return json.loads(Path(folder, "rows").read_text()), list(csv.DictReader(lines))[1:]


def by_kernel(rows, figures, metrics):
    """Takes one case's launches off the front of ncu's."""
    found = defaultdict(lambda: defaultdict(list))
    for _ in range(sum(each["calls"] for each in rows)):
        launch = figures.pop(0)
        for metric in metrics:
            found[launch["Kernel Name"]][metric].append(float(launch[metric].replace(",", "")))
    return {name: {key: sum(v) / len(v) for key, v in each.items()} for name, each in found.items()}


def their_verdict(counters):
    """Its rule: the busiest unit from 60% up. The memory system's figure covers the DRAM's."""
    bound = max(SHARES, key=lambda bound: counters[SHARES[bound]])
    share = counters[SHARES[bound]] / 100
    return bound if share >= NEAR_ROOF else "no roof", share


def main():
    jobs, info = cases(argument_parser(__doc__).parse_args()), measure(discover().pick("cuda:0"))
    counted = [BYTES, *OPERATIONS, *SHARES.values()]
    alone, _ = in_child(info, jobs)
    timed_rows, times = in_child(info, jobs, [TIME, TRAFFIC])
    counted_rows, counters = in_child(info, jobs, counted)
    print(f"{info.name}. Pairs are ours / ncu's, and counts are ours over ncu's.")
    print("| Run | Kernel | µs | Bytes | Operations | MB from memory | Verdict | ncu's |")
    passes = defaultdict(list)
    for job, ours, timed, replayed in zip(jobs, alone, timed_rows, counted_rows, strict=True):
        their_times = by_kernel(timed, times, [TIME, TRAFFIC])
        their_counters = by_kernel(replayed, counters, counted)
        for row, again in zip(ours, replayed, strict=True):
            if row["time_share"] < LEAST_SHARE:
                continue
            theirs, work = their_times[row["name"]] | their_counters[row["name"]], again["work"]
            our_us, their_us = 1e3 * row["total_ms"] / row["calls"], theirs[TIME] / 1e3
            operations = sum(count for key, count in work.items() if key.endswith("_operations"))
            ratios = (
                work["requested_bytes"] / theirs[BYTES],
                operations / sum(map(theirs.get, OPERATIONS)),
            )
            verdict, share = their_verdict(theirs)
            our_share = max(row[f"{roof}_share"] or 0 for roof in ("bandwidth", "cache", "compute"))
            passes["time"].append(abs(our_us - their_us) <= max(5, 0.05 * their_us))
            passes["bytes"].append(abs(ratios[0] - 1) <= 0.2)
            passes["operations"].append(abs(ratios[1] - 1) <= 0.2)
            passes["verdict"].append(
                verdict == (row["bound"] if row["bound"] in SHARES else "no roof")
            )
            modelled_mb, measured_mb = work["modelled_memory_bytes"] / 1e6, theirs[TRAFFIC] / 1e6
            print(
                f"| {job[0]}, {Path(job[1]).stem} | {row['name']} "
                f"| {our_us:,.1f} / {their_us:,.1f} "
                f"| {ratios[0]:.2f} | {ratios[1]:.2f} "
                f"| {modelled_mb:,.0f} / {measured_mb:,.0f} "
                f"| {row['bound']}, {our_share:.0%} | {verdict}, {share:.0%} |"
            )
    print(*(f"{name}: {sum(each)} of {len(each)}" for name, each in passes.items()), sep="\n")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        job = msgspec.json.decode(sys.stdin.buffer.read(), type=tuple[acotui.DeviceInfo, list])
        Path(sys.argv[2]).write_text(json.dumps(list(launch_all(*job))))
    else:
        main()
