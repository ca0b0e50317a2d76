"""What the windows beside the main one have in common."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QDialog, QLayout, QWidget

from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.commands import REDO_KEYS
from galaxy_gui.gui.widgets.focus import move_focus
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.gui.widgets.parts import column, size_within_screen

if TYPE_CHECKING:
    from galaxy_gui.gui.views.page_widget import PageWidget
    from galaxy_gui.gui.views.pages_widget import PagesWidget


class SideWindow(QWidget):
    """It has the main window's keys. While it is in front it shows the main window's messages, which it may hide."""

    def __init__(self, parent: QWidget, session: Session, title: str, size: QSize) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.session, self.notice = session, NoticeBar()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.resize(size_within_screen(self, size))
        self.add_key("Ctrl+W", self.close)
        self.add_key("Esc", self.escape)
        session.failed.connect(self._show_error)
        session.said.connect(self._say)
        self._had_focus_last = False
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._follow_focus)

    def set_content(self, content: QLayout) -> None:
        self.setLayout(column(self.notice, content, margin=8, grow=content))

    def bring_to_front(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()

    def add_key(self, keys: str, act: Callable[[], object]) -> None:
        """Semicolons part several shortcuts that do the same."""
        QShortcut(QKeySequence(), self, act).setKeys(QKeySequence.listFromString(keys))

    def add_undo_keys(self, undo: Callable[[], object], redo: Callable[[], object]) -> None:
        self.add_key("Ctrl+Z", undo)
        self.add_key(REDO_KEYS, redo)

    def add_view_keys(self, holder: "PageWidget | PagesWidget") -> None:
        self.add_key("Ctrl+E", lambda: holder.display.export() if holder.display else None)
        self.add_key("Ctrl+Shift+D", lambda: holder.display.add_to_report() if holder.display else None)
        self.add_key("Ctrl+Shift+C", lambda: holder.display.copy() if holder.display else None)

    def add_page_keys(self, pages: "PagesWidget") -> None:
        self.add_view_keys(pages)
        self.add_key("Ctrl+PgDown", lambda: pages.turn_by(1))
        self.add_key("Ctrl+PgUp", lambda: pages.turn_by(-1))

    def escape(self) -> None:
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.notice.dismiss()
        super().closeEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward) or super().focusNextPrevChild(forward)

    @property
    def _is_in_front(self) -> bool:
        """A quick job that a dialog starts may end before the system has handed the focus back."""
        return self.isActiveWindow() or (self._had_focus_last and self.isVisible())

    def _follow_focus(self, _old: QWidget | None, new: QWidget | None) -> None:
        if new is not None and not isinstance(new.window(), QDialog):
            self._had_focus_last = new.window() is self

    def _show_error(self, error: GalaxyError) -> None:
        if self._is_in_front:
            self.notice.show_error(error)

    def _say(self, text: str) -> None:
        if self._is_in_front:
            self.notice.say(text)
