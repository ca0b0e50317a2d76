"""What people wait for in the window."""

import gc
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication

import galaxy_gui as gx
from benchmarks import inputs
from benchmarks.harness import Case, Job, Peer, Timed
from galaxy_gui import registry
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.gui.app import start
from galaxy_gui.gui.preferences import Preferences
from galaxy_gui.workspace.state import DataState

_SHOW_WINDOW = """
import os, sys
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from galaxy_gui.gui.app import start
from galaxy_gui.gui.preferences import Preferences
app = QApplication([])
start(app, Preferences(QSettings(sys.argv[1], QSettings.Format.IniFormat))).grab()
os._exit(0)
"""
_SCRATCH = tempfile.TemporaryDirectory()
_SETTINGS = str(Path(_SCRATCH.name) / "settings.ini")


@cache
def _window() -> Any:
    app = QApplication.instance() or QApplication([])
    window = start(app, Preferences(QSettings(_SETTINGS, QSettings.Format.IniFormat)))
    window.resize(1024, 680)
    return window


def _until(condition: Callable[[], bool]) -> float:
    """Run the event loop, and give the longest time for which it was held."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=1), [time.perf_counter()]

    def tick() -> None:
        ticks.append(time.perf_counter())
        if condition():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return max(later - earlier for earlier, later in pairwise(ticks))


def _settle() -> float:
    held = _until(lambda: _window().session.jobs.is_idle)
    _window().repaint()
    return held


def _tab(data: Dataset, spec: str, key: str = "classify", page: str = "") -> Any:
    window = _window()
    window.session.open("Opening", lambda: DataState(source=data))
    _settle()
    tab = window.tabs.turn_to(key)
    tab.editor.set_algorithm(registry.parse(spec))
    tab.turn_to(page)
    _settle()
    gc.freeze()
    return tab


def _opening() -> tuple[Job, list[Peer]]:
    def python(*words: str) -> Job:
        return partial(subprocess.run, [sys.executable, "-c", *words], check=True, capture_output=True)

    bare = python("import os, PySide6.QtWidgets, pyqtgraph; os._exit(0)")
    return python(_SHOW_WINDOW, _SETTINGS), [Peer("importing Qt and pyqtgraph", bare, 1 / 1.5)]


def _start_to_drawn(sample: str, spec: str, key: str) -> tuple[Job, list[Peer]]:
    tab = _tab(gx.sample(sample), spec, key, "model")
    return lambda: (tab.start(), _settle()), []


def _regions(spec: str) -> tuple[Job, list[Peer]]:
    tab = _tab(gx.generate("rings", 1000, 0.12), spec, page="boundary")
    tab.start()
    _settle()
    page = tab.result_pane.pages.custom
    return lambda: (page.redraw(in_place=True), _settle()), []


def _longest_pause(data: Callable[[], Dataset], spec: str) -> tuple[Job, list[Peer]]:
    tab = _tab(data(), spec)

    def job() -> Timed:
        tab.start()
        pauses = [_settle()]
        for page in ("model", "curves", "predictions", "text", "summary"):
            QTimer.singleShot(0, partial(tab.turn_to, page))
            pauses.append(_settle())
        return Timed(max(pauses))

    return job, []


def _stopping(data: Callable[[], Dataset], spec: str, key: str) -> tuple[Job, list[Peer]]:
    tab = _tab(data(), spec, key)

    def job() -> Timed:
        """The worst of several moments, until the worker has really ended."""
        delays = []
        for seconds in (0.05, 0.15, 0.4):
            tab.start()
            moment = time.perf_counter() + seconds
            _until(lambda moment=moment: time.perf_counter() > moment)
            tab.session.jobs.stop_titled()
            _until(lambda: tab.session.jobs.is_idle)
            delays.append(time.perf_counter() - moment)
        return Timed(max(delays))

    return job, []


def cases() -> Iterator[Case]:
    yield Case("The window appears", _opening)
    for spec in ("zeror", "oner", "naive-bayes", "c45", "knn", "linear"):
        yield Case(
            f"Start to the drawn model: {spec}, credit-g", partial(_start_to_drawn, "credit-g", spec, "classify"), 0.3
        )
    for spec, sample, key in (
        ("kmeans", "credit-g", "cluster"),
        ("kmedoids", "credit-g", "cluster"),
        ("apriori", "vote", "associate"),
    ):
        yield Case(f"Start to the drawn result: {spec}, {sample}", partial(_start_to_drawn, sample, spec, key), 0.3)
    for spec in ("c45", "knn k=15", "naive-bayes", "linear", "perceptron"):
        yield Case(f"Decision regions redrawn: {spec}, 1,000 rows", partial(_regions, spec), 0.2)
    million = partial(inputs.synth, 1_000_000)
    yield Case("Longest pause: C4.5 on flights, and each page", partial(_longest_pause, inputs.flights, "c45"), 0.1)
    yield Case(
        "Longest pause: naive Bayes on a million rows, and each page",
        partial(_longest_pause, million, "naive-bayes"),
        0.1,
    )
    for spec in ("c45", "knn", "mlp", "linear", "random-forest"):
        yield Case(f"Stop: {spec}, flights", partial(_stopping, inputs.flights, spec, "classify"), 0.25)
    for spec in ("kmeans", "kmedoids"):
        yield Case(f"Stop: {spec}, flights", partial(_stopping, inputs.flights, spec, "cluster"), 0.25)
