"""The options that every workload has: its seed, and when to stop."""

from typing import Annotated

import msgspec
from msgspec import Meta

DEFAULT_SECONDS = 3.0


class Controls(msgspec.Struct, frozen=True, kw_only=True):
    seed: Annotated[
        int, Meta(ge=0, le=2**63 - 1, description="The same seed and steps repeat a run.")
    ] = 1
    steps: (
        Annotated[int, Meta(ge=1, le=10**15, description="Stop after this many steps.")] | None
    ) = None
    seconds: Annotated[float, Meta(ge=0, description="Stop after this long.")] | None = None
    target: Annotated[float, Meta(ge=0, description="Stop at a tour this short.")] | None = None

    @property
    def is_endless(self) -> bool:
        return (self.steps, self.seconds, self.target) == (None, None, None)

    def with_an_end(self) -> "Controls":
        """For a run that nobody is there to stop."""
        return msgspec.structs.replace(self, seconds=DEFAULT_SECONDS) if self.is_endless else self
