"""The keys, and how to read the panels."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

_KEYS = [
    ("s, enter", "start a run", "p", "the run's profile"),
    ("space", "pause or resume", "e", "evidence for a verdict"),
    ("x", "stop, keeping the answer", "c", "the device's ceilings"),
    ("d, ↑ ↓", "change device", "m", "measure them again"),
    ("a", "mark it to share all pairs", "", ""),
    ("n", "change solver", "o", "open a file or sample"),
    ("esc", "set-up or live view", "w", "write the tour or the paths"),
    ("tab", "next field of the form", "t", "change theme"),
    ("v", "the other plot", "h", "history: replay, diff, export"),
    ("r", "race all the devices", "g", "sweep a size or an option"),
    ("p, w", "its reasons; write them", "u", "tune the launch shape"),
    ("i", "check the machine's health", "l", "the ladder, rung by rung"),
    ("← → + -", "seek and speed, in a replay", "q", "quit; ? is this help"),
]

_PANELS = """\
[b]Tour[/]  The best so far, checked on the host. Faint lines are where a recent tour \
went another way. With no limit set, the start is slowed for the eye, off the clock.
[b]Tour length[/]  The best and the mean, by step. Both axes are logarithmic. Some solvers have a \
chart of their own too, under their rates since the start.
[b]Shortest paths[/]  The map shades each vertex by its distance, behind a bright wavefront. \
[i]Frontier[/] is the vertices that a round works on. The [i]least[/] that any method relaxes is \
each arc of a reached vertex, once. All pairs are a table, with sources down and vertices across.
[b]Kernels[/]  Times come from the device's own timers; short steps are sampled. \
[i]Spread[/] is the range of the middle half of the times, over the median. \
[i]GB/s[/] counts the bytes asked for, from cache or memory. \
[i]Host[/] is the time in which the device ran nothing.
[b]Roofs[/]  How busy a kernel keeps memory, the caches and the arithmetic units, by a model of \
its bytes and operations against the measured ceilings. A roof is named as the bound from 60% up.
[b]Roofline[/]  Each kernel's rate against the operations that it does for a byte. It cannot rise \
above the flat roof, nor above the slope of the memory or cache that feeds it."""


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,question_mark,q", "dismiss")]

    def compose(self) -> ComposeResult:
        keys = "\n".join(
            f"[b $accent]{key:<10}[/]{does:<29}[b $accent]{other_key:<3}[/]{other_does}"
            for key, does, other_key, other_does in _KEYS
        )
        with VerticalScroll() as box:
            box.border_title, box.border_subtitle = "Help", "esc close"
            yield Static(f"{keys}\n\n{_PANELS}")

    def on_click(self) -> None:
        self.dismiss()
