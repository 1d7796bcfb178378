"""Numbers, the canvas and the map."""

import numpy as np
import pytest
from helpers import FIXTURES
from hypothesis import given
from hypothesis import strategies as st
from made_up import CEILINGS
from msgspec.structs import replace
from rich.segment import Segment

from acotui.devices.sensors.conditions import Conditions
from acotui.profiling.profile import Profile, Row, Span
from acotui.profiling.work import Work
from acotui.runs.record import read_record
from acotui.views import ceilings, report, roofline, sensors, times, units
from acotui.views.bandwidth_plot import bandwidth_plot
from acotui.views.canvas import Canvas
from acotui.views.palette import load_palettes
from acotui.views.plot import series_plot
from acotui.views.readings import readings_panel
from acotui.views.tour_map import tour_map
from acotui.workloads.readings import Dots, Histogram, Readings

DARK = load_palettes()["dark"]


def text_of(lines):
    return ["".join(part.text for part in line) for line in lines]


@pytest.mark.parametrize(
    ("function", "value", "text"),
    [
        (units.significant, 3054.2, "3,050"),
        (units.significant, 9.996, "10.0"),
        (units.duration, 0.99996, "1.00 ms"),
        (units.duration, 0.0123, "12.3 µs"),
        (units.elapsed, 3725, "1:02:05"),
        (units.size, 48 * 1024, "48 KiB"),
        (units.size, None, "unknown"),
        (units.compact, 999_700, "1.00M"),
        (units.gap, 0, "optimal"),
    ],
)
def test_numbers(function, value, text):
    assert function(value) == text


def test_braille_dots_are_where_they_were_drawn():
    canvas = Canvas(2, 1, ["red"])
    canvas.path(np.array([[0.0, 0], [3, 3]]), 0)
    assert text_of(canvas.lines()) == ["⡠⠊"]


@pytest.mark.parametrize(("width", "height"), [(120, 20), (40, 60)])
def test_a_square_stays_square(width, height):
    square = np.array([[0.0, 0], [0, 5], [5, 5], [5, 0]])
    rows = [
        row for row in text_of(tour_map(square, DARK, width, height, np.arange(4))) if row.strip()
    ]
    assert len(rows) == min(height, width // 2)
    assert len(rows[0].strip()) == pytest.approx(2 * len(rows), abs=1)


@given(st.integers(1, 150), st.integers(1, 40), st.sampled_from([0, 1e-9, 1e11]))
def test_drawings_fit_any_room(width, height, extent):
    state = read_record(FIXTURES / "version_1.rec")
    points, order = state.spec.cities.points * [extent, 0], state.best.order
    drawn = tour_map(points, DARK, width, height, order, order[::-1])
    assert {Segment.get_line_length(line) for line in drawn} == {width}
    assert len(drawn) == height >= len(series_plot(state, DARK, width, height))
    assert "best tour 6,600" in text_of(report.run_report(state, DARK, width, live=True))


@pytest.mark.parametrize("workload", ["2opt", "ga"])
@given(width=st.integers(1, 150), height=st.integers(1, 40))
def test_a_solvers_chart_fits_any_room(workload, width, height):
    state = read_record(FIXTURES / f"version_1_{workload}.rec")
    drawn = readings_panel(state, DARK, width, height)
    assert 1 <= len(drawn) <= height
    assert width < 30 or max(map(Segment.get_line_length, drawn)) <= width


def chart_rows(chart, width, height):
    state = replace(read_record(FIXTURES / "version_1.rec"), readings=Readings((), chart))
    return text_of(readings_panel(state, DARK, width, height))


def test_a_histogram_is_to_scale_and_hides_no_bar():
    rows = chart_rows(Histogram("", 1001, 1039, 10, (1, 0, 1000, 500)), 20, 3)
    assert rows == ["        ████    ", "▁▁▁▁    ████████", "1,001      1,039"]


def test_each_dot_is_at_its_length():
    rows = chart_rows(Dots("", "two", np.array([30, 10])), 23, 3)
    assert rows[:2] == ["30┤" + "⠉" * 10 + " " * 10, "10┤" + " " * 10 + "⣀" * 10]


@given(width=st.integers(1, 150), height=st.integers(1, 40))
def test_the_profiles_charts_fit_any_room(width, height):
    state = read_record(FIXTURES / "version_2.rec")
    profile, device = state.profile, state.spec.device
    for drawn in (
        roofline.roofline(profile, device.measured, DARK, width, height),
        times.distribution(profile.heaviest, "red", DARK, width, height),
        bandwidth_plot([device], DARK, width, height),
    ):
        assert len(drawn) <= height
        assert max(map(Segment.get_line_length, drawn), default=0) <= width
    for drawn in (
        times.timeline(profile, DARK, width),
        sensors.sensor_grid(state, DARK, width),
        ceilings.bandwidth_curve(device, device.measured, DARK, width),
    ):
        assert width < 30 or max(map(Segment.get_line_length, drawn)) <= width
    assert "Build log" in text_of(report.evidence_report(state, profile, DARK, width))


def profile_of(*rates, timeline=()):
    rows = [
        Row(name=f"kernel{index}", calls=1, work=Work(), gops_per_s=operations, gb_per_s=gb)
        for index, (operations, gb) in enumerate(rates)
    ]
    return Profile(tuple(rows), Row(name="transfers", calls=0), 0, 0, timeline=timeline)


def test_a_kernels_point_is_at_its_rate_and_intensity():
    *rows, axis = text_of(
        roofline.roofline(profile_of((100, 100), (10, 1)), CEILINGS, DARK, 70, 20)
    )
    for name, rate, intensity in (("kernel0", "100┤", " 1 "), ("kernel1", " 10┤", " 10 ")):
        [row] = [row for row in rows if name in row]
        assert rate in row
        assert row.index("●") == pytest.approx(axis.index(intensity) + len(intensity) // 2, abs=1)
    assert "800 Gop/s" in rows[0]
    assert "memory 100 GB/s" in rows[-2]


def test_kernels_on_one_spot_all_get_their_labels():
    drawn = roofline.roofline(profile_of(*[(50, 50)] * 3), CEILINGS, DARK, 60, 12)
    assert all(f"kernel{index}" in "".join(text_of(drawn)) for index in range(3))


def test_the_timeline_is_to_scale():
    spans = Span("kernel0", 0, 4), Span("transfers", 6, 2), Span("kernel0", 8, 2)
    assert text_of(times.timeline(profile_of((1, 1), timeline=spans), DARK, 32)) == [
        "kernel0       ▆▆▆▆    ▆▆ 6.00 ms",
        "transfers           ▆▆   2.00 ms",
        "gaps              ░░     2.00 ms",
    ]


def test_energy_warnings_and_a_failed_sensor():
    state = read_record(FIXTURES / "version_2.rec")
    state = replace(
        state,
        clock=replace(state.clock, steps=1000, step_seconds=2),
        conditions=Conditions(power_w=310, mean_power_w=300, warnings=("throttled by heat",)),
    )
    cells = [" ".join(line.split()) for line in text_of(sensors.sensor_grid(state, DARK, 30))]
    assert {"power 310 W", "per iteration 600 mJ", "heat unknown"} <= set(cells)
    assert "throttled by heat" in "".join(text_of(report.run_report(state, DARK, 99, live=False)))
