import numpy as np
import pytest
from PySide6.QtWidgets import QMessageBox

import galaxy_gui as gx
from galaxy_gui.core.views import Column, Metric
from tests.helpers import table


@pytest.mark.parametrize(
    ("value", "text"),
    [(30405.8594, "30406"), (-1234.5678, "-1234.6"), (12.34567, "12.346"), (0.123456, "0.1235"), (7043000, "7043000")],
)
def test_figures_have_the_digits_that_people_read(value, text):
    assert Metric("Error", value).text == Column("Error", [value]).text(0) == text


def test_close_numbers_keep_the_decimals_that_tell_them_apart():
    column = Column("Year", np.array([2013.4512, 2013.4698]))
    assert [column.text(0), column.text(1)] == ["2013.4512", "2013.4698"]


def test_the_text_report_keeps_wekas_digits():
    result = gx.evaluate(gx.sample("cpu"), "zeror")
    error = result.to_dict()["rmse"]
    assert f"{error:.4f}" in str(result)
    assert result.headline()[0].text == f"{error:.2f}".rstrip("0")


def test_runs_stand_under_their_data_with_whole_names(user):
    user.open_sample("iris")
    runs = user.go_to("Classify").run_list
    user.run("zeror")
    user.run("knn k=5 distance=manhattan normalize=false")
    user.open_sample("glass")
    user.go_to("Classify")
    user.run("zeror")
    assert "ZeroR on glass" in user.sees()
    headings = [runs.topLevelItem(place) for place in range(runs.topLevelItemCount())]
    listed = [(each.text(0), [each.child(n).text(0) for n in range(each.childCount())]) for each in headings]
    assert listed == [("glass", ["zeror"]), ("iris", ["knn k=5 distance=manhattan normalize=false", "zeror"])]
    long, short = (runs.visualItemRect(headings[1].child(n)).height() for n in (0, 1))
    assert long >= short + runs.fontMetrics().height()
    runs.setFocus()
    user.hit("Down")
    assert [run.result.algorithm.name for run in runs.selected_runs] == ["knn"]
    user.hit("Up", "Up")
    assert runs.selected_runs == [user.session.runs.all[-1]]


def test_a_search_that_finds_nothing_says_so(user):
    user.open_sample("iris")
    attributes = user.tab.attributes
    user.type_into(attributes.search, "zzz")
    assert attributes.table.accessibleDescription() == "Nothing matches “zzz”."
    user.type_into(attributes.search, "petal")
    assert not attributes.table.notice


def test_new_asks_first_and_then_lets_all_the_work_go(user, answers):
    user.open_sample("iris")
    user.go_to("Classify")
    user.run("zeror")
    answers += [QMessageBox.StandardButton.Cancel, QMessageBox.StandardButton.Discard]
    user.trigger("new")
    assert len(user.session.runs.all) == 1
    user.trigger("new")
    assert (user.session.has_data, user.window.windowTitle(), user.window.welcome.isVisible()) == (
        False,
        "Galaxy",
        True,
    )
    user.open_sample("glass")
    assert user.go_to("Classify").run_list.runs == []
    assert len(user.window.bars.menus["tabs"].actions()) == 4


def test_a_long_label_wraps_in_the_statistics(user):
    user.open_data(table(area=["Built-up area with a garden", "Plot"] * 5, y=["a", "b"] * 5))
    statistics = user.tab.pages.custom.table
    assert statistics.rowHeight(0) >= 2 * statistics.fontMetrics().height() > statistics.rowHeight(1)


def test_a_new_run_shows_under_the_name_of_its_data(user):
    user.open_sample("iris")
    tab = user.go_to("Classify")
    for _ in range(9):
        user.run("zeror")
    tab.run_list.select(tab.run_list.runs[-1:])
    user.open_sample("vote")
    user.go_to("Classify")
    user.run("zeror")
    assert tab.run_list.itemAt(5, 5).text(0) == "vote"


def test_a_short_name_of_the_data_stays_whole_in_a_narrow_toolbar(user):
    user.open_sample("diabetes")
    user.window.bars.data_size.setText("9531 rows, 96 attributes, 1 step" * 3)
    user.wait()
    assert user.window.bars.data_name.width() >= user.window.bars.data_name.fontMetrics().horizontalAdvance("diabetes")
