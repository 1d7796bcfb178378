"""What stands in for a map: a graph's degrees, its distances, or its negative cycle, as bars."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from acotui.problems.cities import Integers
from acotui.problems.graphs.graph import Graph
from acotui.problems.graphs.paths import unreached_in
from acotui.views import units
from acotui.views.palette import Palette
from acotui.views.paths import distance_text, vertex_text
from acotui.views.picture import heat_colour
from acotui.views.text import Line, fitted, span

_EIGHTHS_ACROSS = " ▏▎▍▌▋▊▉"
_WIDTH_FOR_RANGES = 60


class _Row(NamedTuple):
    label: str
    value: str
    size: int = 0
    colour: str = "default"


def _table(
    titles: tuple[str, str], rows: Sequence[_Row], palette: Palette, width: int, height: int
) -> list[Line]:
    rows = [_Row(*titles), *rows][:height]
    if not rows:
        return []
    value_width = max(len(row.value) for row in rows)
    label_width = min(max(cell_len(row.label) for row in rows), (width - value_width) * 2 // 3)
    room, largest = max(width - label_width - value_width - 5, 0), max(row.size for row in rows)
    lines: list[Line] = [[] for _ in range((height - len(rows)) // 2)]
    for row in rows:
        # Rounded up, so that one case shows beside a million others.
        whole, part = divmod(-(-8 * room * row.size // (largest or 1)), 8)
        ink = palette.muted if row is rows[0] else palette.text
        lines.append(
            [
                span(f" {fitted(row.label, label_width)}  ", ink),
                span(f"{row.value:>{value_width}} ", ink),
                span("█" * whole + _EIGHTHS_ACROSS[part].strip(), row.colour),
            ]
        )
    return lines


def degree_bars(graph: Graph, palette: Palette, width: int, height: int) -> list[Line]:
    """Each row takes in twice the degrees of the one before, and the last all that remain."""
    degrees = np.diff(graph.offsets)
    counts = np.bincount(np.minimum(np.frexp(degrees)[1], max(height - 2, 0))).tolist()
    rows: list[_Row] = []
    for bits, vertices in enumerate(counts):
        low, high = 2**bits // 2, 2**bits - 1 if bits + 1 < len(counts) else int(degrees.max())
        if vertices or rows:
            label = f"{low:,}" + f"–{high:,}" * (high > low)
            rows.append(_Row(label, f"{vertices:,}", vertices, palette.series[1]))
    return _table(("arcs out", "vertices"), rows, palette, width, height)


def distance_bars(
    graph: Graph, distances: Integers, palette: Palette, width: int, height: int
) -> list[Line]:
    """Vertex by vertex where all fit, and otherwise by ranges of distance."""
    unreached = unreached_in(distances.dtype)
    reached = distances[distances != unreached]
    low, high = int(reached.min(initial=0)), int(reached.max(initial=0))

    def colour(distance: int) -> str:
        return heat_colour(max(distance - low, 0) / max(high - low, 1), palette)

    rows, missing = [], len(distances) - len(reached)
    if graph.size < height:
        for vertex in np.argsort(distances, kind="stable").tolist():
            name, distance = vertex_text(graph, vertex), int(distances[vertex])
            rows.append(
                _Row(name, "no path")
                if distance == unreached
                else _Row(name, distance_text(graph, distance), abs(distance), colour(distance))
            )
        return _table(("vertex", "distance"), rows, palette, width, height)
    most = max(height - 1 - bool(missing), 2)
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(each for each in steps if high // each - low // each < most)
    has_ranges = step > 1 and width >= _WIDTH_FOR_RANGES
    for at, vertices in enumerate(np.bincount(reached // step - low // step).tolist(), low // step):
        ends = (at * step, (at + 1) * step - 1) if has_ranges else (at * step,)
        label = " to ".join(distance_text(graph, end) for end in ends)
        rows.append(_Row(label, f"{vertices:,}", vertices, colour(at * step)))
    widest = max(len(row.label) for row in rows)
    rows = [row._replace(label=row.label.rjust(widest)) for row in rows]
    rows += [_Row("no path", f"{missing:,}", missing, palette.faint)] * bool(missing)
    titles = "distance" if step == 1 or has_ranges else "distance from", "vertices"
    return _table(titles, rows, palette, width, height)


def cycle_bars(
    graph: Graph, cycle: Integers, palette: Palette, width: int, height: int
) -> list[Line]:
    shown = len(cycle) if len(cycle) < height else max(height - 2, 0)
    rows = []
    for tail, head in zip(cycle[:shown].tolist(), np.roll(cycle, -1)[:shown].tolist(), strict=True):
        first, end = graph.offsets[tail : tail + 2].tolist()
        weight = int(graph.weights[first:end][graph.targets[first:end] == head].sum())
        arc = f"{vertex_text(graph, tail)} → {vertex_text(graph, head)}"
        colour = palette.warning if weight < 0 else palette.faint
        rows.append(_Row(arc, distance_text(graph, weight), abs(weight), colour))
    if left_out := len(cycle) - shown:
        rows.append(_Row(f"and {units.counted(left_out, 'more arc')}", ""))
    return _table(("arc of the cycle", "weight"), rows, palette, width, height)
