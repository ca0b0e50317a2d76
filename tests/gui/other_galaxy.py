"""A Galaxy in a process of its own: `python -m tests.gui.other_galaxy SCENE FOLDER` plays a scene in its window."""

import json
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QSettings
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

from galaxy_gui.gui.app import start
from galaxy_gui.gui.preferences import Preferences
from galaxy_gui.gui.projects.autosave import Autosave
from tests.gui.user import PATIENCE, User


def paste(user):
    QGuiApplication.clipboard().setText("height\tkind\n1\ta\n2\tb\n3\tb\n")
    user.trigger("paste")


def paint(user):
    """Three points, in a window that stays open."""
    from galaxy_gui.gui.teaching.paint_window import PaintWindow

    user.trigger("paint")
    painter = user.window.findChild(PaintWindow)
    user.press("Clear", painter)
    for step in range(3):
        user.click(painter.canvas, painter.canvas.rect().center() + QPoint(40 * step, 0))
    return painter


def rename_run(user, title):
    user.trigger("rename-run")
    editor = user.tab.run_list.indexWidget(user.tab.run_list.currentIndex().siblingAtColumn(0))
    user.type_into(editor, title + "\r")


def compare(user, *specs):
    user.trigger("compare")
    window = user.tab.compare_window
    window.learners.set_specs(specs)
    window.repeats.setValue(2)
    user.click(window.start_button)
    return window


def described(session):
    """All the work, as plain values."""
    work = session.work
    return {
        "data": [[state.data.name, len(state.data), [step.spec for step in state.steps]] for state in work.states],
        "runs": [[run.title, str(run.result)] for run in work.runs],
        "comparisons": [str(run.result) for run in work.comparisons],
    }


def make_everything(user):
    user.open_sample("weather.nominal")
    user.session.add_step("remove attributes=windy")
    user.go_to("Classify")
    user.run("oner")
    rename_run(user, "mine")
    compare(user, "zeror", "oner").close()
    paste(user)
    user.open_sample("iris")
    paint(user)


def recover(user):
    user.press("Recover it")


def main(scene, folder):
    qt_api.set_qt_api("pyside6")
    app, qtbot = QApplication([]), QtBot(None)
    window = start(app, Preferences(QSettings(str(folder / "other.ini"), QSettings.Format.IniFormat)))
    user = User(qtbot, window, pytest.MonkeyPatch())
    window.session.failed.connect(lambda error: print(json.dumps(str(error)), flush=True))
    autosave = Autosave(window, folder / "recovery", pause=0)
    {"everything": make_everything, "paint": paint, "recover": recover}[scene](user)
    qtbot.waitUntil(lambda: not autosave.is_behind, timeout=PATIENCE)
    print(json.dumps(described(window.session)), flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
