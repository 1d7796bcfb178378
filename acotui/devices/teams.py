"""How a device's threads are grouped into the teams of `kernels/portable.h`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from acotui.devices.info import DeviceInfo
from acotui.errors import InputError

Form = Literal["thread", "warp", "subgroup", "group"]

FORM_VARIABLE = "ACOTUI_TEAM"


@dataclass(frozen=True)
class TeamShape:
    form: Form
    size: int
    per_group: int = 1
    vector_width: int = 1
    # What else the dialect needs to know for this form.
    extra_defines: tuple[tuple[str, int], ...] = ()

    @property
    def width(self) -> int:
        return self.size * self.vector_width

    @property
    def group_size(self) -> int:
        return self.size * self.per_group

    def groups_for(self, teams: int) -> int:
        return max(1, -(-teams // self.per_group))

    def defines(self) -> dict[str, int | str]:
        return {
            "TEAM_FORM": f"FORM_{self.form.upper()}",
            "TEAM_SIZE": self.size,
            "TEAMS_PER_GROUP": self.per_group,
            "VECTOR_WIDTH": self.vector_width,
            **dict(self.extra_defines),
        }


def nvidia_shapes(architecture: int) -> dict[str, TeamShape]:
    nvidia = (("NVIDIA_ARCHITECTURE", architecture),)
    return {
        # A group of four warps gives each of a multiprocessor's schedulers one.
        "warp": TeamShape("warp", 32, per_group=4, extra_defines=nvidia),
        "group": TeamShape("group", 32, extra_defines=nvidia),
    }


def resident_teams(device: DeviceInfo) -> int:
    """How many teams the device runs at once. NVIDIA's figure follows from the launch bounds."""
    per_unit = 1 if device.kind == "CPU" else 20 if "NVIDIA" in device.vendor else 16
    return device.compute_units * per_unit


def pipelines(device: DeviceInfo) -> int:
    """The teams that it takes to give all arithmetic units work."""
    return device.compute_units * (1 if device.kind == "CPU" else 4)


def chosen_shapes(offered: Mapping[str, TeamShape]) -> list[TeamShape]:
    """The shapes to try, best first: the one that the environment names, or else all."""
    name = os.environ.get(FORM_VARIABLE)
    if not name:
        return list(offered.values())
    if name not in offered:
        raise InputError(f"{FORM_VARIABLE} is {name!r}; this device runs {', '.join(offered)}")
    return [offered[name]]
