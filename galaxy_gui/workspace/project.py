"""A project: the data, its steps and the runs, in one file that needs no other."""

import os
import pkgutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any

from galaxy_gui import api, registry
from galaxy_gui.api.data import Source, Steps, as_steps, load
from galaxy_gui.api.migrations import PROJECT_FILE
from galaxy_gui.api.result import Result
from galaxy_gui.core import jobs
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Filter
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.stored import stored
from galaxy_gui.formats import Reading, ReadOptions
from galaxy_gui.formats.archive import read_archive, reading, write_archive
from galaxy_gui.formats.snapshots import read_snapshot
from galaxy_gui.workspace.runs import Run, Runs
from galaxy_gui.workspace.state import DataState, Origin


@dataclass(frozen=True, eq=False)
class Project:
    state: DataState
    runs: tuple[Run, ...] = ()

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
        runs = Runs()
        runs.restore(self.runs)
        names = runs.all_names()
        return {names[run]: run.result for run in self.runs}

    def content(self) -> object:
        """What a file holds."""
        runs = tuple(_StoredRun.of(run) for run in self.runs)
        return _StoredProject(_StoredSource.of(self.state), self.steps, self.state.fit_once, runs)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_archive(path, PROJECT_FILE, self.content())


def save_project(
    path: str | os.PathLike[str],
    data: Source,
    results: Iterable[Result] | Mapping[str, Result] = (),
    *,
    filters: Steps = (),
) -> None:
    """Write a file that the window opens with this data, these steps and these results as its runs."""
    titled = results.items() if isinstance(results, Mapping) else (("", result) for result in results)
    runs = tuple(Run(number, result, 0.0, title) for number, (title, result) in enumerate(titled, 1))
    if not all(isinstance(run.result, Result) for run in runs):
        raise DataError(tr("A project keeps what evaluate, cluster and associate return."))
    Project(DataState(source=load(data)).with_steps(as_steps(filters)), runs).save(path)


def load_project(path: str | os.PathLike[str]) -> Project:
    """Open a project file. Nothing in it is run, and no other file is read."""
    _find_stored_types()
    with jobs.stage(0, 0.8):
        content = read_archive(path, PROJECT_FILE, registry.parse)
    return _restored(path, content)


def recover_project(folder: Path) -> Project:
    _find_stored_types()
    with jobs.stage(0, 0.8):
        content = read_snapshot(folder, PROJECT_FILE, registry.parse)
    return _restored(folder, content)


def _find_stored_types() -> None:
    registry.algorithms()
    for module in pkgutil.iter_modules(api.__path__, api.__name__ + "."):
        import_module(module.name)


def _restored(path: str | os.PathLike[str], content: Any) -> Project:
    with reading(path, PROJECT_FILE), jobs.stage(0.8, 1):
        _require(content, _StoredProject)
        state = replace(content.source.state(), fit_once=content.fit_once).with_steps(content.steps)
        return Project(state, tuple(run.restored() for run in content.runs))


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


@stored("project")
@dataclass(frozen=True, eq=False)
class _StoredProject:
    source: _StoredSource
    steps: tuple[Filter, ...]
    fit_once: bool
    runs: tuple[_StoredRun, ...]


def _text(path: Path | None) -> str | None:
    return None if path is None else str(path)


def _path(text: str | None) -> Path | None:
    return None if text is None else Path(text)
