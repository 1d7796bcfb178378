"""The view of the chosen device's ceilings."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Container

from acotui.devices.info import DeviceInfo
from acotui.tui.panel import Panel
from acotui.views import ceilings
from acotui.views.bandwidth_plot import bandwidth_plot
from acotui.views.devices import device_label
from acotui.views.palette import Palette
from acotui.views.text import Line, centred, paragraph, span


class CeilingsView(Container):
    def __init__(self) -> None:
        super().__init__(id="ceilings")
        self._table = Panel(id="probes")
        self._curve = Panel("Bandwidth by working set", id="curve")
        self._curves = Panel(id="curves")

    def compose(self) -> ComposeResult:
        yield from (self._table, self._curve, self._curves)

    def follow(
        self, device: DeviceInfo, others: Sequence[DeviceInfo], is_measuring: bool, palette: Palette
    ) -> None:
        measured = [each for each in others if each.measured]
        self._curves.caption(
            [
                span("Every measured device", palette.text, bold=True),
                span("  GB/s by working set", palette.muted),
            ],
            [span(f" ━ {each.id}", palette.of_device(each)) for each in measured],
        )
        self._curves.show(lambda *size: bandwidth_plot(measured, palette, *size), others, palette)
        found, note = device.measured, ""
        if is_measuring:
            note = "measuring…"
        elif not (found and found.probes.atomics):
            note = "press m to measure" + (" the rest" if found else "")
        self._table.caption(
            [device_label(device, palette, bold=True)], [span(note, palette.warning)]
        )
        if found is None:
            self._table.show(lambda *size: centred(note, palette.warning, *size), note, palette)
            self._curve.show(lambda *_: [], palette)
            return

        def table(width: int, _: int) -> list[Line]:
            lines = ceilings.probe_table(device, found, palette)
            for remark in ceilings.remarks(found):
                lines += paragraph(remark, palette.warning, width)
            return lines

        self._table.show(table, found, palette)
        self._curve.show(
            lambda width, _: ceilings.bandwidth_curve(device, found, palette, width), found, palette
        )
