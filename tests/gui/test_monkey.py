"""GALAXY_ACTIONS=20000 makes it a long run, and GALAXY_SEED another one."""

import os

from PySide6.QtWidgets import QDialog, QMessageBox

from tests.gui.monkey import Monkey, footprint

ACTIONS = int(os.environ.get("GALAXY_ACTIONS", 300))
SEED = int(os.environ.get("GALAXY_SEED", 1))


def at_rest(monkey):
    """The same window every time: one sample, no runs, every tab seen."""
    monkey.close_extra_window()
    monkey.rest()
    monkey.session.runs.remove(monkey.session.runs.all)
    monkey.session.runs_changed.emit()
    for _ in range(2):
        monkey.user.open_sample("iris")
    for position in range(monkey.window.tabs.count()):
        monkey.window.tabs.setCurrentIndex(position)
        monkey.user.wait()
    monkey.rest()
    return footprint()


def test_random_use_breaks_nothing_and_leaks_nothing(user, tmp_path, monkeypatch):
    monkey = Monkey(user, SEED, tmp_path)
    monkeypatch.setattr(QDialog, "exec", lambda dialog: monkey.random.randrange(2))
    answers = (QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.Discard, QMessageBox.StandardButton.Cancel)
    monkeypatch.setattr(QMessageBox, "exec", lambda box: monkey.random.choice(answers))
    monkey.play(ACTIONS // 2)
    halfway = at_rest(monkey)
    monkey.play(ACTIONS // 2)
    finally_ = at_rest(monkey)
    print(halfway, finally_)
    # The forms differ with the algorithms last chosen.
    assert finally_["widgets"] <= halfway["widgets"] + 300
    assert finally_["threads"] <= halfway["threads"] + 2
    monkeypatch.setattr(QMessageBox, "exec", lambda box: QMessageBox.StandardButton.Discard)
    # The window closes in the middle of whatever this starts.
    monkey.window.classify_tab().run_all()
