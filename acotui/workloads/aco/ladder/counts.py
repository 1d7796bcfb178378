"""The bytes and operations of the ladder's kernels, by the functions of `kernels/aco/ladder/`."""

from collections.abc import Mapping

from msgspec.structs import replace

from acotui.profiling.work import Work
from acotui.workloads.aco.ladder.plan import GENERATOR_WORDS, SUMMARY, TILE, WALK, Plan
from acotui.workloads.tariff import Tariff


class Counts:
    def __init__(self, plan: Plan, tariff: Tariff) -> None:
        self._plan, self._tariff = plan, tariff
        self._cells, self._width = plan.cities * plan.stride, plan.team.width
        # What an ant reads to know one edge's weight.
        self._edge_bytes = 4 if plan.stored_weights else 4 + plan.distance_bytes
        self._visited_bytes = 0 if plan.local_visited else 1
        self._edge_weight = tariff.vector(0, 6, 3)

    def _of_ant(self, integer: float = 0, floats: float = 0, other: float = 0) -> Work:
        """Instructions of one ant, be it a thread or a team."""
        lanes = 1 if self._plan.team_per_ant else 1 / self._plan.team.size
        return lanes * self._tariff.scalar(integer, floats, other=other)

    def weigh_edges(self, rows: int) -> Work:
        tariff, width = self._tariff, self._width
        cells = self._edge_weight + tariff.vector(1, 2) + tariff.scalar(4, other=5)
        cells += tariff.fresh((4 + self._plan.distance_bytes) * width)
        return rows * self._plan.stride / width * (cells + tariff.overwritten(4 * width))

    def _open_weight(self) -> Work:
        """But for the bytes of the weight."""
        plan = self._plan
        work = self._of_ant(6 if plan.local_visited else 2, 2, other=2.5)
        if not plan.stored_weights:
            # A CPU spends a whole vector's instructions on the one value.
            floats = self._edge_weight.float_operations / plan.team.vector_width
            work += replace(self._edge_weight, float_operations=floats) * (1 / plan.team.size)
        return work + self._tariff.reread(self._visited_bytes)

    def _row(self) -> Work:
        """A thread's pass over the open weights of all cities."""
        size, among = self._plan.cities, self._edge_bytes * self._cells
        return size * self._open_weight() + self._tariff.streamed(self._edge_bytes * size, among)

    def _choice(self) -> Work:
        """Of one city, but for what the ants count."""
        plan, tariff = self._plan, self._tariff
        if plan.team_per_ant:
            bid = tariff.vector(13, 11, 2) + tariff.scalar(3, other=3)
            row = tariff.streamed(4 * plan.stride, among=4 * self._cells)
            return plan.stride / self._width * bid + row + tariff.scalar(8, other=8)
        number = self._of_ant(11, 2, other=4)
        if not plan.inline_generator:
            number += self._of_ant(other=12) + tariff.reread(8 * GENERATOR_WORDS)
        if not plan.nearby:
            return number + self._row()
        listed = plan.cities * plan.nearby
        # Of the matrix, only the listed cities' words are in use, each with its sector of a line.
        weight = tariff.gathered(4, among=min(32 * listed, 4 * self._cells))
        sector = self._open_weight() + self._of_ant(2, other=1) + weight
        return number + plan.nearby * sector + tariff.streamed(2 * plan.nearby, among=2 * listed)

    def build_tours(self, first: int, count: int) -> Work:
        plan, tariff = self._plan, self._tariff
        choices = count - (first + count == plan.cities)
        edge = self._of_ant(10, other=6) + tariff.reread(self._visited_bytes)
        edge += tariff.gathered(plan.distance_bytes, among=plan.distance_bytes * self._cells)
        ant = choices * self._choice() + count * edge + tariff.overwritten(2 * count)
        ant += self._of_ant(70, other=30) + tariff.fresh(2 * WALK.itemsize)
        if plan.local_visited:
            ant += first * self._of_ant(5, other=3) + tariff.reread(2 * first)
        elif first == 0:
            ant += tariff.overwritten(plan.cities)
        rows = min(plan.cities, plan.ants * count)
        row_bytes = 6 * plan.nearby or self._edge_bytes * plan.cities
        shared = Work(distinct_bytes=rows * row_bytes, dependent_steps=count)
        return (plan.ants * ant + shared) * bool(count)

    def counted_by_ants(self, events: Mapping[str, int]) -> Work:
        """The wheels' second passes, and the scans of whole rows."""
        plan, tariff = self._plan, self._tariff
        sector = self._open_weight() + self._of_ant(1 + 2 * bool(plan.nearby), 2, other=2)
        sector += tariff.reread(self._edge_bytes + 2 * bool(plan.nearby))
        scan = self._row() + plan.cities * self._of_ant(floats=1, other=1)
        return events["sectors"] * sector + events["scans"] * scan

    def kept_tour(self) -> Work:
        tariff, cities = self._tariff, self._plan.cities
        return tariff.trips(cities) * tariff.scalar(3, other=3) + tariff.fresh(4 * cities)

    def rank_tours(self) -> Work:
        """With the step's best tour kept once. A record is kept twice."""
        ants, tariff = self._plan.ants, self._tariff
        work = tariff.trips(ants) * tariff.scalar(14, 6, special=1, other=10) + self.kept_tour()
        work += tariff.fresh(12 * ants + SUMMARY.itemsize) + tariff.reread(8 * ants)
        return work + tariff.scalar(60, other=50)

    def _tour(self) -> tuple[Work, int]:
        """What a team's tiles of one tour cost, and the bytes of that tour with its amount."""
        plan, tariff = self._plan, self._tariff
        tiles = -(-plan.cities // TILE)
        staging = plan.tiled * tariff.trips(plan.cities + tiles) * tariff.scalar(2, other=3)
        if tariff.team.vector_width > 1:
            staging *= 1 / tariff.team.vector_width
        return staging + tiles * tariff.scalar(6, other=4), 2 * (plan.cities + tiles) + 4

    def scatter(self, ants: int) -> Work:
        plan, tariff = self._plan, self._tariff
        tiles, tour_bytes = self._tour()
        additions = plan.cities * (1 + plan.symmetric)
        # Ants keep to short edges, so few lines of a row are in use.
        in_use = min(4 * self._cells, 1024 * plan.cities)
        addition = tariff.gathered(4, among=in_use) + tariff.reread(4)
        ant = tariff.trips(plan.cities) * tariff.scalar(4 + 3 * plan.symmetric, other=5)
        ant += tiles + tariff.fresh(tour_bytes) + additions * addition
        return ants * (ant + tariff.reread(0 if plan.tiled else 2 * plan.cities))

    def gather(self, teams: int, ants: int) -> Work:
        """The lanes of a team read the same city at once, which counts as one read."""
        plan, tariff = self._plan, self._tariff
        tiles, tour_bytes = self._tour()
        directions, written = 1 + plan.symmetric, self._width * (1 + plan.halved)
        # A CPU must first spread each index over a vector.
        compared = tariff.vector(2) + tariff.scalar(1, other=tariff.team.vector_width > 1)
        edge = directions * compared + tariff.scalar(other=1.25)
        team = ants * (plan.cities * edge + tiles) + tariff.fresh(8 * written)
        team += tariff.streamed(ants * tour_bytes, among=ants * tour_bytes)
        team += tariff.team.vector_width * tariff.scalar(16, other=6)
        return teams * team + Work(distinct_bytes=ants * tour_bytes)

    def evaporate(self, rows: int) -> Work:
        tariff, width = self._tariff, self._width
        cells = tariff.vector(0, 4) + tariff.scalar(4, other=5) + tariff.fresh(16 * width)
        return rows * self._plan.stride / width * cells
