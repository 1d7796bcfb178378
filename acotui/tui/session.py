"""What the app knows and does, apart from how it looks.

Slow work runs on one thread, in the order asked for, so a device never has two jobs at once and
no key waits. That thread also imports NumPy and all that needs it, after the first paint.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from acotui.devices.ceilings import Ceilings
from acotui.devices.info import DeviceInfo
from acotui.devices.inventory import Inventory
from acotui.errors import AcotuiError, InputError
from acotui.problems import DEFAULT_INPUT
from acotui.problems.paths import user_path
from acotui.runs.controls import Controls

if TYPE_CHECKING:
    from acotui.problems.cities import Cities
    from acotui.problems.layout import Layout
    from acotui.runs.replay import Replay
    from acotui.runs.run import Run
    from acotui.runs.state import RunState

_CLOSING_SECONDS = 5


@dataclass(frozen=True)
class Opening:
    """What the command line was given."""

    source: str | None = None
    device: str | None = None
    controls: Mapping[str, Any] = field(default_factory=dict)
    out: Path | None = None
    replay: Replay | None = None


@dataclass(frozen=True)
class Loaded:
    source: str
    version: float | None
    cities: Cities
    layout: Layout


@dataclass(frozen=True)
class Request:
    workload: str
    source: str
    options: Mapping[str, Any]
    controls: Controls


def _version_of(source: str) -> float | None:
    """Changes when a file is edited. A pipe, which cannot be read twice, has none."""
    path = user_path(source)
    return path.stat().st_mtime if os.path.isfile(path) else None


class Session:
    def __init__(self, opening: Opening) -> None:
        self.inventory: Inventory | None = None
        self.device_id: str | None = None
        # Why the opening cannot be used, if it cannot. The app then closes.
        self.refusal: InputError | None = None
        self.loaded: Loaded | None = None
        self.run: Run | None = None
        # While there is one, it is what the views show.
        self.replay: Replay | None = None
        # Of the cities that are on show.
        self.layout: Layout | None = None
        # The request behind the latest run, and the state that holds the best earlier tour.
        self.request: Request | None = None
        self._earlier_best: RunState | None = None
        self._ceilings_of_run: Ceilings | None = None
        self.measuring: str | None = None
        self.starting = False
        self.complaints: SimpleQueue[str] = SimpleQueue()
        self._opening = opening
        self._jobs: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._latest_start: object = None

    def begin(self) -> None:
        threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        self._attempt(self._open)
        while not self.refusal:
            self._attempt(self._jobs.get())

    def _open(self) -> None:
        from acotui.runs.discovery import discover
        from acotui.runs.outputs import check_outputs

        opening = self._opening
        if opening.replay:
            self._play(opening.replay)
        try:
            self._load(DEFAULT_INPUT if opening.source is None else opening.source)
            check_outputs(opening.source, opening.out)
            self.inventory = discover()
            self.device_id = self.inventory.pick(opening.device).id
        except InputError as error:
            self.refusal = error

    def _attempt(self, job: Callable[[], object]) -> None:
        try:
            job()
        except AcotuiError as error:
            self.complaints.put(str(error))
        except Exception as error:
            self.complaints.put(f"{type(error).__name__}: {error}")

    @property
    def state(self) -> RunState | None:
        shown = self.replay or self.run
        return shown.state if shown else None

    @property
    def best(self) -> RunState | None:
        """The run with the shortest tour, among those on the last input that got a tour."""
        now, earlier = self.run.state if self.run else None, self._earlier_best
        if not (now and now.best):
            return earlier
        if earlier and earlier.best and earlier.spec.cities is now.spec.cities:
            return earlier if earlier.best.length < now.best.length else now
        return now

    @property
    def is_live(self) -> bool:
        return self.run is not None and self.run.state.ending is None

    @property
    def device(self) -> DeviceInfo | None:
        devices = self.inventory.devices if self.inventory else ()
        return next((device for device in devices if device.id == self.device_id), None)

    def load(self, source: str) -> None:
        self._jobs.put(lambda: self._load(source))

    def _load(self, source: str) -> Loaded:
        from acotui.problems.inputs import load
        from acotui.problems.layout import layout_of

        version = _version_of(source)
        if not self.loaded or (self.loaded.source, self.loaded.version) != (source, version):
            cities = load(source)
            self.loaded = Loaded(source, version, cities, layout_of(cities))
        return self.loaded

    def learn_from_run(self) -> None:
        """A run measures its device, unless good ceilings are known."""
        device = self.run.state.spec.device if self.run else None
        if device and device.measured and device.measured is not self._ceilings_of_run:
            self._ceilings_of_run = device.measured
            self._learn(device)

    def _learn(self, measured: DeviceInfo) -> None:
        if self.inventory:
            devices = (measured if d.id == measured.id else d for d in self.inventory.devices)
            self.inventory = replace(self.inventory, devices=tuple(devices))

    def measure(self, device: DeviceInfo) -> None:
        def job() -> None:
            from acotui.runs.discovery import measure

            try:
                self._learn(measure(device))
            finally:
                self.measuring = None

        self.measuring = device.id
        self._jobs.put(job)

    def start(self, request: Request) -> None:
        """On the chosen device. A run in progress goes on until the new one is known to be good."""
        ticket = self._latest_start = object()
        self.starting = True

        def job() -> None:
            try:
                if ticket is self._latest_start:
                    self._start(request, ticket)
            finally:
                if ticket is self._latest_start:
                    self.starting = False

        self._jobs.put(job)

    def _start(self, request: Request, ticket: object) -> None:
        from acotui.runs.outputs import check_outputs
        from acotui.runs.run import Run
        from acotui.runs.spec import make_spec

        loaded = self._load(request.source)
        check_outputs(request.source, self._opening.out)
        assert self.inventory
        device = self.inventory.pick(self.device_id)
        spec = make_spec(
            request.workload,
            request.options,
            request.controls,
            loaded.cities,
            device,
            source=request.source,
        )
        self._end_run()
        if ticket is self._latest_start:
            self._earlier_best, self.request = self.best, request
            run = Run(replace(spec, watched=True))
            self.run, self.layout, self.replay = run, loaded.layout, None

    def play(self, record: Path) -> None:
        def job() -> None:
            from acotui.runs.record import read_states
            from acotui.runs.replay import Replay

            states = read_states(record)
            self._end_run()
            self._play(Replay(states))

        self._jobs.put(job)

    def _play(self, replay: Replay) -> None:
        from acotui.problems.layout import layout_of

        layout = layout_of(replay.state.spec.cities)
        replay.seek(-1)
        self.replay, self.layout = replay, layout

    def stop(self) -> None:
        self._latest_start, self.starting = None, False
        if self.run:
            self.run.stop()

    def _end_run(self) -> None:
        if self.run:
            self.run.stop()
            self.run.wait(_CLOSING_SECONDS)

    def close(self) -> None:
        self._latest_start = None
        self._end_run()
