"""The app's views, of which one shows at a time, over the run's warnings."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from textual.app import ComposeResult
from textual.containers import Container

from acotui.tui import hints
from acotui.tui.panel import TALL_ROWS, Panel
from acotui.tui.session import Session
from acotui.tui.setup import SetupView
from acotui.views.palette import Palette

if TYPE_CHECKING:
    from acotui.tui.ceilings import CeilingsView
    from acotui.tui.experiments import RaceView, ReportView
    from acotui.tui.ladder import LadderView
    from acotui.tui.live import LiveView
    from acotui.tui.profile import ProfileView

View = Literal["setup", "live", "profile", "ceilings", "race", "report", "ladder"]


class Stage(Container):
    def __init__(self, setup: SetupView) -> None:
        super().__init__(id="stage")
        self.view: View = "setup"
        self._setup, self._warnings = setup, Panel(id="warnings")
        # These need NumPy, and so are made when first shown.
        self.live: LiveView | None = None
        self.profile: ProfileView | None = None
        self._ceilings: CeilingsView | None = None
        self._race: RaceView | None = None
        self._report: ReportView | None = None
        self._ladder: LadderView | None = None

    def compose(self) -> ComposeResult:
        yield from (self._setup, self._warnings)

    @property
    def shows_run(self) -> bool:
        return self.view in ("live", "profile")

    @property
    def shows_experiment(self) -> bool:
        return self.view in ("race", "report", "ladder")

    async def show(self, view: View) -> None:
        if view != "setup" and self.live is None:
            from acotui.tui.ceilings import CeilingsView
            from acotui.tui.live import LiveView
            from acotui.tui.profile import ProfileView

            self.live, self.profile, self._ceilings = LiveView(), ProfileView(), CeilingsView()
            await self.mount(self.live, self.profile, self._ceilings, after=self._setup)
        if view in ("race", "report") and self._race is None:
            from acotui.tui.experiments import RaceView, ReportView

            self._race, self._report = RaceView(), ReportView()
            await self.mount(self._race, self._report, after=self._setup)
        if view == "ladder" and self._ladder is None:
            from acotui.tui.ladder import LadderView

            self._ladder = LadderView()
            await self.mount(self._ladder, after=self._setup)
        self.view = view
        for each in self.children:
            if each is not self._warnings:
                each.display = each.id == view
        takers = {
            "setup": self._setup.devices,
            "profile": self.profile,
            "report": self._report,
            "ladder": self._ladder,
        }
        self.screen.set_focus(takers.get(view))

    def follow(self, session: Session, palette: Palette) -> hints.Hints:
        """Brings the view that is showing up to date, and gives its keys."""
        state, rows = session.state, self.app.size.height
        self._warnings.display = bool(state and state.warnings and self.shows_run)
        if state and self._warnings.display:
            from acotui.views.sensors import warning_lines

            self._warnings.show(
                lambda width, _: warning_lines(state, palette, width), str(state.warnings), palette
            )
        if self.view == "ceilings" and self._ceilings and (device := session.device):
            every = session.inventory.devices if session.inventory else ()
            self._ceilings.follow(device, every, session.measuring == device.id, palette)
            return hints.CEILINGS
        if self.view == "ladder" and self._ladder and session.experiment:
            if session.kind == "ladder":
                self._ladder.follow(session.experiment.state, palette)
            return hints.LADDER
        if (experiment := session.experiment) and self._race and self._report:
            if self.view == "race" and session.kind == "race":
                self._race.follow(experiment.state, session.experiment_layout, palette, rows)
                return hints.RACE
            if self.view == "report":
                self._report.follow(experiment.state, palette, rows)
                return hints.RACE_REPORT if session.kind == "race" else hints.REPORT
        if self.view == "profile" and self.profile and state:
            self.profile.follow(state, palette)
            return hints.REPLAY if session.replay else hints.PROFILE
        if self.view == "live" and self.live and state:
            self.live.follow(state, session.layout, palette, rows)
            if session.replay:
                return hints.REPLAY
            hides_plot = state.readings.chart and rows < TALL_ROWS
            return hints.LIVE_WITH_HIDDEN_PLOT if hides_plot else hints.LIVE
        self._setup.follow(session, palette)
        return hints.FORM if self._setup.form.has_focus_within else hints.SETUP
