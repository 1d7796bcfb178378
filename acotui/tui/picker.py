"""Chooses an input: a sample, a generator, a fetched name, or a file from the folders."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from acotui.printable import printable
from acotui.problems.generators import GENERATORS
from acotui.problems.inputs import fetched_names, sample_names
from acotui.tui.input_kinds import GRAPH_GENERATORS, file_kind

_GENERATED_CITIES = 400
_MOST_ENTRIES = 1000


class InputPicker(ModalScreen[str]):
    """What is typed is a path, and the list completes it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._typed = Input(placeholder="Type a path or a name, or choose below", compact=True)
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        self._choices: list[str] = []

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title, box.border_subtitle = "Open", "↑↓ choose · enter open · esc cancel"
            yield self._typed
            yield self._list

    def on_mount(self) -> None:
        self._typed.select_on_focus = False
        self.set_focus(self._typed)
        self._offer("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._offer(event.value)

    def _offer(self, typed: str) -> None:
        entries = [*_built_in(typed), *_in_folder(typed)][:_MOST_ENTRIES]
        entries.sort(key=lambda entry: entry[0] != typed)
        self._choices = [choice for choice, _, _ in entries]
        self._list.set_options(
            Option(Content.assemble(printable(name).ljust(28), (f" {kind}", "$text-muted")))
            for _, name, kind in entries
        )
        self._list.highlighted = 0 if entries else None

    def action_move(self, by: int) -> None:
        if self._choices:
            self._list.highlighted = ((self._list.highlighted or 0) + by) % len(self._choices)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        index = self._list.highlighted
        self._take(event.value if index is None else self._choices[index])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._take(self._choices[event.option_index])

    def _take(self, choice: str) -> None:
        if choice.endswith(os.sep):
            self._typed.value, self._typed.cursor_position = choice, len(choice)
        else:
            self.dismiss(choice)


def _built_in(typed: str) -> Iterator[tuple[str, str, str]]:
    """Each entry is what it stands for, its name in the list, and its kind."""
    named = [(name, "sample") for name in sample_names()]
    named += [(f"{kind}:{_GENERATED_CITIES}", "generator") for kind in GENERATORS]
    for kind, sizes in GRAPH_GENERATORS.items():
        named += [(f"{kind}:{size}", "generator of a graph") for size in sizes]
    named += [(name, "fetched") for name in fetched_names()]
    for name, kind in named:
        # Once a count is being typed, that count is meant.
        if name.lower().startswith(typed.lower()) and ":" not in typed:
            yield name, name, kind


def _in_folder(typed: str) -> Iterator[tuple[str, str, str]]:
    folder, start = os.path.split(typed)
    try:
        with os.scandir(Path(folder).expanduser()) as scan:
            entries = sorted((not entry.is_dir(), entry.name) for entry in scan)
    except (OSError, RuntimeError, ValueError):
        return
    for is_file, name in [*entries, (False, os.pardir)]:
        is_hidden = name.startswith(".") and name != os.pardir and not start.startswith(".")
        if is_hidden or not name.lower().startswith(start.lower()):
            continue
        path = os.path.join(folder, name)
        if not is_file:
            yield os.path.normpath(path).rstrip(os.sep) + os.sep, name + os.sep, "folder"
            continue
        kind = file_kind(name)[0]
        if kind or name == start:
            yield path, name, kind or "file"
