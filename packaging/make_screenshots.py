"""Draw docs/images from the real window: `python packaging/make_screenshots.py [NAME…]`.

It needs the `docs` extra, and no display.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from galaxy_gui.api.data import sample
from galaxy_gui.core.runtime.locations import DOCS
from galaxy_gui.gui.app import start
from galaxy_gui.gui.compare.window import CompareWindow
from galaxy_gui.gui.preferences import Preferences
from galaxy_gui.gui.report.window import ReportWindow
from galaxy_gui.gui.teaching.lessons import open_lesson
from galaxy_gui.gui.window import MainWindow
from galaxy_gui.workspace.lessons import LESSONS, Lesson
from galaxy_gui.workspace.work import ComparedData

_SIZE = (1024, 640)


@dataclass(frozen=True)
class Scene:
    """What a picture shows: a lesson, and the window that `then` leads to from there."""

    lesson: Lesson
    then: Callable[[MainWindow], QWidget | None] = lambda window: window
    theme: str = "light"
    language: str = "en"


def _compare(window: MainWindow) -> QWidget | None:
    window.classify_tab().compare()
    compare = window.findChild(CompareWindow)
    assert compare is not None
    compare.data.set_entries(ComparedData(name, sample(name)) for name in ("iris", "glass", "vote", "diabetes"))
    compare.learners.set_specs(["c45", "oner", "naive-bayes"])
    settle(window)
    compare.start()
    return compare


def _report(window: MainWindow) -> QWidget | None:
    for page in ("summary", "curves"):
        window.classify_tab().turn_to(page)
        settle(window)
        window.bars.actions["add-to-report"].trigger()
    settle(window)
    window.bars.actions["edit-report"].trigger()
    return window.findChild(ReportWindow)


_CREDIT = Lesson(key="", topic="", title="", text="", sample="credit-g", specs=("c45",), test="cv:10", page="summary")
_DATA = replace(_CREDIT, tab="preprocess", specs=(), page="")
_TREE = replace(_CREDIT, page="model")
SCENES = {
    "preprocess": Scene(_DATA),
    "steps": Scene(replace(_DATA, sample="diabetes", steps=("discretize",), page="histograms")),
    "groups": Scene(replace(_DATA, page="groups")),
    "summary": Scene(_CREDIT),
    "tree": Scene(_TREE),
    "roc": Scene(replace(_CREDIT, specs=("c45", "naive-bayes", "knn k=15"), page="curves"), theme="dark"),
    "reasons": Scene(replace(_CREDIT, sample="diabetes", specs=("logistic",), page="reasons")),
    "working": Scene(next(lesson for lesson in LESSONS if lesson.key == "bayes")),
    "clusters": Scene(replace(_CREDIT, sample="iris", tab="cluster", specs=("kmeans",), page="")),
    "rules": Scene(replace(_CREDIT, sample="supermarket", tab="associate", specs=("apriori",), page="")),
    "compare": Scene(_CREDIT, _compare),
    "report": Scene(_CREDIT, _report),
    "summary-pl": Scene(_CREDIT, language="pl"),
    "tree-pl": Scene(_TREE, language="pl"),
}


def settle(window: MainWindow) -> None:
    for _ in range(3):
        loop = QEventLoop()
        while True:
            QTimer.singleShot(100, loop.quit)
            loop.exec()
            if window.session.jobs.is_idle:
                break


def draw(app: QApplication, scene: Scene, path: Path, scratch: Path) -> None:
    preferences = Preferences(QSettings(str(scratch / "settings.ini"), QSettings.Format.IniFormat))
    preferences.theme = scene.theme
    preferences.set_text("language", scene.language)
    window = start(app, preferences)
    window.resize(*_SIZE)
    # The first round loads the kernels, so that the times shown are everyday ones.
    for _ in range(2):
        window.session.runs.remove(window.session.runs.all)
        open_lesson(window, scene.lesson)
        settle(window)
    window.lesson_bar.dismiss()
    shown = scene.then(window)
    assert shown is not None
    shown.resize(*_SIZE)
    settle(window)
    shown.grab().save(str(path))
    # A palette makes the file a third of the size.
    Image.open(path).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(path, optimize=True)
    shown.hide()
    window.hide()
    preferences.flush()


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    for name in sys.argv[1:] or SCENES:
        with tempfile.TemporaryDirectory() as scratch:
            draw(app, SCENES[name], DOCS / "images" / f"{name}.png", Path(scratch))


if __name__ == "__main__":
    main()
