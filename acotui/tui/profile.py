"""The view of a run's profile: the roofline, one step's timeline, the sensors, and one kernel."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container

from acotui.profiling.profile import Profile, Row
from acotui.runs.state import RunState
from acotui.tui.panel import Panel
from acotui.views import evidence, kernels, roofline, sensors, summary, times, units
from acotui.views.palette import Palette
from acotui.views.text import span


class ProfileView(Container, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "app.choose_kernel(-1)"),
        Binding("down,j", "app.choose_kernel(1)"),
        Binding("enter", "app.evidence"),
    ]

    def __init__(self) -> None:
        super().__init__(id="profile")
        self._roofline = Panel(id="roofline")
        self._spread = Panel(id="spread")
        self._facts = Panel(id="facts")
        self._timeline = Panel(id="timeline")
        self._sensors = Panel("Sensors", id="sensors")
        self._verdict = Panel(id="verdict")
        # Until one is chosen, it is the kernel that takes the most time.
        self._chosen: str | None = None
        self._workload = ""

    def compose(self) -> ComposeResult:
        yield Container(self._roofline, self._timeline)
        yield Container(self._spread, self._facts, self._sensors)
        yield self._verdict

    def chosen(self, profile: Profile) -> Row:
        return next((row for row in profile.kernels if row.name == self._chosen), profile.heaviest)

    def choose(self, profile: Profile, by: int) -> None:
        rows = profile.kernels
        self._chosen = rows[(rows.index(self.chosen(profile)) + by) % len(rows)].name

    def follow(self, state: RunState, palette: Palette) -> None:
        if state.spec.workload != self._workload:
            self._workload, self._chosen = state.spec.workload, None
        self._sensors.show(
            lambda width, _: sensors.sensor_grid(state, palette, width), state, palette
        )
        self._roofline.caption(roofline.title(palette), [])
        if not (profile := state.profile):
            self._roofline.show(
                lambda *size: summary.waiting(state, palette, *size), state, palette
            )
            panels = self._spread, self._facts, self._timeline, self._verdict
            for panel, title in zip(
                panels, ("Times", "Evidence", "Timeline", "Verdict"), strict=True
            ):
                panel.caption([span(title, palette.text, bold=True)], [])
                panel.show(lambda *_: [], palette)
            return

        row = self.chosen(profile)
        device = state.device_of(row)
        rated, ceilings = profile.rated_on(device.id), device.measured
        index, inputs = profile.kernels.index(row), (profile, palette, row)
        colour = palette.of_kernel(index)
        self._roofline.show(
            lambda *size: roofline.roofline(rated, ceilings, palette, *size, chosen=row.name),
            *inputs,
        )
        median = f"median {units.duration(row.median_ms)}" if row.median_ms else ""
        self._spread.caption(
            [span(row.name, colour, bold=True), span(" times", palette.text, bold=True)],
            [span(median, palette.text)],
        )
        self._spread.show(lambda *size: times.distribution(row, colour, palette, *size), *inputs)
        self._facts.caption([span("Evidence", palette.text, bold=True)], [])
        self._facts.show(lambda width, _: evidence.evidence(row, profile, palette, width), *inputs)
        self._timeline.caption(
            [span("Timeline", palette.text, bold=True)],
            [span(units.duration(times.timeline_ms(profile)), palette.text)],
        )
        self._timeline.show(lambda width, _: times.timeline(profile, palette, width), *inputs)
        place = span(f"kernel {index + 1} of {len(profile.kernels)}", palette.muted)
        self._verdict.caption(kernels.headline(row, palette), [place])
        self._verdict.show(lambda width, _: kernels.reason(row, palette, width), *inputs)
