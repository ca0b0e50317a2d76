"""Reasons in the window, from each kind of predictions table."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

import galaxy_gui as gx
from galaxy_gui.gui.model_window import ModelWindow
from tests.algorithms.classify.test_shapley import frame


def click_row(user, display, row):
    table = display.table
    user.click(table.viewport(), table.visualRect(table.model().index(row, 0)).center())


def answer_of(view):
    return view.layers[0].start + view.layers[0].changes.sum()


@pytest.fixture
def result(user):
    user.open_data(gx.load(frame(60)))
    tab = user.go_to("Classify")
    user.run("knn k=3")
    return tab.result_pane.results[0]


def test_a_click_or_enter_on_a_prediction_gives_its_reasons(user, result):
    display, drawer = user.turn_to_page("Predictions"), user.tab.result_pane.pages.drawer
    click_row(user, display, 2)
    assert "row 3" in drawer.page.display.view.title
    assert answer_of(drawer.page.display.view) == pytest.approx(result.predictions.scores[2])
    user.qtbot.keyClick(display.table, Qt.Key.Key_Down)
    user.qtbot.keyClick(display.table, Qt.Key.Key_Return)
    user.wait()
    assert answer_of(drawer.page.display.view) == pytest.approx(result.predictions.scores[3])


def test_what_if_gives_the_reasons_for_a_typed_value(user, result):
    user.turn_to_page("Working")
    user.press("Its reasons")
    user.tab.result_pane.pages.custom.form.model.type_in("b", "2.5")
    user.wait()
    assert "b = 2.5" in user.tab.display.view.y.labels
    wanted = result.model.predict(frame(60)[:1].assign(b=2.5))["predicted"][0]
    assert answer_of(user.tab.display.view) == pytest.approx(wanted)


def test_what_if_wraps_a_long_label(user):
    user.open_data(gx.load(frame(60).assign(colour=["dark red with thin white stripes", "blue"] * 30)))
    user.go_to("Classify")
    user.run("zeror")
    user.turn_to_page("Working")
    user.press("One row")
    table = user.tab.result_pane.pages.custom.form.table
    assert table.rowHeight(3) > table.rowHeight(0)


def test_the_reasons_page_has_the_summary_and_each_attributes_dependence(user, result):
    assert user.turn_to_page("Reasons").view.key == "reasons"
    (box,) = (
        each for each in user.tab.result_pane.pages.findChildren(QComboBox) if each.accessibleName() == "Attribute"
    )
    user.choose(box, "colour")
    assert sorted(user.tab.display.view.x.labels) == ["blue", "green", "grey", "red"]


def test_a_saved_model_explains_a_row_of_a_predicted_file(user, tmp_path):
    (model := gx.train(frame(60), "linear", filters="one-hot")).save(tmp_path / "m.gxmodel")
    (new := frame(9, gaps=False, seed=1)).to_csv(tmp_path / "new.csv", index=False)
    user.drop(tmp_path / "m.gxmodel")
    (window,) = user.window.findChildren(ModelWindow)
    user.will_pick_file(tmp_path / "new.csv")
    user.click(window.choose)
    click_row(user, window.pages.display, 4)
    view = window.pages.drawer.page.display.view
    assert f"colour = {new.colour[4]}" in view.y.labels
    assert answer_of(view) == pytest.approx(model.predict(new)["predicted"][4])
