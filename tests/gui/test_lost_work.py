"""Whatever the user made can be undone, is recovered after a kill, and is never lost without a question."""

import json
import shutil
import subprocess
import sys
import threading
import zipfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMessageBox

import galaxy_gui as gx
from galaxy_gui.core import jobs
from galaxy_gui.core.runtime.files import write_text
from galaxy_gui.gui.projects.autosave import Autosave
from galaxy_gui.gui.projects.recovery import RecoveryFolder
from galaxy_gui.gui.window import MainWindow
from galaxy_gui.workspace.lessons import LESSONS
from tests.gui.other_galaxy import compare, described, make_everything, paint, paste, rename_run
from tests.gui.user import User

Button = QMessageBox.StandardButton
REPOSITORY = Path(__file__).parents[2]
LESSON = next(lesson for lesson in LESSONS if lesson.specs)


@pytest.fixture(autouse=True)
def _own_comparison_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("galaxy_gui.api.compare.running.default_folder", lambda: tmp_path / "cells")


@pytest.fixture
def gate():
    """Work that calls `gate.pass_through` runs until the gate is set."""
    event = threading.Event()

    def pass_through():
        while not event.wait(0.005):
            jobs.checkpoint()

    event.pass_through = pass_through
    yield event
    event.set()


def add_step(user, spec="remove attributes=windy"):
    user.open_sample("weather.nominal")
    user.session.add_step(spec)
    user.wait()


def run_two(user):
    add_step(user)
    user.go_to("Classify")
    return user.run("zeror"), user.run("oner")


def start_slow_run(user, gate, monkeypatch):
    tab = user.go_to("Classify")
    job = tab.job

    def slowly(run):
        gate.pass_through()
        return run()

    monkeypatch.setattr(tab, "job", lambda *given: partial(slowly, job(*given)))
    user.click(tab.start_button, wait=False)
    assert user.session.jobs.making_work


def choose_from_menu(user, menu, start):
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().startswith(start)).trigger()


def open_lesson(user):
    next(each for each in user.window.findChildren(QAction) if each.text() == LESSON.title).trigger()


def quit_window(user):
    user.window.bars.actions["quit"].trigger()
    user.qtbot.wait(10)
    return user.window.isHidden()


def listed(user):
    return list(user.tab.run_list.names.values())


def _choose_class(user):
    user.open_sample("iris")
    user.choose(user.window.bars.class_box, "petalwidth")


def _paint_and_use(user):
    user.press("Use this data", paint(user))


def _compare(user):
    user.open_sample("weather.nominal")
    compare(user, "zeror", "oner").close()


@pytest.mark.parametrize(
    "make", [add_step, _choose_class, paste, paint, _paint_and_use, lambda user: paint(user).close(), _compare]
)
def test_quitting_asks_about_work_even_after_other_data_was_opened(user, guard, answers, root, make):
    make(user)
    for sample in (None, "vote", "iris"):
        if sample:
            user.open_sample(sample)
        answers.append(Button.Cancel)
        assert not quit_window(user)
        assert answers == []
        user.qtbot.waitUntil(lambda: not guard.is_behind)
        assert list(root.glob("*/content.json"))


def test_merely_looking_asks_nothing(user, guard, root, tmp_path):
    gx.save(gx.sample("vote"), tmp_path / "votes.csv")
    user.drop(tmp_path / "votes.csv")
    user.trigger("paint")
    add_step(user)
    user.session.set_steps(())
    user.wait()
    user.session.open_sample("iris")
    assert quit_window(user)
    assert user.session.work.set_aside == ()


@pytest.mark.parametrize("replace_it", [paste, open_lesson, lambda user: user.open_sample("vote")])
def test_data_that_was_set_aside_comes_back(user, answers, replace_it):
    add_step(user)
    mine, menu = user.session.state, user.window.bars.menus["set-aside"]
    assert not menu.isEnabled()
    replace_it(user)
    user.wait()
    assert "File > Earlier data" in user.window.status.currentMessage()
    for sample in ("iris", "labor"):
        user.open_sample(sample)
    choose_from_menu(user, menu, "Delete them all")
    assert not menu.isEnabled()
    user.trigger("undo")
    choose_from_menu(user, menu, "weather.nominal (14 rows, 4 attributes, 1 step)")
    user.wait()
    assert user.session.state is mine


def test_undo_brings_back_deleted_runs_and_old_names_before_it_touches_a_step(user):
    run_two(user)
    rename_run(user, "mine")
    assert listed(user) == ["zeror", "mine"]
    user.tab.run_list.selectAll()
    user.trigger("delete-run")
    user.run("knn")
    user.open_sample("iris")
    user.trigger("undo")
    for names, steps in ((["zeror", "mine", "knn"], 1), (["zeror", "oner", "knn"], 1), (["zeror", "oner", "knn"], 0)):
        user.trigger("undo")
        assert (listed(user), len(user.session.state.steps)) == (names, steps)
    for _ in range(3):
        user.trigger("redo")
    assert listed(user) == ["knn"]


def test_undo_during_a_slow_change_undoes_only_that(user, gate):
    add_step(user)
    user.session.change("Slow", lambda state: gate.pass_through())
    user.trigger("undo")
    assert len(user.session.state.steps) == 1


def test_steps_still_being_applied_are_kept_when_other_data_opens(user):
    user.open_sample("iris")
    for spec in ("normalize", "discretize"):
        user.session.add_step(spec)
    user.open_sample("vote")
    assert described(user.session)["data"] == [["iris", 150, ["normalize", "discretize"]], ["vote", 435, []]]


def test_a_renamed_run_is_a_change_to_the_project(user, tmp_path):
    run_two(user)
    user.will_pick_file(tmp_path / "lab")
    user.trigger("save")
    rename_run(user, "mine")
    assert user.window.isWindowModified()
    user.trigger("undo")
    assert not user.window.isWindowModified()


def test_painting_can_be_undone_and_a_new_shape_does_not_lose_it(user):
    painter = paint(user)
    user.press("Draw again", painter)
    user.press("Draw again", painter)
    for left in (3, 2):
        user.press("Undo", painter)
        assert len(painter.canvas.points) == len(user.session.work.set_aside[0].data) == left
    painter.activateWindow()
    user.qtbot.waitUntil(painter.isActiveWindow)
    user.hit("Ctrl+Y")
    user.press("Draw again", painter)
    user.press("Use this data", painter)
    assert [len(state.data) for state in user.session.work.states] == [3, 200]


def test_comparisons_are_kept_side_by_side_and_deleting_one_can_be_undone(user):
    user.open_sample("weather.nominal")
    first = compare(user, "zeror", "oner").result
    window = compare(user, "zeror", "naive-bayes")
    user.choose(window.finished, "1. weather.nominal")
    assert (window.result, window.learners.specs) == (first, ["zeror", "oner"])
    for _ in range(2):
        user.press("Delete the comparison", window)
    assert window.result is None
    assert "press Start" in user.sees(window)
    for _ in range(2):
        user.trigger("undo")
    assert (window.result, window.finished.count()) == (first, 2)


def test_a_project_holds_all_the_work_through_a_language_switch(user, answers, tmp_path):
    make_everything(user)
    made = described(user.session)
    for title in ("Polski", "English"):
        bars = user.window.bars
        choose_from_menu(user, bars.menus["language"], title)
        user.qtbot.waitUntil(lambda bars=bars: user.window.bars is not bars)
    assert user.window.isWindowModified()
    user.will_pick_file(tmp_path / "lab")
    user.trigger("save")
    figures = user.session.work.comparisons[0].result.to_dict()
    assert gx.load_project(tmp_path / "lab.gxproject").comparisons[0].to_dict() == figures
    user.drop(tmp_path / "lab.gxproject")
    assert described(user.session) == made
    user.trigger("compare")
    window = user.tab.compare_window
    assert window.result.to_dict() == figures
    user.click(window.start_button)
    assert window.result.to_dict()["cells"] == figures["cells"]


def test_opening_a_project_asks_about_data_that_was_set_aside(user, answers, tmp_path):
    gx.save_project(tmp_path / "other.gxproject", gx.sample("vote"))
    paste(user)
    user.open_sample("iris")
    answers.append(Button.Save)
    user.will_pick_file(tmp_path / "mine")
    user.drop(tmp_path / "other.gxproject")
    user.qtbot.waitUntil(lambda: user.session.data.name == "vote")
    assert [state.data.name for state in gx.load_project(tmp_path / "mine.gxproject").set_aside] == ["clipboard"]


@pytest.mark.parametrize(("name", "closes"), [("out.txt", True), ("absent/out.txt", False)])
def test_quitting_waits_for_an_export_and_stays_if_it_fails(user, guard, gate, tmp_path, name, closes):
    user.open_sample("iris")
    user.session.save(tmp_path / name, lambda: (gate.pass_through(), write_text(tmp_path / name, "whole")))
    assert not quit_window(user)
    gate.set()
    user.wait()
    assert (user.window.isHidden(), (tmp_path / name).exists()) == (closes, closes)
    assert closes or "Cannot write" in user.sees()


def test_quitting_asks_about_a_run_in_progress(user, guard, answers, gate, monkeypatch):
    user.open_sample("iris")
    start_slow_run(user, gate, monkeypatch)
    answers.append(Button.Cancel)
    assert not quit_window(user)
    assert user.tab.is_running
    answers.append(Button.Discard)
    assert quit_window(user)


def test_a_lesson_waits_for_a_run_in_progress(user, gate, monkeypatch):
    user.open_sample("labor")
    start_slow_run(user, gate, monkeypatch)
    open_lesson(user)
    user.qtbot.waitUntil(lambda: "lesson will open" in user.window.status.currentMessage())
    gate.set()
    user.qtbot.waitUntil(lambda: len(user.session.runs.all) > 1)
    assert user.session.runs.all[0].state.sample == "labor"


def test_two_windows_do_not_overwrite_each_other(user, answers, preferences, monkeypatch, tmp_path):
    path, other = tmp_path / "lab.gxproject", User(user.qtbot, MainWindow(preferences), monkeypatch)
    user.qtbot.addWidget(other.window)
    other.window.show()
    gx.save_project(path, gx.sample("weather.nominal"))
    for each, spec in ((user, "zeror"), (other, "oner")):
        each.drop(path)
        each.go_to("Classify")
        each.run(spec)
    for _ in range(2):
        user.trigger("save")
    answers.append(Button.Cancel)
    other.trigger("save")
    assert (list(gx.load_project(path).results), other.window.isWindowModified()) == (["zeror"], True)
    answers.append(Button.Discard)
    other.trigger("save")
    answers.append(Button.Save)
    user.will_pick_file(tmp_path / "mine")
    user.trigger("save")
    assert [list(gx.load_project(each).results) for each in sorted(tmp_path.glob("*.gxproject"))] == [
        ["oner"],
        ["zeror"],
    ]
    assert answers == []


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: gx.save_project(path, gx.sample("vote"))])
def test_work_is_unsaved_again_once_its_file_is_gone_or_replaced(user, guard, answers, tmp_path, spoil):
    add_step(user)
    user.will_pick_file(tmp_path / "lab")
    user.trigger("save")
    spoil(tmp_path / "lab.gxproject")
    user.open_sample("iris")
    user.will_pick_file(tmp_path / "again")
    answers.append(Button.Save)
    quit_window(user)
    user.qtbot.waitUntil(user.window.isHidden)
    assert len(gx.load_project(tmp_path / "again.gxproject").set_aside[0].steps) == 1


def test_steps_are_not_moved_onto_a_data_file_that_has_changed(user, tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1.5,a\n2.5,b\n7.5,b\n")
    user.drop(tmp_path / "a.csv")
    user.session.add_step("normalize")
    user.wait()
    (tmp_path / "a.csv").write_text("x,y\n7.5,b\n1.5,a\n2.5,b\n")
    user.session.reread({"separator": ","})
    user.wait()
    assert "has changed since it was opened" in user.sees()
    assert user.session.state.source.column("x").tolist() == [1.5, 2.5, 7.5]


@contextmanager
def killed_galaxy(scene, folder):
    """Yields its work while it still runs."""
    command = [sys.executable, "-m", "tests.gui.other_galaxy", scene, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=REPOSITORY) as other:
        try:
            yield json.loads(other.stdout.readline())
        finally:
            other.kill()


@pytest.mark.thorough
def test_all_work_comes_back_after_a_kill_but_not_while_its_galaxy_runs(user, answers, root, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with killed_galaxy("everything", tmp_path) as made:
        assert RecoveryFolder.abandoned(root) is None
    assert made["data"] == [
        ["weather.nominal", 14, ["remove attributes=windy"]],
        ["clipboard", 3, []],
        ["painted", 3, []],
        ["iris", 150, []],
    ]
    assert ([title for title, _ in made["runs"]], len(made["comparisons"])) == (["mine"], 1)
    with killed_galaxy("recover", tmp_path) as recovered:
        assert recovered == made
    Autosave(user.window, root, pause=0)
    user.press("Recover it")
    assert (described(user.session), user.window.isWindowModified()) == (made, True)
    answers.append(Button.Discard)
    assert quit_window(user)
    user.qtbot.waitUntil(lambda: not list(root.glob("*/content.json")))


def test_painting_comes_back_after_a_kill_though_no_data_was_open(user, root, tmp_path, request):
    with killed_galaxy("paint", tmp_path):
        pass
    request.getfixturevalue("guard")
    user.press("Recover it")
    assert described(user.session)["data"] == [["painted", 3, []]]


def test_a_recovery_folder_of_version_1_opens(user, root, request):
    """Such a folder held a project's document, and its parts in zips."""
    project = REPOSITORY / "tests/stored/version-1/everything.gxproject"
    with zipfile.ZipFile(project) as archive:
        archive.extract("content.json", root / "old")
    shutil.copy(project, root / "old" / "parts-0.zip")
    request.getfixturevalue("guard")
    user.press("Recover it")
    assert [step.name for step in user.session.state.steps] == ["discretize"]
    assert user.session.runs.all[0].result.to_dict()["confusion"] == [[49, 1, 0], [0, 47, 3], [0, 2, 48]]
