"""The options of the two shortest-path workloads."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from acotui.errors import InputError
from acotui.workloads.workload import Workload

Method = Literal["bellman-ford", "dijkstra", "workfront", "near-far", "bucketing"]
PairsMethod = Literal["floyd-warshall", "bellman-ford", "workfront"]


class SsspOptions(msgspec.Struct, frozen=True, kw_only=True):
    source: (
        Annotated[int | str, Meta(description="The vertex. By default, the first that has an arc.")]
        | None
    ) = None
    to: Annotated[int | str, Meta(description="Give the path to this vertex.")] | None = None
    method: Annotated[Method, Meta(description="By default, one to suit the graph.")] | None = None
    width: (
        Annotated[
            float,
            Meta(ge=0, description="Of a bucket, in near-far and bucketing. By default, to suit."),
        ]
        | None
    ) = None


class ApspOptions(msgspec.Struct, frozen=True, kw_only=True):
    source: Annotated[int | str, Meta(description="Give the path from this vertex.")] | None = None
    to: Annotated[int | str, Meta(description="And to this one.")] | None = None
    method: (
        Annotated[PairsMethod, Meta(description="By default, by the graph's density.")] | None
    ) = None

    def __post_init__(self) -> None:
        if (self.source is None) != (self.to is None):
            raise InputError("a path between a pair needs both source and to")


SSSP = Workload(
    "sssp",
    "Shortest paths",
    "solve",
    SsspOptions,
    lambda _: "acotui.workloads.paths.single.solver",
    takes_graph=True,
    default_input="mesh:512",
    is_exact=True,
    has_independent_steps=True,
    sharing_options=("width",),
)
APSP = Workload(
    "apsp",
    "All pairs",
    "solve",
    ApspOptions,
    lambda _: "acotui.workloads.paths.pairs.solver",
    takes_graph=True,
    default_input="mesh:40",
    is_exact=True,
    has_independent_steps=True,
)
