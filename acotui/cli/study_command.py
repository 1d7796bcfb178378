"""What `acotui study` does."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from acotui.cli import output
from acotui.cli.commands import machines_from
from acotui.cli.experiment_commands import conduct
from acotui.errors import InputError
from acotui.experiments.studies.reading import design_of, shipped_file, study_names
from acotui.experiments.studies.study import new_study
from acotui.views.exports.reports import check_format
from acotui.views.palette import TERMINAL
from acotui.views.text import span


def _list(as_json: bool) -> None:
    titles = {name: design_of(shipped_file(name)).title for name in study_names()}
    if as_json:
        output.print_json({"studies": [{"name": n, "title": each} for n, each in titles.items()]})
        return
    width = max(map(len, titles)) + 2
    output.print_lines(
        [
            [span(name.ljust(width), TERMINAL.text, bold=True), span(title, TERMINAL.text)]
            for name, title in titles.items()
        ]
    )


def _print(name: str | None, as_json: bool) -> None:
    if as_json:
        raise InputError("--print and --json both print; leave one out")
    if (name := (name or "").strip().lower()) not in study_names():
        raise InputError(f"--print needs the name of a study: {', '.join(study_names())}")
    sys.stdout.buffer.write(shipped_file(name).text.encode())


def study(
    name: str | None,
    quick: bool,
    device: Sequence[str],
    tsplib: Path | None,
    prints: bool,
    report: Path | None,
    as_json: bool,
    **flags: Any,
) -> None:
    if prints:
        _print(name, as_json)
    elif name is not None:
        check_format(report)
        with machines_from(flags, only_those=not device) as machines:
            conduct(new_study(machines, name, quick, device, tsplib, report), report, as_json)
    elif quick or device or tsplib or report:
        raise InputError(f"name a study ({', '.join(study_names())}), or a file")
    else:
        _list(as_json)
