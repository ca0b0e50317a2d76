"""Starts the window."""

import gc
import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, QStandardPaths, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from galaxy_gui.charts.application import point_to_fonts
from galaxy_gui.gui.error_log import catch_errors, log_to
from galaxy_gui.gui.preferences import Preferences
from galaxy_gui.gui.projects.autosave import Autosave
from galaxy_gui.gui.warm_up import WarmUp
from galaxy_gui.gui.window import MainWindow

_COLLECT_MILLISECONDS = 1000
_PAUSE_MILLISECONDS = 50
# A worker in Python code hands the interpreter back this often, so painting does not crawl behind it.
_SWITCH_SECONDS = 0.0001


class _Application(QApplication):
    """macOS hands over a file from the Finder as an event, both at the start and while Galaxy runs."""

    file_given = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_given.emit(Path(event.file()))
            return True
        return super().event(event)


def run_window(path: Path | None) -> int:
    app = _Application(sys.argv[:1])
    app.setOrganizationName("Galaxy")
    app.setApplicationName("Galaxy")
    app.setDesktopFileName("galaxy")
    home = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
    log_to(home)
    preferences = Preferences(QSettings())
    window = start(app, preferences)
    Autosave(window, home / "recovery")
    warm_up = WarmUp(window.session)
    warm_up.announced.connect(lambda text: window.status.background.setText(text))
    # The pause lets the window paint before imports compete with it.
    QTimer.singleShot(_PAUSE_MILLISECONDS, warm_up, warm_up.start)
    app.file_given.connect(window.open_path)
    if path is not None:
        window.open_path(path)
    status = app.exec()
    preferences.flush()
    if not window.session.jobs.shut_down(patience=1):
        # A library call that cannot be interrupted must not keep a closed program alive.
        os._exit(status)
    return status


def start(app: QApplication, preferences: Preferences) -> MainWindow:
    point_to_fonts()
    sys.setswitchinterval(_SWITCH_SECONDS)
    _collect_garbage_from_a_timer(app)
    window = MainWindow(preferences)
    catch_errors(window.session.failed.emit)
    window.show()
    return window


def _collect_garbage_from_a_timer(app: QApplication) -> None:
    """Left to itself, Python may collect in a worker and destroy a Qt object there, which crashes."""

    def collect() -> None:
        due = [generation for generation in range(3) if gc.get_count()[generation] > gc.get_threshold()[generation]]
        if due:
            gc.collect(max(due))

    gc.disable()
    timer = QTimer(app, interval=_COLLECT_MILLISECONDS)
    timer.timeout.connect(collect)
    timer.start()
