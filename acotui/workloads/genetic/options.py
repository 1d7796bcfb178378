"""The genetic algorithm's options."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import force_setattr

from acotui.workloads.options import Growth, refuse_given
from acotui.workloads.workload import Workload

MOST_ISLANDS = MOST_POPULATION = 2**16


class GeneticOptions(msgspec.Struct, frozen=True, kw_only=True):
    crossover: (
        Annotated[
            Literal["eax", "order"],
            Meta(description="Edge assembly, which is the default, or plain order crossover."),
        ]
        | None
    ) = None
    islands: (
        Annotated[
            int,
            Meta(
                ge=1,
                le=MOST_ISLANDS,
                description="Islands. By default one, or with order enough to fill the device.",
            ),
        ]
        | None
    ) = None
    population: (
        Annotated[
            int,
            Meta(
                ge=2,
                le=MOST_POPULATION,
                description="Tours on each island. By default, to suit the device and the cities.",
            ),
        ]
        | None
    ) = None
    growth: Growth | None = None
    ratio: (
        Annotated[
            float,
            Meta(
                ge=0, le=1e6, description="With order: crossovers to each mutation. By default, 2."
            ),
        ]
        | None
    ) = None
    epoch: (
        Annotated[
            int,
            Meta(
                ge=1,
                le=10**8,
                description="With order: children of each island between migrations. "
                "By default, 256, or fewer for many cities.",
            ),
        ]
        | None
    ) = None
    migration: Annotated[
        Literal["ring", "all", "none"],
        Meta(description="Where migrants go: to the next island, to all, or nowhere."),
    ] = "ring"

    def __post_init__(self) -> None:
        if self.crossover is None:
            is_classic = self.ratio is not None or self.epoch
            force_setattr(self, "crossover", "order" if is_classic else "eax")
        if self.crossover == "eax":
            refuse_given(self, ("ratio", "epoch"), "crossover order")
        else:
            refuse_given(self, ("growth",), "crossover eax")
            force_setattr(self, "ratio", 2.0 if self.ratio is None else self.ratio)


def _module_for(options: GeneticOptions) -> str:
    form = "eax.population" if options.crossover == "eax" else "islands"
    return f"acotui.workloads.genetic.{form}"


GENETIC = Workload(
    "ga",
    "Genetic algorithm",
    "epoch",
    GeneticOptions,
    _module_for,
    is_exact=True,
    exam_options={"crossover": "order"},
)
