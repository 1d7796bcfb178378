"""How a device's threads are grouped into the teams of `kernels/portable.h`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import msgspec

from acotui.devices.info import DeviceInfo
from acotui.errors import InputError

Form = Literal["thread", "warp", "subgroup", "group"]

FORM_VARIABLE = "ACOTUI_TEAM"

# NVIDIA's compilers are told to leave registers for so many teams on a multiprocessor.
_NVIDIA_TEAMS_PER_UNIT = 20


class LaunchShape(msgspec.Struct, frozen=True):
    """What tuning may change. None is the device's default."""

    form: str | None = None
    teams_per_group: int | None = None
    teams_per_unit: int | None = None

    def __str__(self) -> str:
        parts = [
            self.form and f"form {self.form}",
            self.teams_per_group and f"teams a group {self.teams_per_group}",
            self.teams_per_unit and f"teams a unit {self.teams_per_unit}",
        ]
        return ", ".join(map(str, filter(None, parts))) or "default"


@dataclass(frozen=True)
class TeamShape:
    form: Form
    size: int
    per_group: int = 1
    vector_width: int = 1
    # What else the dialect needs to know for this form.
    extra_defines: tuple[tuple[str, int], ...] = ()
    per_unit: int = _NVIDIA_TEAMS_PER_UNIT

    @property
    def most_registers(self) -> int:
        """For each of NVIDIA's threads. They come in eights."""
        return min(2**16 // (32 * self.per_unit) // 8 * 8, 255)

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
            "GROUPS_PER_UNIT": max(1, self.per_unit // self.per_group),
            "VECTOR_WIDTH": self.vector_width,
            **dict(self.extra_defines),
        }


# A device's own team is not known before it is opened; none pads more than this one.
WIDEST_TEAM = TeamShape("subgroup", 64)


def nvidia_shapes(architecture: int) -> dict[str, TeamShape]:
    nvidia = (("NVIDIA_ARCHITECTURE", architecture),)
    return {
        # A group of four warps gives each of a multiprocessor's schedulers one.
        "warp": TeamShape("warp", 32, per_group=4, extra_defines=nvidia),
        "group": TeamShape("group", 32, extra_defines=nvidia),
    }


def resident_teams(device: DeviceInfo, shape: LaunchShape | None = None) -> int:
    """How many teams the device runs at once. NVIDIA's figure follows from the launch bounds."""
    on_a_gpu = _NVIDIA_TEAMS_PER_UNIT if "NVIDIA" in device.vendor else 16
    per_unit = 1 if device.kind == "CPU" else on_a_gpu
    return device.compute_units * ((shape and shape.teams_per_unit) or per_unit)


def cores_worth(device: DeviceInfo) -> float:
    """Roughly. On work that is full of waits, so many of a GPU's teams match one CPU core."""
    return resident_teams(device) / (1 if device.kind == "CPU" else 32)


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


def shaped(team: TeamShape, offered: Mapping[str, TeamShape], shape: LaunchShape) -> TeamShape:
    team = offered[shape.form] if shape.form else team
    per_group, per_unit = shape.teams_per_group, shape.teams_per_unit
    return replace(team, per_group=per_group or team.per_group, per_unit=per_unit or team.per_unit)
