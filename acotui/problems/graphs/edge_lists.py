"""Edge lists and tables: a row for each directed edge."""

from msgspec.structs import replace

from acotui.problems.graphs.building import numbered
from acotui.problems.graphs.gathering import Gathered
from acotui.problems.graphs.graph import Graph
from acotui.problems.graphs.layout import Layout
from acotui.problems.graphs.limits import check_graph_size
from acotui.problems.graphs.opening import NO_EDGES, read_opening
from acotui.problems.graphs.preamble import Preamble, read_preamble
from acotui.problems.graphs.rows import RowReader, check_comment
from acotui.problems.graphs.table_layout import layout_of
from acotui.problems.graphs.text import GraphText
from acotui.problems.graphs.vertices import Names, close_gaps


def _check_counts(text: GraphText, counts: list[tuple[int, int]], size: int) -> None:
    """Vertices, then edges; or either alone. A vertex with no edge is counted but has no row."""
    (line, first), (_, last) = counts[0], counts[-1]
    if not (
        last in (size, text.rows_read)
        if len(counts) == 1
        else first >= size and last == text.rows_read
    ):
        raise text.error(
            f"this is neither a full row nor a count of the {size:,} vertices and "
            f"{text.rows_read:,} edges that follow",
            line,
        )


def _read_head(text: GraphText) -> tuple[Preamble, Layout]:
    lines, width, separator = read_opening(text)
    header, _, rows = preamble = read_preamble(lines, width, separator)
    if not rows:
        raise text.error(NO_EDGES, lines[-1].number)
    with text.blaming((header or rows[0]).number):
        layout = layout_of(header, rows, width, separator)
    for line in lines:
        if line.is_comment and (header.number if header else 0) < line.number < rows[0].number:
            check_comment(text, layout, line.text, line.number)
    return preamble, layout


def read_edge_list(text: GraphText) -> Graph:
    (_, counts, rows), layout = _read_head(text)
    batches, names = RowReader(text, layout).read(rows[0].number), None
    if layout.are_named:
        known = Names(text)
        gathered, names = Gathered(text, map(known.indexed, batches)), known.all()
        labels = numbered(len(names), 1)
    else:
        gathered = Gathered(text, batches)
        labels = close_gaps(gathered.edges.sources, gathered.edges.targets)
    if counts:
        _check_counts(text, counts, len(labels))
    with text.blaming(text.last_line):
        check_graph_size(len(labels), text.rows_read)
    return replace(gathered.build(labels), names=names)
