"""Each format, read back by something that is not ours."""

import csv
import json
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import FIXTURES, cli, refusal
from markdown_it import MarkdownIt
from msgspec.structs import replace

import acotui
from acotui.runs.messages import Ended, Progress
from acotui.runs.origin import origin_now
from acotui.runs.record import read_record
from acotui.runs.recorder import Recorder

NAME = "=1+1 | </title><script>document.title='ran'</script> <img src=x> [a](http://b) *c* `d` \"&"
FORMATS = ["md", "csv", "json", "svg", "trace", "html"]


@pytest.fixture
def exported(tmp_path):
    state = read_record(FIXTURES / "version_2.rec")
    spec = replace(
        state.spec,
        of_cities=replace(state.spec.cities, name=NAME + "\x1b\n"),
        device=replace(state.spec.device, name=NAME),
        origin=replace(origin_now(None, None), source=NAME, host=NAME),
    )
    recorder = Recorder((tmp_path / "run.rec").open("wb"), spec)
    for event in (state.best, Progress(state.clock, state.profile, state.series), Ended("steps")):
        recorder.add(event)
    recorder.close()

    def export(suffix):
        acotui.export(tmp_path / "run.rec", tmp_path / f"out.{suffix}")
        return tmp_path / f"out.{suffix}"

    return export


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)

    def assert_names_are_text(self):
        assert not {"script", "img", "a", "em", "link"} & set(self.tags)
        assert NAME in self.texts


def test_markdown(exported):
    page = Page(MarkdownIt("commonmark").enable("table").render(exported("MD").read_text()))
    page.assert_names_are_text()
    assert page.tags.count("table") == 2
    assert {"build_tours", "latency"} <= set(page.texts)


def test_csv(exported):
    rows = list(csv.DictReader(exported("csv").read_text().splitlines()))
    assert [row["kernel"] for row in rows] == ["build_tours", "keep_best", "update_trails"]
    assert rows[0]["device_name"] == "'" + NAME
    kernels = json.loads(exported("json").read_text())["kernels"]
    assert [float(row["median_ms"]) for row in rows] == [each["median_ms"] for each in kernels]


def test_the_svg_is_the_tour_to_scale(exported):
    picture = ElementTree.parse(exported("svg")).getroot()
    assert picture.find("{*}title").text.startswith(NAME)
    drawn = np.array(
        [pair.split(",") for pair in picture.find("{*}polygon").get("points").split()], float
    )
    state = read_record(FIXTURES / "version_2.rec")
    true = state.spec.cities.points[state.best.order] * (1, -1)
    scale = np.ptp(drawn[:, 0]) / np.ptp(true[:, 0])
    assert drawn - drawn[0] == pytest.approx(scale * (true - true[0]), abs=0.05)


def test_the_trace_has_counters_and_launches_that_never_overlap(tmp_path):
    acotui.export(FIXTURES / "version_2.rec", tmp_path / "run.trace.json")
    events = json.loads((tmp_path / "run.trace.json").read_text())["traceEvents"]
    steps = [each["args"]["value"] for each in events if each["name"] == "steps"]
    assert (steps, steps[-1]) == (sorted(steps), 30_000)
    launches = [each for each in events if each["ph"] == "X"]
    assert {"build_tours", "keep_best", "update_trails"} <= {each["name"] for each in launches}
    ends = [each["ts"] + each["dur"] for each in launches]
    assert all(end <= later["ts"] + 0.1 for end, later in zip(ends, launches[1:], strict=False))


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_in_a_browser(exported, tmp_path):
    flags = ["--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={tmp_path}/browser"]
    flags += ["--disable-background-networking", "--dump-dom", exported("html").as_uri()]
    shown = subprocess.run(
        ["chromium", *flags], capture_output=True, text=True, check=True, timeout=60
    )
    page = Page(shown.stdout)
    page.assert_names_are_text()
    assert page.tags.count("svg") == 4
    assert {"Roofline, Gop/s", "build_tours", "To repeat it"} <= set(page.texts)


@pytest.mark.parametrize("record", sorted(FIXTURES.glob("*.rec")), ids=lambda path: path.name)
def test_every_release_exports_in_every_format(record, tmp_path):
    for kind in FORMATS:
        acotui.export(record, tmp_path / "out", format=kind)
        assert acotui.show(record).input.name in (tmp_path / "out").read_text()


def test_a_failed_export_overwrites_nothing(tmp_path):
    precious, empty = tmp_path / "precious.svg", tmp_path / "empty.json"
    precious.write_text("mine")
    Recorder(empty.open("wb"), read_record(FIXTURES / "version_2.rec").spec).close()
    assert "no tour" in refusal(cli("export", empty, precious))
    assert "not an acotui record" in refusal(cli("export", FIXTURES / "kite.tsp", precious))
    assert "overwritten" in refusal(cli("export", empty, empty))
    assert "choose from md, csv" in refusal(cli("export", empty, tmp_path / "out.pdf"))
    assert (precious.read_text(), len(list(tmp_path.iterdir()))) == ("mine", 2)
    for kind in set(FORMATS) - {"svg"}:
        acotui.export(empty, precious, format=kind)
        assert "random:40" in precious.read_text()
