"""The history, what a record keeps, replays and differences."""

import shlex
import stat
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from helpers import ACOTUI, FIXTURES, cli, cli_json, refusal
from msgspec.structs import replace

import acotui
from acotui.experiments.difference import difference
from acotui.problems.inputs import load
from acotui.runs import history, replay
from acotui.runs.messages import Clock, Ended, Improved, Progress
from acotui.runs.origin import origin_now
from acotui.runs.record import read_record, read_states
from acotui.runs.recorder import Recorder
from acotui.runs.result import result_of
from acotui.views.palette import TERMINAL
from acotui.views.records import history_line
from acotui.workloads.readings import Series

SAMPLE = read_record(FIXTURES / "version_2.rec")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ACOTUI_HISTORY", str(tmp_path / "history"))
    return tmp_path / "history"


def report(steps, seconds):
    series = (Series("best", ((steps, 1.0),)),)
    return Progress(Clock(steps, 0, seconds, seconds), SAMPLE.profile, series)


def record_of(path, seconds_of_reports, spec=SAMPLE.spec, ending="steps"):
    """Each report has ten more steps."""
    recorder = Recorder(path.open("wb"), spec)
    for index, seconds in enumerate(np.cumsum(seconds_of_reports).tolist(), start=1):
        recorder.add(report(10 * index, seconds))
    if ending:
        recorder.add(Ended(ending, "it broke" if ending == "failed" else None))
    recorder.close()
    return path


def test_every_run_is_kept_and_its_command_repeats_it(home, tmp_path):
    folder = tmp_path / "a folder; $(of) 'mine'"
    folder.mkdir()
    (folder / "-kite.tsp").write_bytes((FIXTURES / "kite.tsp").read_bytes())
    first = cli_json("run", "ga", "./-kite.tsp", "--seconds", 0.05, "--seed", 5, cwd=folder)
    (folder / "-kite.tsp").rename(folder / "gone")
    assert cli_json("show") == cli_json("show", first["id"][:6]) == first

    (folder / "gone").rename(folder / "-kite.tsp")
    again = cli_json(*shlex.split(first["command"])[1:])
    for key in ("tour", "steps", "options", "seed", "command"):
        assert again[key] == first[key]
    listed = cli_json("history")
    assert [run["id"] for run in listed["runs"]] == [again["id"], first["id"]]
    assert acotui.show("last~1").versions["numpy"] == np.__version__
    assert stat.S_IMODE(home.stat().st_mode) == 0o700


def test_a_version_2_record_keeps_its_origin():
    result = acotui.show(FIXTURES / "version_2_origin.rec")
    assert (result.started.year, result.versions["acotui"], result.steps) == (2027, "0.1.0", 2)
    assert result.command.startswith("acotui run 2opt circle:9 ")


def test_an_array_is_kept_but_has_no_command():
    result = acotui.run("2opt", np.random.default_rng(0).random((9, 2)), steps=2)
    assert (acotui.history()[0].tour, result.command) == (result.tour, None)
    assert acotui.replay(result)[-1].best_length == result.best_length


def test_a_history_that_cannot_be_written_stops_no_run(home):
    home.touch()
    done = cli("run", "aco", "circle:8", "--steps", 1)
    assert (done.returncode, "best tour" in done.stdout) == (0, True)
    assert "is not kept" in done.stderr


def test_the_history_can_be_turned_off(monkeypatch, tmp_path):
    monkeypatch.setenv("ACOTUI_HISTORY", "off")
    monkeypatch.chdir(tmp_path)
    assert history.recorder_for(replace(SAMPLE.spec, origin=origin_now("ant", None))) is None
    assert (acotui.history(), list(tmp_path.iterdir())) == ([], [])


def test_a_large_matrix_is_kept_as_its_map(monkeypatch):
    monkeypatch.setattr(history, "_MOST_MATRIX_BYTES", 100)
    cities = load(np.abs(np.subtract.outer(np.arange(20), np.arange(20))))
    recorder = history.recorder_for(
        replace(SAMPLE.spec, of_cities=cities, origin=origin_now(0, None))
    )
    recorder.add(Improved(np.arange(20), 38))
    recorder.add(Ended("steps"))
    recorder.close()
    kept = read_record(history.find_record("last")).spec.cities
    assert (kept.weights, kept.points.shape, acotui.show().best_length) == (None, (20, 2), 38)


def test_names_of_runs_and_a_damaged_one_among_them(home):
    home.mkdir()
    for name in ("20270101T000000.0Z-ab01.rec", "20270102T000000.0Z-ab02.rec"):
        record_of(home / name, [1])
    (home / "20270103T000000.0Z-cd03.rec").write_text("junk")
    assert history.find_record("LAST~2") == history.find_record("ab01")
    for name, words in [("ab", "2 runs"), ("last~3", "has 3"), ("zz", "neither"), ("", "neither")]:
        with pytest.raises(acotui.InputError, match=words):
            history.find_record(name)
    printed = cli("history").stdout
    assert (printed.count("random:40"), "not an acotui record" in printed) == (2, True)


def test_hours_make_a_small_record_and_a_kill_loses_under_a_second(tmp_path):
    path = record_of(tmp_path / "long.rec", [0.07] * 200 + [0.7] * 15_000, ending=None)
    state = read_record(path)
    assert (state.ending, state.clock.steps) == (None, 152_000)
    assert [step for step, _ in state.series[0].points] == list(range(10, 152_001, 10))
    assert path.stat().st_size < 1.5e6


def test_long_tours_are_kept_seldom_but_the_last_always(tmp_path):
    path, cities = tmp_path / "large.rec", load("random:100000")
    recorder = Recorder(path.open("wb"), replace(SAMPLE.spec, of_cities=cities))
    for index in range(1, 300):
        recorder.add(Improved(np.arange(cities.size), 10**9 - index))
        recorder.add(report(index, 0.07 * 1.04**index + 0.6 * index))
    assert read_record(path).best.length == 10**9 - 299
    recorder.close()
    assert path.stat().st_size < 14e6


def test_a_replay_follows_the_clock_and_its_keys(tmp_path, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(replay, "monotonic", lambda: now[0])
    playing = replay.Replay(read_states(record_of(tmp_path / "ten.rec", [1] * 11, ending=None)), 2)

    def steps_after(seconds):
        now[0] += seconds
        return playing.state.clock.steps

    assert [steps_after(0), steps_after(1)] == [10, 30]
    playing.toggle()
    playing.seek(0.3)
    assert steps_after(50) == 60
    playing.change_speed(0.5)
    playing.toggle()
    assert [steps_after(2), steps_after(99), playing.is_playing] == [80, 110, False]
    playing.toggle()
    assert (steps_after(0), playing.is_playing) == (10, True)


def noisy(random, factor=1.0, reports=40):
    """Early steps are slower, as an ant colony's are."""
    return factor * 0.07 * (1 + 3 / np.arange(1, reports + 1)) * random.lognormal(0, 0.08, reports)


def states_of(seconds_of_reports):
    clocks = (Clock(10 * n, 0, at, at) for n, at in enumerate(np.cumsum(seconds_of_reports), 1))
    return [replace(SAMPLE, clock=clock) for clock in clocks]


@pytest.mark.parametrize(
    ("factor", "outcome"), [(1, "too close to call"), (1.3, "slower"), (0.7, "faster")]
)
def test_the_interval_holds_the_true_ratio(factor, outcome):
    random = np.random.default_rng(1)
    found = [
        difference(states_of(noisy(random)), states_of(noisy(random, factor, 25)), 5)
        for _ in range(200)
    ]
    assert sum(low <= factor <= high for low, high in (each.interval for each in found)) >= 184
    assert sum(each.outcome == outcome for each in found) >= 198


def test_a_job_fails_on_a_slowdown_and_never_passes_unseeing(tmp_path):
    random = np.random.default_rng(2)
    other = replace(
        SAMPLE.spec, of_cities=load("circle:40"), options={**SAMPLE.spec.options, "rho": 0.1}
    )
    base = record_of(tmp_path / "base.rec", noisy(random))

    def against(*how, flags=(), **keywords):
        return cli(
            "diff",
            base,
            record_of(tmp_path / "new.rec", *how, **keywords),
            "--fail-if-slower",
            *flags,
        )

    slow = noisy(random, 1.4)
    done = [
        against(noisy(random)),
        against(slow),
        against(slow, flags=("--tolerance", 60)),
        against(noisy(random), ending="failed"),
        against(noisy(random), ending="stopped"),
        against([0.07] * 2),
        against(noisy(random), other),
    ]
    assert [each.returncode for each in done] == [0, 1, 0, 1, 1, 2, 2]
    assert "input, rho" in done[-1].stderr
    assert "tolerance" in refusal(cli("diff", base, base, "--tolerance", "nan"))


def test_start_tours_are_compared_by_their_cities_not_their_names():
    def started(name, tour):
        spec = replace(SAMPLE.spec, workload="2opt", options={"start": name}, start=np.array(tour))
        return [replace(SAMPLE, spec=spec)]

    assert difference(started("a", [0, 1, 2]), started("./a", [0, 1, 2]), 5).unlike == ()
    assert difference(started("a", [0, 1, 2]), started("a", [0, 2, 1]), 5).unlike == ("start",)


def test_a_record_goes_to_a_device_but_never_over_the_report(tmp_path):
    record_of(Path("/dev/null"), [0.07] * 200)
    log = tmp_path / "log"
    log.write_text("precious")
    with log.open("a") as stream:
        command = [*ACOTUI, "run", "aco", "--steps", "1", "--record", "/dev/stdout"]
        done = subprocess.run(command, stdout=stream, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, log.read_text()) == (2, "precious")


def test_a_row_of_the_history_never_outgrows_its_room():
    result = replace(result_of(SAMPLE), best_length=51_084_153_771)
    row = "".join(part.text for part in history_line(result, TERMINAL, 69))
    assert (len(row), row.endswith(" 51.1G")) == (69, True)


def test_records_of_any_version_and_machine_stand_side_by_side():
    for a, b in pairwise(sorted(FIXTURES.glob("*.rec"))):
        assert acotui.diff(a, b).unlike
    printed = cli("diff", FIXTURES / "version_1.rec", FIXTURES / "version_2.rec").stdout
    assert any("opencl:0" in line and "cuda:0" in line for line in printed.splitlines())
