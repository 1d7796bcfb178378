"""The bytes and operations of the colonies' kernels, by the functions of `kernels/aco/mmas/`."""

from acotui.profiling.work import Work
from acotui.workloads.pool.counts import Counts, Prices


def rework(counts: Counts, slots: int, symmetric: bool) -> Prices:
    """Its steps are its draws, each of which also looks a few trails up."""
    tariff, city = counts.tariff, counts.city
    vectors, lists = slots // tariff.team.width, (8 + city) * slots * counts.plan.cities
    drawing = tariff.streamed((8 + city) * slots, among=lists) + vectors * tariff.vector(22, 9, 2)
    looking_up = tariff.reread((4 + city) * slots) + vectors * tariff.vector(7)
    step = drawing + (3.5 if symmetric else 1.8) * looking_up + tariff.scalar(110, other=70)
    step += tariff.reread(7 * city)
    return counts.patching(tariff.scalar(260, other=130) + tariff.reread(12), steps=step)


def lay_trails(counts: Counts, slots: int) -> Work:
    """Of one city."""
    tariff = counts.tariff
    trails = tariff.fresh((8 + counts.city) * slots) + tariff.reread(3 * counts.city)
    arithmetic = slots // tariff.team.width * tariff.vector(4, 3, 2) + tariff.scalar(22, other=16)
    return trails + arithmetic
