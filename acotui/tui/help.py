"""The keys, and how to read the panels."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

_KEYS = [
    ("s, enter", "start a run", "o", "open a file or sample"),
    ("space", "pause or resume", "w", "write the best tour"),
    ("x", "stop, keeping the tour", "m", "measure the device"),
    ("d, ↑ ↓", "change device", "t", "change theme"),
    ("n", "change solver", "v", "the other plot, if hidden"),
    ("esc", "set-up or live view", "?", "this help"),
    ("tab", "next field of the form", "q", "quit"),
]

_PANELS = """\
[b]Tour[/]  The best so far, checked on the host. Faint lines are where a recent tour \
went another way. With no limit set, the start is slowed for the eye, off the clock.
[b]Tour length[/]  The best and the mean, by step. Both axes are logarithmic. Some solvers have a \
chart of their own too, under their rates since the start.
[b]Kernels[/]  Times come from the device's own timers; short steps are sampled. \
[i]Spread[/] is the range of the middle half of the times, over the median. \
[i]GB/s[/] counts the bytes asked for, from cache or memory. \
[i]Host[/] is the time in which the device ran nothing.
[b]Ceilings[/]  The distinct bytes that a kernel touches and the operations that it does, as \
shares of what the device was measured to do. A ceiling is named as the bound from 60% up. Under \
that, [i]latency[/] means that each step waits for the one before, and [i]launch[/] that the \
kernel is too short to matter."""


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,question_mark,q", "dismiss")]

    def compose(self) -> ComposeResult:
        keys = "\n".join(
            f"[b $accent]{key:<10}[/]{does:<26}[b $accent]{other_key:<3}[/]{other_does}"
            for key, does, other_key, other_does in _KEYS
        )
        with VerticalScroll() as box:
            box.border_title, box.border_subtitle = "Help", "esc close"
            yield Static(f"{keys}\n\n{_PANELS}")

    def on_click(self) -> None:
        self.dismiss()
