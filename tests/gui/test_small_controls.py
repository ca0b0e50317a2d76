"""Controls that lie off the main jobs' way."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QSpinBox

import galaxy_gui as gx
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.gui.manual import Manual, show_manual
from galaxy_gui.gui.model_window import ModelWindow
from galaxy_gui.gui.widgets.table import Table
from galaxy_gui.reports.plain import view_text
from tests.formats.files import cells, saved


def named(within, kind, name):
    return next(each for each in within.findChildren(kind) if each.isVisible() and each.accessibleName() == name)


def shown_text(user):
    return " ".join(view_text(user.tab.display.view).split())


def working_of(user, sample, spec, subject):
    user.open_sample(sample)
    user.go_to("Classify")
    result = user.run(spec)
    user.turn_to_page("Working")
    page = user.tab.result_pane.pages.custom
    user.press(subject, page)
    return result, page


def test_a_notes_button_reads_the_file_again(user, tmp_path):
    user.drop(saved(tmp_path, "x;y\n1,234;a\n5,678;b\n"))
    assert cells(user.session.data)["x"] == [1.234, 5.678]
    user.press("Use a decimal point")
    assert cells(user.session.data)["x"] == [1234, 5678]


def test_an_errors_button_opens_the_file_that_failed_and_not_the_open_one(user, tmp_path):
    user.open_sample("iris")
    user.drop(saved(tmp_path, 'size,kind\n1,a\n2,"b\n3,a\n'))
    assert len(user.session.data) == 150
    user.press("Read quotes as plain text")
    assert cells(user.session.data) == {"size": [1, 2, 3], "kind": ["a", '"b', "a"]}


def test_all_notes_can_be_listed(user, tmp_path):
    user.drop(saved(tmp_path, "x;day;y\n1,234;01/02/2024;a\n5,678;03/04/2024;b\n"))
    user.press("1 more note")
    assert all(str(note) in user.sees() for note in user.session.data.notes)
    assert len(user.session.data.notes) == 2


def test_a_recent_file_opens_from_the_menu(user, tmp_path):
    user.drop(saved(tmp_path, "x,y\n1,a\n2,b\n", "R&D.csv"))
    user.open_sample("iris")
    menu = user.window.bars.menus["recent"]
    menu.aboutToShow.emit()
    (action,) = menu.actions()
    assert action.text().endswith("R&&D.csv")
    action.trigger()
    user.wait()
    assert cells(user.session.data)["x"] == [1, 2]


def test_a_saved_model_loads_from_the_menu(user, tmp_path):
    gx.train(gx.sample("iris"), "oner").save(tmp_path / "m.gxmodel")
    user.will_pick_file(tmp_path / "m.gxmodel")
    user.open_sample("weather.numeric")
    user.trigger("load-model")
    (window,) = user.window.findChildren(ModelWindow)
    assert "oner" in user.sees(window).lower()
    window.close()


def test_a_whole_number_is_stepped_into_the_spec(user):
    user.open_sample("iris")
    user.go_to("Classify")
    user.type_into(user.tab.editor.spec, "knn k=3")
    box = next(box for box in user.tab.editor.findChildren(QSpinBox) if box.isVisible() and box.value() == 3)
    user.qtbot.keyClick(box, Qt.Key.Key_Up)
    assert user.run().algorithm.k == 4


def test_the_inner_learner_is_chosen_from_its_list(user):
    user.open_sample("iris")
    user.go_to("Classify")
    user.type_into(user.tab.editor.spec, "min-cost learner=zeror")
    user.press(" ZeroR", user.tab.editor)
    user.pick("oner")
    assert user.run().algorithm.learner.name == "oner"


def test_the_what_if_form_takes_another_row_and_another_label(user):
    _, page = working_of(user, "weather.numeric", "c45", "One row")
    form = page.form
    assert "= sunny" in shown_text(user)
    form.number.setValue(3)
    user.wait()
    assert "= overcast" in shown_text(user)
    user.click(form.table.viewport(), form.table.visualRect(form.model.index(0, 1)).center())
    user.choose(form.table.findChild(QComboBox), "rainy")
    assert "= rainy" in shown_text(user)


def test_the_what_if_form_refuses_a_word_for_a_number(user):
    _, page = working_of(user, "iris", "c45", "One row")
    form = page.form
    user.click(form.table.viewport(), form.table.visualRect(form.model.index(0, 1)).center())
    user.type_into(editor := form.table.findChild(QLineEdit), "tall")
    user.qtbot.keyClick(editor, Qt.Key.Key_Return)
    user.wait()
    assert "“tall”" in user.sees()
    assert form.model.index(0, 1).data() == "5.1"


@pytest.mark.parametrize("sample", ["iris", "cpu"])
def test_a_learner_without_working_still_answers_for_a_row(user, sample):
    result, page = working_of(user, sample, "boosting rounds=3", "One row")
    answers = result.model.predict(gx.sample(sample)).select_dtypes("number")
    expected = answers.iloc[0, -3:] if sample == "iris" else answers.filter(like="predicted").iloc[0, :1]
    assert user.tab.display.view.answer == pytest.approx(expected.to_numpy())
    user.press("The model", page)
    assert "no steps of fitting" in shown_text(user)


def test_a_working_plays_to_its_end_and_is_copied(user, monkeypatch):
    monkeypatch.setattr("galaxy_gui.gui.views.working_display._MILLISECONDS_A_STEP", 1)
    user.open_sample("iris")
    user.go_to("Cluster")
    user.run("kmeans k=3")
    display = user.turn_to_page("Working")
    user.click(named(user.window, QAbstractButton, "Play"))
    user.qtbot.waitUntil(lambda: display.position == len(display.view.steps) - 1)
    display.copy()
    assert QGuiApplication.clipboard().text() == view_text(display.view)


def test_a_trees_node_shows_its_rows_and_its_working(user):
    user.open_sample("weather.numeric")
    user.go_to("Classify")
    user.run("c45")
    user.turn_to_page("Model").chart.canvas.setFocus()
    user.hit("Down", "Return")
    drawer = user.tab.result_pane.pages.drawer
    user.click_tab(drawer.tabs, "Working")
    # Steps are laid out a few at a time.
    user.qtbot.waitUntil(lambda: "gain" in user.sees(drawer).lower(), timeout=10_000)
    assert "9 yes, 5 no" in user.sees(drawer)


def test_free_text_sorts_by_the_alphabet_from_the_keyboard(user):
    user.open_data(Dataset.of([(Attribute("note", Kind.TEXT, ("pear", "Plum", "apple")), [0, -1, 1, 2])]))
    user.tab.turn_to("rows")
    user.wait()
    table = user.tab.display.findChild(Table)
    model = table.model()
    table.setCurrentIndex(model.index(0, model.columnCount() - 1))
    user.qtbot.keyClick(table, Qt.Key.Key_S, Qt.KeyboardModifier.AltModifier)
    user.wait()
    assert [model.index(row, model.columnCount() - 1).data() for row in range(3)] == ["apple", "pear", "Plum"]


def test_the_open_manual_follows_the_theme(user):
    user.session.set_theme("light")
    show_manual(user.window, user.session, "commands")
    manual = user.window.findChild(Manual)
    user.wait()
    manual.browser.verticalScrollBar().setValue(300)
    user.session.set_theme("dark")
    user.wait()
    code = manual.browser.document().find("import galaxy_gui").blockFormat()
    assert code.background().style() is Qt.BrushStyle.SolidPattern
    assert code.background().color().lightness() < 60
    link = manual.browser.document().find("names and flags").charFormat()
    assert link.foreground().color() == manual.palette().link().color()
    assert manual.browser.verticalScrollBar().value() == 300
    manual.close()
