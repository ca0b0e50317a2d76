"""The real window, off screen, for timing what people wait for."""

import gc
import tempfile
import time
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication

from galaxy_gui import registry
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.gui.app import start
from galaxy_gui.gui.preferences import Preferences
from galaxy_gui.workspace.state import DataState

_SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(_SCRATCH.name)
SETTINGS = str(FOLDER / "settings.ini")
clock = time.perf_counter


@cache
def main_window() -> Any:
    app = QApplication.instance() or QApplication([])
    window = start(app, Preferences(QSettings(SETTINGS, QSettings.Format.IniFormat)))
    window.resize(1024, 680)
    return window


def until(condition: Callable[[], bool]) -> float:
    """Run the event loop, and give the longest time for which it was held."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=1), [clock()]

    def tick() -> None:
        ticks.append(clock())
        if condition():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return max(later - earlier for earlier, later in pairwise(ticks))


def settle() -> float:
    held = until(lambda: main_window().session.jobs.is_idle)
    main_window().repaint()
    return held


def longest_pause(*acts: Callable[[], object]) -> float:
    """Each act is done inside the event loop, and its work is waited for."""
    pauses = []
    for act in acts:
        QTimer.singleShot(0, act)
        pauses.append(settle())
    return max(pauses)


def ready_tab(data: Dataset, spec: str, key: str = "classify", page: str = "") -> Any:
    window = main_window()
    # Runs keep their data.
    window.session.runs.remove(window.session.runs.all)
    window.session.runs_changed.emit()
    window.session.open("Opening", lambda: DataState(source=data))
    settle()
    tab = window.tabs.turn_to(key)
    tab.editor.set_algorithm(registry.parse(spec))
    tab.turn_to(page)
    settle()
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    return tab
