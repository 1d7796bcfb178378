"""Studies on the devices at hand."""

import json
import signal
import subprocess

import pytest
from helpers import ACOTUI, FIXTURES, ROOT, cli, cli_json, refusal, wait_until, with_fault

import acotui

SMALL_TRANSFERS = """acotui_study = 1
title = "Small transfers"
parts.rates = { kind = "transfers", vary = { kib = [64, 1024] } }
"""


def test_the_list_and_a_copy():
    names = [each["name"] for each in cli_json("study")["studies"]]
    assert names == [
        "climbers",
        "construction",
        "islands",
        "paths",
        "pheromone",
        "platforms",
        "transfers",
    ]
    shipped = (ROOT / "studies" / "islands.toml").read_text(encoding="utf-8")
    assert cli("study", "Islands", "--print").stdout == shipped


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["island"], "neither a file nor a study (climbers,"),
        (["--quick"], "name a study"),
        (["islands", "--tsplib", "nowhere"], "no folder nowhere"),
        ([FIXTURES / "study_1.toml", "--report", "report.txt"], "no ending that names a format"),
    ],
)
def test_refusals(arguments, said):
    assert said in refusal(cli("study", *arguments))


def test_a_report_does_not_overwrite_an_input(saved):
    towns = saved((FIXTURES / "towns.csv").read_bytes(), "towns.csv")
    text = 'acotui_study = 1\ntitle = ""\nparts.one = { workload = "2opt", inputs = "towns.csv" }'
    with pytest.raises(acotui.InputError, match="is the input too"):
        acotui.study(saved(text, "towns.toml"), report=towns)


def test_version_1_of_the_format(tmp_path):
    found = acotui.study(FIXTURES / "study_1.toml", quick=True, report=tmp_path / "report.md")
    verdicts = [finding.verdict for finding in found.findings]
    assert verdicts == ["holds", "does not hold", "cannot be tested"]
    assert found.stand_ins == {"berlin52": "random:52"}
    one, many = (row.measures["best_length"].value for row in found.parts[0].rows)
    assert one == acotui.run("2opt", "random:52", steps=1, search="scan").best_length
    assert found.figures[0].readings[0].quantity.value == one / many
    assert "| 1.50× |" in (tmp_path / "report.md").read_text(encoding="utf-8")


def test_a_rung_that_would_take_long_shows_as_an_estimate(saved):
    text = """acotui_study = 1
    title = "Two rungs"
    figures.cost = { of = { pheromone = 5 }, over = { pheromone = 2 } }
    findings = [{ claim = "A gather is slow", holds_if = "cost > 10" }]
    [parts.rungs]
    kind = "ladder"
    inputs = ["random:1000"]
    devices = ["cpu"]
    vary = { pheromone = [2, 5] }
    seconds = 0.01
    """
    found = acotui.study(saved(text, "rungs.toml"))
    assert [row.measures["stage_ms"].estimated for row in found.parts[0].rows] == [False, True]
    assert found.figures[0].readings[0].quantity.estimated
    assert found.findings[0].verdict == "holds"


def test_transfers(saved, info):
    [part] = acotui.study(saved(SMALL_TRANSFERS, "transfers.toml"), devices=info).parts
    assert [(row.device, row.values["kib"], len(row.measures)) for row in part.rows] == [
        (info.id, 64, 3),
        (info.id, 1024, 3),
    ]
    for found in (each for row in part.rows for each in row.measures.values()):
        assert 0 < found.interval[0] < found.value < found.interval[1]


def test_a_transfer_that_is_not_read_fails(saved):
    done = cli("study", saved(SMALL_TRANSFERS, "transfers.toml"), env=with_fault("skips stream"))
    assert done.returncode == 1 and "wrong sum" in done.stderr
    assert done.stdout.count("failed") == 2


def test_ctrl_c_keeps_what_is_measured(saved, tmp_path, monkeypatch):
    text = """acotui_study = 1
    title = "Endless"
    parts.climbs = { workload = "2opt", inputs = "random:52", vary = { steps = [1, 1e14] } }
    figures.length = { of = { measure = "best_length" } }
    findings = [{ claim = "Tours have a length", holds_if = "length > 0" }]
    """
    monkeypatch.setenv("ACOTUI_HISTORY", str(tmp_path))
    command = [*ACOTUI, "study", saved(text, "endless.toml"), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            wait_until(lambda: len(list(tmp_path.rglob("*.rec"))) == 2)
        finally:
            process.send_signal(signal.SIGINT)
        found = json.load(process.stdout)
    assert process.returncode == 130
    assert [row["values"] for row in found["parts"][0]["rows"]] == [{"steps": 1}]
    assert found["findings"][0]["reason"] == "the study ended before that was measured"
