"""The command line's operations, for Python. They block, and need no event loop of their own."""

import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from acotui.devices.info import DeviceInfo
from acotui.errors import DeviceError, InputError
from acotui.experiments.difference import DEFAULT_TOLERANCE_PERCENT, Difference, difference
from acotui.problems import DEFAULT_INPUT
from acotui.problems.inputs import Input, load
from acotui.problems.paths import user_path
from acotui.problems.tours import order_of
from acotui.runs import discovery
from acotui.runs.attended import attend, start_run
from acotui.runs.history import find_record, kept_runs
from acotui.runs.outputs import save_tour
from acotui.runs.record import read_record, read_states
from acotui.runs.result import Result, failure_of, result_of
from acotui.runs.state import RunState

File = str | os.PathLike[str]
Kept = File | Result


class RunError(DeviceError):
    """A run failed. `result` has all that it had found by then."""

    def __init__(self, message: str, result: Result) -> None:
        super().__init__(message)
        self.result = result

    def __reduce__(self) -> tuple[Any, ...]:
        return RunError, (str(self), self.result)


def list_devices(*, measure: bool = False) -> list[DeviceInfo]:
    """The machine's devices. With `measure`, their ceilings are measured afresh."""
    devices = discovery.discover().devices
    return [discovery.measure(device) if measure else device for device in devices]


def run(
    workload: str,
    input: Input = DEFAULT_INPUT,
    *,
    device: str | DeviceInfo | None = None,
    seed: int | None = None,
    steps: int | None = None,
    seconds: float | None = None,
    target: float | None = None,
    out: File | None = None,
    record: File | None = None,
    on_progress: Callable[[Result], object] | None = None,
    **options: Any,
) -> Result:
    """Runs a workload to its end. `options` are the workload's own, named as its flags are."""
    out_path, record_path = (user_path(file) if file else None for file in (out, record))
    controls = {"seed": seed, "steps": steps, "seconds": seconds, "target": target}
    wanted = (
        None if device is None else str(device.id if isinstance(device, DeviceInfo) else device)
    )
    started = start_run(workload, input, wanted, controls, options, out_path, record_path)
    try:
        attend(started, lambda state: on_progress and on_progress(result_of(state)))
    finally:
        if started.unkept:
            warnings.warn(started.unkept, stacklevel=2)
        result = result_of(started.state)
        try:
            if out_path:
                save_tour(started.state, out_path)
        except InputError as error:
            raise RunError(str(error), result) from None
    if result.error:
        raise RunError(failure_of(started.state), result)
    return result


def length(input: Input, tour: File | ArrayLike | None = None) -> float:
    """The exact length of a tour: a file, a list of city numbers, or else the input's order."""
    cities = load(input)
    return cities.in_input_units(cities.tour_length(order_of(tour, cities)))


def _file_of(record: Kept) -> Path:
    return find_record((record.id or "") if isinstance(record, Result) else record)


def history(limit: int = 20) -> list[Result]:
    """The latest runs, newest first. Records that cannot be read are left out."""
    return [result_of(run) for _, run in kept_runs(max(limit, 0)) if isinstance(run, RunState)]


def show(record: Kept = "last") -> Result:
    """A kept run, by its file, the start of its id, or `last`, `last~1` and so on."""
    return result_of(read_record(_file_of(record)))


def replay(record: Kept = "last") -> list[Result]:
    """The result at each kept report, with the latest tour that was kept."""
    return [result_of(state) for state in read_states(_file_of(record))]


def diff(a: Kept, b: Kept, *, tolerance: float = DEFAULT_TOLERANCE_PERCENT) -> Difference:
    """Whether run `b` was slower than run `a` by more than `tolerance` percent."""
    return difference(read_states(_file_of(a)), read_states(_file_of(b)), tolerance)


def export(record: Kept, file: File, *, format: str | None = None) -> None:
    """Writes a kept run in the format that the file's ending names."""
    from acotui.views.exports import formats

    formats.export(_file_of(record), user_path(file), format)
