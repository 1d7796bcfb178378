"""A box that shows a view's lines, and draws again only when what it shows has changed."""

from collections.abc import Callable
from typing import Any

from rich.segment import Segment
from textual.content import Content
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from acotui.views.text import Line

Draw = Callable[[int, int], list[Line]]


def as_content(line: Line) -> Content:
    return Content.assemble(
        *((part.text, str(part.style or "").replace("not bold", "")) for part in line)
    )


class Panel(Widget):
    ALLOW_SELECT = False

    def __init__(self, title: str = "", *, id: str, help: str | None = None) -> None:
        super().__init__(id=id)
        self.border_title = title
        self.tooltip = help
        self._draw: Draw = lambda width, height: []
        self._inputs: tuple[Any, ...] = ()
        self._lines: dict[int, list[Line]] = {}
        self._captions: tuple[Line, Line] = ([], [])

    def show(self, draw: Draw, *inputs: Any) -> None:
        """`draw` takes a width and a height, and depends on nothing else but `inputs`."""
        if len(inputs) == len(self._inputs) and all(map(_same, inputs, self._inputs)):
            return
        width = self.content_size.width
        rows_before = len(self._lines.get(width, ()))
        self._draw, self._inputs, self._lines = draw, inputs, {}
        grows = self.styles.height is not None and self.styles.height.is_auto
        self.refresh(layout=grows and len(self._lines_at(width)) != rows_before)

    def caption(self, title: Line, subtitle: Line) -> None:
        if (title, subtitle) != self._captions:
            self._captions = title, subtitle
            self.border_title, self.border_subtitle = as_content(title), as_content(subtitle)

    def _lines_at(self, width: int) -> list[Line]:
        if width not in self._lines:
            self._lines[width] = (
                self._draw(width, max(self.content_size.height, 1)) if width > 0 else []
            )
        return self._lines[width]

    def on_resize(self) -> None:
        self._lines = {}
        self.refresh()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines_at(width))

    def render_line(self, y: int) -> Strip:
        width, style = self.content_size.width, self.rich_style
        lines = self._lines_at(width)
        segments = Segment.apply_style(lines[y], style) if y < len(lines) else []
        return Strip(Segment.adjust_line_length(list(segments), width, style), width)


def _same(a: object, b: object) -> bool:
    return a is b or (isinstance(a, str | int) and isinstance(b, str | int) and a == b)
