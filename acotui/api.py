"""The command line's operations, for Python. They block, and need no event loop of their own."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from acotui.devices.info import DeviceInfo
from acotui.errors import DeviceError, InputError
from acotui.experiments.check import baseline as baselines
from acotui.experiments.check.checkup import Checkup
from acotui.experiments.comparison import Comparison, best_state, comparison_of
from acotui.experiments.difference import DEFAULT_TOLERANCE_PERCENT, Difference, difference
from acotui.experiments.experiment import Experiment
from acotui.experiments.starts import Order, new_checker, new_race, new_sweep, new_tuner
from acotui.experiments.sweep import Sweep
from acotui.experiments.tuning import Tuning
from acotui.problems import DEFAULT_INPUT
from acotui.problems.inputs import Input, load
from acotui.problems.paths import user_path
from acotui.problems.tours import order_of
from acotui.runs.attended import attend, start_run
from acotui.runs.history import find_record, kept_runs
from acotui.runs.machines import Machines
from acotui.runs.outputs import check_outputs, save_tour
from acotui.runs.record import read_record, read_states
from acotui.runs.remote.route import Route, routes_to
from acotui.runs.result import Result, failure_of, result_of
from acotui.runs.run import Run
from acotui.runs.state import RunState

File = str | os.PathLike[str]
Kept = File | Result
Device = str | DeviceInfo
Hosts = str | Sequence[str]

# By host, the way that this program has named. A record can name a host too, and is not trusted.
_routes: dict[str, Route] = {}


class RunError(DeviceError):
    """A run failed. `result` has all that it had found by then."""

    def __init__(self, message: str, result: Result) -> None:
        super().__init__(message)
        self.result = result

    def __reduce__(self) -> tuple[Any, ...]:
        return RunError, (str(self), self.result)


def _machines(
    on: Hosts,
    launcher: str | None,
    program: str | None,
    devices: Iterable[object] = (),
    only_those: bool = False,
) -> Machines:
    """A device from `list_devices` brings its machine along."""
    named = {route.host: route for route in routes_to(on or (), launcher, program)}
    _routes.update(named)
    hosts = (each.host for each in devices if isinstance(each, DeviceInfo))
    named |= {host: _routes[host] for host in hosts if host and host in _routes}
    return Machines(list(named.values()), with_local=not (only_those and named))


def _listed(given: Any) -> list[Any]:
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    return [] if given is None else list(given) if is_several else [given]


def _names(devices: Any) -> list[str]:
    return [each.id if isinstance(each, DeviceInfo) else str(each) for each in _listed(devices)]


def _path(file: File | None) -> Path | None:
    return user_path(file) if file else None


def list_devices(
    *,
    measure: bool = False,
    on: Hosts = (),
    launcher: str | None = None,
    remote_acotui: str | None = None,
) -> list[DeviceInfo]:
    """This machine's devices and those `on` others. `measure` measures their ceilings afresh."""
    with _machines(on, launcher, remote_acotui) as machines:
        devices = machines.inventory_for().devices
        return [machines.measure(device) if measure else device for device in devices]


def run(
    workload: str,
    input: Input = DEFAULT_INPUT,
    *,
    device: Device | None = None,
    seed: int | None = None,
    steps: int | None = None,
    seconds: float | None = None,
    target: float | None = None,
    out: File | None = None,
    record: File | None = None,
    on_progress: Callable[[Result], object] | None = None,
    on: Hosts = (),
    launcher: str | None = None,
    remote_acotui: str | None = None,
    **options: Any,
) -> Result:
    """Runs a workload to its end. `options` are the workload's own, named as its flags are."""
    out_path, record_path = _path(out), _path(record)
    controls = {"seed": seed, "steps": steps, "seconds": seconds, "target": target}
    wanted = None if device is None else _names([device])[0]
    with _machines(on, launcher, remote_acotui, [device]) as machines:
        started = start_run(
            machines, workload, input, wanted, controls, options, out_path, record_path
        )
        return _finish(started, out_path, on_progress)


def _finish(
    started: Run, out_path: Path | None, on_progress: Callable[[Result], object] | None
) -> Result:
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


def _check(order: Order, report: File | None, *others: Path | None) -> None:
    from acotui.views.exports.reports import check_format

    check_format(_path(report))
    order.check_outputs(_path(report), *others)


def _conduct(
    experiment: Experiment[Any], report: File | None, watch: Callable[[Any], object]
) -> None:
    from acotui.views.exports.reports import write_report

    attend(experiment.begin(), watch)
    experiment.raise_failure()
    if report:
        write_report(experiment.state, user_path(report))


def compare(
    workload: str,
    input: Input = DEFAULT_INPUT,
    *,
    devices: Device | Sequence[Device] | None = None,
    seed: int | None = None,
    steps: int | None = None,
    seconds: float | None = None,
    target: float | None = None,
    tolerance: float | None = None,
    out: File | None = None,
    report: File | None = None,
    on_progress: Callable[[Comparison], object] | None = None,
    on: Hosts = (),
    launcher: str | None = None,
    remote_acotui: str | None = None,
    **options: Any,
) -> Comparison:
    """Races the same work on several devices, by default all. Failures are in `errors`."""
    controls = {"seed": seed, "steps": steps, "seconds": seconds, "target": target}
    devices = _listed(devices) + _listed(options.pop("device", None))
    order = Order(workload, [input], _names(devices), options, controls)
    _check(order, report, _path(out))
    with _machines(on, launcher, remote_acotui, _listed(devices)) as machines:
        race = new_race(machines, order, tolerance)
        _conduct(race, report, lambda state: on_progress and on_progress(comparison_of(state)))
    if out:
        save_tour(best_state(race.state), user_path(out))
    return comparison_of(race.state)


def sweep(
    workload: str,
    *inputs: Input,
    vary: Mapping[str, Any] | Iterable[str] | None = None,
    devices: Device | Sequence[Device] | None = None,
    seed: int | None = None,
    steps: int | None = None,
    seconds: float | None = None,
    fresh: bool = False,
    report: File | None = None,
    on_progress: Callable[[Sweep], object] | None = None,
    on: Hosts = (),
    launcher: str | None = None,
    remote_acotui: str | None = None,
    jobs: int = 1,
    **options: Any,
) -> Sweep:
    """Measures every combination of the inputs and of the values in `vary`, by name."""
    devices = _listed(devices) + _listed(options.pop("device", None))
    if (
        len(inputs) == 1
        and isinstance(only := inputs[0], list | tuple)
        and all(isinstance(each, str | os.PathLike) for each in only)
    ):
        inputs = tuple(only)
    order = Order(
        workload,
        inputs,
        _names(devices),
        options,
        {"seed": seed, "steps": steps, "seconds": seconds},
    )
    _check(order, report)
    named = _listed(devices) + _listed(vary.get("device") if isinstance(vary, Mapping) else None)
    with _machines(on, launcher, remote_acotui, named) as machines:
        sweeper = new_sweep(machines, order, vary or {}, jobs, fresh)
        _conduct(sweeper, report, on_progress or bool)
    return sweeper.state


def tune(
    workload: str,
    input: Input = DEFAULT_INPUT,
    *,
    device: Device | None = None,
    seed: int | None = None,
    seconds: float | None = None,
    forget: bool = False,
    report: File | None = None,
    on_progress: Callable[[Tuning], object] | None = None,
    on: Hosts = (),
    launcher: str | None = None,
    remote_acotui: str | None = None,
    **options: Any,
) -> Tuning:
    """Finds the device's best launch shape for inputs of about this size, and remembers it."""
    order = Order(workload, [input], _names(device), options, {"seed": seed, "seconds": seconds})
    _check(order, report)
    with _machines(on, launcher, remote_acotui, [device]) as machines:
        tuner = new_tuner(machines, order)
        if forget:
            tuner.only_forget()
        _conduct(tuner, report, on_progress or bool)
    return tuner.state


def check(
    *,
    devices: Device | Sequence[Device] | None = None,
    expect: int | None = None,
    baseline: File | None = None,
    save_baseline: File | None = None,
    tolerance: float | None = None,
    burn: float | None = None,
    deadline: float | None = None,
    strict: bool = False,
    report: File | None = None,
    on_progress: Callable[[Checkup], object] | None = None,
    on: Hosts = (),
    launcher: str | None = None,
    remote_acotui: str | None = None,
) -> Checkup:
    """Whether this machine, or those that are named, are fit for work. A failure raises nothing."""
    from acotui.views.exports.reports import check_format

    check_format(_path(report), of_a_check=True)
    check_outputs(baseline, _path(report))
    check_outputs(None, _path(report), _path(save_baseline))
    devices = _listed(devices)
    limits = {"expect": expect, "tolerance": tolerance, "burn": burn, "deadline": deadline}
    with _machines(
        on, launcher, remote_acotui, _listed(devices), only_those=not devices
    ) as machines:
        checker = new_checker(machines, _names(devices), limits, _path(baseline), strict)
        _conduct(checker, report, on_progress or bool)
    if save_baseline and checker.state.ok:
        baselines.save_baseline(checker.state, user_path(save_baseline))
    return checker.state


def length(input: Input, tour: File | ArrayLike | None = None) -> float:
    """The exact length of a tour: a file, city numbers or names, or else the input's order."""
    cities = load(input)
    return cities.in_input_units(cities.tour_length(order_of(tour, cities)))


def fetch(name: str) -> Path:
    """Downloads a TSPLIB instance, unless the cache has it. Its name then works as an input."""
    from acotui.problems import fetching

    instance = fetching.instance_to_fetch(name)
    fetching.fetch(instance)
    return instance.path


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
