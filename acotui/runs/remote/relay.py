"""The far end of a connection: it lists its machine's devices, and keeps workers for a front end.

It loads no driver itself, so it can always end them, and does when the connection ends.
"""

import os
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from acotui.devices.host import machine_identity
from acotui.fingerprint import release
from acotui.runs.discovery import discover
from acotui.runs.origin import setting_here
from acotui.runs.process import Worker, WorkerProcess
from acotui.runs.remote.messages import FromWorker, Hello, ToWorker
from acotui.runs.remote.tunnel import GREETING, Tunnel

# Past these, a slow connection makes workers wait, which is off their clocks.
_MOST_WAITING = 8


def serve(silent_seconds: float) -> NoReturn:
    workers: dict[int, Worker] = {}

    def leave() -> NoReturn:
        for worker in list(workers.values()):
            worker.close()
        os._exit(0)

    def greet() -> None:
        try:
            tunnel.send(Hello(discover(), setting_here(), machine_identity()))
        except Exception as error:
            print(error, file=sys.stderr, flush=True)
            leave()

    def forward(channel: int, worker: Worker) -> None:
        with suppress(ValueError):  # It has been closed.
            for event in worker.events():
                tunnel.send(FromWorker(channel, event))

    sys.stdout.buffer.write(GREETING + release().encode() + b"\n")
    sys.stdout.buffer.flush()
    tunnel = Tunnel(sys.stdin.buffer, sys.stdout.buffer, silent_seconds, leave, _MOST_WAITING)
    # On a thread, so that heartbeats are heard while a driver takes its time.
    threading.Thread(target=greet, daemon=True).start()
    try:
        for message in tunnel.receive(ToWorker):
            channel, command = message.channel, message.command
            if command is None:
                workers.pop(channel).close()
            elif channel in workers:
                workers[channel].send(command)
            else:
                workers[channel] = worker = WorkerProcess(command)
                threading.Thread(target=forward, args=(channel, worker), daemon=True).start()
    finally:
        leave()
