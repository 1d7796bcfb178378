"""The bytes and operations of edge assembly, by the functions of `kernels/genetic/eax/`."""

from acotui.profiling.work import Work
from acotui.workloads.pool.counts import Counts, Prices


def pair_parents(counts: Counts, children: int) -> Prices:
    tariff, city, cities = counts.tariff, counts.city, counts.plan.cities
    # A's order is streamed, B's two arrays are read in runs, and the marks are written.
    comparing = tariff.fresh((3 * city + 1) * cities) + cities * counts.lane(36, 22, 3.2 * city)
    team = comparing + counts.booking + tariff.scalar(190, other=40) + tariff.reread(4 * children)
    efforts = {"steps": counts.lane(26, 20, 5.5 + 2 * city), "lookups": counts.lane(8, 6, 1 + city)}
    return counts.prices(team, efforts, 0)


def breed(counts: Counts) -> Prices:
    """Its steps are the edges whose counters it reads."""
    team = counts.tariff.scalar(25, other=15) + counts.tariff.reread(8) - counts.booking
    child = counts.booking + counts.tariff.scalar(260, other=120) + counts.tariff.reread(24)
    steps = counts.lane(24, 14, 12 + 2 * counts.city)
    return counts.patching(team, patches=child, steps=steps, swaps=counts.lane(4, 3, 5))


def count_edges(counts: Counts) -> Work:
    """Of one member."""
    return counts.plan.cities * counts.lane(13, 4, 8 + 2 * counts.city)
