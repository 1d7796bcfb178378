"""The bytes and operations of the climbers' kernels, by the functions of `kernels/two_opt/`."""

from collections.abc import Mapping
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
        team, distances, cities = tariff.team, plan.distances, plan.cities
        self._is_wide = team.size > 1
        self._city = city = city_type(cities).itemsize
        self._gain = distances.length_type.itemsize
        self._entry = 8 + self._gain
        columns = plan.columns(team)
        self._strip_width = columns * team.width
        spot = 4 * distances.axes
        # A list averages a third of an entry for each city, and most of the time goes on it.
        in_use = cities * (city + (self._entry / 3 if plan.pruned else 16))
        self._far = tariff.streamed(1, tariff.working_set(in_use, plan.climbers))

        estimate = tariff.vector(1, 2 * distances.axes)
        if not distances.formula:
            estimate = tariff.vector(3, gathers=1) + tariff.scalar(other=3)
            estimate += team.width * distances.lookup(tariff, cities)
        ends = (columns + 1) * estimate
        row = ends + columns * (
            tariff.vector(0.5 * plan.pruned, 3 + 2 * plan.pruned) + tariff.scalar(other=1)
        )
        handing_on = tariff.scalar(10, other=4)
        self._block = _ROWS * (row + (16 if self._is_wide else spot + 4) * self._far)
        self._block += tariff.vector(5, 2 * columns) + tariff.scalar(3, other=9) + handing_on
        self._strip = team.width * ((columns + 1) * spot + 4 * columns) * self._far
        self._strip += tariff.vector(gathers=(columns + 1) * distances.axes + columns)
        self._strip += ends + tariff.scalar(85, other=40)

        # Of a move's two new edges, one and a half are long enough to try.
        gathering = team.width * (tariff.gathered(spot, 16 * cities) + tariff.reread(city))
        gathering += tariff.vector(gathers=1 + distances.axes)
        reach = tariff.vector(0, 9, 1) if distances.formula else estimate
        strip = (columns + 1) * gathering + columns * reach + 1.5 * (ends + row)
        strip += tariff.scalar(30, other=25) + tariff.reread(3 * (spot + city)) + handing_on
        self._new_edges = ceil(cities / self._strip_width) * strip

        tested = 6 if plan.pruned else 4
        self._batch = tariff.scalar(38, other=34) + tested * distances.arithmetic(tariff)
        # With a formula, the four cities' coordinates serve all their distances.
        lookups = tested if distances.is_table else 2
        self._suspect = lookups * distances.lookup(tariff, cities) + tariff.reread(5 * city)
        if self._is_wide and not plan.pruned:
            # A scan's suspects come in lumps that share a row, whose cities a team reads once.
            self._suspect *= 0.5
        self._suspect += tariff.scalar(5.6, other=4.4) + 0.5 * plan.pruned * self._entry * self._far
        self._layout = tariff.trips(cities) * tariff.scalar(21, 27, 0, 2, 18)
        self._layout += cities * (
            tariff.gathered(16, 16 * cities) + tariff.reread(2 * spot + 2 * city)
        )
        self._layout += cities * (city + 10) * self._far
        self._turn = tariff.scalar(55, 22, 0, 2, 30) + tariff.reread(4 * (spot + city))
        if not plan.pruned:
            self._turn = tariff.scalar(70, other=35)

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
        work += batches * self._batch + suspects * self._suspect
        work += entries / tariff.team.size * tariff.scalar(6.3, other=2.8)
        work += entries * (self._gain + self._entry / 8) * self._far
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
        each_city = 2 * (self._city + (0 if plan.pruned else 16)) * self._far
        work = swapped * each_city + moves * plan.movers * tariff.scalar(50, other=28)
        work += (
            swapped / (2 * tariff.team.size) * tariff.scalar(18, other=4.5 if plan.pruned else 20)
        )
        if events["entries_updated"]:
            # The list is updated in whole batches.
            batch = tariff.team.width * (4 if self._is_wide else 1)
            entries = events["entries_updated"] + moves * batch / 2
            updating = tariff.vector(13) + tariff.scalar(2.5, other=10)
            work += entries / tariff.team.width * updating + 2 * entries * self._entry * self._far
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
