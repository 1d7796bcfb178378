"""Messages over a connection that may hold bytes back, add its own, or fall silent.

They travel as marked lines of base64: srun passes on only whole lines, and a shell may print
anything. A mark alone ends a message, and between messages is a heartbeat.
"""

import threading
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BytesIO
from queue import Empty, Queue
from typing import IO, Any

from msgspec import DecodeError

from acotui.runs import wire

GREETING = b"acotui relay "

_MARK = b"~"
_BYTES_IN_LINE = 3 * 2**14
_BEATS_IN_SILENCE = 6


class SecondRelayError(Exception):
    pass


def lines_of(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.readline(2 * _BYTES_IN_LINE), b"")


class Tunnel:
    def __init__(
        self,
        incoming: IO[bytes],
        outgoing: IO[bytes],
        silent_seconds: float,
        on_silence: Callable[[], object],
        most_waiting: int = 0,
    ) -> None:
        """With `most_waiting`, `send` waits while so many messages do."""
        self._incoming, self._outgoing = incoming, outgoing
        self._beat_seconds = silent_seconds / _BEATS_IN_SILENCE
        self._lines_heard = 0
        self._outbox: Queue[object] = Queue(most_waiting)
        self._closed = threading.Event()
        threading.Thread(target=self._deliver, daemon=True).start()
        threading.Thread(target=self._watch, args=(on_silence,), daemon=True).start()

    def send(self, message: object) -> None:
        self._outbox.put(message)

    def receive(self, kinds: Any) -> Iterator[Any]:
        """Up to the end of the stream. Raises ValueError for a message that is damaged."""
        gathered = BytesIO()
        for line in lines_of(self._incoming):
            if GREETING in line:
                raise SecondRelayError
            if not (line.startswith(_MARK) and line.endswith(b"\n")):
                continue
            self._lines_heard += 1
            if not gathered.write(a2b_base64(line[1:])) and gathered.tell():
                gathered.seek(0)
                try:
                    [message] = wire.receive(gathered, kinds)
                except DecodeError as error:
                    raise ValueError(error) from None
                gathered = BytesIO()
                yield message

    def close(self) -> None:
        self._closed.set()
        self._outbox.put(None)

    def _next_bytes(self) -> memoryview | None:
        encoded = BytesIO()
        with suppress(Empty):
            if (message := self._outbox.get(timeout=self._beat_seconds)) is None:
                return None
            wire.send(encoded, message)
        return encoded.getbuffer()

    def _deliver(self) -> None:
        with suppress(OSError), self._outgoing as stream:
            while (data := self._next_bytes()) is not None:
                for start in range(0, len(data), _BYTES_IN_LINE):
                    stream.write(_MARK + b2a_base64(data[start : start + _BYTES_IN_LINE]))
                stream.write(_MARK + b"\n")
                stream.flush()

    def _watch(self, on_silence: Callable[[], object]) -> None:
        heard, missed = -1, 0
        while missed < _BEATS_IN_SILENCE:
            if self._closed.wait(self._beat_seconds):
                return
            missed = missed + 1 if heard == self._lines_heard else 0
            heard = self._lines_heard
        on_silence()
