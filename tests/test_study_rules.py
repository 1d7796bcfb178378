"""Studies' files and rules, on made-up machines and measurements."""

import csv
import gzip
from html import escape
from itertools import product

import pytest
from helpers import FIXTURES, ROOT, TSPLIB, needs_tsplib
from msgspec.structs import replace
from scipy import stats
from test_devices import SERVER

from acotui.errors import InputError
from acotui.experiments.points import Point
from acotui.experiments.studies.design import Finding
from acotui.experiments.studies.figures import FoundFigure, Reading
from acotui.experiments.studies.parts import Harvest
from acotui.experiments.studies.plan import plan_of
from acotui.experiments.studies.reading import StudyFile, study_file, study_names
from acotui.experiments.studies.roles import players_of
from acotui.experiments.studies.rows import Quantity, Row, rows_of
from acotui.experiments.studies.sources import Shelf
from acotui.experiments.studies.study import study_of
from acotui.experiments.studies.verdicts import judged
from acotui.views.experiments.findings import findings_lines
from acotui.views.experiments.reports import findings_of
from acotui.views.exports.reports import write_report
from acotui.views.palette import TERMINAL

HOLDS, FAILS, CLOSE, UNTESTED = "holds", "does not hold", "too close to call", "cannot be tested"
DEVICES = [
    replace(each, architecture=90) if each.name == "Card 100" else each
    for each in SERVER.among(["all"])
]
PROCESSOR = [SERVER.pick("cpu")]
OWN = (FIXTURES / "study_1.toml").read_text(encoding="utf-8")


def timed(value, reach=0.01):
    return Quantity(value, (value / (1 + reach), value * (1 + reach)))


def made_up(file, measure, devices=DEVICES, quick=False):
    """`measure(part, device, size, **values)` gives a row's measures, or its error."""
    plan = plan_of(study_file(file) if isinstance(file, str) else file, quick, None)
    harvests = {}
    for name, part in plan.parts.items():
        cast = {each.id: each for role in part.roles for each in players_of(role, devices)}
        rows = []
        for source, values, device in product(
            part.sources or [None], product(*part.axes.values()), cast.values()
        ):
            values = dict(zip(part.axes, values, strict=True))  # noqa: PLW2901
            if sum(values[key] != usual for key, usual in part.part.around.items()) > 1:
                continue
            where = {"input": source.problem.name, "size": source.problem.size} if source else {}
            found = measure(name, device, where.get("size"), **values)
            outcome = {"error" if isinstance(found, str) else "measures": found}
            rows.append(Row.on(device, values=values, **where, **outcome))
        harvests[name] = Harvest(rows, part.cells)
    return study_of(plan, devices, harvests)


def verdicts(study):
    return [finding.verdict for finding in study.findings]


def values(study, name):
    [figure] = (each for each in study.figures if each.name == name)
    return [reading.quantity.value for reading in figure.readings]


def text_of(study, width=80):
    lines = findings_lines(findings_of(study, TERMINAL), TERMINAL, width)
    return "\n".join("".join(part.text for part in line).rstrip() for line in lines)


def colonies(opencl_over_cuda):
    def measure(part, device, size):
        ms = size**2 * opencl_over_cuda(size) if device.api == "opencl" else size**2
        return {"ms_per_step": timed(size**3 / 10 if device.kind == "CPU" else ms)}

    return measure


@pytest.mark.parametrize(
    ("opencl_over_cuda", "expected"),
    [
        (lambda size: 1.3, [HOLDS, HOLDS, HOLDS, HOLDS]),
        (lambda size: 1.1, [HOLDS, HOLDS, FAILS, HOLDS]),
        (lambda size: 1.4 if size < 2000 else 1.01, [HOLDS, CLOSE, FAILS, HOLDS]),
        (lambda size: 1.4 if size < 2000 else 0.9, [HOLDS, FAILS, FAILS, HOLDS]),
    ],
)
def test_platforms_on_a_server(opencl_over_cuda, expected):
    study = made_up("platforms", colonies(opencl_over_cuda))
    assert verdicts(study) == expected
    assert (study.devices["cuda"], study.devices["cuda-twin"]) == ("cuda:0", "opencl:3")
    sizes = [198, 280, 318, 442, 783, 1002, 1173, 1291, 2392]
    assert values(study, "gpu_lead") == pytest.approx([size / 10 for size in sizes])
    assert values(study, "cuda_large") == pytest.approx([(2392 / 783) ** 2])


def test_opencl_on_another_card_is_no_match_for_cuda():
    devices = [SERVER.pick(id) for id in ("cuda:0", "opencl:2", "cpu")]
    study = made_up("platforms", colonies(lambda _: 2), devices, quick=True)
    assert verdicts(study) == [HOLDS, UNTESTED, UNTESTED, HOLDS]
    assert study.findings[1].reason == "it needs one card through both CUDA and OpenCL"


def test_a_failed_device_decides_nothing():
    def measure(part, device, size):
        is_broken = (device.id, size) == ("opencl:3", 783)
        return "it crashed" if is_broken else colonies(lambda _: 2)(part, device, size)

    study = made_up("platforms", measure, quick=True)
    assert verdicts(study) == [HOLDS, UNTESTED, UNTESTED, HOLDS]
    assert study.findings[1].reason == "opencl:3 failed: it crashed"
    assert study.errors == ("opencl:3 on random:783: it crashed",)


def building(part, device, size, construction):
    published = {48: (1.35, 0.34), 442: (38.4, 36.6), 657: (75.1, 123), 2392: (2106, 5461)}
    if size in published:
        return {"stage_ms": timed(published[size][construction == 8], 0)}
    ms = dict(enumerate([6181, 1913, 1624, 339, 203, 178, 420, 418], 1)).get(construction, 1)
    return {"stage_ms": Quantity(ms, None, estimated=construction == 1, doubt=0.05)}


def laying(part, device, size, pheromone):
    ms = dict(enumerate([17.5, 18.2, 12345, 37499, 200201], 1)).get(pheromone, 1)
    return {"stage_ms": timed(ms, 0)}


def climbing(part, device, size, steps=100_000):
    cores = 61.9 if device.kind != "CPU" else {8: 7.9, 32: 31.5}.get(device.core_limit, 1)
    exact = {"best_length": 21282 + 1000 // steps, "gap_percent": 0}
    found = {"ms_per_step": 1 / cores, "seconds": 2.5, "moves_per_s": 20e9}
    return {name: timed(value, 0) for name, value in (found | exact).items()}


def moving(part, device, size, kib):
    mapped = 8 if device.kind == "discrete GPU" else 16
    return {"pinned_gb_per_s": timed(8), "mapped_gb_per_s": timed(mapped)}


@pytest.mark.parametrize(
    ("name", "measure"),
    [
        ("construction", building),
        ("pheromone", laying),
        ("climbers", climbing),
        ("transfers", moving),
    ],
)
def test_the_published_figures_bear_out_the_published_findings(name, measure):
    study = made_up(name, measure)
    assert set(verdicts(study)) == {HOLDS}
    for figure in (each for each in study.figures if each.published is not None):
        assert values(study, figure.name) == pytest.approx([figure.published], rel=0.001)
    assert max(map(len, text_of(study).splitlines())) <= 80


def test_what_a_processor_or_the_quick_form_cannot_test():
    study = made_up("construction", building, PROCESSOR, quick=True)
    assert [finding.reason for finding in study.findings if finding.verdict != HOLDS] == [
        "it needs an NVIDIA GPU",
        "the quick form does not measure that here",
    ]
    assert "~6.18 s" in text_of(study) and "~ marks an estimate" in text_of(study)


def test_each_setting_of_the_islands_is_held_against_its_own():
    def measure(part, device, size, population=16, islands=32, ratio=2, migration="ring"):
        length = 1000 - islands + population + 50 * (not ratio) + 100 * (migration == "none")
        exact = {"best_length": length, "gap_percent": 0.5}
        return {"ms_per_step": timed(1)} | {key: timed(each, 0) for key, each in exact.items()}

    study = made_up("islands", measure)
    assert verdicts(study) == [HOLDS, HOLDS, FAILS, HOLDS, HOLDS, FAILS, FAILS]
    assert values(study, "islands") == [1012 / 760]
    assert study.parts[0].cells == 9 * 8


def test_a_stand_in_has_no_optimum_to_find():
    def measure(*arguments, **values):
        return {k: v for k, v in climbing(*arguments, **values).items() if k != "gap_percent"}

    study = made_up("climbers", measure)
    assert study.stand_ins == {f"kro{letter}100": "random:100" for letter in "ABCDE"}
    assert "needs TSPLIB's own instances" in study.findings[1].reason
    assert "stand in for TSPLIB's kroA100" in text_of(study, 200)


@pytest.mark.parametrize(
    ("rule", "quantities", "verdict"),
    [
        ("a > 1", [timed(1.04)], HOLDS),
        ("a > 1", [timed(1.025)], CLOSE),
        ("a > 1", [timed(1.5, 0.6)], CLOSE),
        ("a > 1", [timed(0.9)], FAILS),
        ("a > 1", [timed(2), timed(1), timed(0.9)], FAILS),
        ("a > 1", [Quantity(1.9)], CLOSE),
        ("a > 1", [Quantity(2.1)], HOLDS),
        ("a<=0", [Quantity.exactly(0)], HOLDS),
        ("a < 0", [Quantity.exactly(0)], FAILS),
        ("a ≤ 0", [Quantity.exactly(0.001)], FAILS),
        (" a >= 2e9 ", [timed(3e9)], HOLDS),
        ("a < ten", [timed(8)], HOLDS),
        ("a < ten", [timed(9.5)], CLOSE),
        ("ten < a", [timed(8)], FAILS),
    ],
)
def test_rules(rule, quantities, verdict):
    def figure(name, found):
        readings = tuple(Reading({}, each) for each in found)
        return FoundFigure(name=name, title="", measure="ratio", published=None, readings=readings)

    figures = {"a": figure("a", quantities), "ten": figure("ten", [timed(10, 0.1)])}
    assert judged(Finding(claim="", holds_if=rule), figures).verdict == verdict


def test_seeds_give_a_mean_with_students_interval():
    lengths = [100, 104, 99, 103]
    points = [
        Point(
            cell=0,
            input="a",
            size=5,
            device="d",
            values={"seed": seed},
            ms_per_step=1,
            best_length=each,
        )
        for seed, each in enumerate(lengths)
    ]
    [row] = rows_of(points)
    found = row.measures["best_length"]
    assert (found.value, row.values) == (101.5, {})
    assert found.interval[1] == pytest.approx(
        stats.ttest_1samp(lengths, 0).confidence_interval().high
    )
    assert rows_of([*points, replace(points[0], error="wrong")])[0].measures == {}


@pytest.mark.parametrize(
    ("role", "among", "ids"),
    [
        ("fastest", ["all"], ["cuda:0"]),
        ("integrated", ["all"], ["opencl:4"]),
        ("cpu@8", ["all"], ["opencl:1@8"]),
        ("cpu@128", ["all"], ["opencl:1"]),
        ("cpu@2", ["cpu@4"], ["opencl:1@2"]),
        ("cpu@8", ["cpu@4"], []),
        ("cuda-twin", ["cuda:1", "opencl:2", "opencl:3"], ["opencl:2"]),
        ("cuda-twin", ["opencl:2", "opencl:3"], []),
    ],
)
def test_roles(role, among, ids):
    assert [each.id for each in players_of(role, SERVER.among(among))] == ids


@pytest.mark.parametrize("name", study_names())
def test_a_shipped_study_names_the_classic_solver(name):
    classic = {"aco": {"algorithm": "as"}, "ga": {"crossover": "order"}}
    design = plan_of(study_file(name), True, None).design
    assert design.findings
    for part in design.parts.values():
        assert classic.get(part.workload, {}).items() <= part.options.items()


def test_the_manuals_example():
    manual = (ROOT / "docs" / "studies.md").read_text(encoding="utf-8")
    file = StudyFile("example", manual.split("```toml")[1].split("```")[0])
    study = made_up(file, lambda *_, candidates: {"ms_per_step": timed(50 - candidates)})
    assert (verdicts(study), values(study, "gain")) == ([HOLDS], [50 / 18, 50 / 18])


def own_plan(text):
    return plan_of(StudyFile("own.toml", text, FIXTURES), False, None)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("acotui_study = 1", "", "starts with acotui_study = 1"),
        ("acotui_study = 1", "acotui_study = 2\nmore = 1", "of format 2"),
        ('title = "Kites', "title = Kites", "not valid TOML: Invalid value (at line 3"),
        ("workload =", "worklaod =", "parts.tours: it contains unknown field `worklaod`; choose"),
        ('"2opt"', '"3opt"', "parts.tours: there is no workload '3opt'"),
        ('"sweep"', '"swoop"', "kind must be one of sweep, ladder, transfers"),
        ('"sweep"', '"ladder"', "ladder takes no workload"),
        ('search = "scan"', 'search = "fast"', "search must be one of pruned, scan"),
        ('search = "scan"', 'start = "kite.tour"', "takes no tour"),
        ('"kite.tsp"', '"gone.tsp"', "'gone.tsp' is not a file"),
        ('"kite.tsp"', '"-"', "cannot read standard input"),
        ('["fastest"]', '["cuda:0"]', "'cuda:0' is no role"),
        ("seed = [1, 2]", "cores = [1, 2]", "does not vary cores; list its devices"),
        ("around = { steps = 1 }", "around = { steps = 2 }", "around has a value of steps"),
        ('"steps"]', '"speed"]', "show must be one of ms_per_step"),
        ("seed = 1 }", "seed = -1 }", "parts.tours.quick: seed must be"),
        ("seconds = 0.5", "seconds = 0", "parts.card: seconds must be above 0"),
        ("over = { steps = 200 }", "over = { steps = 20 }", "gain: steps must be one of 1, 200"),
        ("over = { steps = 200 }", "over = { seed = 1 }", "a key must be one of"),
        ('part = "card", ', "", "figures.huge: it must name a part"),
        ("published = 1.5", 'published = "1,5"', "figures.gain: Expected `float | array`"),
        ("published = 1.5", "published = nan", "figures.gain: published must be a number"),
        ("published = 1.5", "published = [1, inf]", "figures.gain: published must be a number"),
        ('"huge < 1"', "[]", "holds_if needs a rule"),
        ('"huge < 1"', '"big < 1"', "finding 3: there is no figure 'big'"),
        ('"huge < 1"', '"huge < 1,5"', "is no rule"),
        ('"huge < 1"', '"huge < 1 and print(1)"', "is no rule"),
    ],
)
def test_a_fault_is_named_with_its_place(old, new, said):
    assert old in OWN
    with pytest.raises(InputError, match=r"^own\.toml: ") as refused:
        own_plan(OWN.replace(old, new, 1))
    assert said in str(refused.value)


def test_a_file_as_people_type_it(saved):
    typed = OWN.replace('"kite.tsp", ', "").replace("\n", "\r\n").replace("= 0.5", '= "0.5"')
    for word in ("sweep", "2opt", "scan", "fastest", "best_length"):
        typed = typed.replace(f'"{word}"', f'" {word.upper()}"')
    typed = typed.replace('["berlin52"]', '"berlin52"')
    plan, usual = plan_of(study_file(saved("\ufeff" + typed)), False, None), own_plan(OWN)
    assert plan.layouts == usual.layouts
    assert [each[1:] for each in plan.recipes.values()] == [e[1:] for e in usual.recipes.values()]
    with pytest.raises(InputError, match="not UTF-8"):
        study_file(saved(OWN.encode("utf-16")))


def test_a_files_words_stay_words(tmp_path):
    words = "=<script>[red]*a*|"
    text = OWN.replace("tours]", f'"{words}"]').replace('"tours"', f'"{words}"')
    for old in ("Kites and", "Published:", "Few climbs", "one climb's", "More climbs"):
        text = text.replace(old, words + "\\u001b[2J")
    measures = {"best_length": timed(5), "steps": timed(1)}
    study = made_up(StudyFile("own", text, FIXTURES), lambda *_, **__: measures)
    reports = {}
    for ending in ("md", "html", "csv"):
        write_report(study, file := tmp_path / f"report.{ending}")
        reports[ending] = file.read_text(encoding="utf-8")
    assert not any("\x1b" in each for each in (text_of(study), *reports.values()))
    assert text_of(study).count(words) >= 5 and reports["html"].count(escape(words)) >= 5
    assert "<script>" not in reports["html"] + reports["md"]
    assert {row["part"] for row in csv.DictReader(reports["csv"].splitlines())} == {f"'{words}"}


@needs_tsplib
def test_a_folder_of_tsplib_files(tmp_path):
    (tmp_path / "d198.tsp.gz").write_bytes(gzip.compress((TSPLIB / "d198.tsp").read_bytes()))
    (tmp_path / "a280.tsp").write_bytes((FIXTURES / "kite.tsp").read_bytes())
    shelf = Shelf(None, tmp_path)
    assert (shelf.take("D198", False).problem.optimum, shelf.take("D198", False).stands_in) == (
        15780,
        False,
    )
    assert shelf.take("rat783", False).problem.name == "random:783"
    with pytest.raises(InputError, match="is not TSPLIB's a280"):
        shelf.take("a280", False)
