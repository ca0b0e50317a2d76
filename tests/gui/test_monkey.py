"""GALAXY_ACTIONS=20000 makes it a long run, and GALAXY_SEED another one."""

import os

import pytest
from PySide6.QtWidgets import QDialog, QMessageBox

from galaxy_gui.gui.projects.autosave import Autosave
from tests.gui.invariants import footprint
from tests.gui.monkey import Monkey, own_widgets

ACTIONS = int(os.environ.get("GALAXY_ACTIONS", 300))
SEED = int(os.environ.get("GALAXY_SEED", 1))
ROUNDS = max(2, ACTIONS // 2000)
# In a shorter run, libraries and kernels are still being loaded halfway through.
SETTLED = 10_000
# A long run must use a control in each of Galaxy's other widgets.
WITHOUT_CONTROLS = {"ElidedLabel", "Preview", "TablePreview", "_Browser", "_Ring"}
MAIN_MOVES = "open step undo start stop choose_class delete_runs switch_tab switch_theme export close"


def at_rest(monkey):
    """The same window every time: one sample, no runs, every tab seen."""
    monkey.close_extra_window()
    monkey.rest()
    monkey.session.runs.remove(monkey.session.runs.all)
    monkey.session.runs_changed.emit()
    monkey.user.open_sample("iris")
    monkey.session.delete_set_aside()
    for _ in range(2):
        monkey.user.open_sample("iris")
    for position in range(monkey.window.tabs.count()):
        monkey.window.tabs.setCurrentIndex(position)
        monkey.user.wait()
    monkey.rest()
    return footprint()


@pytest.fixture
def monkey(user, tmp_path, monkeypatch):
    (tmp_path / "files").mkdir()
    monkey = Monkey(user, SEED, tmp_path / "files")
    Autosave(user.window, tmp_path / "recovery")
    monkeypatch.setattr(QDialog, "exec", lambda dialog: monkey.work_in(dialog))
    answers = (QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.Discard, QMessageBox.StandardButton.Cancel)
    monkeypatch.setattr(QMessageBox, "exec", lambda box: monkey.random.choice(answers))
    yield monkey
    monkeypatch.setattr(QMessageBox, "exec", lambda box: QMessageBox.StandardButton.Discard)
    user.window.close()
    user.qtbot.waitUntil(user.window.isHidden)
    assert not monkey.faults


@pytest.mark.thorough
def test_each_main_move_in_the_middle_of_a_run(monkey):
    for name in MAIN_MOVES.split():
        monkey.user.open_sample("iris")
        monkey.window.classify_tab()
        monkey.user.run("c45")
        monkey.make(monkey.start_slowly)
        monkey.make(getattr(monkey, name))
        assert monkey.in_runs[name]
        monkey.rest()
        monkey.check()


def test_random_use_breaks_nothing_and_leaks_nothing(monkey):
    results_elsewhere, footprints = footprint()["results"], []
    for _ in range(ROUNDS):
        monkey.play(ACTIONS // ROUNDS)
        footprints.append(at_rest(monkey))
        print(footprints[-1])
    print("In the middle of runs:", dict(monkey.in_runs))
    print("Controls never used:", sorted(monkey.seen - set(monkey.used)), "of", len(monkey.seen))
    halfway, last = footprints[ROUNDS // 2 - 1], footprints[-1]
    # The forms differ with the algorithms last chosen.
    assert last["widgets"] <= halfway["widgets"] + 300
    assert last["threads"] <= halfway["threads"] + 2
    assert last["results"] <= results_elsewhere
    if ACTIONS >= SETTLED:
        assert last["megabytes"] <= 1.15 * halfway["megabytes"]
        assert {kind.__name__ for kind in own_widgets() - monkey.reached} <= WITHOUT_CONTROLS
    # The window closes in the middle of whatever this starts.
    monkey.window.classify_tab().run_all()
