"""An experiment's report as a file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import asdict

from acotui.errors import InputError
from acotui.experiments.comparison import Comparison
from acotui.experiments.sweep import Sweep
from acotui.runs.outputs import write_whole
from acotui.views.experiments.findings import Findings
from acotui.views.experiments.reports import State, findings_of, outcome_of
from acotui.views.exports import page, tables
from acotui.views.exports.drawings import PAPER


def _remarks(found: Findings) -> list[str]:
    troubles = [f"Warning: {each}" for each in found.warnings]
    return [*found.reasons, *troubles, *(f"Error: {each}" for each in found.errors), *found.method]


def _markdown(state: State) -> str:
    found = findings_of(state, PAPER)
    lines = [f"# {tables.plain(found.title)}", ""]
    lines += [line for each in found.conclusions for line in (tables.plain(each), "")]
    lines += [line for table in found.tables for line in tables.markdown_table(table.rows)]
    return "\n".join([*lines, *(f"- {tables.plain(each)}" for each in _remarks(found))]) + "\n"


def _html(state: State) -> str:
    found = findings_of(state, PAPER)
    parts = [page.tag("h3", each) for each in found.conclusions]
    parts += [page.titled_table(table.rows) for table in found.tables]
    parts.append(page.figures(chart for chart in found.charts if chart.curves))
    return page.document(found.title, [*parts, *(page.tag("p", each) for each in _remarks(found))])


def _flat(row: Any, **more: Any) -> dict[str, Any]:
    fields = asdict(row)
    low, high = fields["interval"] or (None, None)
    simple = {name: value for name, value in fields.items() if name not in _NESTED}
    return {**more, **simple, "ratio_low": low, "ratio_high": high}


_NESTED = ("interval", "parts", "values", "options", "warnings", "shape", "position", "run")


def _comma_separated(state: State) -> str:
    found = outcome_of(state)
    if isinstance(found, Comparison):
        of_all = {"workload": found.workload, "input": found.input.name, "size": found.input.size}
        runs = (found.runs[each.run] for each in found.ranking)
        rows = [
            _flat(each, **of_all, id=run.id, device_name=run.device.name, target=found.target)
            for each, run in zip(found.ranking, runs, strict=True)
        ]
    elif isinstance(found, Sweep):
        varied = (
            {f"varied_{name}": value for name, value in p.values.items()} for p in found.points
        )
        rows = [
            _flat(p, workload=found.workload, **each)
            for p, each in zip(found.points, varied, strict=True)
        ]
    else:
        rows = [_flat(trial, **asdict(trial.shape)) for trial in found.trials]
    return tables.csv_text([list(rows[0]), *(list(row.values()) for row in rows)] if rows else [])


_FORMATS: dict[str, Callable[[State], str]] = {
    ".md": _markdown,
    ".csv": _comma_separated,
    ".json": lambda state: msgspec.json.encode(outcome_of(state)).decode() + "\n",
    ".html": _html,
}


def check_format(file: Path | None) -> None:
    if file and file.suffix.lower() not in _FORMATS:
        raise InputError(
            f"{file} has no ending that names a format; choose from {', '.join(_FORMATS)}"
        )


def write_report(state: State, file: Path) -> None:
    write_whole(file, _FORMATS[file.suffix.lower()](state))
