"""A worker, as the front end sees it."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue

from acotui.runs import wire
from acotui.runs.messages import Command, Ended, Event

_LAST_WORDS_BYTES = 2000
_EXIT_SECONDS = 2


class WorkerProcess:
    """Starts on its job at once. No method but `events` waits for the worker's own progress."""

    def __init__(self, job: Command) -> None:
        self._process = subprocess.Popen(
            # -P: a file in the user's folder must not stand in for a module.
            [sys.executable, "-P", "-m", "acotui.runs.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # BLAS threads would only spin beside a CPU device's.
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            # Ctrl-C is for the front end, which asks for the best tour before it ends the worker.
            process_group=0,
        )
        self._last_words = b""
        self._verdict: Ended | None = None
        self._deadlines: list[threading.Timer] = []
        self._outbox: SimpleQueue[Command | None] = SimpleQueue()
        self._drain = threading.Thread(target=self._drain_errors, daemon=True)
        self._drain.start()
        threading.Thread(target=self._deliver, daemon=True).start()
        self.send(job)

    def send(self, command: Command) -> None:
        self._outbox.put(command)

    def _deliver(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as stream:
            while command := self._outbox.get():
                wire.send(stream, command)

    def _drain_errors(self) -> None:
        assert self._process.stderr
        with self._process.stderr as stream:
            while text := os.read(stream.fileno(), 2**16):
                self._last_words = (self._last_words + text)[-_LAST_WORDS_BYTES:]

    def events(self) -> Iterator[Event]:
        """Ends with an Ended of its own if the worker goes without one."""
        assert self._process.stdout
        for event in wire.receive(self._process.stdout, Event):
            yield event
            if isinstance(event, Ended):
                return
        yield self._verdict or Ended("failed", self._cause_of_death())

    def _cause_of_death(self) -> str:
        try:
            code = self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return "the worker closed its output"
        self._drain.join(_EXIT_SECONDS)
        cause = f"the worker exited with code {code}"
        if code < 0:
            cause = f"the worker died of signal {-code} ({signal.strsignal(-code)})"
        said = self._last_words.decode(errors="replace").strip().rpartition("\n")[2]
        return f"{cause}; it last printed: {said}" if said else cause

    def kill(self, verdict: Ended) -> None:
        """From any thread. `events` then ends with the verdict, unless it has ended already."""
        self._verdict = verdict
        self._process.kill()

    def kill_after(self, seconds: float, verdict: Ended) -> None:
        deadline = threading.Timer(seconds, self.kill, [verdict])
        deadline.daemon = True
        self._deadlines.append(deadline)
        deadline.start()

    def __enter__(self) -> "WorkerProcess":
        return self

    def __exit__(self, *_: object) -> None:
        for deadline in self._deadlines:
            deadline.cancel()
        self._outbox.put(None)
        self._process.kill()
        # A process stuck inside a kernel driver cannot die, and must not hold the front end.
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_SECONDS)
        assert self._process.stdout
        self._process.stdout.close()
