"""The view of a run: the tour or the distances, its progress, and what its kernels cost."""

from textual.app import ComposeResult
from textual.containers import Container

from acotui.problems.layout import Layout
from acotui.runs.state import RunState
from acotui.tui.panel import TALL_ROWS, Panel
from acotui.views import kernels, paths, readings, roofline, sensors, summary
from acotui.views.devices import devices_label
from acotui.views.graph_map import graph_map, graph_title
from acotui.views.palette import Palette
from acotui.views.plot import legend, series_plot
from acotui.views.text import Line, span
from acotui.views.tour_map import map_title, tour_map
from acotui.workloads.registry import workload_named

_ROWS_FOR_ROOFLINE = 52
# The two tables give way to the plots.
_ROWS_PER_KERNEL, _FEWEST_KERNELS = 12, 3


class LiveView(Container):
    def __init__(self) -> None:
        super().__init__(id="live")
        self._map = Panel(id="map")
        self._figures = Panel(id="figures")
        self._plot = Panel(id="plot")
        self._readings = Panel(id="readings")
        # Where there is room for only one of those two.
        self.prefers_plot = False
        self._limits = Panel("Share of roofs, modelled", id="limits")
        self._kernels = Panel(id="kernels")
        self._roofline = Panel(id="small-roofline")

    def compose(self) -> ComposeResult:
        plots = Container(self._plot, self._readings, self._roofline, id="plots")
        yield from (self._map, self._figures, plots, self._limits, self._kernels)

    def _follow_tour(self, state: RunState, layout: Layout, palette: Palette) -> None:
        tours = state.best.order if state.best else None, state.glimpse
        title = map_title(state.spec.cities, layout, palette)
        self._map.caption(title, summary.best_tour(state, palette, with_optimum=False))
        self._map.show(
            lambda width, height: tour_map(layout.points, palette, width, height, *tours),
            *(layout, palette, *tours),
        )
        by_step = span(f" by {workload_named(state.spec.workload).step_name}", palette.muted)
        self._plot.caption(
            [span("Tour length", palette.text, bold=True), by_step], legend(state, palette)
        )
        self._plot.show(lambda *size: series_plot(state, palette, *size), state, palette)

    def _follow_paths(self, state: RunState, palette: Palette) -> None:
        graph, shows_map = state.spec.graph, not state.picture or state.picture.is_map
        title = graph_title(graph, palette, self._map.size.width, shows_map)
        self._map.caption(title, paths.headline(state, palette))
        self._map.show(
            lambda *size: graph_map(state, palette, *size),
            *(graph, state.picture, state.paths, palette),
        )

        def answer(width: int, height: int) -> list[Line]:
            kinds = () if state.readings.chart else ("total", "number")
            figures = readings.figure_lines(state, palette, width, *kinds)
            return paths.answer_within(state, palette, width, height - len(figures)) + figures

        name = workload_named(state.spec.workload).title
        self._plot.caption(
            [span(name, palette.text, bold=True)], [span(paths.method_text(state), palette.muted)]
        )
        self._plot.show(answer, state, palette)

    def follow(self, state: RunState, layout: Layout | None, palette: Palette, rows: int) -> None:
        """Only the tall layout has room for the verdict in words."""
        is_tall = rows >= TALL_ROWS
        device, profile = state.spec.device, state.profile
        given = (pair for pair in state.spec.options.items() if pair[1] is not None)
        options = " · ".join(f"{name} {value}" for name, value in given)
        self._figures.caption(
            [devices_label(state.spec.devices, palette, bold=True)],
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

        self._plot.set_class(state.spec.of_graph is not None, "words")
        self._plot.set_class(state.spec.options.get("to") is None, "few")
        if state.spec.of_graph:
            self._follow_paths(state, palette)
        elif layout:
            self._follow_tour(state, layout, palette)

        has_spare_room = is_tall and paths.is_of_pairs(state) and not has_chart
        self._roofline.display = rows >= _ROWS_FOR_ROOFLINE or has_spare_room
        self._plot.set_class(not (has_chart or self._roofline.display), "alone")
        sensed = sensors.sensor_lines(state, palette, self._kernels.size.width - 2)
        most = max(_FEWEST_KERNELS, rows // _ROWS_PER_KERNEL)
        count = len(profile.kernels) if profile else 0
        some = span(f" the busiest {most} of {count}" * (count > most), palette.muted)
        self._kernels.caption(
            [span("Kernels", palette.text, bold=True), some], sensed[0] if sensed else []
        )
        self._roofline.caption(roofline.title(palette), [])
        if profile is None:
            self._kernels.show(lambda *size: summary.waiting(state, palette, *size), state, palette)
            for panel in (self._limits, self._roofline):
                panel.show(lambda *_: [], palette)
            return

        def limits(width: int, _: int) -> list[Line]:
            verdict = [[], *kernels.verdict(profile.heaviest, palette, width)]
            verdict += kernels.idling(profile, palette, width)
            return kernels.limits_table(profile, palette, width, most) + verdict * is_tall

        self._limits.show(limits, profile, palette, rows)
        self._kernels.show(
            lambda width, _: kernels.kernel_table(profile, device, palette, width, most),
            profile,
            palette,
            most,
        )
        self._roofline.show(
            lambda *size: roofline.roofline(
                profile.rated_on(device.id), device.measured, palette, *size
            ),
            profile,
            palette,
        )
