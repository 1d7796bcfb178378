"""Messages over a connection that may hold bytes back, add its own, or fall silent.

They travel as marked lines of base64: srun passes on only whole lines, and a shell may print
anything. An empty marked line is a heartbeat, so that each end knows when the other has gone.
"""

import io
import threading
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import Empty, Queue
from typing import IO, Any

from acotui.runs import wire

GREETING = b"acotui relay "
LONGEST_LINE = 2**17

_MARK = b"~"
_BYTES_IN_LINE = 3 * 2**14
_BEATS_IN_SILENCE = 6


class SecondRelayError(Exception):
    pass


class _Lines(io.RawIOBase):
    """The bytes that marked lines stand for."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._left = stream, memoryview(b"")
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._left:
            line = self._stream.readline(LONGEST_LINE)
            if GREETING in line:
                raise SecondRelayError
            if not line or (line.startswith(_MARK) and not line.endswith(b"\n")):
                return 0
            if line.startswith(_MARK):
                self._left, self.count = memoryview(a2b_base64(line[1:])), self.count + 1
        taken = self._left[: len(buffer)]
        buffer[: len(taken)], self._left = taken, self._left[len(taken) :]
        return len(taken)

    def write(self, data: Any) -> int:
        for start in range(0, max(len(data), 1), _BYTES_IN_LINE):
            self._stream.write(_MARK + b2a_base64(data[start : start + _BYTES_IN_LINE]))
        return len(data)

    def flush(self) -> None:
        with suppress(OSError, ValueError):
            self._stream.flush()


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
        self._incoming, self._outgoing = _Lines(incoming), outgoing
        self._beat_seconds = silent_seconds / _BEATS_IN_SILENCE
        self._outbox: Queue[object] = Queue(most_waiting)
        self._closed = threading.Event()
        threading.Thread(target=self._deliver, daemon=True).start()
        threading.Thread(target=self._watch, args=(on_silence,), daemon=True).start()

    def send(self, message: object) -> None:
        self._outbox.put(message)

    def receive(self, kinds: Any) -> Iterator[Any]:
        return wire.receive(io.BufferedReader(self._incoming), kinds)

    def close(self) -> None:
        self._closed.set()
        self._outbox.put(None)

    def _deliver(self) -> None:
        lines: Any = _Lines(self._outgoing)
        with suppress(OSError), self._outgoing:
            while True:
                try:
                    message = self._outbox.get(timeout=self._beat_seconds)
                except Empty:
                    lines.write(b"")
                    lines.flush()
                    continue
                if message is None:
                    return
                wire.send(lines, message)

    def _watch(self, on_silence: Callable[[], object]) -> None:
        heard, missed = -1, 0
        while missed < _BEATS_IN_SILENCE:
            if self._closed.wait(self._beat_seconds):
                return
            missed = missed + 1 if heard == self._incoming.count else 0
            heard = self._incoming.count
        on_silence()
