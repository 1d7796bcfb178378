"""The view of a run: the tour, its progress, and what its kernels cost."""

from textual.app import ComposeResult
from textual.containers import Container

from acotui.problems.layout import Layout
from acotui.runs.state import RunState
from acotui.tui.panel import Draw, Panel
from acotui.views import kernels, readings, summary
from acotui.views.devices import device_label
from acotui.views.palette import Palette
from acotui.views.plot import legend, series_plot
from acotui.views.text import Line, centred, span
from acotui.views.tour_map import map_title, tour_map
from acotui.workloads.registry import workload_named


class LiveView(Container):
    def __init__(self) -> None:
        super().__init__(id="live")
        self._map = Panel(id="map")
        self._figures = Panel(id="figures")
        self._plot = Panel(id="plot")
        self._readings = Panel(id="readings")
        # Where there is room for only one of those two.
        self.prefers_plot = False
        self._limits = Panel("Share of ceilings, estimated", id="limits")
        self._kernels = Panel("Kernels", id="kernels")

    def compose(self) -> ComposeResult:
        plots = Container(self._plot, self._readings, id="plots")
        yield from (self._map, self._figures, plots, self._limits, self._kernels)

    def follow(self, state: RunState, layout: Layout, palette: Palette, is_tall: bool) -> None:
        """Only the tall layout has room for the verdict in words."""
        cities, device, profile = state.spec.cities, state.spec.device, state.profile
        tours = state.best.order if state.best else None, state.glimpse
        title = map_title(cities, layout, palette)
        self._map.caption(title, summary.best_tour(state, palette, with_optimum=False))
        self._map.show(
            lambda width, height: tour_map(layout.points, palette, width, height, *tours),
            *(layout, palette, *tours),
        )

        given = (pair for pair in state.spec.options.items() if pair[1] is not None)
        options = " · ".join(f"{name} {value}" for name, value in given)
        self._figures.caption(
            [device_label(device, palette, bold=True)],
            [span(options, palette.muted)],
        )
        self._figures.show(lambda width, _: summary.figures(state, palette, width), state, palette)

        has_chart = state.readings.chart is not None
        self._readings.display = has_chart and (is_tall or not self.prefers_plot)
        self._plot.display = is_tall or not self._readings.display
        self._readings.caption(*readings.captions(state, palette))
        self._readings.show(
            lambda *size: readings.readings_panel(state, palette, *size), state, palette
        )

        by_step = span(f" by {workload_named(state.spec.workload).step_name}", palette.muted)
        self._plot.caption(
            [span("Tour length", palette.text, bold=True), by_step], legend(state, palette)
        )
        self._plot.show(lambda *size: series_plot(state, palette, *size), state, palette)

        if profile is None:
            waiting = self._waiting(state, palette)
            self._kernels.show(waiting, state, palette)
            self._limits.show(lambda *_: [], palette)
            return

        def limits(width: int, _: int) -> list[Line]:
            table = kernels.limits_table(profile, palette, width)
            return (
                [*table, [], *kernels.verdict(profile, device, palette, width)]
                if is_tall
                else table
            )

        self._limits.show(limits, profile, palette, is_tall)
        self._kernels.show(
            lambda width, _: kernels.kernel_table(profile, device, palette, width), profile, palette
        )

    @staticmethod
    def _waiting(state: RunState, palette: Palette) -> Draw:
        words, colour = summary.status(state, palette)
        text = state.error or (words if state.ending else words + "…")
        return lambda *size: centred(text, colour, *size)
