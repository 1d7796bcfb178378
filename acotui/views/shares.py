"""How a run's sources are shared out among its devices."""

from rich.cells import cell_len

from acotui.runs.state import RunState
from acotui.views import units
from acotui.views.palette import Palette
from acotui.views.text import Line, bar, fitted, paragraph, span

_LONGEST_BAR = 32


def share_lines(state: RunState, palette: Palette, width: int) -> list[Line]:
    """A line for each device: its share, and its time for that in one solve."""
    lines: list[Line] = []
    id_width = min(max((cell_len(each.device) for each in state.shares), default=0), width // 3)
    for share, device in zip(state.shares, state.spec.devices, strict=False):
        colour = palette.of_device(device)
        line = [span(fitted(share.device, id_width) + " ", colour, bold=True)]
        if share.why_none:
            first, *rest = paragraph(f"none: {share.why_none}", palette.muted, width - id_width - 1)
            indent = span(" " * (id_width + 1), palette.muted)
            lines += [line + first, *([indent, *each] for each in rest)]
            continue
        time = units.duration(share.ms_per_step) if share.ms_per_step else "–"
        figures = f"{units.percent(share.share):>5} {share.sources:>6,} sources {time:>8}"
        cells = min(width - id_width - 1 - len(figures), _LONGEST_BAR)
        drawn = bar(share.share, max(cells, 0), colour, palette.border)
        lines.append([*line, *drawn, span(figures, palette.text)])
    return lines
