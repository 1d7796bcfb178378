"""The bytes and operations of the colony's kernels, by the functions of `kernels/aco/`."""

from collections.abc import Mapping
from functools import lru_cache
from math import ceil

from acotui.profiling.work import Work
from acotui.workloads.aco.plan import EVENTS, TALLY, WALK, Plan
from acotui.workloads.memory import rounded_up
from acotui.workloads.tariff import Tariff


class Counts:
    def __init__(self, plan: Plan, tiles: int, tariff: Tariff) -> None:
        self._plan, self._tiles, self._tariff = plan, tiles, tariff
        self._is_wide = plan.team.size > 1
        # Whether the open set has a bit for each city, and not a byte.
        self._has_bits = plan.stride > 4096 and plan.team.vector_width == 1
        self._weights_bytes = 4 * plan.cities * plan.stride
        self._list_vectors = plan.slots // plan.team.width
        self._nearby_step = (
            tariff.streamed(6 * plan.slots, among=6 * plan.slots * plan.cities)
            + self._list_vectors * tariff.vector(22, 7, 2.4, gathers=1)
            + tariff.scalar(15, other=14)
        )
        self._block = tariff.streamed(128, among=self._weights_bytes)
        self._scan_of = lru_cache(self._scan)

    def _batched_trips(self, count: int) -> int:
        return rounded_up(self._tariff.trips(count), 8 if self._is_wide else 1)

    def build_tours(self, ants: int) -> Work:
        """As if the favourites settled every step."""
        plan, tariff = self._plan, self._tariff
        cities, distances = plan.cities, self._weights_bytes * plan.distance_bytes / 4
        spin = tariff.scalar(29, other=14) if self._has_bits else tariff.scalar(15.6, other=11.3)
        # A step's link is written, and read back to find its distance.
        link = tariff.scattered(4, within=4 * cities) + tariff.overwritten(4)
        step = spin + tariff.reread(32 + self._is_wide) + link
        step += tariff.gathered(plan.distance_bytes, among=distances)
        ant = cities * step + tariff.trips(cities) * tariff.scalar(45, other=17)
        tables = (32 + 6 * plan.slots) * cities + min(
            distances, ants * cities * plan.distance_bytes
        )
        shared = Work(distinct_bytes=tables + 4 * ants * cities, dependent_steps=cities)
        return ants * (ant + tariff.scalar(150, other=110)) + shared

    def slow_steps(self, events: Mapping[str, int]) -> Work:
        """What ants have reported beyond that."""
        nearby_steps, scans, blocks = (events[name] for name in EVENTS[:3])
        work = nearby_steps * self._nearby_step + blocks * self._block
        if scans:
            work += scans * self._scan_of(round(blocks / scans, 1))
        # Ants scan the same rows, so this is the most that they can have touched.
        return work + Work(distinct_bytes=min(128 * blocks, events["steps"] * self._weights_bytes))

    def _scan(self, blocks: float) -> Work:
        """Of so many blocks, but for their own bytes."""
        plan, tariff = self._plan, self._tariff
        width, all_blocks, places = plan.team.width, plan.stride // 32, 32 * blocks
        padding = 0.0
        if self._is_wide:
            # A team loads whole stretches, and past the row's end reads its last block again.
            stretch = min(
                rounded_up(plan.stride, 4 * width), (16 if plan.full_rule else 32) * width
            )
            places = stretch * min(max(1, places / stretch + 0.5), ceil(plan.stride / stretch))
            padding = 128 * (places - 32 * blocks) / (4 * width)
        work = tariff.reread(padding) + tariff.trips(all_blocks) * tariff.scalar(11, other=9)
        if plan.bounded_scans:
            work += tariff.streamed(4 * all_blocks, among=self._weights_bytes / 32)
        bit_tests = tariff.scalar(3 * self._has_bits)
        if not plan.full_rule:
            compared = tariff.vector(2, 2) + tariff.scalar(1.3, other=2.3) + bit_tests
            return work + places / width * compared + tariff.scalar(8, other=6)
        summed = tariff.vector(2, 5.1, 1.1) + tariff.scalar(2.8, other=1) + bit_tests
        column = (
            tariff.vector(25, 6, 2, gathers=3)
            + tariff.scalar(9, other=15)
            + tariff.reread(4 * width)
        )
        choice = tariff.vector(25, 19, 4.4) + tariff.scalar(14, other=17)
        # About three scans in four end in one column's draw.
        return (
            work + places / width * summed + choice + 0.75 * ceil(32 * blocks / width**2) * column
        )

    def keep_best(self, ants: int) -> Work:
        tariff = self._tariff
        loop = self._batched_trips(ants) * tariff.scalar(14, 1, other=12)
        tallying = tariff.scalar(93, 5, other=97) + tariff.fresh(TALLY.itemsize)
        return loop + tallying + tariff.fresh(ants * WALK.itemsize)

    def kept_tour(self) -> Work:
        tariff, cities = self._tariff, self._plan.cities
        return tariff.fresh(6 * cities) + tariff.trips(cities) * tariff.scalar(7, other=2.3)

    def update_trails(self, ants: int, reweigh: bool, rows: int) -> Work:
        plan, tariff, tiles = self._plan, self._tariff, self._tiles
        deposit = tariff.scalar((14 + 13 / tiles) * (1 if plan.symmetric else 0.7), 1, other=20)
        row = tiles * self._batched_trips(ants) * deposit
        row += tariff.fresh(4 * ants) + tariff.reread(4 * ants * (2 * tiles - 1))
        width = plan.team.width
        cells = tariff.vector(1, 3.5) + tariff.scalar(18, other=10) + tariff.fresh(8 * width)
        if reweigh:
            cells += tariff.vector(2, 4.7, 2) + tariff.fresh(plan.distance_bytes * width)
            cells += tariff.overwritten(4 * width)
            favourites = tariff.vector(25, 50, 2) + tariff.scalar(32, other=58)
            row += self._list_vectors * favourites + tariff.fresh(6 * plan.slots + 32)
            row += tariff.reread(14 * plan.slots)
        if reweigh and plan.full_rule:
            cells += tariff.vector(0, 4, 1) + tariff.scalar(7, other=3) + tariff.reread(8 * width)
        if reweigh and plan.bounded_scans:
            cells += tariff.vector(0, 2) + tariff.reread(4 * width)
        return rows * (row + plan.stride / width * cells)
