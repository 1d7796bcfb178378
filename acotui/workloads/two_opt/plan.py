"""How climbers share a device, and their memory. `kernels/two_opt/climber.h` is the other half."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from acotui.devices.device import Defines
from acotui.devices.info import DeviceInfo
from acotui.devices.teams import resident_teams
from acotui.workloads.distances import Distances, city_type
from acotui.workloads.memory import Shape, rounded_up
from acotui.workloads.workload import Job

RESTING = 0
# A climb from a random tour makes about this many moves for each city.
MOVES_PER_CITY = 1.2
TABLE_UP_TO = int(os.environ.get("T_TABLE", 512))

_ACCOUNT = np.dtype(
    [
        *((name, "u8") for name in ("effort", "moves_tried", "entries_updated", "cities_swapped")),
        ("round", "i4"),
        ("turns", "i4"),
    ]
)
_CLIMBER_COUNTS = "phase moves_made waypoints long_edges blocks_swept listed has_searched"

# Rough costs, which only choose between ways of sharing the device. Effort is the kernels' unit.
_PRUNED_EFFORT_PER_CITY = 12
_EFFORT_PER_SECOND = {"CPU": 5e9, "GPU": 1e9}
_CREW_TURN_SECONDS = {"CPU": 100e-6, "GPU": 25e-6}
# Unless the run's limits say otherwise, the first climb should be over in this time.
_PATIENCE_SECONDS = 4.0


def effort_of_move(cities: int, pruned: bool) -> float:
    return _PRUNED_EFFORT_PER_CITY * cities if pruned else cities * cities / 2


def _move_seconds(cities: int, pruned: bool, device: DeviceInfo, teams: int) -> float:
    kind = "CPU" if device.kind == "CPU" else "GPU"
    launches = _CREW_TURN_SECONDS[kind] * (1 if pruned else 2) if teams > 1 else 0
    return effort_of_move(cities, pruned) / _EFFORT_PER_SECOND[kind] / teams + launches


def paying_climbers(job: Job, pruned: bool, device: DeviceInfo) -> int:
    """A climber to every team does the most, but one for the whole device is first to finish."""
    size, teams = job.cities.size, resident_teams(device)
    alone, helped = (
        MOVES_PER_CITY * size * _move_seconds(size, pruned, device, crew) for crew in (1, teams)
    )
    if job.steps is not None and job.seconds is None:
        return 1 if job.steps * helped < alone else teams
    patience = _PATIENCE_SECONDS if job.seconds is None else job.seconds / 2
    return 1 if alone > max(patience, helped) else teams


def crew_size(cities: int, pruned: bool, device: DeviceInfo, climbers: int) -> int:
    useful = cities // int(os.environ.get("T_CREW", 16)) if pruned else cities * cities // 2**13
    teams = max(1, min(resident_teams(device) // climbers, useful))
    helped, alone = (_move_seconds(cities, pruned, device, crew) for crew in (teams, 1))
    return teams if helped < alone else 1


@dataclass(frozen=True)
class Plan:
    cities: int
    distances: Distances
    pruned: bool
    climbers: int
    # The teams that work for each climber.
    crew: int

    @property
    def kernel_files(self) -> tuple[str, ...]:
        return f"two_opt/{'crew' if self.crew > 1 else 'climb'}.cl", "two_opt/copy_tour.cl"

    @property
    def movers(self) -> int:
        return min(self.crew, -(-self.cities // 256))

    @property
    def aimed_entries(self) -> int:
        return int(float(os.environ.get("T_AIM", 1)) * self.cities)

    @property
    def shortlist(self) -> int:
        return rounded_up(int(os.environ.get("T_CAP", 4)) * self.aimed_entries + 64, 16) if self.pruned else 16

    @property
    def stride(self) -> int:
        return rounded_up(self.cities + 16, 16)

    @property
    def results(self) -> int:
        """Room for the climbs of a round, which are the more the fewer the cities."""
        return max(2**14, self.climbers * min(128, 4 + 2**14 // self.cities))

    def defines(self) -> Defines:
        return {
            **self.distances.defines(self.cities),
            "STRIDE": self.stride,
            "PRUNED": int(self.pruned),
            "SHORTLIST": self.shortlist,
            "AIMED_ENTRIES": self.aimed_entries,
            "FIRST_STRIDE": f"{min(1.4, float(os.environ.get('T_FIRST', 4)) * self.cities ** -(1 / 3)):.4f}f",
            "GROWTH": os.environ.get("T_GROWTH", "0.33f"),
            "MOST_CHANGE": os.environ.get("T_MOST", "2.0f"),
            "SCAN_STRIDE": os.environ.get("T_SCAN", "1.0f"),
            "RESULTS": self.results,
            "LOOKERS": self.crew,
            "MOVERS": self.movers,
        }

    def buffers(self) -> dict[str, Shape]:
        city, length = city_type(self.cities), self.distances.length_type
        move = np.dtype([("gain", length), ("first", "i4"), ("second", "i4")], align=True)
        climber: np.dtype[Any] = np.dtype(
            [
                *((name, "u8") for name in ("number", "length", "kept_number", "kept_length")),
                ("account", np.dtype(_ACCOUNT.descr, align=True)),
                ("move", move),
                ("floor", length),
                ("stride", "f4"),
                *((name, "i4") for name in _CLIMBER_COUNTS.split()),
            ],
            align=True,
        )
        find = np.dtype([("move", move), ("listed", "i4")], align=True)
        space = (16 + 3 * city.itemsize) * self.stride + (8 + length.itemsize) * self.shortlist + 16
        return {
            "distances": self.distances.shape(self.cities),
            "spots": ((self.cities, 4), np.dtype("f4")),
            "start": ((self.cities,), city),
            "copy": ((self.cities,), city),
            "spaces": ((self.climbers, space), np.dtype("u1")),
            "climbers": ((self.climbers,), climber),
            "midway": ((self.climbers,), climber),
            "finds": ((self.climbers, self.crew), find),
            "tickets": ((2,), np.dtype("u4")),
            "results": ((self.results,), np.dtype("u8")),
        }
