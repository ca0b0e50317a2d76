import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QLineEdit

from galaxy_gui.core.schema import Kind, Role
from galaxy_gui.gui.widgets.two_lines import ASIDE
from galaxy_gui.testing.data import awkward_data
from tests.helpers import table

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def tab(user):
    user.open_sample("weather.numeric")
    return user.tab


def specs(user):
    return [step.spec for step in user.session.state.steps]


def cells(view, column):
    return [view.model().index(row, column).data() for row in range(view.model().rowCount())]


def click_cell(user, view, row, column=0, **details):
    view.setFocus()
    user.click(view.viewport(), view.visualRect(view.model().index(row, column)).center(), **details)


def key(user, pressed, *modifiers):
    user.qtbot.keyClick(QApplication.focusWidget(), pressed, *modifiers)
    user.wait()


def choose_step(user, words):
    user.trigger("add-step")
    user.pick(words)
    return user.tab.steps.editor


def pick_from_menu(user, action, text):
    next(entry for entry in action.menu().actions() if entry.text() == text).trigger()
    user.wait()


def edit_cell(user, view, row, column, text):
    click_cell(user, view, row, column)
    key(user, Key.Key_F2)
    line = next(line for line in view.findChildren(QLineEdit) if line.isVisible())
    user.type_into(line, text)
    key(user, Key.Key_Return)
    user.wait()


def test_discretize_takes_three_clicks_and_can_be_undone(user, tab):
    user.press("Add a step")
    choices = user.popup.list
    user.click(choices.viewport(), choices.visualItemRect(choices.item(0)).center())
    user.press("Apply")
    assert user.clicks == 3
    assert cells(tab.attributes.table, 1)[1:3] == ["ordinal", "ordinal"]
    assert tab.steps.list.item(0).data(ASIDE) == "refitted in each fold"
    user.trigger("undo")
    assert (cells(tab.attributes.table, 1)[1], tab.steps.list.count()) == ("numeric", 0)
    user.trigger("redo")
    assert specs(user) == ["discretize"]


def test_the_list_counts_and_leads_to_statistics_and_rows(user):
    user.open_data(table(size=[1, 1, None, 4], colour=["red", "red", "blue", "red"], y=list("aabb")))
    attributes = user.tab.attributes.table
    assert (cells(attributes, 3), cells(attributes, 4)) == (["25%", "0%", "0%"], ["2", "2", "2"])
    user.click_tab(user.tab.pages.tabs, "Scatter")
    click_cell(user, attributes, 1)
    assert cells(user.tab.pages.custom.table, 1) == ["3", "1"]
    user.tab.display.selected.emit(user.tab.display.view.layers[0].select(1))
    user.wait()
    assert user.tab.pages.drawer.page.display.view.data.row_ids.tolist() == [2]
    key(user, Key.Key_Up)
    assert user.tab.display.view.title == "size"


def test_several_attributes_are_changed_together_and_hidden_ones_are_spared(user, tab):
    click_cell(user, tab.attributes.table, 1)
    click_cell(user, tab.attributes.table, 2, stateKey=CONTROL)
    pick_from_menu(user, tab.attributes.role, "ignored")
    assert tab.attributes.selected() == ("temperature", "humidity")
    user.type_into(tab.attributes.search, "HUM")
    assert cells(tab.attributes.table, 0) == ["humidity"]
    tab.attributes.table.setFocus()
    key(user, Key.Key_Delete)
    assert specs(user) == ["set-role attributes=temperature,humidity role=ignored", "remove attributes=humidity"]


def test_rename_type_and_class_from_the_list(user, tab):
    click_cell(user, tab.attributes.table, 1)
    key(user, Key.Key_F2)
    user.qtbot.keyClicks(QApplication.focusWidget(), "<b>heat")
    key(user, Key.Key_Return)
    assert tab.attributes.selected() == ("<b>heat",)
    pick_from_menu(user, tab.attributes.type, "nominal")
    pick_from_menu(user, tab.attributes.role, "class")
    renamed = user.session.data.schema["<b>heat"]
    assert (renamed.kind, renamed.role) == (Kind.NOMINAL, Role.CLASS)


def test_labels_are_ordered_and_merged(user, tab):
    click_cell(user, tab.attributes.table, 0)
    key(user, Key.Key_L, CONTROL)
    key(user, Key.Key_Down, Qt.KeyboardModifier.AltModifier)
    user.press("Apply")
    assert user.session.data.schema[0].labels == ("overcast", "sunny", "rainy")
    tab.attributes.labels.trigger()
    user.wait()
    click_cell(user, tab.steps.editor.list, 2, stateKey=CONTROL)
    user.press("Merge or rename")
    user.qtbot.keyClicks(QApplication.focusWidget(), "grey")
    key(user, Key.Key_Return)
    assert user.session.data.schema[0].labels == ("grey", "sunny")


def test_a_step_is_edited_and_removed_in_place(user, tab):
    for step in ("discretize cuts=70", "one-hot"):
        user.session.add_step(step)
    user.wait()
    click_cell(user, tab.steps.list, 0)
    key(user, Key.Key_Return)
    user.choose(tab.steps.editor.options.form.editors["method"].box, "equal-frequency")
    user.press("Apply")
    assert specs(user) == ["discretize", "one-hot"]
    user.trigger("remove-step")
    assert specs(user) == ["one-hot"]


def test_a_step_that_cannot_be_applied_says_why(user, tab):
    editor = choose_step(user, "keep-rows")
    user.type_into(editor.options.spec, "keep-rows attribute=outlook value=suny")
    assert "Did you mean “sunny”?" in user.sees(editor)
    assert not editor.apply.isEnabled()
    key(user, Key.Key_Escape)
    assert (tab.steps.editor, specs(user)) == (None, [])


def test_a_draft_outlasts_a_change_and_follows_it(user, tab):
    editor = choose_step(user, "normalize")
    assert editor.apply.isEnabled()
    user.session.add_step("discretize")
    user.wait()
    assert "No input suits this step." in user.sees(editor)


def test_keeping_the_best_and_fitting_once(user, tab):
    assert not tab.steps.fit_once.isVisible()
    user.click_tab(tab.pages.tabs, "Ranking")
    assert tab.display.view.y.labels[:2] == ("outlook", "windy")
    user.press("Keep the best")
    assert user.session.data.schema.names == ("outlook", "windy", "play")
    tab.steps.fit_once.setFocus()
    key(user, Key.Key_Space)
    assert tab.steps.list.item(0).data(ASIDE) == "fitted once"
    user.go_to("Classify")
    assert user.run().preparation.fit_once


def test_edits_and_deletions_reach_the_right_rows_of_a_sorted_table(user):
    user.open_data(table(n=[30, 10, 40, 20], y=list("abab")))
    user.click_tab(user.tab.pages.tabs, "Rows")
    rows = user.tab.display.table
    user.click(rows.horizontalHeader().viewport(), rows.visualRect(rows.model().index(0, 0)).center())
    click_cell(user, rows, 0)
    key(user, Key.Key_Delete)
    edit_cell(user, rows, 0, 0, "25")
    assert specs(user) == ["delete-rows rows=2", "edit-cell row=4 attribute=n value=25"]
    assert cells(rows, 0) == ["25", "30", "40"]
    assert rows.model().headerData(0, Qt.Orientation.Vertical) == "4"
    key(user, Key.Key_C, CONTROL)
    assert QGuiApplication.clipboard().text().strip() == "25"
    edit_cell(user, rows, 0, 0, "many")
    assert "“many” is not one" in user.window.notice.text
    assert cells(rows, 0)[0] == "25"


def test_a_large_scattered_deletion_has_a_short_line(user):
    user.open_data(table(parity=np.arange(20_000) % 2))
    user.click_tab(user.tab.pages.tabs, "Rows")
    user.tab.display.table.search("1")
    user.wait()
    user.tab.display.table.selectAll()
    user.press("Delete rows")
    assert specs(user) == ['delete-rows rows="10000 selected"']
    assert not user.session.data.column(0).any()
    assert not user.tab.steps.edit.isEnabled()


def test_a_file_opens_on_its_rows_under_what_was_detected(user, tmp_path):
    (tmp_path / "a.csv").write_text("day;x;y\n01/02/2024;1,5;a\n03/04/2024;2,5;b\n")
    user.drop(tmp_path / "a.csv")
    page = user.tab.pages.custom
    assert cells(page.rows.table, 1) == ["1.5", "2.5"]
    user.choose(page.settings.controls["header"], "No")
    assert len(cells(page.rows.table, 1)) == 3
    assert user.window.width() == 1024


@pytest.mark.parametrize("name", ["no rows", "only a class", "infinite", "markup", "weighted"])
def test_every_page_copes_with_awkward_data(user, name):
    user.open_data(awkward_data()[name])
    bar = user.tab.pages.tabs
    for title in [bar.tabText(number) for number in range(bar.count())]:
        user.click_tab(bar, title)
        user.window.grab()
        assert user.tab.display is not None or title in ("Correlations", "Matrix", "Groups")
        assert "went wrong" not in user.sees()
        assert (user.window.width(), user.window.height()) == (1024, 680)
