"""The jobs around a run: pivots, reasons, studies, comparisons, reports, models and projects."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox

import galaxy_gui as gx
from benchmarks import inputs
from benchmarks.driving import main_window, ready_tab, settle
from benchmarks.harness import Job
from benchmarks.survey.jobs import Routes, after_run, basic_jobs, opened, result_of
from benchmarks.survey.tables import scratch_path, table_for
from galaxy_gui.gui.model_window import ModelWindow
from galaxy_gui.workspace.project_file import ProjectFile

_EXPLAINED = ("c45", "logistic", "naive-bayes", "random-forest", "boosting", "knn")
_COMPARED = ("oner", "naive-bayes", "c45")


def _pivot(shape: str) -> Routes:
    data = table_for("", shape)
    return Routes(
        partial(gx.pivot, data, "x0", "class", "x1", "median"),
        lambda: ["pivot", inputs.as_file(data), "--rows=x0", "--columns=class", "--value=x1", "--statistic=median"],
        lambda: [partial(opened(data).turn_to, "groups")],
    )


def _findings(shape: str) -> Routes:
    data = table_for("", shape)
    return Routes(lambda: gx.findings(data.replace()), lambda: ["info", inputs.as_file(data)], list)


def _model_file(name: str, shape: str) -> Any:
    result_of(name, shape).model.save(path := scratch_path("saved.gxmodel"))
    return path


def _on_run(name: str, shape: str, api: Callable[[Any], object], words: Any, acts: Any) -> Routes:
    """`api` is given the result, `words` the files of its model and its data, and `acts` the tab that shows it."""
    return Routes(
        lambda: api(result_of(name, shape)),
        lambda: words and words(_model_file(name, shape), inputs.as_file(table_for(name, shape))),
        lambda: acts(after_run(name, shape)) if acts else [],
        partial(result_of, name, shape),
    )


def _reasons(name: str, shape: str) -> Routes:
    return _on_run(
        name,
        shape,
        lambda result: result.view("reasons"),
        lambda model, rows: ["explain", model, rows],
        lambda tab: [partial(tab.turn_to, "reasons")],
    )


def _dependence(name: str, shape: str) -> Routes:
    def acts(tab: Any) -> list[Job]:
        tab.turn_to("reasons")
        settle()
        return [partial(tab.findChild(QComboBox, "attribute").setCurrentIndex, 1)]

    return _on_run(
        name,
        shape,
        lambda result: gx.partial_dependence(result, "x0"),
        lambda model, rows: ["explain", model, rows, "--attribute=x0"],
        acts,
    )


def _study(kind: str, shape: str) -> Routes:
    def acts(tab: Any) -> list[Job]:
        tab.memory.study = kind
        return [partial(tab.turn_to, "studies")]

    return _on_run("c45", shape, getattr(gx, kind.replace("-", "_")), None, acts)


def _predicting(name: str, shape: str) -> Routes:
    rows = inputs.as_file(table_for(name, shape))

    def acts(tab: Any) -> list[Job]:
        return [lambda: ModelWindow(tab, tab.session, tab.result_pane.results[0].model).predict(rows)]

    return _on_run(
        name,
        shape,
        lambda result: gx.load_model(_model_file(name, shape)).predict(rows),
        lambda model, rows: ["predict", model, rows, "--out", scratch_path("answers.csv")],
        acts,
    )


def _composing(extension: str, shape: str) -> Routes:
    def write(result: Any) -> None:
        views = map(result.view, ("tree", "roc", "confusion"))
        gx.report(gx.compose(["Findings", result, *views, table_for("", shape)]), scratch_path(f"report.{extension}"))

    def acts(tab: Any) -> list[Job]:
        return [partial(tab.turn_to, "curves"), lambda: tab.display.add_to_report()]

    return _on_run("c45", shape, write, None, acts)


def _project(is_opened: bool, name: str, shape: str) -> Routes:
    path = scratch_path("work.gxproject")

    def save() -> None:
        gx.save_project(path, table_for(name, shape), [result_of(name, shape)])

    def in_window() -> list[Job]:
        if is_opened:
            main_window().session.empty()
            return [partial(main_window().projects.open, path)]
        after_run(name, shape).session.project_file = ProjectFile(path)
        return [main_window().projects.save]

    if is_opened:
        words = ["report", path, "--out", scratch_path("project.html")]
        return Routes(partial(gx.load_project, path), lambda: words, in_window, save)
    return Routes(save, list, in_window, partial(result_of, name, shape))


def _comparing(shape: str) -> Routes:
    data = table_for("", shape)

    def in_window() -> list[Job]:
        (tab := ready_tab(data, "c45")).compare()
        window = tab.compare_window
        window.data.set_entries([])
        window.data.add_open_data()
        window.learners.set_specs(_COMPARED)
        window.repeats.setValue(2)
        return [window.start, window.close]

    return Routes(
        partial(gx.compare, [data], _COMPARED, repeats=2, cache=False),
        lambda: ["compare", inputs.as_file(data), "--repeats=2", "--no-cache", "--learner", *_COMPARED],
        in_window,
    )


def all_jobs() -> Iterator[tuple[str, Callable[[str], Routes]]]:
    """Each job's name, and its routes on a shape."""
    yield from basic_jobs()
    yield from {"pivot": _pivot, "findings": _findings, "compare": _comparing}.items()
    for name in _EXPLAINED:
        yield f"{name}'s reasons", partial(_reasons, name)
        yield f"{name}'s dependence", partial(_dependence, name)
        if name in ("c45", "random-forest"):
            yield f"{name}'s answers", partial(_predicting, name)
            yield f"save a project of {name}", partial(_project, False, name)
            yield f"open a project of {name}", partial(_project, True, name)
    for kind in ("importance", "learning-curve"):
        yield kind, partial(_study, kind)
    for extension in ("html", "pdf", "docx"):
        yield f"composed report as {extension}", partial(_composing, extension)
