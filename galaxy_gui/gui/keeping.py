"""Saving and opening projects, and knowing whether there is unsaved work."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import ref

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.formats import Format
from galaxy_gui.gui import file_dialogs
from galaxy_gui.gui.engine import load_engine
from galaxy_gui.gui.jobs import Latest
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.parts import ask
from galaxy_gui.workspace.runs import Run
from galaxy_gui.workspace.state import DataState

if TYPE_CHECKING:
    from galaxy_gui.workspace.project import Project

PROJECT_FORMAT = Format(mark("Galaxy project"), (".gxproject",))
Then = Callable[[], object]


@dataclass(frozen=True)
class _Moment:
    """Equal to another if no work was done between them. It keeps no deleted run or closed data in memory."""

    state: ref[DataState] | None = None
    runs: tuple[tuple[ref[Run], str], ...] = ()


class Keeper(QObject):
    """`path` is the project file that Save writes to."""

    changed = Signal()

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._opening, self._saving = Latest(session.jobs, self), Latest(session.jobs, self)
        self._saved = _Moment()
        self.path: Path | None = None
        session.opened.connect(self._leave_project)
        session.data_changed.connect(self.changed)
        session.runs_changed.connect(self.changed)
        self.changed.connect(self._show_title)

    @property
    def is_unsaved(self) -> bool:
        """Outside a project, data is work only once it has steps."""
        if not self._session.has_data:
            return False
        now, counts = self._now(), bool(self.path or self._session.state.steps)
        return now != self._saved if counts else bool(now.runs) and now.runs != self._saved.runs

    def project(self) -> "Project":
        """The work as it is now, for a worker."""
        from galaxy_gui.workspace.project import Project

        return Project(self._session.state, tuple(replace(run) for run in self._session.runs.all))

    def save(self, then: Then | None = None) -> None:
        if self.path is None:
            self.save_as(then)
        else:
            self._write(self.path, then)

    def save_as(self, then: Then | None = None) -> None:
        stem = self._session.data.name if self.path is None else self.path.stem
        forms = (PROJECT_FORMAT,)
        if (chosen := file_dialogs.ask_to_save(self._window, self._session.preferences, stem, forms)) is not None:
            self._write(chosen[0].resolve(), then)

    def settle(self, then: Then) -> None:
        """Go on once the work is saved or the user lets it go. Nothing follows a failed or cancelled save."""
        buttons = QMessageBox.StandardButton
        answer = buttons.Discard
        if self.is_unsaved:
            question = tr("Your steps and runs are not saved. Save them as a project first?")
            answer = ask(self._window, question, buttons.Save | buttons.Discard | buttons.Cancel)
        if answer == buttons.Save:
            self.save(then)
        elif answer == buttons.Discard:
            then()

    def open(self, path: Path) -> None:
        def read() -> "Project":
            from galaxy_gui.workspace.project import load_project

            return load_project(path)

        self.take_up(tr("Opening {name}", name=path.name), read, partial(self._mark_saved, path.resolve()))

    def take_up(self, title: str, read: Callable[[], "Project"], then: Then) -> None:
        """The question comes once the project has been read, so that it covers work done in the meantime."""

        def work() -> "Project":
            load_engine()
            return read()

        def show(project: "Project") -> None:
            self._saved = _Moment()
            self._session.restore(project.state, project.runs)
            then()

        def done(project: "Project") -> None:
            # Saving first may have changed the very file that was read.
            saved = self._saved
            self.settle(lambda: show(project) if self._saved is saved else self.take_up(title, read, then))

        self._opening.start(work, done, title=title)

    def _now(self) -> _Moment:
        return _Moment(ref(self._session.state), tuple((ref(run), run.title) for run in self._session.runs.all))

    def _write(self, path: Path, then: Then | None) -> None:
        moment, project = self._now(), self.project()

        def done(_: None) -> None:
            self._mark_saved(path, moment)
            self._session.said.emit(tr("Saved {name}.", name=path.name))
            if then is not None:
                self.settle(then)

        self._saving.start(partial(project.save, path), done, title=tr("Saving {name}", name=path.name))

    def _mark_saved(self, path: Path, moment: _Moment | None = None) -> None:
        self.path, self._saved = path, moment or self._now()
        self._session.preferences.remember_file(path)
        self.changed.emit()

    def _leave_project(self) -> None:
        """Save must not put other data in the place of a project's own."""
        self.path = None

    def _show_title(self) -> None:
        if self._session.has_data:
            name = self._session.data.name if self.path is None else self.path.name
            # Qt shows or hides the mark [*]. Doubled, it stands for itself.
            self._window.setWindowTitle(name.replace("[*]", "[*][*]") + "[*] – Galaxy")
            self._window.setWindowModified(self.is_unsaved)
