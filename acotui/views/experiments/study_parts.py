"""One part of a study, as a table and as a plot."""

from collections.abc import Callable
from functools import partial

from acotui.experiments.studies.figures import RATIO
from acotui.experiments.studies.rows import Row
from acotui.experiments.studies.study import MeasuredPart
from acotui.views import units
from acotui.views.charts import Chart, Curve
from acotui.views.experiments.findings import NONE, Table, distinct_colours
from acotui.views.experiments.ladder import ESTIMATE_MARK
from acotui.views.palette import Palette

_gb_per_s = partial(units.with_unit, unit="GB/s")
# By measure: its column's title, its plot's, and how a value is written.
_MEASURES: dict[str, tuple[str, str, Callable[[float], str]]] = {
    RATIO: ("ratio", "Ratio", units.ratio),
    "ms_per_step": ("a step", "ms a step", units.duration),
    "stage_ms": ("time", "ms", units.duration),
    "seconds": ("in all", "Seconds", lambda value: units.duration(1e3 * value)),
    "steps": ("steps", "Steps", lambda value: f"{value:,.0f}"),
    "best_length": ("best", "Best tour", units.tour_length),
    "gap_percent": ("gap", "Gap, %", lambda value: f"{units.significant(value)}%"),
    "moves_per_s": ("moves/s", "Moves/s", units.compact),
    "offspring_per_s": ("offspring/s", "Offspring/s", units.compact),
    "relaxed_over_least": ("relaxed over least", "Arcs relaxed over the least", units.ratio),
    "pageable_gb_per_s": ("pageable", "Pageable copy, GB/s", _gb_per_s),
    "pinned_gb_per_s": ("pinned", "Pinned copy, GB/s", _gb_per_s),
    "mapped_gb_per_s": ("mapped", "Mapped, GB/s", _gb_per_s),
}


def written(measure: str, value: float, estimated: bool = False) -> str:
    return ESTIMATE_MARK * estimated + _MEASURES[measure][2](value)


def _cell(row: Row | None, measure: str) -> str:
    if row and (found := row.measures.get(measure)):
        return written(measure, found.value, found.estimated)
    return "failed" if row and row.error else NONE


def _keys(row: Row, *left_out: str | None) -> dict[str, str]:
    return {
        key: f"{value:g}" if isinstance(value, float) else str(value)
        for key, value in row.keys.items()
        if key not in left_out
    }


def _colours(rows: list[Row], palette: Palette) -> dict[str, str]:
    positions = {row.device: row.position for row in rows}
    return dict(zip(positions, distinct_colours([*positions.values()], palette), strict=True))


def table(part: MeasuredPart, palette: Palette) -> Table:
    if not part.rows:
        return Table([[part.title]])
    lines: dict[tuple[str, ...], dict[str, Row]] = {}
    for row in part.rows:
        column = _keys(row)[part.columns] if part.columns else ""
        lines.setdefault(tuple(_keys(row, part.columns).values()), {})[column] = row
    keys = list(_keys(part.rows[0], part.columns))
    columns = dict.fromkeys(column for line in lines.values() for column in line)
    # One that has no table in the report still shows its progress.
    measures = part.show or list(part.rows[0].measures)[:1]
    shown = [(column, measure) for measure in measures for column in columns]
    prefix = f"{part.columns} " * (part.columns not in (None, "device", "input"))
    titles = [
        prefix + column
        if column and measure == measures[0]
        else f"{column} {_MEASURES[measure][0]}".strip()
        for column, measure in shown
    ]
    rows = [
        [*key, *(_cell(line.get(column), measure) for column, measure in shown)]
        for key, line in lines.items()
    ]
    of_device = _colours(list(part.rows), palette)
    colours = [of_device[next(iter(line.values())).device] for line in lines.values()]
    found = Table(
        [[*keys, *titles], *rows], colours * (part.columns != "device"), len(keys), len(keys)
    )
    return found.without_empty_columns()._replace(caption=part.title)


def chart(part: MeasuredPart, palette: Palette) -> Chart:
    assert part.plot
    measure, left_out = part.show[0], "input" if part.plot == "size" else part.plot
    settings = [_keys(row, left_out) for row in part.rows]
    varying = [key for key in settings[0] if len({each[key] for each in settings}) > 1]
    curves: dict[tuple[str, int], list[tuple[float, float]]] = {}
    for row, setting in zip(part.rows, settings, strict=True):
        x, y = (
            row.size if part.plot == "size" else row.values.get(part.plot),
            row.measures.get(measure),
        )
        if isinstance(x, int | float) and x > 0 and y and y.value > 0:
            words = (
                f"{key}=" * (key in row.values) + setting[key] for key in varying or ["device"]
            )
            curves.setdefault((" ".join(words), row.position), []).append((x, y.value))
    drawn = {key: sorted(points) for key, points in curves.items() if len(points) > 1}
    colours = distinct_colours([position for _, position in drawn], palette)
    return Chart(
        _MEASURES[measure][1],
        part.size_unit if part.plot == "size" else part.plot,
        [Curve(key[0], drawn[key], colour) for key, colour in zip(drawn, colours, strict=True)],
        is_discrete=True,
    )
