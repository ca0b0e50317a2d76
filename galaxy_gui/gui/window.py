"""The main window. It shows at once; the tabs and the engine behind them arrive with the first data."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent

from galaxy_gui.core.i18n import tr
from galaxy_gui.gui.bars import Bars
from galaxy_gui.gui.frame import Frame
from galaxy_gui.gui.language import LanguageSwitch, apply_language
from galaxy_gui.gui.layout_memory import LayoutMemory
from galaxy_gui.gui.preferences import Preferences
from galaxy_gui.gui.status import StatusBar
from galaxy_gui.gui.style import app_icon
from galaxy_gui.gui.welcome import Welcome
from galaxy_gui.gui.widgets.focus import move_focus
from galaxy_gui.gui.widgets.parts import discard, size_within_screen


class MainWindow(Frame):
    """The frame with its menus, status bar and welcome page, built again for a new language or new work."""

    def __init__(self, preferences: Preferences) -> None:
        apply_language(preferences)
        super().__init__(preferences)
        self.language = LanguageSwitch(self.session, self._rebuild)
        self.setWindowTitle("Galaxy")
        self.setWindowIcon(app_icon())
        self.welcome = Welcome(self.session, self.ask_to_open, self.open_path)
        self._stack.addWidget(self.welcome)
        self.status = StatusBar(self.session)
        self.setStatusBar(self.status)
        self.session.data_changed.connect(self._show_data)
        self.session.emptied.connect(self._rebuild)
        self.bars = Bars(self, self.language)
        self.bars.enable_actions()
        if not self.restoreGeometry(preferences.layout("window")):
            self.resize(size_within_screen(self, QSize(1240, 800)))

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward) or super().focusNextPrevChild(forward)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.preferences.set_layout("window", self.saveGeometry())
        self.session.jobs.shut_down(patience=0)
        super().closeEvent(event)

    def _rebuild(self) -> None:
        """In the present language. The work lives in the session, and the new tabs take over the old ones' choices."""
        self.lesson_bar.dismiss()
        self.notice.dismiss()
        self.bars.discard()
        self.bars, self.status = Bars(self, self.language), StatusBar(self.session)
        self.setStatusBar(self.status)
        old_welcome, old_tabs = self.welcome, self.tabs
        self.welcome, self.tabs = Welcome(self.session, self.ask_to_open, self.open_path), None
        self._stack.setCurrentIndex(self._stack.addWidget(self.welcome))
        discard(old_welcome)
        if old_tabs is not None:
            if self.session.has_data:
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
