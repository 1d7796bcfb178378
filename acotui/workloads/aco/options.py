"""The ant colony's options."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from acotui.workloads.workload import Workload


class AcoOptions(msgspec.Struct, frozen=True, kw_only=True):
    algorithm: Annotated[Literal["as"], Meta(description="The rule: as is Ant System.")] = "as"
    ants: (
        Annotated[int, Meta(ge=1, le=10**9, description="Ants. By default, one for each city.")]
        | None
    ) = None
    candidates: Annotated[
        int,
        Meta(
            ge=0, le=10**9, description="Draw among this many nearest cities; 0 is the full rule."
        ),
    ] = 32
    alpha: Annotated[float, Meta(ge=0, le=1e6, description="How much trails count.")] = 1.0
    beta: Annotated[float, Meta(ge=0, le=1e6, description="How much nearness counts.")] = 2.0
    rho: Annotated[
        float, Meta(ge=0, le=1, description="The share of each trail that evaporates in a step.")
    ] = 0.5
    construction: (
        Annotated[
            int, Meta(ge=1, le=8, description="Build tours by this rung of the ladder, 1 to 8.")
        ]
        | None
    ) = None
    pheromone: (
        Annotated[
            int, Meta(ge=1, le=5, description="Lay trails by this rung of the ladder, 1 to 5.")
        ]
        | None
    ) = None


ACO = Workload("aco", "Ant colony", "iteration", AcoOptions, "acotui.workloads.aco.colony")
