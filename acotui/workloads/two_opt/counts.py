"""The bytes and operations of the climbers' kernels, by the functions of `kernels/two_opt/`."""

from collections.abc import Mapping
from functools import cached_property
from math import ceil, sqrt

from acotui.profiling.work import Work
from acotui.workloads.distances import city_type
from acotui.workloads.tariff import Tariff
from acotui.workloads.two_opt.plan import Plan
from acotui.workloads.two_opt.sharing import MOVES_PER_CITY

_ROWS = 8


class Counts:
    def __init__(self, plan: Plan, tariff: Tariff) -> None:
        self._plan, self._tariff = plan, tariff
        self._is_wide = tariff.team.size > 1
        self._city = city_type(plan.cities).itemsize
        self._spot = 4 * plan.distances.axes
        self._gain = plan.distances.length_type.itemsize
        self._entry = 8 + self._gain
        self._columns = plan.columns(tariff.team)
        self._strip_width = self._columns * tariff.team.width
        # A list averages a third of an entry for each city, and most of the time goes on it.
        in_use = plan.cities * (self._city + (self._entry / 3 if plan.pruned else 16))
        self._own_byte = tariff.streamed(1, tariff.working_set(in_use, plan.climbers))
        self._hand_on = tariff.scalar(10, other=4)

    @cached_property
    def _estimate(self) -> Work:
        tariff, distances = self._tariff, self._plan.distances
        if distances.formula:
            return tariff.vector(1, 2 * distances.axes)
        lookups = tariff.team.width * distances.lookup(tariff, self._plan.cities)
        return tariff.vector(3, gathers=1) + tariff.scalar(other=3) + lookups

    @cached_property
    def _start_row(self) -> Work:
        return (self._columns + 1) * self._estimate

    @cached_property
    def _try_row(self) -> Work:
        tariff, pruned = self._tariff, self._plan.pruned
        move = tariff.vector(0.5 * pruned, 3 + 2 * pruned) + tariff.scalar(other=1)
        return self._start_row + self._columns * move

    @cached_property
    def _block(self) -> Work:
        tariff = self._tariff
        waypoint = (16 if self._is_wide else self._spot + 4) * self._own_byte
        once = tariff.vector(5, 2 * self._columns) + tariff.scalar(3, other=9) + self._hand_on
        return _ROWS * (self._try_row + waypoint) + once

    @cached_property
    def _strip(self) -> Work:
        """Taking one up, before its blocks."""
        tariff = self._tariff
        values = (self._columns + 1) * self._plan.distances.axes + self._columns
        loading = tariff.vector(gathers=values) + 4 * values * tariff.team.width * self._own_byte
        return loading + self._start_row + tariff.scalar(85, other=40)

    @cached_property
    def _new_edges(self) -> Work:
        """Of a move's two, one and a half are long enough to try."""
        tariff, distances, cities = self._tariff, self._plan.distances, self._plan.cities
        city = tariff.gathered(self._spot, 16 * cities) + tariff.reread(self._city)
        end = tariff.team.width * city + tariff.vector(gathers=1 + distances.axes)
        reach = tariff.vector(0, 9, 1) if distances.formula else self._estimate
        strip = (self._columns + 1) * end + self._columns * reach
        strip += 1.5 * (self._start_row + self._try_row) + self._hand_on
        strip += tariff.scalar(30, other=25) + tariff.reread(3 * (self._spot + self._city))
        return ceil(cities / self._strip_width) * strip

    @cached_property
    def _examine(self) -> Work:
        """The arithmetic of one suspect in each lane."""
        distance = self._plan.distances.arithmetic(self._tariff)
        return self._tariff.scalar(38, other=34) + (6 if self._plan.pruned else 4) * distance

    @cached_property
    def _suspect(self) -> Work:
        plan, tariff = self._plan, self._tariff
        # With a formula, the four cities' coordinates serve all their distances.
        lookups = (6 if plan.pruned else 4) if plan.distances.is_table else 2
        reads = lookups * plan.distances.lookup(tariff, plan.cities) + tariff.reread(5 * self._city)
        if self._is_wide and not plan.pruned:
            # A scan's suspects come in lumps that share a row, whose cities a team reads once.
            reads *= 0.5
        listing = 0.5 * plan.pruned * self._entry * self._own_byte
        return tariff.scalar(5.6, other=4.4) + reads + listing

    @cached_property
    def _layout(self) -> Work:
        tariff, cities = self._tariff, self._plan.cities
        city = tariff.gathered(16, 16 * cities) + tariff.reread(2 * (self._spot + self._city))
        city += (self._city + 10) * self._own_byte
        return cities * city + tariff.trips(cities) * tariff.scalar(21, 27, special=2, other=18)

    @cached_property
    def _turn(self) -> Work:
        tariff = self._tariff
        if not self._plan.pruned:
            return tariff.scalar(70, other=35)
        new_edges = tariff.reread(4 * (self._spot + self._city))
        return tariff.scalar(55, 22, special=2, other=30) + new_edges

    def look(self, events: Mapping[str, int]) -> Work:
        plan, tariff = self._plan, self._tariff
        blocks, suspects, turns = events["blocks"], events["suspects"], events["turns"]
        edges = plan.cities
        if plan.pruned and events["layouts"]:
            edges = min(
                edges, ceil(sqrt(2 * _ROWS * self._strip_width * blocks / events["layouts"]))
            )
        strips = blocks / ((edges + self._strip_width) / 2 / _ROWS)
        if plan.crew > 1:
            strips += min(blocks, plan.crew * (events["layouts"] if plan.pruned else turns))
        # About half of all turns that try new edges end with a queue that is not full.
        batches = min(suspects, suspects / tariff.team.size + events["new_edge_sweeps"] / 2)
        entries = events["entries_updated"]
        work = blocks * self._block + strips * self._strip + turns * plan.crew * self._turn
        work += events["new_edge_sweeps"] * self._new_edges + events["layouts"] * self._layout
        work += batches * self._examine + suspects * self._suspect
        work += entries / tariff.team.size * tariff.scalar(6.3, other=2.8)
        work += entries * (self._gain + self._entry / 8) * self._own_byte
        # A round goes over each climber's memory many times.
        room = plan.climbers * plan.cities * (16 + 2 * self._city + plan.pruned * self._entry)
        launches = chain = events["turns_in_a_row"]
        if plan.crew == 1:
            # A launch may hold several climbs, which do not wait for each other's results.
            launches = events["rounds"]
            chain = min(chain, int(launches * MOVES_PER_CITY * plan.cities))
        touched = min(work.requested_bytes, room * launches)
        return work + Work(distinct_bytes=touched, dependent_steps=plan.pruned * chain)

    def act(self, events: Mapping[str, int]) -> Work:
        plan, tariff = self._plan, self._tariff
        swapped, moves = events["cities_swapped"], max(0, events["turns"] - 2 * events["layouts"])
        each_city = 2 * (self._city + (0 if plan.pruned else 16)) * self._own_byte
        work = swapped * each_city + moves * plan.movers * tariff.scalar(50, other=28)
        work += (
            swapped / (2 * tariff.team.size) * tariff.scalar(18, other=4.5 if plan.pruned else 20)
        )
        if events["entries_updated"]:
            # The list is updated in whole batches.
            batch = tariff.team.width * (4 if self._is_wide else 1)
            entries = events["entries_updated"] + moves * batch / 2
            updating = tariff.vector(13) + tariff.scalar(2.5, other=10)
            work += (
                entries / tariff.team.width * updating + 2 * entries * self._entry * self._own_byte
            )
        return work

    def joining(self, climber_bytes: int, find_bytes: int) -> tuple[Work, Work]:
        """What each launch of a crew's two kernels spends on passing the climbers' state along."""
        plan, tariff = self._plan, self._tariff
        looker = tariff.scalar(8, other=120) + tariff.reread(climber_bytes + find_bytes)
        mover = tariff.trips(plan.crew) * tariff.scalar(8.5, other=7) + tariff.scalar(60, other=60)
        mover += tariff.reread(climber_bytes + plan.crew * find_bytes)
        state = tariff.fresh(climber_bytes) + Work(distinct_bytes=plan.crew * find_bytes)
        return plan.climbers * (plan.crew * looker + state), plan.climbers * (
            plan.movers * mover + state
        )

    def copy_tour(self) -> Work:
        tariff, cities = self._tariff, self._plan.cities
        return tariff.fresh(2 * self._city * cities) + tariff.trips(cities) * tariff.scalar(
            7, other=4
        )
