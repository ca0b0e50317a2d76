"""Draw docs/images from the real window: `python packaging/make_screenshots.py`. It needs no display."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from galaxy_gui.core.runtime.locations import DOCS
from galaxy_gui.gui.app import start
from galaxy_gui.gui.preferences import Preferences
from galaxy_gui.gui.teaching.lessons import open_lesson
from galaxy_gui.gui.window import MainWindow
from galaxy_gui.workspace.lessons import LESSONS, Lesson

_CREDIT = Lesson(key="", topic="", title="", text="", sample="credit-g", specs=("c45",), test="cv:10")
SCENES = {
    "preprocess": replace(_CREDIT, tab="preprocess", specs=(), page=""),
    "summary": replace(_CREDIT, page="summary"),
    "tree": replace(_CREDIT, page="model"),
    "roc": replace(_CREDIT, specs=("c45", "naive-bayes", "knn k=15"), page="curves"),
    "working": next(lesson for lesson in LESSONS if lesson.key == "bayes"),
    "clusters": replace(_CREDIT, sample="iris", tab="cluster", specs=("kmeans",), page=""),
    "rules": replace(_CREDIT, sample="supermarket", tab="associate", specs=("apriori",), page=""),
}


def settle(window: MainWindow) -> None:
    for _ in range(3):
        loop = QEventLoop()
        while True:
            QTimer.singleShot(100, loop.quit)
            loop.exec()
            if window.session.jobs.is_idle:
                break


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    (DOCS / "images").mkdir(exist_ok=True)
    for name, scene in SCENES.items():
        with tempfile.TemporaryDirectory() as scratch:
            preferences = Preferences(QSettings(str(Path(scratch) / "settings.ini"), QSettings.Format.IniFormat))
            preferences.theme = "dark" if name == "roc" else "light"
            window = start(app, preferences)
            window.resize(1100, 700)
            # The first round loads the kernels, so that the times shown are everyday ones.
            for _ in range(2):
                window.session.runs.remove(window.session.runs.all)
                open_lesson(window, scene)
                settle(window)
            window.lesson_bar.dismiss()
            settle(window)
            picture = window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
            picture.save(str(DOCS / "images" / f"{name}.png"), quality=0)
            window.hide()
            preferences.flush()


if __name__ == "__main__":
    main()
