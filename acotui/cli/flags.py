"""Flags that derive from options structs, and those that commands share."""

import click
import msgspec

from acotui.problems.paths import user_path
from acotui.runs.controls import Controls
from acotui.workloads.options import Tour, options_of

# A shell leaves the tilde of --out=~/best.tour alone.
FILE = click.types.FuncParamType(user_path)


def flags_of(struct: type[msgspec.Struct]) -> list[click.Parameter]:
    """Values stay text here, so that every front end refuses a bad one in the same words."""
    flags: list[click.Parameter] = []
    for option in options_of(struct):
        flag = "--" + option.name.replace("_", "-")
        default = "" if option.default is None else f"  [default: {option.default}]"
        if option.kind is bool:
            flags.append(click.Option([f"{flag}/--no-{flag[2:]}"], default=None, help=option.help))
            continue
        metavar = "TOUR" if option.kind is Tour else "N"
        if isinstance(option.kind, tuple):
            metavar = "|".join(option.kind)
        flags.append(click.Option([flag], metavar=metavar, help=option.help + default))
    return flags


def evidence_flag() -> click.Option:
    return click.Option(["--evidence"], is_flag=True, help="Also print what the verdicts rest on.")


def json_flag() -> click.Option:
    return click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object.")


def run_flags() -> list[click.Parameter]:
    return [
        click.Option(
            ["--device"],
            metavar="DEVICE",
            help="An id such as cuda:0, or gpu, cpu, or part of a name.  "
            "[default: the likely fastest]",
        ),
        *flags_of(Controls),
        click.Option(["--out"], type=FILE, metavar="FILE", help="Write the best tour there."),
    ]
