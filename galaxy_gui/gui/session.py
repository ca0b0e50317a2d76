"""Binds the workspace to Qt: every change to the work goes through here, and is announced."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from galaxy_gui.charts.theme import Theme
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Fix, GalaxyError
from galaxy_gui.core.filter import Filter
from galaxy_gui.core.goal import Goal
from galaxy_gui.core.i18n import tr
from galaxy_gui.formats.samples import load_sample
from galaxy_gui.gui.engine import load_engine
from galaxy_gui.gui.jobs import BackgroundTask, JobRunner
from galaxy_gui.gui.preferences import Preferences
from galaxy_gui.gui.style import apply_theme, theme_named
from galaxy_gui.reports.document.composed import Exhibit, Report
from galaxy_gui.workspace.history import History
from galaxy_gui.workspace.project_file import ProjectFile, Save
from galaxy_gui.workspace.runs import Runs
from galaxy_gui.workspace.state import DataState, Origin
from galaxy_gui.workspace.work import ComparisonRun, Key, Run, Work

if TYPE_CHECKING:
    from galaxy_gui.api.result import Result

T = TypeVar("T")


@dataclass(frozen=True)
class _Change:
    title: str
    make: Callable[[DataState], DataState]


class Session(QObject):
    """The open work. `project_file` is where Save writes, until other data is opened."""

    data_changed = Signal()
    # Other data took the place of what was open. It comes just before `data_changed`.
    opened = Signal()
    # All the work is gone, and no data is open.
    emptied = Signal()
    runs_changed = Signal()
    # Any part of the work has changed: the data, the runs, the comparisons, the report or the data set aside.
    work_changed = Signal()
    theme_changed = Signal()
    # A GalaxyError for the window's notice bar.
    failed = Signal(object)
    # A line for the status bar.
    said = Signal(str)
    # The spec of a learner that a fix would put in the form.
    learner_suggested = Signal(str)

    def __init__(self, parent: QObject, preferences: Preferences) -> None:
        super().__init__(parent)
        self.preferences = preferences
        self.history, self.jobs = History(), JobRunner(self)
        self.runs = Runs(self.history)
        # What the user has chosen, since they were run, to score results by.
        self.goals: WeakKeyDictionary[Result, Goal] = WeakKeyDictionary()
        self.last_save: Save | None = None
        self.project_file: ProjectFile | None = None
        self.times_opened = 0
        self.data_changed.connect(self.work_changed)
        self.runs_changed.connect(self.work_changed)
        self.jobs.failed.connect(self.failed)
        self._waiting: deque[_Change] = deque()
        self._task: BackgroundTask | None = None
        self._unopened: Origin | None = None
        self.theme: Theme = theme_named(preferences.theme)
        apply_theme(self.theme)

    @property
    def work(self) -> Work:
        return self.history.work

    @property
    def saved(self) -> list[Key]:
        """The parts of the work that are safe in a project file."""
        return [] if self.last_save is None or self.last_save.file.is_lost else self.last_save.keys

    @property
    def state(self) -> DataState:
        """Tabs exist only once data is open, so they may count on it."""
        assert self.history.state is not None
        return self.history.state

    @property
    def has_data(self) -> bool:
        return self.history.state is not None

    @property
    def data(self) -> Dataset:
        return self.state.data

    def set_theme(self, name: str) -> None:
        self.preferences.theme = name
        self.theme = theme_named(name)
        apply_theme(self.theme)
        self.theme_changed.emit()

    def open_file(self, path: Path) -> None:
        self._open_origin(Origin(path=path.resolve()))

    def open_text(self, text: str) -> None:
        self._open_origin(Origin(text=text))

    def _open_origin(self, origin: Origin) -> None:
        name = tr("clipboard") if origin.path is None else origin.path.name
        self.open(tr("Opening {name}", name=name), lambda: DataState.opened(origin))
        self._unopened = origin

    def open_sample(self, name: str) -> None:
        self.open(tr("Opening {name}", name=name), lambda: DataState(source=load_sample(name), sample=name))

    def open(self, title: str, read: Callable[[], DataState], then: Callable[[], object] | None = None) -> None:
        """What is open stays open unless `read` succeeds. If it is unsaved work, it is then set aside."""
        if self._task in self.jobs.making_work:
            # A step that is still being applied belongs to the work.
            self.jobs.after([self._task], partial(self.open, title, read, then))
            return

        def load() -> DataState:
            state = read()
            load_engine()
            return state

        def done(state: DataState) -> None:
            work = self.work.with_opened(state, self.saved)
            if work.set_aside != self.work.set_aside:
                self.said.emit(tr("Your work on “{name}” is under File > Earlier data.", name=self.data.name))
            self.history.push_opened(work)
            # Save must not put other data in the place of a project's own.
            self.project_file = None
            self.times_opened += 1
            if state.origin is not None and state.origin.path is not None:
                self.preferences.remember_file(state.origin.path)
            self._announce_opened()
            if then is not None:
                then()

        self._drop_changes()
        self._task = self.jobs.start(self, load, done, title=title, ended=self._start_next)

    def restore(self, work: Work, file: ProjectFile | None = None) -> None:
        """A project takes the place of all that is open. Without a `file`, its work is unsaved."""
        self._start_with(work, file)
        self._announce_opened()
        self.runs_changed.emit()

    def empty(self) -> None:
        """Let all the work go."""
        self._start_with(Work(), None)
        self.emptied.emit()
        self.work_changed.emit()

    def _start_with(self, work: Work, file: ProjectFile | None) -> None:
        self._drop_changes()
        self.jobs.stop_all(task for task in self.jobs.titled if not task.writes_file)
        self.history.start(work)
        self.runs = Runs(self.history)
        self.project_file, self.last_save = file, None if file is None else Save(file, work.keys)

    def reopen(self, state: DataState) -> None:
        """Go back to data that was set aside."""
        self._drop_changes()
        self.history.push_opened(self.work.with_reopened(state))
        self._announce_opened()

    def set_aside(self, state: DataState | None, instead_of: DataState | None) -> None:
        """Keep data that is still being made, in place of its earlier version."""
        self.history.amend(lambda work: work.with_set_aside(state, instead_of))
        self.work_changed.emit()

    def delete_set_aside(self) -> None:
        self.history.edit(set_aside=())
        self.work_changed.emit()

    def add_comparison(self, run: ComparisonRun) -> None:
        self.history.amend(lambda work: replace(work, comparisons=(*work.comparisons, run)))
        self.work_changed.emit()

    def delete_comparison(self, run: ComparisonRun) -> None:
        self.history.edit(comparisons=tuple(other for other in self.work.comparisons if other is not run))
        self.work_changed.emit()

    def edit_report(self, report: Report, goes_on: bool = False) -> None:
        """An edit that `goes_on` from the last is undone with it."""
        (self.history.revise if goes_on else self.history.edit)(report=report)
        self.work_changed.emit()

    def add_to_report(self, make: Callable[[], Exhibit]) -> None:
        """`make` runs in a worker."""

        def done(exhibit: Exhibit) -> None:
            report = self.work.report
            self.edit_report(replace(report, parts=(*report.parts, exhibit)))
            self.said.emit(tr("Added to the report. File > Edit the report shows it."))

        if self.has_data:
            self.jobs.start(self, make, done, title=tr("Adding to the report"), makes_work=True)
        else:
            self.failed.emit(DataError(tr("Open some data first. A report is kept in a project, with its data.")))

    def change(self, title: str, make: Callable[[DataState], DataState]) -> None:
        """Changes run one at a time, each on the state that the one before left. A failure changes nothing."""
        self._waiting.append(_Change(title, make))
        self._unopened = None
        if self._task not in self.jobs.tasks:
            self._task = None
            self._start_next()

    def add_step(self, step: str | Filter) -> None:
        self.change(tr("Applying the step"), lambda state: state.with_step(step))

    def set_steps(self, steps: tuple[Filter, ...]) -> None:
        self.change(tr("Applying the steps"), lambda state: state.with_steps(steps))

    def choose_class(self, name: str | None) -> None:
        self.change(tr("Changing the class"), lambda state: state.with_class(name))

    def set_fit_once(self, fit_once: bool) -> None:
        self.change(tr("Applying the steps"), lambda state: replace(state, fit_once=fit_once))

    def reread(self, overrides: Mapping[str, object]) -> None:
        """`overrides` take the place of the present ones."""
        self.change(tr("Reading the file again"), lambda state: state.reread(overrides))

    def judged(self, run: Run) -> "Result":
        """Its result, scored by the measure that is chosen now."""
        return run.result.judged_by(goal) if (goal := self.goals.get(run.result)) else run.result

    def apply_fix(self, fix: Fix) -> None:
        if fix.target is not None:
            self.choose_class(fix.target)
        elif fix.step is not None:
            self.add_step(fix.step)
        elif "spec" in fix.options:
            self.learner_suggested.emit(fix.options["spec"])
        elif self.state.origin is not None:
            self.reread({**self.state.origin.overrides, **fix.reading})

    def fix_failure(self, fix: Fix) -> None:
        """A fix that came with `failed` may be for a file that did not open, rather than for the open data."""
        if fix.step is None and (origin := self._unopened) is not None:
            self._open_origin(replace(origin, overrides={**origin.overrides, **fix.reading}))
        elif self.has_data:
            self.apply_fix(fix)

    def save(self, path: Path, write: Callable[[], T], then: Callable[[T], object] | None = None) -> None:
        """Write a file in a worker, and say when it is done. `then` gets what `write` returns."""

        def done(outcome: T) -> None:
            self.said.emit(tr("Saved {name}.", name=path.name))
            if then is not None:
                then(outcome)

        self.jobs.start(self, write, done, title=tr("Saving {name}", name=path.name), writes_file=True)

    def undo(self) -> None:
        """A change that is still being worked out is the last thing done, so it alone is undone."""
        self._move(self._drop_changes if self._task in self.jobs.tasks else self.history.undo)

    def redo(self) -> None:
        self._move(self.history.redo)

    def _move(self, move: Callable[[], None]) -> None:
        state, was_changing = self.history.state, self._task in self.jobs.tasks
        self._drop_changes()
        move()
        if self.has_data and (was_changing or self.state is not state):
            self.data_changed.emit()
        self.runs_changed.emit()

    def _announce_opened(self) -> None:
        self._unopened = None
        self.opened.emit()
        self.data_changed.emit()

    def _drop_changes(self) -> None:
        self._waiting.clear()
        self.jobs.stop(self._task)

    def _start_next(self) -> None:
        if self._task is not None and self._task.job.is_stopped:
            self._waiting.clear()
        if self._waiting and self._task not in self.jobs.tasks:
            change, state = self._waiting.popleft(), self.state
            self._task = self.jobs.start(
                self,
                lambda: change.make(state),
                self._changed,
                title=change.title,
                failed=self._refused,
                ended=self._start_next,
                makes_work=True,
            )

    def _changed(self, state: DataState) -> None:
        self.history.edit(state=state)
        self.data_changed.emit()

    def _refused(self, error: GalaxyError) -> None:
        self._waiting.clear()
        # Controls that the user has already moved go back to what the data really is.
        self.data_changed.emit()
        self.failed.emit(error)
