"""What the functions take alike: files, devices and machines."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from acotui.devices.info import DeviceInfo
from acotui.problems.paths import user_path
from acotui.runs.machines import Machines
from acotui.runs.remote.route import Route, routes_to

File = str | os.PathLike[str]
Device = str | DeviceInfo
Hosts = str | Sequence[str]

# By host, the way that this program has named. A record can name a host too, and is not trusted.
_routes: dict[str, Route] = {}


def machines_for(
    on: Hosts,
    launcher: str | None,
    program: str | None,
    devices: Iterable[object] = (),
    only_those: bool = False,
) -> Machines:
    """A device from `list_devices` brings its machine along."""
    named = {route.host: route for route in routes_to(on or (), launcher, program)}
    _routes.update(named)
    hosts = (each.host for each in devices if isinstance(each, DeviceInfo))
    named |= {host: _routes[host] for host in hosts if host and host in _routes}
    return Machines(list(named.values()), with_local=not (only_those and named))


def listed(given: Any) -> list[Any]:
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    return [] if given is None else list(given) if is_several else [given]


def names_of(devices: Any) -> list[str]:
    return [each.id if isinstance(each, DeviceInfo) else str(each) for each in listed(devices)]


def path_of(file: File | None) -> Path | None:
    return user_path(file) if file else None
