"""A result as Markdown and as CSV."""

import csv
import io
import re
from collections.abc import Iterable

from acotui.printable import inert, printable
from acotui.runs.result import PathsResult, Result
from acotui.views.facts import facts, heading
from acotui.views.kernels import TITLES, figures_of
from acotui.workloads.registry import workload_named

_KERNEL_COLUMNS = (
    *("name", "calls", "median_ms", "spread_ms", "total_ms", "time_share", "gb_per_s"),
    *("gops_per_s", "bandwidth_share", "cache_share", "compute_share", "bound"),
)
_RUN_COLUMNS = ("id", "started", "host", "workload", "seed", "steps", "ms_per_step")
_OF_PATHS = ("reached", "distance_sum", "max_distance", "negative_cycle")


def kernel_rows(result: Result) -> list[list[str]]:
    """With the titles first."""
    rows = [[row.name, *figures_of(row), row.bound] for row in result.kernels]
    return [["kernel", *TITLES, "bound"], *rows]


def verdicts(result: Result) -> list[str]:
    return [f"{row.name}: {row.reason}" for row in result.kernels if row.calls and row.reason]


def plain(text: str) -> str:
    """An address is broken up too, or it would become a link."""
    return re.sub(r"[\\`*_\[\]<>|&~#!$@]|:(?=/)|(?<=www)\.", r"\\\g<0>", printable(text))


def markdown_table(rows: list[list[str]]) -> list[str]:
    lines = ["| " + " | ".join(map(plain, row)) + " |" for row in rows]
    return [lines[0], "|---" * len(rows[0]) + "|", *lines[1:], ""]


def markdown(result: Result) -> str:
    lines = [f"# {plain(heading(result))}", ""]
    lines += markdown_table([["", ""], *map(list, facts(result).items())]) + markdown_table(
        kernel_rows(result)
    )
    lines += [f"- {plain(verdict)}" for verdict in verdicts(result)]
    if result.command:
        lines += ["", "To repeat it:", "", "    " + printable(result.command)]
    return "\n".join(lines) + "\n"


def _inert(cell: object) -> object:
    return inert(printable(cell)) if isinstance(cell, str) else cell


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    # Quoted, so that a program that splits at semicolons keeps a name whole too.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def comma_separated(result: Result) -> str:
    """A row for each kernel, so that the files of many runs can be joined."""
    answer = _OF_PATHS if isinstance(result, PathsResult) else ("best_length",)
    run = {name: getattr(result, name) for name in (*_RUN_COLUMNS, *answer)}
    run |= {
        "input": result.input.name,
        workload_named(result.workload).size_unit: result.input.size,
    }
    devices = result.device, *result.partners
    run |= {
        "device": " + ".join(each.id for each in devices),
        "device_name": " + ".join(each.name for each in devices),
    }
    kernels = [[getattr(row, name) for name in _KERNEL_COLUMNS] for row in result.kernels]
    rows = ([*run.values(), *kernel] for kernel in kernels or [[None] * len(_KERNEL_COLUMNS)])
    return csv_text([[*run, "kernel", *_KERNEL_COLUMNS[1:]], *rows])
