"""Colours by their meaning, from the files in `themes/`."""

from functools import lru_cache
from importlib.resources import files

import msgspec
from rich.color import Color, blend_rgb

from acotui.devices.info import DeviceInfo


class Palette(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    dark: bool
    background: str
    surface: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    good: str
    warning: str
    bad: str
    bandwidth: str
    compute: str
    series: tuple[str, ...]
    tour: tuple[str, ...]
    heat: tuple[str, ...]
    wavefront: str
    devices: tuple[str, ...]
    kernels: tuple[str, ...]

    def of_device(self, device: DeviceInfo) -> str:
        return self.devices[device.position % len(self.devices)]

    def of_kernel(self, index: int) -> str:
        return self.kernels[index % len(self.kernels)]


@lru_cache(maxsize=8)
def blend(stops: tuple[str, ...], count: int) -> list[str]:
    """So many colours, in even steps from the first stop to the last."""
    colours, known = [], [Color.parse(stop).get_truecolor() for stop in stops]
    for step in range(count):
        at = step * (len(stops) - 1) / (count - 1)
        before = min(int(at), len(stops) - 2)
        colours.append(blend_rgb(known[before], known[before + 1], at - before).hex)
    return colours


def load_palettes() -> dict[str, Palette]:
    themes = sorted(files("acotui.themes").iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".toml"): msgspec.toml.decode(file.read_bytes(), type=Palette)
        for file in themes
        if file.name.endswith(".toml")
    }


# For the command line, which prints on a background that it does not know.
TERMINAL = Palette(
    dark=True,
    background="default",
    surface="default",
    border="bright_black",
    text="default",
    muted="bright_black",
    faint="bright_black",
    accent="yellow",
    good="green",
    warning="yellow",
    bad="red",
    bandwidth="blue",
    compute="magenta",
    series=("yellow", "blue"),
    tour=("yellow",),
    heat=("yellow", "blue"),
    wavefront="default",
    devices=("green", "cyan", "magenta", "blue"),
    kernels=("yellow", "green", "cyan"),
)
