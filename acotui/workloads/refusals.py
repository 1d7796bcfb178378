"""Instances that no tour solver takes."""

from acotui.errors import InputError
from acotui.problems.cities import Cities


def check_solvable(cities: Cities) -> None:
    if cities.fixed_edges:
        raise InputError(
            f"{cities.name} has fixed edges, which the solvers cannot honour; "
            "remove its FIXED_EDGES_SECTION to solve it without them"
        )
    if cities.weights is not None and cities.weights.min() < 0:
        lift = cities.in_input_units(-int(cities.weights.min()))
        raise InputError(
            f"{cities.name} has negative distances, which the solvers do not take; "
            f"adding {lift} to every one keeps the same best tour"
        )
    if cities.is_lost_in_rounding:
        raise InputError(
            f"TSPLIB rounds the distances of {cities.name} to 0 or 1, which leaves nothing to "
            "solve; multiply its coordinates by a million"
        )
