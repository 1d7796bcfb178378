"""An experiment's report as plain parts, and those parts as lines for a terminal."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from acotui.experiments.ratios import Interval
from acotui.printable import printable
from acotui.views import charts, units
from acotui.views.charts import Chart
from acotui.views.palette import Palette
from acotui.views.text import Line, bar, fitted, paragraph, span

NONE = "–"
_CHART_ROWS, _WIDEST_CHART, _BAR_WIDTH = 12, 80, 16
_WIDEST_CELL = 34


class Table(NamedTuple):
    """Its first row has the titles. Columns at the end are left out when room is short."""

    rows: list[list[str]]
    # Of the rows after the titles.
    colours: Sequence[str] = ()
    # So many columns at the start are text, and the rest are figures.
    text_columns: int = 1

    def without_empty_columns(self) -> "Table":
        columns = list(zip(*self.rows, strict=True))
        kept = [any(cell not in ("", NONE) for cell in column[1:]) for column in columns]
        rows = [[cell for cell, keep in zip(row, kept, strict=True) if keep] for row in self.rows]
        return Table(rows, self.colours, sum(kept[: self.text_columns]))


class Findings(NamedTuple):
    title: str
    conclusions: Sequence[str]
    tables: Sequence[Table]
    charts: Sequence[Chart] = ()
    reasons: Sequence[str] = ()
    warnings: Sequence[str] = ()
    errors: Sequence[str] = ()
    # How it was measured, and on what.
    method: Sequence[str] = ()


class Headway(NamedTuple):
    """What an experiment that is still going does now, and how far it has come."""

    doing: str
    share: float


def times(ratio: float | None) -> str:
    return f"{units.significant(ratio)}×" if ratio else NONE


def between(interval: Interval | None) -> str:
    return " to ".join(map(units.significant, interval)) if interval else NONE


def progress_line(progress: Headway, palette: Palette) -> Line:
    drawn = bar(progress.share, _BAR_WIDTH, palette.good, palette.border)
    return [*drawn, span(f"  {progress.doing}", palette.text)]


def table_lines(table: Table, palette: Palette, width: int) -> list[Line]:
    rows = [list(map(printable, row)) for row in table.rows]
    widths = [min(max(map(cell_len, column)), _WIDEST_CELL) for column in zip(*rows, strict=True)]
    while len(widths) > 2 and sum(widths) + 2 * (len(widths) - 1) > width:
        widths.pop()

    def line(row: list[str], colour: str, is_title: bool) -> Line:
        return [
            span(
                "  " * bool(index)
                + (fitted(cell, room) if index < table.text_columns else cell.rjust(room)),
                colour if is_title or index < table.text_columns else palette.text,
                is_title,
            )
            for index, (cell, room) in enumerate(zip(row, widths, strict=False))
        ]

    colours = [palette.muted, *(table.colours or [palette.text] * (len(rows) - 1))]
    return [line(row, colours[index], not index) for index, row in enumerate(rows)]


def paragraphs(texts: Sequence[str], colour: str, width: int, bold: bool = False) -> list[Line]:
    return [line for text in texts for line in paragraph(text, colour, width, bold)]


def chart_lines(chart: Chart, palette: Palette, width: int, rows: int) -> list[Line]:
    drawn = charts.plot(chart, palette, width, rows)
    return [charts.heading(chart, palette), *drawn, *charts.legend(chart, width)]


def trouble_lines(found: Findings, palette: Palette, width: int) -> list[Line]:
    warnings = paragraphs([f"! {each}" for each in found.warnings], palette.warning, width)
    return warnings + paragraphs([f"✗ {each}" for each in found.errors], palette.bad, width)


def findings_lines(
    found: Findings, palette: Palette, width: int, screen_rows: int | None = None
) -> list[Line]:
    """A command's last lines are the ones in sight, and a screen's first."""
    tables = [table_lines(table, palette, width) for table in found.tables if len(table.rows) > 1]
    size = (
        (width, max(screen_rows // 2 - 1, 6))
        if screen_rows
        else (min(width, _WIDEST_CHART), _CHART_ROWS)
    )
    plots = [chart_lines(chart, palette, *size) for chart in found.charts if chart.curves]
    summary = paragraphs(found.conclusions, palette.text, width, bold=True)
    details = [
        *(plots + tables if screen_rows and not found.reasons else tables + plots),
        *(paragraph(reason, palette.text, width) for reason in found.reasons),
        paragraphs(found.method, palette.muted, width),
        trouble_lines(found, palette, width),
    ]
    blocks = [summary, *details] if screen_rows else [*details, summary]
    title = paragraph(found.title, palette.text, width, bold=True)
    return title + [line for block in filter(None, blocks) for line in ([], *block)]


def distinct_colours(positions: Sequence[int], palette: Palette) -> list[str]:
    """Each has its device's colour, unless one before it has that too."""
    own = [palette.devices[position % len(palette.devices)] for position in positions]
    spare = [each for each in dict.fromkeys(palette.devices + palette.kernels) if each not in own]
    colours: list[str] = []
    for colour in own:
        colours.append(spare.pop(0) if colour in colours and spare else colour)
    return colours
