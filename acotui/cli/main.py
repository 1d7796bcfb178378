"""The commands and their flags. Each imports what it needs as it runs, so `--help` is quick."""

import os
import signal
import sys
from functools import partial
from typing import Any, NoReturn

import click

from acotui.cli.flags import FILE, evidence_flag, flags_of, json_flag, run_flags
from acotui.errors import AcotuiError
from acotui.printable import printable
from acotui.runs.controls import DEFAULT_SECONDS
from acotui.runs.signals import INTERRUPTED_EXIT_CODE, stop_signals
from acotui.workloads.registry import WORKLOADS, workload_named
from acotui.workloads.workload import Workload

_INPUT_HELP = (
    "INPUT is a TSPLIB file, a sample (ant, archipelago, galaxy, sunflower) or a generator "
    "(random:N, clustered:N, circle:N, grid:N)."
)


def _call(name: str, *arguments: Any, **flags: Any) -> None:
    from acotui.cli import commands

    getattr(commands, name)(*arguments, **flags)


def _open_app(**flags: Any) -> None:
    from acotui.cli.app_command import open_app

    open_app(**flags)


def _workload_command(workload: Workload) -> click.Command:
    return click.Command(
        workload.name,
        callback=partial(_call, "run", workload.name),
        params=[
            click.Argument(["source"], metavar="[INPUT]", required=False),
            *flags_of(workload.options),
            *run_flags(),
            click.Option(["--record"], type=FILE, metavar="FILE", help="Keep the run there."),
            evidence_flag(),
            json_flag(),
        ],
        help=f"{workload.title}. A step is one {workload.step_name}.\n\n{_INPUT_HELP} With no "
        f"--steps, --seconds or --target, the run lasts {DEFAULT_SECONDS:g} seconds.",
    )


class _Workloads(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        return self.commands[workload_named(cmd_name).name]


_COMMANDS = [
    click.Command(
        "app",
        callback=_open_app,
        params=[click.Argument(["source"], metavar="[INPUT]", required=False), *run_flags()],
        help=f"Open the app; the word app may be left out.\n\n{_INPUT_HELP}",
    ),
    click.Command(
        "devices",
        callback=partial(_call, "devices"),
        params=[
            click.Option(["--measure"], is_flag=True, help="Measure every ceiling afresh."),
            click.Option(["--device"], metavar="DEVICE", help="Only this one."),
            json_flag(),
        ],
        help="List this machine's devices and their specs.",
    ),
    _Workloads(
        "run",
        [_workload_command(workload) for workload in WORKLOADS.values()],
        help="Run a workload on one device, and profile it.",
        subcommand_metavar="WORKLOAD [INPUT] [OPTIONS]",
    ),
    click.Command(
        "length",
        callback=partial(_call, "length"),
        params=[
            click.Argument(["source"], metavar="INPUT"),
            click.Argument(["tour"], required=False),
            json_flag(),
        ],
        help="Give a tour's exact length.\n\nWithout TOUR, the cities are taken in file order. "
        + _INPUT_HELP,
    ),
    click.Command(
        "show",
        callback=partial(_call, "show"),
        params=[click.Argument(["record"], type=FILE), evidence_flag(), json_flag()],
        help="Print the result of a run kept with --record.",
    ),
]


class _AppByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, "-h", "--help", "--version"):
            args = ["app", *args]
        return super().parse_args(ctx, args)


cli = click.version_option(package_name="acotui")(
    _AppByDefault(
        "acotui",
        _COMMANDS,
        help="Profile OpenCL and CUDA devices by running real solvers on them.\n\n"
        f"With no command, acotui [INPUT] opens the app. {_INPUT_HELP}",
        subcommand_metavar="[INPUT | COMMAND ...]",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
)


def _fail(message: str, code: int) -> NoReturn:
    click.echo(f"acotui: {printable(message)}", err=True)
    sys.exit(code)


def _interrupt(*_: object) -> NoReturn:
    # Stopping takes two seconds at most, and a second Ctrl-C would lose the tour.
    for each in stop_signals():
        signal.signal(each, signal.SIG_IGN)
    raise KeyboardInterrupt


def main() -> None:
    for each in stop_signals():
        signal.signal(each, _interrupt)
    try:
        with cli.make_context("acotui", sys.argv[1:]) as context:
            cli.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        sys.exit(done.exit_code)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except AcotuiError as error:
        _fail(str(error), error.exit_code)
    except MemoryError:
        _fail("this machine ran out of memory", 1)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED_EXIT_CODE)
    except BrokenPipeError:
        # Python would flush into the closed pipe once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
