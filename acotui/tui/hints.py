"""The row of key hints. Textual's own footer is rebuilt at each change of focus, which took
half the time of a change of view."""

from textual.events import Click

from acotui.tui.panel import Panel
from acotui.views.palette import Palette
from acotui.views.text import Line, span

# Each is the key's name for Textual, as shown, and what it does.
# Those at the end are left out when room is short.
Hints = tuple[tuple[str, str, str], ...]

_ALWAYS: Hints = (("question_mark", "?", "help"), ("q", "q", "quit"), ("t", "t", "theme"))
SETUP: Hints = (
    ("s", "s", "start"),
    ("down", "↑↓", "device"),
    ("n", "n", "solver"),
    ("tab", "tab", "options"),
    ("o", "o", "open"),
    ("m", "m", "measure"),
    *_ALWAYS,
)
FORM: Hints = (
    ("enter", "enter", "start"),
    ("down", "↑↓", "field"),
    ("escape", "esc", "leave the form"),
)
_RUNNING: Hints = (("space", "space", "pause"), ("x", "x", "stop"))
_AGAIN: Hints = (("s", "s", "again"),)
_ELSEWHERE: Hints = (("d", "d", "device"), ("n", "n", "solver"), ("escape", "esc", "set-up"))
_FILES: Hints = (("o", "o", "open"), ("w", "w", "write tour"))
LIVE: Hints = (*_RUNNING, *_AGAIN, *_ELSEWHERE, *_ALWAYS, *_FILES)
LIVE_WITH_HIDDEN_PLOT: Hints = (
    *(*_RUNNING, ("v", "v", "plot"), *_ELSEWHERE),
    *(*_ALWAYS, *_AGAIN, *_FILES),
)


class KeyHints(Panel):
    _key_by_column: tuple[str, ...] = ()

    def follow(self, hints: Hints, palette: Palette) -> None:
        def draw(width: int, _: int) -> list[Line]:
            line: Line = []
            self._key_by_column = ()
            for key, shown, does in hints:
                columns = len(shown) + 1 + len(does)
                if len(self._key_by_column) + columns > width:
                    break
                line += [span(shown, palette.accent, bold=True), span(f" {does}  ", palette.muted)]
                self._key_by_column += (key,) * (columns + 2)
            return [line]

        self.show(draw, hints, palette)

    def on_click(self, event: Click) -> None:
        offset = event.get_content_offset(self)
        if offset and offset.x < len(self._key_by_column):
            self.app.simulate_key(self._key_by_column[offset.x])
