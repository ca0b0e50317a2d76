"""A project: the data, its steps, the runs, the comparisons and the report, in one file that needs no other."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from galaxy_gui import registry
from galaxy_gui.api.compare.comparison import Comparison
from galaxy_gui.api.data import Source, Steps, as_steps, load
from galaxy_gui.api.migrations import PROJECT_FILE
from galaxy_gui.api.result import Result
from galaxy_gui.api.stored_types import import_stored_types
from galaxy_gui.core import jobs
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Filter
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.stored import stored
from galaxy_gui.formats import Reading, ReadOptions
from galaxy_gui.formats.archive import read_archive, reading, write_archive
from galaxy_gui.formats.archive.snapshots import read_snapshot
from galaxy_gui.reports.document.composed import Report
from galaxy_gui.workspace.runs import run_names
from galaxy_gui.workspace.state import DataState, Origin
from galaxy_gui.workspace.work import ComparisonRun, Run, Work


@dataclass(frozen=True, eq=False)
class Project:
    """What a project file holds.

    Attributes:
        data: The data, before the steps.
        steps: The steps.
        results: The results of its runs.
        comparisons: Its comparisons, oldest first.
        report: Its composed report, which may have no parts.

    Example:
        >>> iris = gx.sample("iris")
        >>> gx.save_project("iris.galaxy", iris, [gx.evaluate(iris, "oner")])
        >>> len(gx.load_project("iris.galaxy").data)
        150
    """

    state: DataState
    runs: tuple[Run, ...] = ()
    set_aside: tuple[DataState, ...] = ()
    comparison_runs: tuple[ComparisonRun, ...] = ()
    report: Report = field(default_factory=Report)

    @classmethod
    def of(cls, work: Work) -> "Project":
        """If no data is open, the last that was set aside stands in for it."""
        *set_aside, state = work.states
        return cls(state, work.runs, tuple(set_aside), work.comparisons, work.report)

    @property
    def work(self) -> Work:
        return Work(
            state=self.state,
            set_aside=self.set_aside,
            runs=self.runs,
            comparisons=self.comparison_runs,
            report=self.report,
        )

    @property
    def comparisons(self) -> list[Comparison]:
        """Oldest first."""
        return [run.result for run in self.comparison_runs]

    @property
    def data(self) -> Dataset:
        """Before the steps."""
        return self.state.source

    @property
    def steps(self) -> tuple[Filter, ...]:
        return self.state.steps

    @property
    def results(self) -> dict[str, Result]:
        """By the names that the window gives them."""
        names = run_names(self.runs)
        return {names[run]: run.result for run in self.runs}

    def content(self) -> object:
        """What a file holds."""
        runs = tuple(_StoredRun.of(run) for run in self.runs)
        set_aside = tuple(_StoredState(*_StoredState.parts(state)) for state in self.set_aside)
        return _StoredProject(*_StoredState.parts(self.state), runs, set_aside, self.comparison_runs, self.report)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_archive(path, PROJECT_FILE, self.content())


def save_project(
    path: str | os.PathLike[str],
    data: Source,
    results: Iterable[Result] | Mapping[str, Result] = (),
    *,
    filters: Steps = (),
    report: Report | None = None,
) -> None:
    """Write a project file, which the window opens with this data, these steps and these runs.

    Args:
        path: Where to write.
        data: A data set, a path or a DataFrame.
        results: A list of results, or a dict of them by title.
        filters: The steps that the window shows on the data.
        report: A report from `compose`.

    Example:
        >>> iris = gx.sample("iris")
        >>> gx.save_project("iris.galaxy", iris, [gx.evaluate(iris, "oner")])
    """
    titled = results.items() if isinstance(results, Mapping) else (("", result) for result in results)
    runs = tuple(Run(number, result, 0.0, title) for number, (title, result) in enumerate(titled, 1))
    if not all(isinstance(run.result, Result) for run in runs):
        raise DataError(tr("A project keeps what evaluate, cluster and associate return."))
    Project(DataState(source=load(data)).with_steps(as_steps(filters)), runs, report=report or Report()).save(path)


def load_project(path: str | os.PathLike[str]) -> Project:
    """Open a project file. Nothing in it is run, and no other file is read.

    Args:
        path: A file that the window or `save_project` wrote.

    Returns:
        A `Project`.

    Example:
        >>> iris = gx.sample("iris")
        >>> gx.save_project("iris.galaxy", iris, [gx.evaluate(iris, "oner")])
        >>> len(gx.load_project("iris.galaxy").results)
        1
    """
    import_stored_types()
    with jobs.stage(0, 0.8):
        content = read_archive(path, PROJECT_FILE, registry.parse)
    return _restored(path, content)


def recover_project(folder: Path) -> Project:
    import_stored_types()
    with jobs.stage(0, 0.8):
        content = read_snapshot(folder, PROJECT_FILE, registry.parse)
    return _restored(folder, content)


def _restored(path: str | os.PathLike[str], content: Any) -> Project:
    with reading(path, PROJECT_FILE), jobs.stage(0.8, 1):
        _require(content, _StoredProject)
        _require(content.report, Report)
        for comparison in content.comparisons:
            _require(comparison, ComparisonRun)
            _require(comparison.result, Comparison)
        runs, set_aside = (tuple(each.restored() for each in part) for part in (content.runs, content.set_aside))
        return Project(content.restored(), runs, set_aside, content.comparisons, content.report)


def _require(value: object, kind: Any) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"not {kind}")


@stored("project-source")
@dataclass(frozen=True, kw_only=True, eq=False)
class _StoredSource:
    """The data before any step, and where it came from. `as_read` is the same before the class was chosen."""

    data: Dataset
    sample: str = ""
    path: str | None = None
    text: str | None = None
    overrides: Mapping[str, object] | None = None
    as_read: Dataset | None = None
    settings: Mapping[str, Any] | None = None
    sheets: tuple[str, ...] = ()

    @classmethod
    def of(cls, state: DataState) -> "_StoredSource":
        origin, read = state.origin, state.reading
        if origin is None or read is None:
            return cls(data=state.source, sample=state.sample)
        return cls(
            data=state.source,
            path=_text(origin.path),
            text=origin.text,
            overrides=origin.overrides,
            as_read=read.data,
            settings=vars(read.settings),
            sheets=read.sheets,
        )

    def state(self) -> DataState:
        _require(self.data, Dataset)
        if self.as_read is None:
            return DataState(source=self.data, sample=self.sample)
        origin = Origin(_path(self.path), self.text, dict(self.overrides or {}))
        read = Reading(self.as_read, ReadOptions(**self.settings or {}), self.sheets, origin.overrides)
        return DataState(source=self.data, origin=origin, reading=read)


@stored("project-run")
@dataclass(frozen=True, eq=False)
class _StoredRun:
    number: int
    title: str
    seconds: float
    result: Result
    source: _StoredSource | None
    test_file: str | None

    @classmethod
    def of(cls, run: Run) -> "_StoredRun":
        source = None if run.state is None else _StoredSource.of(run.state)
        return cls(run.number, run.title, run.seconds, run.result, source, _text(run.test_file))

    def restored(self) -> Run:
        _require(self.result, Result)
        # The run list shows these at once, where a fault would no longer be put down to the file.
        self.result.headline(), self.result.setting()
        state = None if self.source is None else self.source.state()
        return Run(int(self.number), self.result, float(self.seconds), str(self.title), state, _path(self.test_file))


@stored("project-data")
@dataclass(frozen=True, eq=False)
class _StoredState:
    source: _StoredSource
    steps: tuple[Filter, ...]
    fit_once: bool

    @staticmethod
    def parts(state: DataState) -> tuple[_StoredSource, tuple[Filter, ...], bool]:
        return _StoredSource.of(state), state.steps, state.fit_once

    def restored(self) -> DataState:
        return replace(self.source.state(), fit_once=self.fit_once).with_steps(self.steps)


@stored("project")
@dataclass(frozen=True, eq=False)
class _StoredProject(_StoredState):
    runs: tuple[_StoredRun, ...]
    set_aside: tuple[_StoredState, ...] = ()
    comparisons: tuple[ComparisonRun, ...] = ()
    report: Report = field(default_factory=Report)


def _text(path: Path | None) -> str | None:
    return None if path is None else str(path)


def _path(text: str | None) -> Path | None:
    return None if text is None else Path(text)
