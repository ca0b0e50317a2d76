"""The course's figures, read off the screen."""

import numpy as np
import pytest
import shiboken6
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QMenu, QTableView

from galaxy_gui.gui.teaching.paint_window import PaintWindow
from galaxy_gui.gui.teaching.tool_window import ToolWindow
from galaxy_gui.gui.views.working_display import WorkingDisplay
from galaxy_gui.workspace.lessons import LESSONS

FIGURES = {
    "cuts": ("25.5 | 26 | mild", "10.2 | 10 | cold", "15 | 15 | mild", "30 | 30 | hot"),
    "confusion": ("26/38", "TP 10 | FN 5", "FP 1 | TN 22"),
    "kappa": ("observed = 0.6", "= 0.46", "= 0.2593"),
    "rare": ("99.0%", "0.0000", "ill | 0.000 | 0.000 | undefined"),
    "zeror": ("ZeroR always answers: NO",),
    "oner": ("Outlook wins", "Outlook: 5/5", "Temperature: 3/5", "Humidity: 4/5"),
    "bayes": ("= 1/21", "= 1/28", "= 4/7"),
    "laplace": ("= 0.625", "= 0.25", "= 0.125"),
    "distances": ("√26",),
    "votes": ("The vote gives YES",),
    "gain": (
        "= 0.9183",
        "Matematyka | 0.4591 | 1.4591 | 0.3147",
        "Polski | 0.1258",
        "Biologia | 0.2516",
        "Why Polski wins",
    ),
    "apriori": ("A | 3/5 = 0.6", "A, D | 1/5 = 0.2 | too rare", "A, B, C | 2/5 = 0.4", "C → A | 3/4 = 0.75 | kept"),
    "neuron": ("1 × 8 + 3 × (-2) + (-2) × 1 + 2 = 2",),
}


def open_lesson(user, key):
    title = next(lesson.title for lesson in LESSONS if lesson.key == key)
    actions = (action for menu in user.window.findChildren(QMenu) for action in menu.actions())
    topic = next(lesson.topic for lesson in LESSONS if lesson.key == key)
    submenu = next(action.menu() for action in actions if action.menu() and action.text() == topic)
    next(action for action in submenu.actions() if action.text() == title).trigger()
    user.wait()
    return screen(user)


def screen(user):
    """Every visible label, and every visible table with a line a row."""
    workings = user.window.findChildren(WorkingDisplay)
    user.qtbot.waitUntil(lambda: all(working.is_complete for working in workings if shiboken6.isValid(working)))
    user.wait()
    lines = [user.sees()]
    for table in user.window.findChildren(QTableView):
        model = table.model()
        if table.isVisible():
            cells = (
                [model.index(r, c).data() for c in range(model.columnCount())] for r in range(min(model.rowCount(), 40))
            )
            lines += [" | ".join(map(str, line)) for line in cells]
    return "\n".join(lines)


@pytest.mark.thorough
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.key)
def test_a_lesson_opens_on_its_page_with_its_figures(user, lesson):
    text = open_lesson(user, lesson.key)
    assert lesson.text in text
    assert user.window.notice.text == ""
    if lesson.specs:
        assert len(user.tab.result_pane.results) == len(lesson.specs)
        assert user.tab.result_pane.pages.key == lesson.page
        assert user.tab.display is not None
    assert [figure for figure in FIGURES.get(lesson.key, ()) if figure not in text] == []


def test_kmeans_steps_through_the_courses_centres(user):
    screens = [open_lesson(user, "kmeans")]
    for _ in range(3):
        user.press("Step")
        screens.append(screen(user))
    centres = (("0 | 0.5", "3.8 | 4"), ("0.6667 | 1", "4.25 | 4.5"), ("1 | 1.5", "5 | 5"))
    for text, pair in zip(screens[1:], centres, strict=True):
        assert all(centre in text for centre in pair)
    user.press("Back")
    assert screen(user) == screens[2]


def test_a_typed_row_stays_as_options_change(user):
    open_lesson(user, "votes")
    for k, reading in ((1, "It is a tie"), (5, "The vote gives NO")):
        user.run(f"knn k={k} normalize=false")
        assert reading in screen(user)


def test_manhattan_distance(user):
    open_lesson(user, "distances")
    user.run("knn k=2 normalize=false distance=manhattan")
    assert "3 + 4 + 1 = 8" in screen(user)


def test_a_higher_confidence_leaves_six_rules(user):
    assert open_lesson(user, "apriori").count("| kept") == 7
    user.run("apriori min_support=0.3 min_confidence=0.8")
    assert screen(user).count("| kept") == 6


def test_the_mean_wins_on_squared_loss_and_the_median_on_absolute(user):
    open_lesson(user, "losses")
    mean, median = (result.scores.errors for result in user.tab.result_pane.results)
    assert mean.rmse < median.rmse
    assert median.mae < mean.mae


def test_one_neuron_learns_and_but_xor_takes_a_hidden_layer(user):
    assert "100.0%" in open_lesson(user, "and")
    open_lesson(user, "xor")
    neuron, network = (result.scores.confusion.accuracy for result in user.tab.result_pane.results)
    assert neuron < network == 1


def test_the_curse_can_be_read_from_its_table(user):
    open_lesson(user, "curse")
    user.choose(user.window.findChild(ToolWindow).findChild(QComboBox), "As a table")
    assert "10 | 0.63 | 0.79" in screen(user)


def test_a_value_is_typed_into_the_what_if_form(user):
    open_lesson(user, "neuron")
    form = user.tab.result_pane.pages.custom.form
    user.click(form.table.viewport(), form.table.visualRect(form.model.index(0, 1)).center())
    editor = form.table.findChild(QLineEdit)
    user.type_into(editor, "10,5")
    user.qtbot.keyClick(editor, Qt.Key.Key_Return)
    user.wait()
    assert "+ 2 = 4.5" in screen(user)


def test_the_slider_redraws_the_regions(user):
    user.open_sample("two-clouds")
    user.go_to("Classify")
    user.run("knn")
    before = user.turn_to_page("Boundary").view
    user.qtbot.keyClick(user.tab.result_pane.pages.custom.slider, Qt.Key.Key_End)
    user.wait()
    after = user.tab.display.view
    assert after.title.endswith("knn k=50")
    borders = [np.count_nonzero(np.diff(view.layers[0].values)) for view in (before, after)]
    assert borders[1] < borders[0]


def test_painted_points_become_the_data(user):
    user.trigger("paint")
    painter = user.window.findChild(PaintWindow)
    user.press("Clear", painter)
    centre = painter.canvas.rect().center()
    user.click(painter.canvas, centre)
    user.choose(painter.brush, "Class 2")
    for step in (60, 120):
        user.click(painter.canvas, centre + QPoint(step, -step))
    user.qtbot.mouseClick(painter.canvas, Qt.MouseButton.RightButton, pos=centre + QPoint(60, -60))
    user.press("Use this data", painter)
    frame = user.session.data.to_pandas()
    assert frame["class"].tolist() == ["blue", "orange"]
    assert frame.loc[0, ["x", "y"]].tolist() == pytest.approx([0.5, 0.5], abs=0.01)
    assert frame["x"][1] == pytest.approx(frame["y"][1], abs=0.02)
    assert frame["x"][1] > 0.8
