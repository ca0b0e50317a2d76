"""The window without a mouse."""

import gc
import weakref

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QApplication, QFrame

Key = Qt.Key


def focused(user):
    return user.window.focusWidget()


def tab(user, backwards=False):
    user.qtbot.keyClick(focused(user), Key.Key_Backtab if backwards else Key.Key_Tab)
    return focused(user).accessibleName() or focused(user).text()


def rings(user):
    return [f.parent() for f in user.window.findChildren(QFrame) if f.property("look") == "ring" and f.isVisible()]


def with_tree(user):
    user.qtbot.waitUntil(lambda: QApplication.activeWindow() is user.window)
    user.open_sample("iris")
    user.go_to("Classify")
    user.run()
    return user.turn_to_page("Model")


def test_tab_goes_down_the_form_and_then_through_the_result(user):
    with_tree(user)
    user.tab.editor.picker.setFocus()
    form = ["Pruning", "Confidence", "Minimum rows in a leaf", "More", "Spec", "Test", "Folds", "Seed"]
    form += ["Measure", "Costs"]
    rest = ["Start", "Run all", "Compare…", "Runs", "Predict a file", "Save the model", "Views", "View", "Depth"]
    assert [tab(user) for _ in form + rest] == form + rest
    assert [tab(user, backwards=True) for _ in range(2)] == ["View", "Views"]


def test_the_focus_goes_from_start_to_stop_and_back(user):
    with_tree(user)
    user.tab.start_button.setFocus()
    user.qtbot.keyClick(focused(user), Key.Key_Space)
    assert focused(user) is user.tab.stop_button
    user.wait()
    assert focused(user) is user.tab.start_button


def test_pages_turn_from_anywhere(user):
    with_tree(user)
    seen = []
    for key in (Key.Key_PageDown, Key.Key_PageUp, Key.Key_PageUp, Key.Key_PageUp):
        user.qtbot.keyClick(focused(user), key, Qt.KeyboardModifier.ControlModifier)
        user.wait()
        seen.append(user.tab.result_pane.pages.key)
    assert seen == ["curves", "model", "summary", "text"]


def test_a_chart_shows_that_it_has_the_focus(user):
    canvas = with_tree(user).chart.canvas
    canvas.setFocus()
    assert tab(user, backwards=True) == "Export"
    assert rings(user) == []
    tab(user)
    assert rings(user) == [canvas]
    tab(user)
    assert rings(user) == []


def test_the_focus_stays_by_the_page_when_what_held_it_goes(user):
    with_tree(user).chart.canvas.setFocus()
    user.turn_to_page("Summary")
    assert focused(user) is user.tab.result_pane.pages.tabs


@pytest.mark.thorough
def test_tab_reaches_the_toolbar_from_every_page_as_pages_come_and_go(user):
    with_tree(user)
    for title in ("Classify", "Preprocess"):
        user.go_to(title)
        for _ in range(8):
            user.tab.turn_by(1)
            user.wait()
            user.window.tabs.tabBar().setFocus()
            assert any(tab(user) == "Samples" for _ in range(200))


def test_a_page_that_was_left_is_freed_though_tab_came_before_its_deletion(user):
    left = [weakref.ref(with_tree(user))]
    for key in ("working", "summary"):
        user.tab.turn_to(key)
        tab(user)
        user.wait()
        left += [weakref.ref(page) for page in [user.tab.result_pane.pages.custom] if page]
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert [each() for each in left] == [None, None]


@pytest.mark.parametrize(
    ("chord", "command"),
    [
        ("Ctrl+S", "save"),
        ("Ctrl+V", "paste"),
        ("Ctrl+Z", "undo"),
        ("Ctrl+Shift+Z", "redo"),
        ("Ctrl+Y", "redo"),
        ("Ctrl+Shift+C", "copy-view"),
        ("Ctrl+R", "report"),
    ],
)
def test_a_key_of_the_tour_reaches_its_command(user, chord, command):
    with_tree(user).chart.canvas.setFocus()
    action = user.window.bars.actions[command]
    action.triggered.disconnect()
    action.setEnabled(True)
    with user.qtbot.waitSignal(action.triggered, timeout=1000):
        user.hit(chord)


def test_each_tab_has_its_key(user):
    with_tree(user)
    seen = []
    for number in (4, 3, 2, 1):
        user.hit(f"Ctrl+{number}")
        seen.append(user.tab.key)
    assert seen == ["associate", "cluster", "classify", "preprocess"]


def test_a_run_is_renamed_and_deleted_from_its_list(user):
    with_tree(user)
    user.tab.run_list.setFocus()
    user.hit("F2")
    user.write("mine")
    user.hit("Return")
    assert [run.title for run in user.session.runs.all] == ["mine"]
    user.hit("Del")
    assert not user.session.runs.all
