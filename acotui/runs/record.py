"""A run's events in a file: a header line, the spec, then the stream, thinned out."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from acotui.errors import InputError
from acotui.runs import wire
from acotui.runs.messages import Event, Improved, Progress, Start
from acotui.runs.spec import RunSpec
from acotui.runs.state import RunState, fold, joined

# Each version only adds to the one before, so one reader takes them all.
FORMAT_VERSION = 2
_MAGIC = b"acotui record "
# Kept reports lie this far apart in run time, so an hour adds little to a minute.
_SPACING = 1.05


def _header(version: int) -> bytes:
    return _MAGIC + b"%d\n" % version


class Recorder:
    def __init__(self, path: Path, spec: RunSpec) -> None:
        self.path = path
        self._tour: Improved | None = None
        self._progress: Progress | None = None
        self._due_seconds = 0.0
        self._stream = path.open("wb")
        try:
            self._stream.write(_header(FORMAT_VERSION))
            wire.send(self._stream, Start(spec))
        except OSError:
            self.close()
            raise

    def add(self, event: Event) -> None:
        if isinstance(event, Improved):
            self._tour = event
        elif isinstance(event, Progress):
            held = self._progress.series if self._progress else ()
            self._progress = replace(event, series=joined(held, event.series))
            if event.clock.seconds >= self._due_seconds:
                self._due_seconds = _SPACING * event.clock.seconds
                self._write(self._tour, self._progress)
        else:
            self._write(self._tour, self._progress, event)

    def _write(self, *events: Event | None) -> None:
        self._tour = self._progress = None
        for event in filter(None, events):
            wire.send(self._stream, event)

    def close(self) -> None:
        # Every write is flushed, so one that fails here has been reported already.
        with suppress(OSError):
            self._stream.close()


def _messages(path: Path) -> Iterator[Start | Event]:
    with path.open("rb") as stream:
        header = stream.readline(len(_MAGIC) + 10)
        if not header.startswith(_MAGIC):
            raise InputError(f"{path} is not an acotui record")
        if header not in map(_header, range(1, FORMAT_VERSION + 1)):
            raise InputError(f"{path} was written by a newer acotui; upgrade to open it")
        yield from wire.receive(stream, Start | Event)


def read_record(path: Path) -> RunState:
    """The run's state at its last event. A killed run's has no ending."""
    state = None
    try:
        for message in _messages(path):
            if isinstance(message, Start):
                state = RunState(message.spec)
            elif state:
                state = fold(state, message)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is damaged: {error}") from None
    if state is None:
        raise InputError(f"{path} is cut short before its first event")
    return state
