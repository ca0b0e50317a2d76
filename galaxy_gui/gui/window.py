"""The main window. It shows at once; the tabs and the engine behind them arrive with the first data."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QMimeData, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QMessageBox, QStackedWidget

from galaxy_gui import __version__, formats
from galaxy_gui.core.errors import DataError, Fix
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.gui import file_dialogs
from galaxy_gui.gui.bars import Bars
from galaxy_gui.gui.engine import load_engine
from galaxy_gui.gui.keeping import PROJECT_FORMAT, Keeper
from galaxy_gui.gui.language import LanguageSwitch, apply_language
from galaxy_gui.gui.layout_memory import LayoutMemory
from galaxy_gui.gui.preferences import Preferences
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.status import StatusBar
from galaxy_gui.gui.style import app_icon
from galaxy_gui.gui.welcome import Welcome
from galaxy_gui.gui.widgets.focus import move_focus
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.gui.widgets.parts import column, discard, panel, size_within_screen

if TYPE_CHECKING:
    from galaxy_gui.gui.tabs.classify.tab import ClassifyTab
    from galaxy_gui.gui.tabs.learning.tab import LearningTab
    from galaxy_gui.gui.tabs.main_tabs import MainTabs
    from galaxy_gui.gui.tabs.preprocess.tab import PreprocessTab
    from galaxy_gui.gui.views.display import Display


class MainWindow(QMainWindow):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        apply_language(preferences)
        self.session: Session = Session(self, preferences)
        self.keeper: Keeper = Keeper(self, self.session)
        self.language = LanguageSwitch(self.session, self._rebuild)
        self.tabs: MainTabs | None = None
        self.setWindowTitle("Galaxy")
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        self.notice, self.welcome = NoticeBar(self._apply_fix), Welcome(self.session, self.ask_to_open, self.open_path)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.welcome)
        self.lesson_bar = NoticeBar()
        self.session.opened.connect(self.lesson_bar.dismiss)
        self._layout = column(spacing=0)
        self._layout.addWidget(self._stack, 1)
        self.add_notice(self.lesson_bar)
        self.add_notice(self.notice)
        self.setCentralWidget(panel(self._layout))
        self.status = StatusBar(self.session)
        self.setStatusBar(self.status)
        self.session.data_changed.connect(self._show_data)
        self.session.failed.connect(self.notice.show_error)
        self.bars = Bars(self)
        self.bars.enable_actions()
        if not self.restoreGeometry(preferences.layout("window")):
            self.resize(size_within_screen(self, QSize(1240, 800)))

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

    def open_path(self, path: Path) -> None:
        if path.suffix.lower() in PROJECT_FORMAT.extensions:
            self.keeper.open(path)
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
        data = self.session.data
        if (
            chosen := file_dialogs.ask_to_save(self, self.session.preferences, data.name, formats.WRITABLE)
        ) is not None:
            path, form = chosen
            self.session.save(path, lambda: formats.write(data, path, **dict(form.options)))

    def show_about(self) -> None:
        line = tr("A machine-learning explorer that gives WEKA's numbers and shows its working.")
        QMessageBox.about(self, tr("About Galaxy"), f"Galaxy {__version__}\n\n{line}")

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward) or super().focusNextPrevChild(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_file(event.mimeData()) is not None:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if (path := _local_file(event.mimeData())) is not None:
            self.open_path(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.preferences.set_layout("window", self.saveGeometry())
        self.session.jobs.shut_down(patience=0)
        super().closeEvent(event)

    def _open_model(self, path: Path) -> None:
        from galaxy_gui.gui.model_window import open_model

        open_model(self, path)

    def _rebuild(self) -> None:
        """In the present language. The work lives in the session, and the new tabs take over the old ones' choices."""
        self.lesson_bar.dismiss()
        self.notice.dismiss()
        self.bars.discard()
        self.bars, self.status = Bars(self), StatusBar(self.session)
        self.setStatusBar(self.status)
        old_welcome, old_tabs = self.welcome, self.tabs
        self.welcome, self.tabs = Welcome(self.session, self.ask_to_open, self.open_path), None
        self._stack.setCurrentIndex(self._stack.addWidget(self.welcome))
        discard(old_welcome)
        if old_tabs is not None:
            self._show_data()
            assert self.tabs is not None
            self.tabs.take_over(old_tabs)
            discard(old_tabs)
        self.bars.enable_actions()

    def _show_data(self) -> None:
        self.notice.dismiss()
        if self.tabs is None:
            from galaxy_gui.gui.tabs.main_tabs import TABS, MainTabs

            self.tabs = MainTabs(self.session)
            self._stack.setCurrentIndex(self._stack.addWidget(self.tabs))
            self.tabs.currentChanged.connect(self.bars.enable_actions)
            for cls in TABS:
                self.bars.add_tab(tr(cls.title), partial(self.tabs.turn_to, cls.key))
            memory = LayoutMemory(self.tabs, self.session.preferences)
            if not self.tabs.has_notes_to_show:
                memory.turn_to_last_tab()

    def _apply_fix(self, fix: Fix) -> None:
        self.notice.dismiss()
        self.session.fix_failure(fix)


def _local_file(content: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()), None)
