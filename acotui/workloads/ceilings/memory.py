"""The probes of `kernels/ceilings/memory.cl`."""

import numpy as np

from acotui.devices.device import Buffer, Defines, Device
from acotui.devices.teams import TeamShape
from acotui.workloads.ceilings.probe import Bench, Probe, Sampler

_MULTIPLIER, _INCREMENT = 1664525, 1013904223
_PAGE_WORDS, _STREAMS = 1024, 8
_SMALLEST_SET, _CHASED_IN_CACHE = 2**14, 2**10
_LEAST_BYTES, _MOST_BYTES = 2**28, 2**30
# A core sees only its own share of a large CPU's last cache, which has up to this much for each.
_CACHE_PER_CORE = 2**22
# Enough to keep a GPU's stores busy, with pages that all stay in its cache.
_TEAMS_WITH_PAGES_PER_UNIT = 16
WORD = np.dtype(np.uint32)


def _piece_words(team: TeamShape) -> int:
    return max(128, 4 * team.size)


def defines(team: TeamShape) -> Defines:
    piece = _piece_words(team)
    return {
        "MULTIPLIER": f"{_MULTIPLIER}u",
        "INCREMENT": f"{_INCREMENT}u",
        "PAGE_WORDS": _PAGE_WORDS,
        "STREAMS": _STREAMS,
        "PIECE_WORDS": piece,
        # A CPU's prefetchers need long streams. A GPU's teams must not read in step.
        "STREAM_WORDS": 2**14 if team.size == 1 else piece,
    }


def largest_set(device: Device) -> Buffer:
    """Its size is a power of two that outruns the last cache."""
    info = device.info
    cache = max(info.l3_cache_bytes or 0, _CACHE_PER_CORE * info.compute_units)
    wanted = _MOST_BYTES if info.kind == "discrete GPU" else max(_LEAST_BYTES, 6 * cache)
    fitting = min(wanted, _MOST_BYTES, info.max_allocation_bytes, info.memory_bytes // 8)
    return device.allocate(((1 << fitting.bit_length() - 1) // 4,), WORD)


def fill(bench: Bench, words: Buffer) -> None:
    pages = words.nbytes // 4 // _PAGE_WORDS
    teams = min(bench.teams, pages)
    probe = Probe(bench, "fill", bench.kernel("fill", words), teams, 0, 0, rounds=pages // teams)
    probe.launch(timed=False)


def one_pass(bench: Bench, words: Buffer, size: int) -> tuple[Probe, int]:
    """Reads the first `size` bytes at least once. Gives the bytes of a team's round too."""
    piece = _piece_words(bench.device.team)
    sum_of_round = _STREAMS * sum(index * _MULTIPLIER + _INCREMENT for index in range(piece))
    probe = Probe(
        bench, "bandwidth", bench.kernel("stream", words), bench.teams, size // 4 - 1, sum_of_round
    )
    round_bytes = 4 * _STREAMS * piece
    probe.rounds = max(1, size // (bench.teams * round_bytes))
    return probe, round_bytes


class WorkingSets:
    def __init__(self, bench: Bench, words: Buffer) -> None:
        self._bench, self.words = bench, words
        fill(bench, words)
        doublings = (self.words.nbytes // _SMALLEST_SET).bit_length()
        self.sizes = [_SMALLEST_SET << doubling for doubling in range(doublings)]

    def stream(self, size: int) -> Sampler:
        probe, round_bytes = one_pass(self._bench, self.words, size)
        # In a second pass, some of the largest set would come from a cache.
        if size < self.words.nbytes:
            probe.lasting(self._bench.launch_seconds / 2)
        return probe.rate(round_bytes, "GB/s")

    def gather(self, size: int) -> Sampler:
        bench = self._bench
        reads = _STREAMS * bench.device.team.size
        kernel = bench.kernel("gather", self.words)
        probe = Probe(bench, "gather", kernel, bench.teams, size // 4 - 1, reads * _INCREMENT)
        return probe.lasting(bench.launch_seconds / 2).rate(reads, "G/s")

    def latency(self, in_cache: bool) -> Sampler:
        bench, size = self._bench, _CHASED_IN_CACHE if in_cache else self.words.nbytes
        probe = Probe(bench, "latency", bench.kernel("chase", self.words), 1, size // 4 - 1, 1)
        probe.lasting(bench.launch_seconds)
        return Sampler(lambda: 1e9 * probe.seconds_of_round(), "ns")


def samplers(bench: Bench, sets: WorkingSets, thorough: bool) -> dict[str, Sampler]:
    device = bench.device
    few = min(bench.teams, device.info.compute_units * _TEAMS_WITH_PAGES_PER_UNIT)
    pages = device.allocate((few, _PAGE_WORDS), WORD)

    def on_pages(name: str, teams: int, sum_of_round: int) -> Probe:
        probe = Probe(bench, name, bench.kernel(name, pages), teams, _PAGE_WORDS - 1, sum_of_round)
        return probe.lasting(bench.launch_seconds)

    found = {"scatter": on_pages("scatter", few, _PAGE_WORDS).rate(_PAGE_WORDS, "G/s")}
    if thorough:
        local = on_pages("local_memory", bench.even_teams, _PAGE_WORDS)
        found |= {
            "local_memory": local.rate(4 * _PAGE_WORDS, "GB/s"),
            "atomics": on_pages("atomics", few, device.team.size).rate(device.team.size, "G/s"),
            "cache_latency": sets.latency(in_cache=True),
            "memory_latency": sets.latency(in_cache=False),
        }
    return found
