"""The genetic algorithm's options."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from acotui.workloads.workload import Workload

MOST_ISLANDS = 2**16


class GeneticOptions(msgspec.Struct, frozen=True, kw_only=True):
    crossover: Annotated[
        Literal["order"], Meta(description="How two tours make a child: order crossover.")
    ] = "order"
    islands: (
        Annotated[
            int,
            Meta(
                ge=1, le=MOST_ISLANDS, description="Islands. By default, enough to fill the device."
            ),
        ]
        | None
    ) = None
    population: (
        Annotated[
            int,
            Meta(
                ge=2,
                le=2**16,
                description="Tours on each island. By default, 16, or fewer for many cities.",
            ),
        ]
        | None
    ) = None
    ratio: Annotated[float, Meta(ge=0, le=1e6, description="Crossovers to each mutation.")] = 2.0
    epoch: (
        Annotated[
            int,
            Meta(
                ge=1,
                le=10**8,
                description="Children of each island between migrations. By default, 256, "
                "or fewer for many cities.",
            ),
        ]
        | None
    ) = None
    migration: Annotated[
        Literal["ring", "all", "none"],
        Meta(description="Where best tours go: to the next island, to all, or nowhere."),
    ] = "ring"


GENETIC = Workload(
    "ga",
    "Genetic algorithm",
    "epoch",
    GeneticOptions,
    "acotui.workloads.genetic.islands",
    is_exact=True,
)
