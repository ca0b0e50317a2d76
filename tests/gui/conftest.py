import gc
import threading
from functools import partial

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings
from PySide6.QtWidgets import QApplication, QMessageBox

from galaxy_gui.gui.jobs import Unexpected
from galaxy_gui.gui.preferences import Preferences
from galaxy_gui.gui.projects.autosave import Autosave
from galaxy_gui.gui.window import MainWindow
from tests.gui.user import PATIENCE, User


@pytest.fixture
def preferences(tmp_path):
    preferences = Preferences(QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat))
    # An export dialog suggests a file here.
    preferences.folder = tmp_path
    return preferences


@pytest.fixture
def user(qtbot, preferences, monkeypatch):
    """Someone at a 1024x680 window. The test fails if it meets an unexpected error or leaks a thread or window."""
    # Five seconds, the default, is too little on a busy machine.
    monkeypatch.setattr(qtbot, "waitUntil", partial(qtbot.waitUntil, timeout=PATIENCE))
    window = MainWindow(preferences)
    window.resize(1024, 680)
    window.show()
    window.activateWindow()
    faults = []
    window.session.failed.connect(lambda error: faults.append(error.details) if isinstance(error, Unexpected) else None)
    yield User(qtbot, window, monkeypatch)
    window.close()
    assert window.session.jobs.shut_down()
    window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert faults == []
    assert not [thread for thread in threading.enumerate() if thread.name == "galaxy-job"]
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def answers(monkeypatch):
    """What the user will press in the next questions. A question that finds none here fails the test."""
    waiting = []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: waiting.pop(0))
    return waiting


@pytest.fixture
def root(tmp_path):
    return tmp_path / "recovery"


@pytest.fixture
def guard(user, root, answers):
    """The window asks before it closes, and keeps a recovery copy, as it does in the program."""
    yield Autosave(user.window, root, pause=0)
    assert answers == []
    answers.append(QMessageBox.StandardButton.Discard)
    user.window.close()
    user.wait()
