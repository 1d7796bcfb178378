"""2-opt's options."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from acotui.workloads.options import Tour
from acotui.workloads.workload import Workload


class TwoOptOptions(msgspec.Struct, frozen=True, kw_only=True):
    search: Annotated[
        Literal["pruned", "scan"],
        Meta(
            description="How the best move is found: scan tries every one. The tours are the same."
        ),
    ] = "pruned"
    climbers: (
        Annotated[
            int,
            Meta(
                ge=1, le=10**9, description="The most climbs at a time; steps sets how many in all."
            ),
        ]
        | None
    ) = None
    start: (
        Annotated[Tour, Meta(description="A tour file for the first climb to improve.")] | None
    ) = None


TWO_OPT = Workload(
    "2opt",
    "2-opt",
    "climb",
    TwoOptOptions,
    lambda _: "acotui.workloads.two_opt.climbers",
    is_exact=True,
    has_independent_steps=True,
    sharing_options=("climbers",),
)
