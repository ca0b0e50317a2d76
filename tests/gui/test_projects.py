import logging
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

import galaxy_gui as gx
from galaxy_gui.gui.error_log import catch_errors, log_to
from galaxy_gui.gui.projects.autosave import Autosave
from galaxy_gui.gui.window import MainWindow
from galaxy_gui.workspace.project import recover_project
from tests.gui.user import User
from tests.system import held_open

Button = QMessageBox.StandardButton


def work(user, sample="weather.nominal"):
    user.open_sample(sample)
    user.go_to("Classify")
    return user.run("zeror")


def shown_title(user):
    return user.window.windowHandle().title()


def test_saving_and_the_title(user, tmp_path):
    user.open_sample("weather.nominal")
    assert shown_title(user) == "weather.nominal – Galaxy"
    user.go_to("Classify")
    user.run("zeror")
    assert shown_title(user) == "weather.nominal* – Galaxy"
    user.will_pick_file(tmp_path / "lab")
    user.trigger("save")
    assert shown_title(user) == "lab.gxproject – Galaxy"
    user.session.choose_class("windy")
    user.wait()
    assert user.window.isWindowModified()
    user.trigger("undo")
    assert not user.window.isWindowModified()
    user.run("oner")
    user.will_pick_file(tmp_path / "never asked")
    user.trigger("save")
    assert list(gx.load_project(tmp_path / "lab.gxproject").results) == ["zeror", "oner"]


def test_other_data_is_never_saved_over_a_project(user, tmp_path):
    work(user)
    user.will_pick_file(tmp_path / "first")
    user.trigger("save")
    user.open_sample("iris")
    assert not user.window.isWindowModified()
    user.will_pick_file(tmp_path / "second")
    user.trigger("save")
    assert [gx.load_project(path).data.name for path in sorted(tmp_path.glob("*.gxproject"))] == [
        "weather.nominal",
        "iris",
    ]


def test_a_project_opens_with_the_runs_of_every_tab_and_asks_before_it_replaces_work(user, answers, tmp_path):
    data, path = gx.sample("weather.nominal"), tmp_path / "lab.GXPROJECT"
    results = [gx.evaluate(data, "zeror"), gx.evaluate(data, "c45"), gx.cluster(data), gx.associate(data)]
    gx.save_project(path, data, results, filters="impute")
    own = work(user, "iris")
    answers.append(Button.Cancel)
    user.drop(path)
    assert [run.result for run in user.session.runs.all] == [own]
    answers.append(Button.Discard)
    user.will_pick_file(path)
    user.trigger("open")
    for title, result in zip(("Classify", "Cluster", "Associate"), results[1:], strict=True):
        assert [str(shown) for shown in user.go_to(title).result_pane.results] == [str(result)]
    assert [step.name for step in user.session.state.steps] == ["impute"]
    assert (user.session.preferences.recent_files, user.window.isWindowModified()) == ([path], False)


def test_reopening_the_project_after_saving_it_gives_what_was_saved(user, answers, tmp_path):
    work(user)
    user.will_pick_file(tmp_path / "lab")
    user.trigger("save")
    user.run("oner")
    answers.append(Button.Save)
    user.drop(tmp_path / "lab.gxproject")
    assert (len(user.session.runs.all), user.window.isWindowModified()) == (2, False)


def test_a_damaged_project_leaves_the_work_open(user, answers, tmp_path):
    work(user)
    (tmp_path / "bad.gxproject").write_text("no zip")
    user.drop(tmp_path / "bad.gxproject")
    assert "bad.gxproject is damaged" in user.sees()
    assert len(user.session.runs.all) == 1


def test_the_notes_on_saved_data_are_shown(user, tmp_path):
    user.open_sample("iris")
    user.session.add_step("discretize method=fayyad-irani")
    user.wait()
    user.will_pick_file(tmp_path / "copy.arff")
    user.trigger("save-data")
    assert "discretize" in user.window.notice.text


def test_opening_data_is_not_work(user, guard, root):
    user.open_sample("iris")
    assert user.window.close()
    assert not root.exists()


def test_closing_waits_for_a_save_that_succeeds(user, guard, answers, root, tmp_path):
    work(user)
    user.wait()
    assert list(root.glob("*/content.json"))
    for answer, place in ((Button.Cancel, ""), (Button.Save, ""), (Button.Save, tmp_path / "absent" / "lab")):
        answers.append(answer)
        user.will_pick_file(place)
        user.window.close()
        user.wait()
        assert user.window.isVisible()
    assert "Cannot write" in user.sees()
    answers.append(Button.Save)
    user.will_pick_file(tmp_path / "lab")
    user.window.close()
    user.qtbot.waitUntil(user.window.isHidden)
    assert list(gx.load_project(tmp_path / "lab.gxproject").results) == ["zeror"]
    user.qtbot.waitUntil(lambda: not list(root.iterdir()))


def test_an_offer_stays_until_it_is_discarded(user, root):
    (root / "crashed").mkdir(parents=True)
    (root / "crashed" / "content.json").write_text("{")
    Autosave(user.window, root)
    user.press("Recover it")
    assert "is damaged" in user.sees()
    user.open_sample("iris")
    user.press("Discard it")
    assert "unsaved work" not in user.sees()
    user.qtbot.waitUntil(lambda: not list(root.iterdir()))


def test_the_user_is_told_if_no_copy_can_be_kept(user, guard, root):
    root.write_text("a file in the folder's place")
    work(user)
    user.qtbot.waitUntil(lambda: "save it often" in user.sees())


def test_a_copy_that_failed_is_tried_again_with_no_further_change(user, root, request, monkeypatch):
    monkeypatch.setattr("galaxy_gui.gui.projects.autosave._RETRY_MILLISECONDS", 50)
    guard = request.getfixturevalue("guard")
    work(user)
    user.qtbot.waitUntil(lambda: not guard.is_behind)
    (document,) = root.glob("*/content.json")
    with held_open(document):
        user.run("oner")
        user.qtbot.waitUntil(lambda: "save it often" in user.sees())
    user.qtbot.waitUntil(lambda: "save it often" not in user.sees())
    assert len(recover_project(document.parent).results) == 2


def test_the_tab_and_its_splitter_are_as_they_were_left(user, preferences, monkeypatch):
    user.open_sample("iris")
    splitter = user.go_to("Classify").splitter
    splitter.moveSplitter(400, 1)
    again = User(user.qtbot, MainWindow(preferences), monkeypatch)
    again.window.resize(user.window.size())
    again.window.show()
    again.open_sample("vote")
    assert again.tab.splitter.sizes() == splitter.sizes()
    again.window.close()
    again.window.deleteLater()


@pytest.mark.qt_no_exception_capture
def test_errors_of_any_thread_are_shown_and_logged(qtbot, preferences, monkeypatch, tmp_path):
    def fail(text):
        raise KeyError(text)

    for owner, name in ((sys, "excepthook"), (threading, "excepthook")):
        monkeypatch.setattr(owner, name, getattr(owner, name))
    monkeypatch.setattr(logging.getLogger("galaxy_gui"), "handlers", [])
    user = User(qtbot, MainWindow(preferences), monkeypatch)
    qtbot.addWidget(user.window)
    user.window.show()
    log_to(tmp_path)
    catch_errors(user.session.failed.emit)
    starts = {
        "in a slot": lambda text: QTimer.singleShot(0, lambda: fail(text)),
        "in a thread": lambda text: threading.Thread(target=fail, args=[text]).start(),
        "in a job": lambda text: user.session.jobs.start(user.window, lambda: fail(text), print),
    }
    for text, start in starts.items():
        user.window.notice.dismiss()
        start(text)
        qtbot.waitUntil(lambda: "Your work is still open" in user.sees())
        user.press("Copy details")
        assert f"KeyError: '{text}'" in QGuiApplication.clipboard().text()
        assert f"KeyError: '{text}'" in Path(tmp_path / "galaxy.log").read_text(encoding="utf-8")
    logging.getLogger("galaxy_gui").handlers[0].close()
