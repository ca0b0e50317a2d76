"""Saving and opening projects, and asking before work is lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.formats import Format
from galaxy_gui.gui import file_dialogs
from galaxy_gui.gui.engine import load_engine
from galaxy_gui.gui.jobs import BackgroundTask, LatestOnlyTask
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.parts import ask
from galaxy_gui.workspace.project_file import ChangedOnDisk, ProjectFile, Save

if TYPE_CHECKING:
    from galaxy_gui.workspace.project import Project

PROJECT_FORMAT = Format(mark("Galaxy project"), (".gxproject",))
Then = Callable[[], object]
_Button = QMessageBox.StandardButton


class ProjectController(QObject):
    """Save, Open and the window's title. Whatever would discard work goes through `before_discarding`."""

    # The work has changed, or has been saved.
    changed = Signal()

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session, self._jobs = window, session, session.jobs
        self._opening = LatestOnlyTask(session.jobs, self)
        self._saving: BackgroundTask | None = None
        self._after_writing: Then | None = None
        session.work_changed.connect(self.changed)
        self.changed.connect(self._show_title)

    @property
    def path(self) -> Path | None:
        """Where Save writes."""
        return None if self._session.project_file is None else self._session.project_file.path

    @property
    def is_unsaved(self) -> bool:
        """In a project, taking something away is a change too."""
        work, saved = self._session.work, self._session.saved
        return bool(work.unsaved(saved)) if self.path is None else work.keys != saved

    @property
    def has_work_at_stake(self) -> bool:
        return self.is_unsaved or bool(self._jobs.making_work or self._jobs.writing_files)

    def project(self) -> "Project":
        """The work as it is now, for a worker."""
        from galaxy_gui.workspace.project import Project

        return Project.of(self._session.work)

    def save(self, then: Then | None = None) -> None:
        """`then` is what the user was about to do, which would have discarded the work."""
        if self._saving in self._jobs.tasks:
            self._jobs.after([self._saving], partial(self.save, then))
        elif self._session.project_file is None:
            self.save_as(then)
        else:
            self._write(self._session.project_file, then)

    def save_as(self, then: Then | None = None) -> None:
        stem = self._session.work.states[-1].data.name if self.path is None else self.path.stem
        forms = (PROJECT_FORMAT,)
        if (chosen := file_dialogs.ask_to_save(self._window, self._session.preferences, stem, forms)) is not None:
            self._jobs.after(self._jobs.writing_files, lambda: self._write(ProjectFile(chosen[0]), then))

    def before_discarding(self, then: Then) -> None:
        """Go on once files are written, and the work is saved or the user lets it go. A failed write ends here."""
        if self._jobs.writing_files:
            self._wait_for_files(then)
            return
        sentences = [tr("“{job}” has not finished.", job=task.title) for task in self._jobs.making_work[:1]]
        answer, buttons = _Button.Discard, _Button.Discard | _Button.Cancel
        if self.is_unsaved:
            sentences.append(tr("Your work is not saved. Save it as a project first?"))
            answer = ask(self._window, " ".join(sentences), buttons | _Button.Save)
        elif sentences:
            answer = ask(self._window, f"{sentences[0]} {tr('Stop it?')}", buttons, {_Button.Discard: tr("Stop it")})
        if answer == _Button.Save:
            self.save(then)
        elif answer == _Button.Discard:
            then()

    def open(self, path: Path) -> None:
        def read() -> tuple["Project", ProjectFile]:
            from galaxy_gui.workspace.project import load_project

            file = ProjectFile(path)
            return load_project(path), file

        self.load(tr("Opening {name}", name=path.name), read, partial(self._remember, path.resolve()))

    def load(self, title: str, read: Callable[[], tuple["Project", ProjectFile | None]], then: Then) -> None:
        """Open the project that `read` gives. The question comes after it, to cover work done in the meantime."""
        last_save = self._session.last_save

        def work() -> tuple["Project", ProjectFile | None]:
            load_engine()
            return read()

        def show(project: "Project", file: ProjectFile | None) -> None:
            if self._session.last_save is not last_save:
                # Saving may have changed the very file that was read.
                self.load(title, read, then)
                return
            self._session.restore(project.work, file)
            if project.comparisons:
                self._session.said.emit(tr("Run > Compare learners shows this project's comparisons."))
            then()

        self._opening.start(work, lambda found: self.before_discarding(partial(show, *found)), title=title)

    def _wait_for_files(self, then: Then) -> None:
        """However often the user asks in the meantime, only the last wish is carried out."""
        writing, is_waiting = self._jobs.writing_files, self._after_writing is not None
        self._after_writing = then

        def written() -> None:
            wish, self._after_writing = self._after_writing, None
            if wish is not None and all(task.has_succeeded for task in writing):
                self.before_discarding(wish)

        self._session.said.emit(tr("Waiting until the file has been written."))
        if not is_waiting:
            self._jobs.after(writing, written)

    def _write(self, file: ProjectFile, then: Then | None) -> None:
        if then is not None:
            # Of a batch of runs, those that have finished are kept, and so are saved.
            self._jobs.stop_all(self._jobs.making_work)
        session, name = self._session, file.path.name
        keys, opened = session.work.keys, session.times_opened

        def done(_: None) -> None:
            session.last_save = Save(file, keys)
            # Save must not put data that was opened in the meantime in the place of the project's own.
            session.project_file = file if session.times_opened == opened else None
            self._remember(file.path)
            session.said.emit(tr("Saved {name}.", name=name))
            if then is not None:
                self.before_discarding(then)

        write, failed = partial(file.write, self.project().save), partial(self._not_written, file, then)
        title = tr("Saving {name}", name=name)
        self._saving = self._jobs.start(self, write, done, title=title, failed=failed, writes_file=True)

    def _not_written(self, file: ProjectFile, then: Then | None, error: GalaxyError) -> None:
        if not isinstance(error, ChangedOnDisk):
            self._session.failed.emit(error)
            return
        question = f"{error} {tr('If you replace it, those changes are lost.')}"
        texts = {_Button.Save: tr("Save under another name…"), _Button.Discard: tr("Replace it")}
        answer = ask(self._window, question, _Button.Save | _Button.Discard | _Button.Cancel, texts)
        if answer == _Button.Save:
            self.save_as(then)
        elif answer == _Button.Discard:
            self._write(ProjectFile(file.path), then)

    def _remember(self, path: Path) -> None:
        self._session.preferences.remember_file(path)
        self.changed.emit()

    def _show_title(self) -> None:
        if self._session.has_data:
            name = self._session.data.name if self.path is None else self.path.name
            # Qt shows or hides the mark [*]. Doubled, it stands for itself.
            self._window.setWindowTitle(name.replace("[*]", "[*][*]") + "[*] – Galaxy")
            self._window.setWindowModified(self.is_unsaved)
        else:
            self._window.setWindowModified(False)
            self._window.setWindowTitle("Galaxy")
