"""Each job as the API, a command and the window do it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product
from typing import Any

import galaxy_gui as gx
from benchmarks import inputs
from benchmarks.driving import main_window, ready_tab, settle
from benchmarks.harness import Job
from benchmarks.survey.tables import is_folded, scratch_path, spec_for, table_for
from galaxy_gui import registry
from galaxy_gui.api import ENTRIES
from galaxy_gui.core.algorithm import Family
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.evaluation.splits import TestPlan
from galaxy_gui.reports.data import data_view
from galaxy_gui.workspace.state import DataState
from galaxy_gui.workspace.work import Work

FORMATS = ("csv", "arff", "parquet", "xlsx")
_PICTURES = ("png", "svg", "pdf")
_TABS = {Family.LEARNER: "classify", Family.CLUSTERER: "cluster", Family.RULE_MINER: "associate"}
_DATA_CHARTS = ("histogram", "histograms", "scatter", "matrix", "correlations", "ranking")
# The algorithm, the chart, and the page that shows it.
_RESULT_CHARTS = (
    ("c45", "tree", "model"),
    ("c45", "confusion", "summary"),
    ("naive-bayes", "roc", "curves"),
    ("naive-bayes", "boundary", "boundary"),
    ("mlp", "network", "model"),
    ("linear", "residuals", "curves"),
    ("kmeans", "clusters", "clusters"),
    ("kmeans", "silhouettes", "silhouettes"),
    ("apriori", "network", "network"),
)


@dataclass(frozen=True)
class Routes:
    """`window` gets the window ready, and gives what the user then does. `earlier` is work that is not timed.

    A job that has no command, or no place in the window, gives nothing for it.
    """

    api: Job
    command: Callable[[], list[object]]
    window: Callable[[], list[Job]]
    earlier: Job = lambda: None


def clear_window() -> None:
    """Runs keep their data, and hundreds of them would fill the memory."""
    main_window().session.restore(Work(state=DataState(source=gx.sample("iris"))))
    settle()


def opened(data: Dataset, page: str = "histogram") -> Any:
    ready_tab(data, "zeror")
    tab = main_window().tabs.turn_to("preprocess")
    tab.turn_to(page)
    settle()
    return tab


def _opening(extension: str, shape: str) -> Routes:
    path = inputs.as_file(table_for("", shape), extension)

    def in_window() -> list[Job]:
        return [partial(opened(gx.sample("iris")).session.open_file, path)]

    return Routes(partial(gx.load, path), lambda: ["info", path], in_window)


def _saving(extension: str, shape: str) -> Routes:
    data, path = table_for("", shape), scratch_path(f"written.{extension}")
    save = partial(gx.save, data, path)
    return Routes(
        save,
        lambda: ["filter", inputs.as_file(data), "--out", path],
        lambda: [partial(opened(data).session.save, path, save)],
    )


def _step(name: str, shape: str) -> Routes:
    data, spec = table_for(name, shape), spec_for(name, shape)
    return Routes(
        partial(gx.apply_filters, data, spec),
        lambda: ["info", inputs.as_file(data), "--filter", spec],
        lambda: [partial(opened(data).session.add_step, spec)],
    )


def _run(name: str, shape: str) -> Routes:
    data, spec, family = table_for(name, shape), spec_for(name, shape), registry.find(name)[0].family
    test = {"test": "cv:10" if is_folded(data) else "train"} if family is Family.LEARNER else {}

    def in_window() -> list[Job]:
        tab = ready_tab(data, spec, _TABS[family], "summary")
        if test:
            tab.plan_panel.set_plan(TestPlan.parse(test["test"], 1))
        return [tab.start]

    return Routes(
        partial(getattr(gx, ENTRIES[family]), data, spec, **test),
        lambda: [_TABS[family], inputs.as_file(data), "--learner", spec, *(f"--test={plan}" for plan in test.values())],
        in_window,
    )


@lru_cache(1)
def result_of(name: str, shape: str) -> Any:
    return _run(name, shape).api()


def _exporting(tab: Any, page: str, extension: str) -> list[Job]:
    path = scratch_path(f"chart.{extension}")

    def export() -> None:
        tab.session.save(path, partial(gx.export_view, tab.display.view, path))

    return [partial(tab.turn_to, page), export]


def _data_chart(kind: str, extension: str, shape: str) -> Routes:
    data, path = table_for("", shape), scratch_path(f"chart.{extension}")
    return Routes(
        lambda: gx.export_view(data_view(data.replace(), kind), path),
        lambda: ["info", inputs.as_file(data), f"--chart={kind}={path}"],
        lambda: _exporting(opened(data, "rows"), kind, extension),
    )


def after_run(name: str, shape: str) -> Any:
    _run(name, shape).window()[0]()
    settle()
    tab = main_window().tabs.current
    tab.turn_to("text")
    settle()
    return tab


def _result_chart(name: str, kind: str, page: str, extension: str, shape: str) -> Routes:
    path = scratch_path(f"chart.{extension}")
    return Routes(
        lambda: gx.export_view(result_of(name, shape).view(kind), path),
        lambda: [*_run(name, shape).command(), f"--chart={kind}={path}"],
        lambda: _exporting(after_run(name, shape), page, extension),
        partial(result_of, name, shape),
    )


def _report(extension: str, shape: str) -> Routes:
    path = scratch_path(f"report.{extension}")

    def write() -> None:
        gx.report(result_of("c45", shape), path)

    return Routes(
        write,
        lambda: [*_run("c45", shape).command(), "--report", path],
        lambda: [partial(main_window().session.save, path, write)],
        partial(result_of, "c45", shape),
    )


def basic_jobs() -> Iterator[tuple[str, Callable[[str], Routes]]]:
    """Each job's name, and its routes on a shape."""
    for extension in FORMATS:
        yield f"open {extension}", partial(_opening, extension)
        yield f"save {extension}", partial(_saving, extension)
    for cls in sorted(registry.algorithms(), key=lambda cls: cls.family):
        yield cls.name, partial(_step if cls.family is Family.FILTER else _run, cls.name)
    for measure in ("relief", "oner", "cfs", "wrapper"):
        yield f"select {measure}", partial(_step, f"select measure={measure}")
    for kind, extension in product(_DATA_CHARTS, _PICTURES):
        yield f"{kind} as {extension}", partial(_data_chart, kind, extension)
    for (name, kind, page), extension in product(_RESULT_CHARTS, _PICTURES):
        yield f"{name}'s {kind} as {extension}", partial(_result_chart, name, kind, page, extension)
    for extension in ("html", "pdf", "docx"):
        yield f"report as {extension}", partial(_report, extension)
