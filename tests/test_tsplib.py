"""Reading instances and tours."""

import csv
import gzip
import hashlib

import numpy as np
import pytest
from helpers import FIXTURES, TSPLIB, needs_tsplib
from hypothesis import given
from hypothesis import strategies as st

from acotui import InputError, length
from acotui.problems import tsplib
from acotui.problems.inputs import load
from acotui.problems.sections import LAYOUTS
from acotui.problems.tours import read_tour, tour_text

KITE = (FIXTURES / "kite.tsp").read_text()
KITE_LENGTH = 2100 + 2000 + 2400 + 1300
FIVE = [
    [0, 3, 14, 25, 8],
    [3, 0, 6, 17, 29],
    [14, 6, 0, 11, 22],
    [25, 17, 11, 0, 5],
    [8, 29, 22, 5, 0],
]
ANSWERS = TSPLIB / "answers.csv"


@needs_tsplib
@pytest.mark.parametrize(
    "answer",
    list(csv.DictReader(ANSWERS.read_text().splitlines())) if ANSWERS.exists() else [],
    ids=lambda answer: answer["file"],
)
def test_published_figures(answer):
    path = TSPLIB / answer["file"]
    cities = load(path)
    assert (cities.size, cities.optimum) == (int(answer["cities"]), int(answer["optimum"]))
    assert length(cities) == int(answer["file_order_length"])
    assert cities.symmetric == (path.suffix == ".tsp")
    if (best := path.with_suffix(".opt.tour")).exists():
        assert length(cities, best) == cities.optimum


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_matrix_layout(layout):
    assert load(FIXTURES / f"{layout.lower()}.tsp").weights.tolist() == FIVE


def test_asymmetric_tours_have_a_direction():
    cities = load(FIXTURES / "one_way.atsp")
    assert (length(cities), length(cities, [4, 3, 2, 1])) == (100, 10)


@pytest.mark.parametrize(
    ("metric", "a", "b", "distance"),
    [
        ("EUC_2D", "0 0", "1.5 2", 3),  # 2.5 rounds up
        ("EUC_3D", "0 0 0", "2 3 6", 7),
        ("CEIL_2D", "0 0", "1 1", 2),
        ("ATT", "0 0", "30 40", 16),  # 15.8
        ("ATT", "0 0", "10 30", 10),  # exactly 10
        ("MAN_2D", "0 0", "1.3 -2.3", 4),
        ("MAN_3D", "0 0 0", "1 -2 4", 7),
        ("MAX_2D", "0 0", "1 -2.6", 3),
        ("MAX_3D", "0 0 0", "1 -2 4", 4),
        ("GEO", "0 0", "0 1.30", 167),  # a degree and a half of the equator is 166.99 km
        ("GEO", "-0.45 0", "0.45 0", 167),
        ("XRAY1", "355 0 0", "5 4 2", 1000),
        ("XRAY2", "0 0 0", "5 9 2.3", 600),
    ],
)
def test_every_metric(saved, metric, a, b, distance):
    cities = load(saved(f"EDGE_WEIGHT_TYPE: {metric}\nNODE_COORD_SECTION\n1 {a}\n2 {b}\n3 {a}\n"))
    assert cities.distances(np.array([0, 1]), np.array([1, 0])).tolist() == [distance, distance]


def in_data(change):
    return "".join(change(line) if line[0].isdigit() else line for line in KITE.splitlines(True))


@pytest.mark.parametrize(
    "content",
    [
        KITE.lower(),
        KITE.replace("\n", "\r\n"),
        KITE.replace("\n", "\r"),
        KITE.replace("\n", "\n\n ;; \n"),
        KITE.replace(" : ", ":"),
        KITE.replace(" : ", " "),
        KITE.replace(" ", "\t"),
        KITE.replace("EOF\n", ""),
        KITE.replace("DIMENSION : 4\n", ""),
        KITE.replace("2100.5", "2.1005e+03"),
        KITE + "anything at all\n1 2 3\n",
        "\ufeff" + KITE,
        "4 places to visit\nName of the customer\nType of trip\nEOF is last\n\n# notes\n" + KITE,
        KITE.replace("Its", "Städte").encode("latin-1"),
        in_data(lambda line: line.replace(" ", ",")),
        in_data(lambda line: line.replace(" ", ", ")),
        in_data(lambda line: line.replace(" ", ";")),
    ],
    ids=range(17),
)
def test_files_as_people_save_them(saved, content):
    cities = load(saved(content))
    assert (cities.name, length(cities)) == ("kite", KITE_LENGTH)


def test_gzip(saved):
    assert length(saved(gzip.compress(KITE.encode()), "kite.tsp.gz")) == KITE_LENGTH
    with pytest.raises(InputError, match="cannot read"):
        load(saved(gzip.compress(KITE.encode())[:-20], "cut.tsp.gz"))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "line 1: this is neither a TSPLIB file nor a table"),
        ("TYPE: TSP\n", "line 1: the file ends without its NODE_COORD_SECTION"),
        (KITE.encode("utf-16"), "line 1: this is not UTF-8"),
        (KITE.replace("2100.5", "2100,5"), "line 8: a comma"),
        (KITE.replace("2100.5", "far"), "line 8: 'far' is not a number"),
        (KITE.replace("2100.5", "nan"), "line 8: 'nan' is not a finite"),
        (KITE.replace("2100.5", "1e300"), "line 8: a coordinate is beyond"),
        (KITE.replace("2100.5 0", "2100.5"), "line 8: expected a city's number and 2"),
        (KITE.replace("\n3 ", "\n1 "), "line 9: city 1 is already on line 7"),
        (KITE.replace("\n3 ", "\n-1 "), "line 9: a city's number cannot be negative"),
        (KITE.replace("EOF", "x5 3 3"), "line 11: 'x5 3 3' is neither"),
        (KITE.replace(": 4", ": 5"), "line 11: the cities end after 4"),
        (KITE.replace(": 4", ": 3"), "line 10: more cities than DIMENSION"),
        (KITE.replace(": 4", ": 2"), "line 4: a tour needs at least 3"),
        (KITE.replace(": 4", ": 100001"), "line 4: 100,001 cities are too many"),
        (KITE.replace(": 4", ": 20001").replace("EUC_2D", "GEO"), "line 5: 20,001 cities"),
        (KITE.replace("EUC_2D", "SPECIAL"), "line 5: EDGE_WEIGHT_TYPE is 'SPECIAL'"),
        (KITE.replace(": TSP", ": CVRP"), "line 3: TYPE is 'CVRP'"),
        (KITE.replace("NODE_COORD_SECTION\n", ""), "line 6: numbers outside a section"),
        (KITE.replace("EDGE_WEIGHT_TYPE : EUC_2D\n", ""), "line 5: EDGE_WEIGHT_TYPE must come"),
        ((FIXTURES / "upper_row.tsp").read_text().replace("11 22", "11"), "weights end after 9"),
        ((FIXTURES / "upper_row.tsp").read_text().replace("11 ", "1 1 "), "line 10: too many"),
        (
            (FIXTURES / "upper_row.tsp").read_text().replace("11", "1.5"),
            "line 9: '1.5' is not a wh",
        ),
    ],
    ids=lambda value: value if len(value) < 50 and isinstance(value, str) else "",
)
def test_bad_files_name_the_line_and_the_cause(saved, content, complaint):
    with pytest.raises(InputError, match=complaint):
        load(saved(content))


@given(
    source=st.sampled_from(["kite.tsp", "lower_diag_row.tsp"]),
    start=st.integers(0, 180),
    cut=st.integers(0, 12),
    inserted=st.text('0123456789-.,:e \n"EOF_', max_size=8),
)
def test_damage_gives_cities_or_a_refusal(saved, source, start, cut, inserted):
    text = (FIXTURES / source).read_text()
    try:
        cities = load(saved(text[:start] + inserted + text[start + cut :]))
    except InputError as error:
        assert ", line " in str(error)
    else:
        assert isinstance(length(cities), int)


def test_an_optimum_is_known_by_content_alone(saved, monkeypatch):
    optima = {hashlib.sha256(" ".join(KITE.split()).encode()).hexdigest(): 6600}
    monkeypatch.setattr(tsplib, "known_optimum", optima.get)
    assert load(saved(KITE.replace("\n", "  \r\n"))).optimum == 6600
    assert load(saved(KITE.replace("2100", "2101"))).optimum is None


@given(st.lists(st.integers(0, 10**9), min_size=3, max_size=30, unique=True), st.randoms())
def test_tours_keep_the_files_own_numbers(saved, labels, random):
    rows = "".join(f"{label} {label % 97} {label % 89}\n" for label in labels)
    cities = load(saved("EDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n" + rows))
    order = np.array(random.sample(range(len(labels)), len(labels)))
    tour = saved(tour_text(cities, order), "best.tour")
    assert tour.read_text().split("TOUR_SECTION")[1].split()[0] == str(labels[order[0]])
    assert read_tour(tour, cities).tolist() == order.tolist()
    assert length(cities, [labels[index] for index in order]) == length(cities, tour)


@pytest.mark.parametrize(
    "content",
    [
        "1 3 2 4",
        "1,3,2,4,1\n",
        "[1, 3, 2, 4]",
        "[\n  1,\n  3,\n  2,\n  4\n]\n",
        "0 2 1 3",
        "4\n0 2 1 3\n",
        "4\n4 1 3 2\n",
        "my tour\n1\n3\n\n2\n4\n-1\n",
        "tour_section: 1 3\n2 4 -1 4 3 2 1 -1",
        "2027 plan\nTYPE: TOUR\nTOUR_SECTION\n1 3 2 4\n",
    ],
)
def test_tours_as_people_type_them(saved, content):
    assert length(FIXTURES / "kite.tsp", saved(content, "typed.tour")) == 6600


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("1\n3\n3\n4", "city 3 is on line 2, and again on line 3"),
        ("0 1 2 4", "there is no city 0, on line 1: they are numbered 1 to 4"),
        ("1 2 4", "3 of the 4 cities; city 3 is missing"),
        (KITE, "line 6: NODE_COORD_SECTION belongs in an instance"),
    ],
)
def test_bad_tours(saved, content, complaint):
    with pytest.raises(InputError, match=complaint):
        length(FIXTURES / "kite.tsp", saved(content, "bad.tour"))


def test_tours_from_python_follow_the_same_rules():
    kite = FIXTURES / "kite.tsp"
    for tour in ([1, 3, 2, 4, 1], [0, 2, 1, 3], np.array([[1.0, 3, 2, 4]])):
        assert length(kite, tour) == 6600
    with pytest.raises(InputError, match="city 3 is at index 1, and again at index 2"):
        length(kite, [1, 3, 3, 4])
    for tour in ([1.5, 3, 2, 4], [np.nan] * 4, 7, {}):
        with pytest.raises(InputError, match="whole city numbers"):
            length(kite, tour)
