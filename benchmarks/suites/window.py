"""What people wait for in the window."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QTimer

import galaxy_gui as gx
from benchmarks import inputs
from benchmarks.driving import SETTINGS, ready_tab, settle, until
from benchmarks.harness import Case, Job, Peer, Timed
from galaxy_gui.core.dataset import Dataset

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


def _opening() -> tuple[Job, list[Peer]]:
    def python(*words: str) -> Job:
        return partial(subprocess.run, [sys.executable, "-c", *words], check=True, capture_output=True)

    bare = python("import os, PySide6.QtWidgets, pyqtgraph; os._exit(0)")
    return python(_SHOW_WINDOW, SETTINGS), [Peer("importing Qt and pyqtgraph", bare, 1 / 1.5)]


def _start_to_drawn(sample: str, spec: str, key: str) -> tuple[Job, list[Peer]]:
    tab = ready_tab(gx.sample(sample), spec, key, "model")
    return lambda: (tab.start(), settle()), []


def _regions(spec: str) -> tuple[Job, list[Peer]]:
    tab = ready_tab(gx.generate("rings", 1000, 0.12), spec, page="boundary")
    tab.start()
    settle()
    page = tab.result_pane.pages.custom
    return lambda: (page.redraw(in_place=True), settle()), []


def _longest_pause(data: Callable[[], Dataset], spec: str) -> tuple[Job, list[Peer]]:
    tab = ready_tab(data(), spec)

    def job() -> Timed:
        tab.start()
        pauses = [settle()]
        for page in ("model", "curves", "predictions", "text", "summary"):
            QTimer.singleShot(0, partial(tab.turn_to, page))
            pauses.append(settle())
        return Timed(max(pauses))

    return job, []


def _stopping(data: Callable[[], Dataset], spec: str, key: str) -> tuple[Job, list[Peer]]:
    tab = ready_tab(data(), spec, key)

    def job() -> Timed:
        """The worst of several moments, until the worker has really ended."""
        delays = []
        for seconds in (0.05, 0.15, 0.4):
            tab.start()
            moment = time.perf_counter() + seconds
            until(lambda moment=moment: time.perf_counter() > moment)
            tab.session.jobs.stop_titled()
            until(lambda: tab.session.jobs.is_idle)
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
