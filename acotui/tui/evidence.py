"""All that one kernel's verdict rests on, as it stood when asked for."""

from typing import ClassVar

from rich.syntax import Syntax
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from acotui.devices.source import kernel_text, own_files
from acotui.profiling.profile import Profile, Row
from acotui.tui.panel import Panel, as_content
from acotui.views import evidence, kernels
from acotui.views.palette import Palette
from acotui.views.text import Line, span


class Evidence(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,e,q,enter", "dismiss"),
        Binding("b", "jump('log')"),
        Binding("s", "jump('source')"),
    ]

    def __init__(self, row: Row, profile: Profile, build_log: str, palette: Palette) -> None:
        super().__init__()
        self._row, self._profile, self._build_log, self._palette = row, profile, build_log, palette

    def _heading(self, text: str) -> list[Line]:
        return [[], [span(text, self._palette.accent, bold=True)]]

    def compose(self) -> ComposeResult:
        row, palette = self._row, self._palette
        facts, log = Panel(id="grounds"), Panel(id="log")
        facts.show(
            lambda width, _: [
                *kernels.reason(row, palette, width),
                [],
                *evidence.evidence(row, self._profile, palette, width),
            ],
            row,
        )
        log.show(
            lambda width, _: (
                self._heading("Build log") + evidence.build_log(self._build_log, palette, width)
            ),
            row,
        )
        with VerticalScroll() as box:
            box.border_title = as_content(kernels.headline(row, palette))
            box.border_subtitle = "↑↓ scroll  b build log  s source  esc close"
            yield from (facts, log)
            source = row.resources.source if row.resources else None
            for index, name in enumerate(own_files(source) if source else ()):
                title = as_content(self._heading(f"kernels/{name}")[1])
                yield Static(title, id=None if index else "source", classes="file")
                theme = "ansi_dark" if palette.dark else "ansi_light"
                text = kernel_text(name).rstrip()
                yield Static(Syntax(text, "c", theme=theme, line_numbers=True, word_wrap=True))

    def action_jump(self, part: str) -> None:
        for widget in self.query(f"#{part}"):
            widget.scroll_visible(top=True, animate=False)
