"""The everyday jobs by keyboard alone."""

import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

import galaxy_gui as gx
from galaxy_gui.gui.side_window import SideWindow
from galaxy_gui.gui.teaching.lessons import open_lesson
from galaxy_gui.workspace.lessons import LESSONS


@pytest.fixture
def typist(user):
    user.open_sample("iris")
    return user


def side_window(user):
    user.qtbot.waitUntil(lambda: isinstance(QApplication.activeWindow(), SideWindow))
    return QApplication.activeWindow()


def tab_stops(user, count):
    names = []
    for _ in range(count):
        user.hit("Tab")
        names.append(QApplication.focusWidget().accessibleName() or QApplication.focusWidget().text())
    return names


def test_open_a_file(user, tmp_path):
    gx.save(gx.sample("iris"), tmp_path / "flowers.csv")
    user.will_pick_file(tmp_path / "flowers.csv")
    user.hit("Ctrl+O")
    assert (user.session.data.name, len(user.session.data)) == ("flowers", 150)


def test_open_a_sample(user):
    user.window.welcome.open_button.setFocus()
    user.hit("Tab", "Return")
    assert user.session.data.name == "iris"


def test_discretize(typist):
    typist.hit("Ctrl+Shift+A", "Return", "Return")
    assert [step.spec for step in typist.session.state.steps] == ["discretize"]


def test_see_a_tree_and_its_curve_and_export_that(typist, tmp_path):
    typist.hit("Ctrl+2", "Ctrl+Return", "Ctrl+PgDown")
    assert typist.tab.display.view.key == "tree"
    typist.hit("Ctrl+PgDown")
    assert typist.tab.display.view.key == "roc"
    typist.hit("Ctrl+E", "Return")
    assert QImage(tmp_path / "roc.png").width() > 500


def test_overlay_earlier_runs(typist):
    typist.hit("Ctrl+2", "Ctrl+Return")
    for name in ("oner", "zeror"):
        typist.hit("Ctrl+K")
        typist.write(name)
        typist.hit("Return", "Ctrl+Return")
    place = typist.tab.result_pane.pages.y()
    for shown in (["oner", "zeror"], ["c45", "oner", "zeror"], ["c45", "oner", "zeror"]):
        typist.hit("Ctrl+B")
        assert [result.algorithm.name for result in typist.tab.result_pane.results] == shown
    assert typist.tab.result_pane.pages.y() == place


def test_k_means_plotted(typist):
    typist.hit("Ctrl+3", "Ctrl+Return")
    assert len(typist.tab.result_pane.results[0].to_dict()["sizes"]) == 3
    assert typist.tab.display.chart.isVisible()


def test_rules_from_numeric_data(typist):
    typist.hit("Ctrl+4", "Ctrl+Return", "Space", "Ctrl+Return")
    assert typist.tab.display.table.table_model.rowCount() > 10


def test_predict_a_file_with_no_class_and_keep_the_answers(typist, tmp_path):
    gx.sample("iris").to_pandas().iloc[[0, 149], :4].to_csv(tmp_path / "new.csv", index=False)
    typist.will_pick_file(tmp_path / "new.csv")
    typist.hit("Ctrl+2", "Ctrl+Return", "Ctrl+Shift+P")
    window = side_window(typist)
    typist.hit("Ctrl+E")
    typist.saving_dialog.file.setFocus()
    typist.hit("Ctrl+A")
    typist.session.said.emit("Said before the focus is back.")
    assert window.notice.text == "Said before the focus is back."
    typist.write("answers")
    typist.hit("Return")
    assert window.notice.text == "Saved answers.csv."
    assert gx.load(tmp_path / "answers.csv").to_pandas()["predicted"].tolist() == ["Iris-setosa", "Iris-virginica"]
    typist.hit("Esc")
    assert not [each for each in typist.window.findChildren(SideWindow) if each.isVisible()]


def test_compare_is_in_reading_order(typist):
    typist.trigger("compare")
    window = side_window(typist)
    window.repeats.setValue(1)
    typist.hit("Ctrl+Return")
    window.learners.list.setFocus()
    form = ["Add", "From the Classify form", "Test", "Repeats", "Folds", "Measure", "Scheduler", "Start"]
    results = ["Finished comparisons", "Delete the comparison", "Save the results…", "Baseline", "Views"]
    assert tab_stops(typist, len(form + results)) == form + results
    typist.hit("Ctrl+PgDown")
    assert window.pages.tabs.currentIndex() == 1
    typist.hit("Ctrl+W")
    assert not window.isVisible()


def test_a_lesson_tool_is_in_reading_order(typist):
    open_lesson(typist.window, next(lesson for lesson in LESSONS if lesson.tool == "matrix"))
    window = side_window(typist)
    typist.wait()
    window.matrix.setFocus()
    assert tab_stops(typist, 3) == ["Add to the report", "Copy", "Export"]


def test_paint_a_point(typist):
    typist.trigger("paint")
    side_window(typist).canvas.setFocus()
    typist.hit("Right", "Space", "Esc", "Ctrl+Return")
    assert (typist.session.data.name, len(typist.session.data)) == ("painted", 201)
