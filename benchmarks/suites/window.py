"""What people wait for in the window."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import galaxy_gui as gx
from benchmarks import inputs, shaped
from benchmarks.driving import FOLDER, SETTINGS, longest_pause, main_window, ready_tab, settle, until
from benchmarks.harness import Case, Job, Peer, Timed
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.workspace.project_file import ProjectFile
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


def _pause_in_pages(data: Callable[[], Dataset], spec: str) -> tuple[Job, list[Peer]]:
    tab = ready_tab(data(), spec)
    turns = [partial(tab.turn_to, page) for page in ("model", "curves", "predictions", "text", "summary")]
    return lambda: Timed(longest_pause(tab.start, *turns)), []


def _pause_in_preprocess(data: Callable[[], Dataset]) -> tuple[Job, list[Peer]]:
    session, tab = ready_tab(data(), "zeror").session, main_window().preprocess_tab()
    acts = (
        partial(session.open, "Opening", partial(DataState, source=session.data)),
        *(partial(tab.turn_to, page) for page in ("scatter", "correlations", "rows")),
        lambda: tab.display.table.horizontalHeader().sectionClicked.emit(0),
        partial(session.add_step, "normalize"),
        session.undo,
    )
    return lambda: Timed(longest_pause(*acts)), []


def _pause_in_keeping(data: Callable[[], Dataset]) -> tuple[Job, list[Peer]]:
    longest_pause(ready_tab(data(), "c45", page="summary").start)
    projects, path = main_window().projects, FOLDER / "work.gxproject"
    main_window().session.project_file = ProjectFile(path)
    return lambda: Timed(longest_pause(projects.save, partial(projects.open, path))), []


def _pause_in_exports(data: Callable[[], Dataset]) -> tuple[Job, list[Peer]]:
    tab = ready_tab(data(), "c45", page="model")
    longest_pause(tab.start)
    display, page = tab.display, FOLDER / "report.html"
    exports = [partial(display.save, FOLDER / f"tree{form.extensions[0]}", form) for form in display.formats()]
    write_report = partial(tab.session.save, page, partial(gx.report, tab.result_pane.results, page))
    return lambda: Timed(longest_pause(*exports, write_report)), []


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
    million, wide = partial(inputs.synth, 1_000_000), partial(shaped.plain, 200, 5000)
    labels, classes = partial(shaped.many_labels, 20_000), partial(shaped.many_classes, 5000)
    pauses = {
        "C4.5 on flights, and each page": partial(_pause_in_pages, inputs.flights, "c45"),
        "naive Bayes on a million rows, and each page": partial(_pause_in_pages, million, "naive-bayes"),
        "C4.5 on 10,000 labels, and each page": partial(_pause_in_pages, labels, "c45"),
        "C4.5 on 100 classes, and each page": partial(_pause_in_pages, classes, "c45"),
        "open, plots, sort, step and undo on a million rows": partial(_pause_in_preprocess, million),
        "open, plots, sort, step and undo on 5,000 columns": partial(_pause_in_preprocess, wide),
        "save and open a project of 5,000 columns": partial(_pause_in_keeping, wide),
        "export a tree of 100 classes in each format, and its report": partial(_pause_in_exports, classes),
    }
    for name, build in pauses.items():
        yield Case(f"Longest pause: {name}", build, 0.1)
    for spec in ("c45", "knn", "mlp", "linear", "random-forest"):
        yield Case(f"Stop: {spec}, flights", partial(_stopping, inputs.flights, spec, "classify"), 0.25)
    for spec in ("kmeans", "kmedoids"):
        yield Case(f"Stop: {spec}, flights", partial(_stopping, inputs.flights, spec, "cluster"), 0.25)
