"""The launch form. Its fields come from the workload's options, whatever they are."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.events import DescendantFocus
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Select

from acotui.runs.controls import Controls
from acotui.tui.requests import Request
from acotui.workloads.options import Option, Tour, options_of, parse_options
from acotui.workloads.registry import WORKLOADS

_INPUT_HELP = "A TSPLIB or CSV file, a sample, or a generator such as random:500."


class Field(Horizontal):
    def __init__(self, label: str, help: str, *controls: Widget) -> None:
        super().__init__(Label(label.replace("_", " ")), *controls)
        self.help = help


class Fields(VerticalScroll, can_focus=False):
    """They scroll, so that the hint and the button under them stay in sight."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "app.focus_previous"),
        Binding("down", "app.focus_next"),
    ]


class LaunchForm(Vertical):
    BORDER_TITLE = "Launch"
    BINDINGS = Fields.BINDINGS

    def __init__(self, source: str, controls: Mapping[str, Any]) -> None:
        super().__init__()
        self._source, self._controls = source, controls
        self._workload = next(iter(WORKLOADS.values()))

    def compose(self) -> ComposeResult:
        yield Fields(*self._all_fields())
        yield Label(id="hint")
        yield Button(
            self._start_label, id="start", variant="primary", compact=True, action="app.start"
        )

    def _all_fields(self) -> Iterator[Widget]:
        titles = [(workload.title, name) for name, workload in WORKLOADS.items()]
        choice = Select(
            titles, value=self._workload.name, allow_blank=False, compact=True, id="workload"
        )
        yield Field("solver", "What to run.", choice)
        yield Field(
            "input",
            _INPUT_HELP,
            Input(self._source, id="source", compact=True),
            Button("Open", id="open", compact=True, action="app.open"),
        )
        # Each workload keeps what was typed for it while another is showing.
        for name, workload in WORKLOADS.items():
            group = VerticalGroup(*self._fields(workload.options, {}, "auto"), id=f"of-{name}")
            group.display = workload is self._workload
            yield group
        yield VerticalGroup(*self._fields(Controls, self._controls, "no limit"), id="controls")

    @property
    def _start_label(self) -> str:
        return f"Start {self._workload.title.lower()}"

    def _fields(self, struct: Any, given: Mapping[str, Any], unset: str) -> Iterator[Field]:
        for option in options_of(struct):
            if not isinstance(option.kind, tuple) or len(option.kind) > 1:
                value = given.get(option.name) or option.default
                yield Field(option.name, option.help, self._control(option, value, unset))

    @staticmethod
    def _control(option: Option, value: Any, unset: str) -> Widget:
        id, text = f"option-{option.name}", "" if value is None else str(value)
        if option.kind is bool or isinstance(option.kind, tuple):
            words = option.kind if isinstance(option.kind, tuple) else ("true", "false")
            choices = [(unset, "")] * (option.default is None) + [(word, word) for word in words]
            return Select(choices, value=text.lower(), allow_blank=False, compact=True, id=id)
        if option.kind is Tour:
            unset = "random"
        placeholder = unset if option.default is None else str(option.default)
        return Input(text, placeholder, id=id, compact=True)

    @property
    def source(self) -> str:
        return self.query_one("#source", Input).value.strip()

    @source.setter
    def source(self, source: str) -> None:
        field = self.query_one("#source", Input)
        field.value, field.cursor_position = source, len(source)

    def _values_in(self, group: str) -> dict[str, Any]:
        return {
            field.id.removeprefix("option-"): str(field.value).strip() or None
            for field in self.query_one(group).query("*")
            if isinstance(field, Input | Select) and field.id
        }

    def request(self) -> Request:
        """Raises InputError for a value that cannot be used."""
        values, controls = map(self._values_in, (f"#of-{self._workload.name}", "#controls"))
        parse_options(self._workload.options, values)
        return Request(self._workload.name, self.source, values, parse_options(Controls, controls))

    def on_descendant_focus(self, event: DescendantFocus) -> None:
        fields = (node for node in event.widget.ancestors if isinstance(node, Field))
        self.query_one("#hint", Label).update(Content(next((field.help for field in fields), "")))
        # A longer hint leaves the fields less room.
        self.call_after_refresh(event.widget.scroll_visible, animate=False)

    def on_descendant_blur(self) -> None:
        if not self.has_focus_within:
            self.query_one("#hint", Label).update("")

    def on_select_changed(self, event: Select.Changed) -> None:
        if event.select.id == "workload" and event.select.value != self._workload.name:
            self._show_workload(str(event.select.value))

    def choose_next_workload(self) -> None:
        names = list(WORKLOADS)
        name = names[(names.index(self._workload.name) + 1) % len(names)]
        self.query_one("#workload", Select).value = name
        self._show_workload(name)

    def _show_workload(self, name: str) -> None:
        self._workload = WORKLOADS[name]
        self.query_one("#start", Button).label = self._start_label
        for each in WORKLOADS:
            self.query_one(f"#of-{each}").display = each == name
