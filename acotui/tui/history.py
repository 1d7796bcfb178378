"""Chooses a kept run to replay, to export, or to hold against another."""

from pathlib import Path
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.notifications import SeverityLevel
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from acotui.errors import AcotuiError
from acotui.experiments.difference import DEFAULT_TOLERANCE_PERCENT, Difference, difference
from acotui.printable import printable
from acotui.runs.history import id_of, kept_runs
from acotui.runs.outputs import unused_path
from acotui.runs.record import read_states
from acotui.runs.result import result_of
from acotui.runs.state import RunState
from acotui.tui.panel import Panel, as_content
from acotui.views.exports.formats import export
from acotui.views.palette import Palette
from acotui.views.records import conclusion_lines, history_line, history_titles, side_by_side

_MOST_RUNS = 100
# Of the box, and of its border, padding and scroll bar.
_WIDEST, _FRAME_WIDTH = 94, 5
_KEYS = "enter replay · d diff · w write a report · esc close"


class DifferenceView(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,enter", "dismiss")]

    def __init__(self, found: Difference, palette: Palette) -> None:
        super().__init__()
        self._panel = Panel(id="difference")
        self._panel.show(
            lambda width, _: [
                *conclusion_lines(found, palette, width),
                [],
                *side_by_side(found, palette, width),
            ],
            found,
        )

    def compose(self) -> ComposeResult:
        with VerticalScroll() as box:
            box.border_title, box.border_subtitle = "Difference", "↑↓ scroll · esc close"
            yield self._panel


class History(ModalScreen[Path]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q,h", "dismiss"),
        Binding("d", "diff"),
        Binding("w", "write"),
    ]

    def __init__(self, palette: Palette, screen_width: int) -> None:
        super().__init__()
        self._width = min(screen_width, _WIDEST) - _FRAME_WIDTH
        self._palette, self._box, self._list = palette, Vertical(), OptionList(compact=True)
        self._titles = Static(as_content(history_titles(palette, self._width)))
        self._paths: list[Path] = []
        self._first: Path | None = None

    def compose(self) -> ComposeResult:
        self._box.border_title, self._box.border_subtitle = "History", _KEYS
        with self._box:
            yield from (self._titles, self._list)

    def on_mount(self) -> None:
        self._list.focus()
        self._read()

    @work(thread=True)
    def _read(self) -> None:
        for path, run in kept_runs(_MOST_RUNS):
            if not self.is_attached:
                return
            if isinstance(run, RunState):
                line = history_line(result_of(run), self._palette, self._width)
                self.app.call_from_thread(self._add, path, Option(as_content(line)))
        if not self._paths:
            self.app.call_from_thread(self._titles.update, "No run has been kept yet.")

    def _add(self, path: Path, option: Option) -> None:
        self._paths.append(path)
        self._list.add_option(option)
        self._list.highlighted = self._list.highlighted or 0

    @property
    def _chosen(self) -> Path | None:
        return None if self._list.highlighted is None else self._paths[self._list.highlighted]

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._paths[event.option_index])

    def _tell(self, news: str | AcotuiError) -> None:
        severity: SeverityLevel = "information" if isinstance(news, str) else "error"
        self.notify(printable(str(news)), severity=severity, markup=False)

    def action_write(self) -> None:
        if chosen := self._chosen:
            file = unused_path(f"acotui-{id_of(chosen)}", ".html")
            try:
                export(chosen, file)
                self._tell(f"Wrote {file}")
            except AcotuiError as error:
                self._tell(error)

    def action_diff(self) -> None:
        """The first press takes A, and the second B."""
        first, chosen = self._first, self._chosen
        self._first = None if first else chosen
        self._box.border_subtitle = "choose B, and press d again" if self._first else _KEYS
        if first and chosen:
            try:
                found = difference(
                    read_states(first), read_states(chosen), DEFAULT_TOLERANCE_PERCENT
                )
                self.app.push_screen(DifferenceView(found, self._palette))
            except AcotuiError as error:
                self._tell(error)
