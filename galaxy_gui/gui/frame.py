"""What the main window offers to its menus and commands. They import this, and gui/window.py imports them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QMessageBox, QStackedWidget

from galaxy_gui import __version__, formats
from galaxy_gui.api.data import save
from galaxy_gui.core.errors import DataError, Fix
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.gui import file_dialogs
from galaxy_gui.gui.engine import load_engine
from galaxy_gui.gui.preferences import Preferences
from galaxy_gui.gui.projects.controller import PROJECT_FORMAT, ProjectController
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.side_window import SideWindow
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.gui.widgets.parts import column, panel

if TYPE_CHECKING:
    from galaxy_gui.gui.tabs.classify.tab import ClassifyTab
    from galaxy_gui.gui.tabs.learning.tab import LearningTab
    from galaxy_gui.gui.tabs.main_tabs import MainTabs
    from galaxy_gui.gui.tabs.preprocess.tab import PreprocessTab
    from galaxy_gui.gui.views.display import Display


class Frame(QMainWindow):
    """The main window without its menus: the session, the notices, the tabs, and opening and saving files."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.session = Session(self, preferences)
        self.projects = ProjectController(self, self.session)
        self.tabs: MainTabs | None = None
        self.notice, self.lesson_bar = NoticeBar(self._apply_fix), NoticeBar()
        self._stack = QStackedWidget()
        self._layout = column(self._stack, spacing=0, grow=self._stack)
        self.add_notice(self.lesson_bar)
        self.add_notice(self.notice)
        self.setCentralWidget(panel(self._layout))
        self.setAcceptDrops(True)
        self.session.opened.connect(self.lesson_bar.dismiss)
        self.session.failed.connect(self.notice.show_error)

    @property
    def display(self) -> "Display | None":
        return self.tabs.current.display if self.tabs else None

    @property
    def learning_tab(self) -> "LearningTab | None":
        return self.tabs.learning if self.tabs else None

    def preprocess_tab(self) -> "PreprocessTab":
        """Turns to it."""
        assert self.tabs is not None
        return cast("PreprocessTab", self.tabs.turn_to("preprocess"))

    def classify_tab(self) -> "ClassifyTab":
        """Turns to it."""
        assert self.tabs is not None
        return cast("ClassifyTab", self.tabs.turn_to("classify"))

    def when_ready(self, act: Callable[[], object]) -> None:
        """For an action that needs the engine, which may still be loading."""
        self.session.jobs.start(self, load_engine, lambda _: act())

    def add_notice(self, notice: NoticeBar) -> None:
        notice.setContentsMargins(8, 6, 8, 0)
        self._layout.insertWidget(0, notice)

    def start_anew(self) -> None:
        """Back to the welcome page with nothing open, once the work is saved or let go."""

        def empty() -> None:
            # The other windows show parts of the work. What they were running is stopped first, so that none asks.
            self.session.jobs.stop_all(self.session.jobs.titled)
            for window in self.findChildren(SideWindow):
                window.close()
            self.session.empty()

        self.projects.before_discarding(empty)

    def open_path(self, path: Path) -> None:
        if path.suffix.lower() in PROJECT_FORMAT.extensions:
            self.projects.open(path)
        elif path.suffix.lower() in file_dialogs.MODEL_FORMAT.extensions:
            self.when_ready(partial(self._open_model, path))
        else:
            self.session.open_file(path)

    def ask_to_open(self) -> None:
        forms = (*formats.READABLE, PROJECT_FORMAT)
        everything = formats.Format(mark("Data and projects"), tuple(end for form in forms for end in form.extensions))
        if path := file_dialogs.ask_to_open(self, self.session.preferences, tr("Open"), (everything, *forms)):
            self.open_path(path)

    def ask_for_model(self) -> None:
        forms = (file_dialogs.MODEL_FORMAT,)
        if (path := file_dialogs.ask_to_open(self, self.session.preferences, tr("Load a model"), forms)) is not None:
            self.when_ready(partial(self._open_model, path))

    def paste_data(self) -> None:
        content = QGuiApplication.clipboard().mimeData()
        if content is not None and (path := _local_file(content)) is not None:
            self.open_path(path)
        elif content is not None and content.text().strip():
            self.session.open_text(content.text())
        else:
            self.session.failed.emit(DataError(tr("The clipboard holds no table. Copy some cells first.")))

    def save_data(self) -> None:
        data, steps = self.session.data, self.session.state.steps
        if (
            chosen := file_dialogs.ask_to_save(self, self.session.preferences, data.name, formats.WRITABLE)
        ) is not None:
            path, form = chosen
            self.session.save(path, lambda: save(data, path, steps=steps, **dict(form.options)), self.notice.show_notes)

    def show_about(self) -> None:
        line = tr("A machine-learning explorer that gives WEKA's numbers and shows its working.")
        QMessageBox.about(self, tr("About Galaxy"), f"Galaxy {__version__}\n\n{line}")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_file(event.mimeData()) is not None:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if (path := _local_file(event.mimeData())) is not None:
            self.open_path(path)

    def _open_model(self, path: Path) -> None:
        from galaxy_gui.api.trained import load_model
        from galaxy_gui.gui.model_window import ModelWindow

        show, title = partial(ModelWindow, self, self.session), tr("Opening {name}", name=path.name)
        self.session.jobs.start(self, partial(load_model, path), show, title=title)

    def _apply_fix(self, fix: Fix) -> None:
        self.notice.dismiss()
        self.session.fix_failure(fix)


def _local_file(content: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()), None)
