"""Prices what a kernel does on one device, in the terms that its source is written in.

Instructions are those of one trip round a loop, as NVIDIA's compiler makes it. `other` stands for
loads, stores, moves, selects and branches.
"""

from collections.abc import Callable
from math import ceil, exp

from msgspec.structs import replace

from acotui.devices.info import DeviceInfo
from acotui.devices.teams import TeamShape, resident_teams
from acotui.profiling.roofs import Roofs
from acotui.profiling.work import Work

# A CPU needs fewer scalar instructions than a GPU, since its loads work out their own addresses.
_CPU_SHARE_OF_SCALARS = 0.85
# What a root or a logarithm takes in `kernels/portable/vectors.h`.
_VECTOR_INSTRUCTIONS_OF_SPECIAL = 11
_INSTRUCTIONS_OF_GATHERED_ELEMENT = 3
# The least that a cache fetches.
_SECTOR_BYTES = {"CPU": 64, "GPU": 32}
_MERGED_BYTES = 64


class Tariff:
    def __init__(
        self, device: DeviceInfo, team: TeamShape, roofs: Roofs | None, footprint: int
    ) -> None:
        """`footprint` is the bytes of all the run's buffers."""
        self.team, self._device, self._roofs, self._footprint = team, device, roofs, footprint
        self.is_cpu = device.kind == "CPU"
        self._sector = _SECTOR_BYTES["CPU" if self.is_cpu else "GPU"]

    def trips(self, count: float) -> int:
        """Of a loop in which each lane takes one item at a time."""
        return ceil(count / self.team.size)

    def scalar(
        self,
        integer: float = 0,
        floats: float = 0,
        doubles: float = 0,
        special: float = 0,
        other: float = 0,
    ) -> Work:
        """Instructions that every lane of a team takes once."""
        if self.is_cpu:
            integer, other = _CPU_SHARE_OF_SCALARS * integer, _CPU_SHARE_OF_SCALARS * other
        return self.team.size * Work(
            float_operations=floats,
            double_operations=doubles,
            integer_operations=integer,
            special_operations=special,
            instructions=integer + floats + doubles + special + other,
        )

    def lane(self, integer: float, other: float) -> Work:
        """Instructions that one lane takes once."""
        return self.scalar(integer, other=other) * (1 / self.team.size)

    def vector(
        self, integer: float = 0, floats: float = 0, special: float = 0, gathers: float = 0
    ) -> Work:
        """As `scalar`, on a vector in each lane. A CPU gathers one element by element."""
        piecing = 0.0
        if self.team.vector_width > 1:
            piecing = _INSTRUCTIONS_OF_GATHERED_ELEMENT * gathers * self.team.vector_width
            floats, special = floats + _VECTOR_INSTRUCTIONS_OF_SPECIAL * special, 0
        values = self.team.width
        return Work(
            float_operations=floats * values,
            integer_operations=integer * values,
            special_operations=special * values,
            instructions=(integer + floats + special + piecing) * self.team.size,
        )

    def working_set(self, bytes_each: float, teams: int) -> float:
        """What teams with memory of their own need in one cache at once."""
        if self.is_cpu and bytes_each <= (self._device.l2_cache_bytes or 0):
            return bytes_each
        return bytes_each * min(teams, resident_teams(self._device))

    def reread(self, size: float) -> Work:
        """Bytes that were in use a moment ago, and so lie in the nearest cache."""
        return Work(requested_bytes=size)

    def fresh(self, size: float) -> Work:
        """Bytes that the launch meets once. Since the last, all other buffers have had a turn."""
        moving = self._in_lines(size, self._footprint, Roofs.missed_in_turn)
        return moving + Work(distinct_bytes=size)

    def overwritten(self, size: float) -> Work:
        """Fresh bytes that are written and not read. A CPU fetches their lines all the same."""
        fetching = replace(self.fresh(size * self.is_cpu), requested_bytes=0, distinct_bytes=0)
        return self.fresh(size) + fetching

    def streamed(self, size: float, among: float) -> Work:
        """Bytes in whole lines, from anywhere in a working set."""
        return self._in_lines(size, among, Roofs.missed_at_random)

    def _in_lines(self, size: float, among: float, miss: Callable[[Roofs, float], float]) -> Work:
        if not (roofs := self._roofs):
            return self.reread(size)
        missed = size * miss(roofs, among)
        return Work(
            requested_bytes=size,
            modelled_memory_bytes=missed,
            modelled_memory_seconds=missed / roofs.memory,
            modelled_streaming_seconds=size / max(roofs.stream(among), roofs.last_cache),
        )

    def gathered(self, size: int, among: float) -> Work:
        """One read from anywhere in a working set, far from the other lanes' reads."""
        if not (roofs := self._roofs):
            return self.reread(size)
        missed, seconds = roofs.missed_at_random(among), 1 / roofs.gather(among)
        # A set that misses at all is paced by its misses.
        in_memory = seconds * min(1.0, 2 * missed)
        return Work(
            requested_bytes=size,
            modelled_memory_bytes=missed * self._sector,
            modelled_memory_seconds=in_memory,
            modelled_scattered_seconds=seconds - in_memory,
        )

    def scattered(self, size: int, within: float) -> Work:
        """One write to anywhere in the team's own array. Lanes that land close share one."""
        crowding = self.team.size * _MERGED_BYTES / within
        share = (1 - exp(-crowding)) / crowding
        seconds = share / self._roofs.scatters if self._roofs else 0
        return Work(requested_bytes=size, modelled_scattered_seconds=seconds)
