"""Times of day are held as seconds, and are shown and typed as on a clock."""

import pytest

import galaxy_gui as gx
from galaxy_gui.charts.plots.scale import Scale
from galaxy_gui.core.data.cells import time_text
from galaxy_gui.reports.data import data_view
from galaxy_gui.reports.data.summary import statistics
from galaxy_gui.reports.description import values_text


def opened(tmp_path, times):
    lines = (f"{time},{'late' if 2 * row >= len(times) else 'early'}" for row, time in enumerate(times))
    (path := tmp_path / "sales.csv").write_text("\n".join(["time,part", *lines]))
    return gx.load(path)


@pytest.fixture
def sales(tmp_path):
    return opened(tmp_path, [f"{hour:02}:{minute}:11" for hour in range(8, 16) for minute in ("00", "20", "40")])


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(0, "0:00:00"), (35891, "9:58:11"), (93600.5, "26:00:00.5"), (-70, "-0:01:10"), (59.9999999, "0:01:00")],
)
def test_seconds_as_a_clock(seconds, text):
    assert time_text(seconds) == text


def test_tables_trees_and_labels_show_a_clock(sales):
    assert values_text(sales, 0) == "8:00:11 to 15:40:11"
    assert "11:50:11" in statistics(sales, "time").columns[1].values
    assert "time <= 11:40:11" in str(gx.train(sales, "c45"))
    assert gx.apply_filters(sales, "discretize bins=2 method=equal-width").schema[0].labels[0] == "<= 11:50:11"
    assert gx.pivot(sales, "time", bins=2).index[0] == "8:00:11 – 11:40:11"


def test_an_axis_has_ticks_at_whole_hours(sales):
    axis = data_view(sales, "histogram", ["time"]).x
    assert Scale(axis, 28000, 44000).ticks(0, 1, 400, 80)[:2] == [(28800, "8:00"), (32400, "9:00")]


@pytest.mark.parametrize(
    "spec", ["normalize", "normalize each=row", "standardize", "Center", "formula-each expression=floor(x/3600)"]
)
def test_a_step_that_changes_the_unit_gives_plain_numbers(sales, spec):
    assert ":" not in values_text(gx.apply_filters(sales, spec), 0)


@pytest.mark.parametrize(("typed", "seconds"), [("9:30", 34200), ("9:30:05", 34205), ("120", 120)])
def test_a_time_can_be_typed(sales, typed, seconds):
    assert gx.apply_filters(sales, f"edit-cell row=1 attribute=time value={typed}").column("time")[0] == seconds


def test_a_typed_time_means_what_it_meant_in_the_file(tmp_path):
    laps = opened(tmp_path, ["29:30", "31:10", "45:00", "59:30"])
    assert len(gx.apply_filters(laps, "keep-rows attribute=time test=above value=31:00")) == 3
