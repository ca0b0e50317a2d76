import pytest
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QMenu, QMessageBox

from galaxy_gui.gui.report.window import ReportWindow
from galaxy_gui.workspace.project import recover_project
from tests.reports.test_composed import words_in


@pytest.fixture
def composer(user):
    user.open_sample("iris")
    user.trigger("add-to-report")
    user.go_to("Classify")
    user.run("oner")
    user.turn_to_page("Curves")
    user.press("Add to the report", user.tab)
    user.trigger("edit-report")
    return user.window.findChild(ReportWindow)


def listed(composer):
    return [composer.listing.item(place).text() for place in range(composer.listing.count())]


def test_views_are_ordered_and_given_text_and_each_edit_is_undone(user, composer):
    histogram, roc = listed(composer)
    assert [
        part.caption.endswith(end)
        for part, end in zip(user.session.work.report.parts, ("Data: iris.", "OneR on iris."), strict=True)
    ] == [True, True]
    user.press("Heading", composer)
    user.write("Findings")
    user.press("Move up", composer)
    user.press("Text", composer)
    user.write("Petals matter.")
    composer.listing.setCurrentRow(2)
    user.press("Remove", composer)
    assert listed(composer) == ["Findings", "Petals matter.", roc]
    assert not composer.preview.sheet.picture.isGrayscale()
    seen = []
    for _ in range(4):
        user.trigger("undo")
        seen.append(listed(composer)[:2])
    assert seen == [
        ["Findings", "Petals matter."],
        ["Findings", "(Text)"],
        ["Findings", histogram],
        [histogram, "Findings"],
    ]


def test_a_dragged_part_moves_and_a_runs_scores_are_added(user, composer):
    histogram, roc = listed(composer)
    composer.listing.model().moveRow(QModelIndex(), 0, QModelIndex(), 2)
    (menu,) = composer.findChildren(QMenu)
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    user.wait()
    parts = user.session.work.report.parts
    assert [part.title for part in parts] == listed(composer) == [roc, histogram, "OneR on iris"]
    assert parts[2].blocks[0].figures[0][:2] == ("Accuracy", "92.0%")


def test_a_report_outlives_its_run_its_data_and_the_window(user, guard, root, answers, composer, tmp_path):
    user.type_into(composer.title, "Mine")
    composer.close()
    table = user.turn_to_page("Predictions").table
    table.search("wrong")
    user.wait()
    user.trigger("add-to-report")
    user.trigger("delete-run")
    user.open_sample("glass")
    user.qtbot.waitUntil(lambda: not guard.is_behind)
    (copy,) = (folder for folder in root.iterdir() if folder.is_dir())
    assert (recover_project(copy).report.title, len(recover_project(copy).report.parts)) == ("Mine", 3)
    answers.append(QMessageBox.StandardButton.Save)
    user.will_pick_file(tmp_path / "mine.gxproject")
    user.trigger("new")
    assert not user.session.work.report
    user.drop(tmp_path / "mine.gxproject")
    user.trigger("edit-report")
    user.will_pick_file(tmp_path / "mine.pdf")
    user.click(user.window.findChildren(ReportWindow)[-1].save_button)
    text = words_in(tmp_path / "mine.pdf")
    assert all(words in text for words in ("Mine", "sepallength", "False positive rate", "The first 10 of 12 rows."))
    assert (text.count("wrong"), text.count("right")) == (10, 0)
