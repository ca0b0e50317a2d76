"""The rows and the working behind a picked mark, under the view that it was picked in."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Page, RowsView, View
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.views.page_widget import PageWidget
from galaxy_gui.gui.widgets.parts import ElidedLabel, card, column, tool_button
from galaxy_gui.gui.widgets.tab_bar import set_tabs, tab_bar


class Drawer(QWidget):
    # Whether it should take the whole pane.
    enlarged = Signal(bool)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._pages: list[Page] = []
        self._wanted = 0
        self.title, self.tabs = ElidedLabel(look="heading"), tab_bar(tr("Details"))
        self.tabs.setUsesScrollButtons(False)
        self.page = PageWidget(session, self.tabs, self.title)
        self._enlarge = tool_button(tr("Fill the pane"), "arrows-out-line-vertical", lambda: None)
        self._enlarge.setCheckable(True)
        self._enlarge.toggled.connect(self.enlarged)
        self.page.add_trailing(self._enlarge, tool_button(tr("Close"), "x", self.close_drawer))
        self.setLayout(column(card(self.page, margin=4)))
        self.tabs.currentChanged.connect(self._choose)

    def show_rows(self, title: str, build: Callable[[], RowsView]) -> None:
        self.title.setText(title.replace("\n", " "))
        self._pages = [Page(key="rows", title=tr("Rows"), build=lambda: (build(),))]
        self._refresh()

    def add_working(self, build: Callable[[], View]) -> None:
        """For the mark whose rows are shown, or by itself for a mark that has no rows."""
        rows = self._kept_rows()
        title = tr("Working") if rows else tr("Details")
        self._pages = [*rows, Page(key="working", title=title, build=lambda: (build(),))]
        self._refresh()

    def add_page(self, page: Page) -> None:
        """For a picked row. The rows that it was picked from stay, if they are here."""
        rows = self._kept_rows()
        self._pages = [*rows, page]
        self._refresh(len(rows))

    def close_drawer(self) -> None:
        self._pages = []
        self.page.show_page(None)
        self._enlarge.setChecked(False)
        self.hide()

    def _kept_rows(self) -> list[Page]:
        """The page of rows, if there is one. The title is about it, and goes if there is none."""
        rows = [page for page in self._pages if page.key == "rows"]
        if not rows:
            self.title.setText("")
        return rows

    def _refresh(self, wanted: int | None = None) -> None:
        current = min(self._wanted if wanted is None else wanted, len(self._pages) - 1)
        set_tabs(self.tabs, [page.title for page in self._pages], current)
        if self.page.page is not self._pages[current]:
            self.page.show_page(self._pages[current])

    def _choose(self, position: int) -> None:
        self._wanted = position
        self.page.show_page(self._pages[position])
