"""The main window. It shows at once; the tabs and the engine behind them arrive with the first data."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QMimeData, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QMessageBox, QStackedWidget

from galaxy_gui import __version__, formats
from galaxy_gui.core.errors import DataError, Fix, GalaxyError
from galaxy_gui.core.i18n import tr
from galaxy_gui.gui import file_dialogs
from galaxy_gui.gui.bars import Bars
from galaxy_gui.gui.engine import load_engine
from galaxy_gui.gui.preferences import Preferences
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.status import StatusBar
from galaxy_gui.gui.style import app_icon
from galaxy_gui.gui.welcome import Welcome
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.gui.widgets.parts import column, panel

if TYPE_CHECKING:
    from galaxy_gui.gui.tabs.classify.tab import ClassifyTab
    from galaxy_gui.gui.tabs.learning.tab import LearningTab
    from galaxy_gui.gui.tabs.main_tabs import MainTabs
    from galaxy_gui.gui.views.display import Display


class MainWindow(QMainWindow):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.session: Session = Session(self, preferences)
        self.tabs: MainTabs | None = None
        self.setWindowTitle("Galaxy")
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        self.notice, self.welcome = NoticeBar(self._apply_fix), Welcome(self.session, self.ask_to_open, self.open_path)
        self.notice.setContentsMargins(8, 6, 8, 0)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.welcome)
        layout = column(self.notice, spacing=0)
        layout.addWidget(self._stack, 1)
        self.setCentralWidget(panel(layout))
        self.status = StatusBar(self.session)
        self.setStatusBar(self.status)
        self.session.data_changed.connect(self._show_data)
        self.session.failed.connect(self._show_error)
        self.bars = Bars(self)
        self.bars.enable_actions()
        if not self.restoreGeometry(preferences.layout("window")):
            self.resize(self.screen().availableSize().boundedTo(QSize(1240, 800)))

    @property
    def display(self) -> "Display | None":
        return self.tabs.current.display if self.tabs else None

    @property
    def learning_tab(self) -> "LearningTab | None":
        return self.tabs.learning if self.tabs else None

    def classify_tab(self) -> "ClassifyTab":
        """Turns to it."""
        assert self.tabs is not None
        return cast("ClassifyTab", self.tabs.turn_to("classify"))

    def open_path(self, path: Path) -> None:
        if path.suffix.lower() in file_dialogs.MODEL_FORMAT.extensions:
            self.session.jobs.start(self, load_engine, lambda _: self._open_model(path))
        else:
            self.session.open_file(path)

    def ask_to_open(self) -> None:
        if (path := file_dialogs.ask_data_file(self, self.session.preferences, tr("Open"))) is not None:
            self.open_path(path)

    def ask_for_model(self) -> None:
        forms = (file_dialogs.MODEL_FORMAT,)
        if (path := file_dialogs.ask_to_open(self, self.session.preferences, tr("Load a model"), forms)) is not None:
            self.session.jobs.start(self, load_engine, lambda _: self._open_model(path))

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

        open_model(self, self.session, path)

    def _show_data(self) -> None:
        self.notice.dismiss()
        self.setWindowTitle(f"{self.session.data.name} – Galaxy")
        if self.tabs is None:
            from galaxy_gui.gui.tabs.main_tabs import TABS, MainTabs

            self.tabs = MainTabs(self.session)
            self._stack.setCurrentIndex(self._stack.addWidget(self.tabs))
            self.tabs.currentChanged.connect(self.bars.enable_actions)
            for cls in TABS:
                self.bars.add_tab(tr(cls.title), partial(self.tabs.turn_to, cls.key))

    def _show_error(self, error: GalaxyError) -> None:
        self.notice.show_error(error)

    def _apply_fix(self, fix: Fix) -> None:
        self.notice.dismiss()
        self.session.fix_failure(fix)


def _local_file(content: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()), None)
