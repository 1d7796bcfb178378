"""What `acotui fetch` does."""

import sys

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress

from acotui.cli import output
from acotui.printable import printable
from acotui.problems import fetching
from acotui.problems.inputs import fetched_names
from acotui.problems.optima import Instance, instances
from acotui.views.palette import TERMINAL
from acotui.views.text import Line, span


def _download(instance: Instance) -> bool:
    columns = instance.name, BarColumn(), DownloadColumn()
    quiet = not sys.stderr.isatty()
    with Progress(*columns, console=Console(stderr=True, quiet=quiet), transient=True) as bar:
        task = bar.add_task("", total=None)
        return fetching.fetch(
            instance, lambda done, total: bar.update(task, completed=done, total=total)
        )


def _line(instance: Instance, remark: str) -> Line:
    figures = f"{instance.cities:>7,} cities  optimum {instance.optimum:<12,} "
    name = span(f"{instance.name:<10}", TERMINAL.text, bold=True)
    return [name, span(figures, TERMINAL.text), span(remark, TERMINAL.muted)]


def fetch(names: tuple[str, ...], as_json: bool) -> None:
    # Every name is checked before the first download.
    wanted = list(dict.fromkeys(map(fetching.instance_to_fetch, names)))
    for instance in wanted:
        remark = "fetched to" if _download(instance) else "already in"
        if not as_json:
            output.print_lines([_line(instance, f"{remark} {instance.path}")])
    here = fetched_names()
    if as_json:
        rows = [
            {"name": each.name, "size": each.cities, "optimum": each.optimum}
            | {"path": printable(str(each.path)) if each.name in here else None}
            for each in wanted or instances().values()
        ]
        output.print_json({"instances": rows})
    elif not wanted:
        output.print_lines(
            [_line(each, "fetched" * (each.name in here)) for each in instances().values()]
        )
