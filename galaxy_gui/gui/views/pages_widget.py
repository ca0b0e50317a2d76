"""Several pages behind tabs, with a drawer under them for the rows or working behind a picked mark."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Page, RowsView, Selection, View
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.views.display import Display
from galaxy_gui.gui.views.drawer import Drawer
from galaxy_gui.gui.views.page_widget import PageWidget
from galaxy_gui.gui.widgets.parts import column, discard
from galaxy_gui.gui.widgets.tab_bar import set_tabs, tab_bar

_DRAWER_SHARE, _CHART_SHARE = 0.42, 0.74


@dataclass(frozen=True)
class CustomPage:
    """A page that needs controls of its own. Its widget should show its views through a PageWidget."""

    key: str
    title: str
    make: Callable[[], QWidget]


class PagesWidget(QWidget):
    changed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.pages: Sequence[Page | CustomPage] = ()
        self._rows_of: Callable[[Selection], RowsView] | None = None
        self._wanted = ""
        self.tabs, self.main, self.drawer = tab_bar(tr("Views")), PageWidget(session), Drawer(session)
        self.custom: QWidget | None = None
        self._stack = QStackedWidget()
        self._stack.addWidget(self.main)
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._splitter.addWidget(self._stack)
        self._splitter.addWidget(self.drawer)
        self.setLayout(column(self.tabs, self._splitter, spacing=4, grow=self._splitter))
        self.tabs.currentChanged.connect(self._choose)
        self._listen_to(self.main)
        self.drawer.page.explained.connect(self._show_working)
        self.drawer.hide()
        self.drawer.enlarged.connect(self._stack.setHidden)

    @property
    def key(self) -> str:
        return self.pages[self.tabs.currentIndex()].key if self.pages else ""

    @property
    def display(self) -> Display | None:
        page = self.main if self.custom is None else self.custom.findChild(PageWidget)
        return None if page is None else page.display

    def show_pages(
        self,
        pages: Sequence[Page | CustomPage],
        rows_of: Callable[[Selection], RowsView] | None = None,
        opening: str = "",
    ) -> None:
        """Stays on the page that the user last chose, if there is one like it."""
        self.pages, self._rows_of = pages, rows_of
        keys = [page.key for page in pages]
        current = next((keys.index(key) for key in (self._wanted, opening) if key in keys), 0)
        set_tabs(self.tabs, [page.title for page in pages], current)
        self.tabs.setVisible(len(pages) > 1)
        self._show(pages[current] if pages else None)

    def turn_to(self, key: str) -> None:
        self._wanted = key
        keys = [page.key for page in self.pages]
        if key in keys:
            self.tabs.setCurrentIndex(keys.index(key))

    def turn_by(self, step: int) -> None:
        if self.pages:
            self.tabs.setCurrentIndex((self.tabs.currentIndex() + step) % len(self.pages))

    def _choose(self, position: int) -> None:
        self._wanted = self.pages[position].key
        self._show(self.pages[position])

    def _show(self, page: Page | CustomPage | None) -> None:
        self.drawer.close_drawer()
        if self.custom is not None:
            # After `removeWidget`, PySide never frees a page that `findChildren` meets before it is deleted.
            self._stack.setCurrentWidget(self.main)
            discard(self.custom)
            self.custom = None
        self.main.show_page(None if isinstance(page, CustomPage) else page)
        if isinstance(page, CustomPage):
            self.custom = page.make()
            self._stack.setCurrentIndex(self._stack.addWidget(self.custom))
            for inner in self.custom.findChildren(PageWidget):
                self._listen_to(inner)

    def _listen_to(self, page: PageWidget) -> None:
        page.selected.connect(self._show_rows)
        page.explained.connect(self._show_working)
        page.changed.connect(self.changed)

    def _show_rows(self, selection: Selection) -> None:
        if (rows_of := self._rows_of) is None:
            return
        self._open_drawer()
        self.drawer.show_rows(selection.title, lambda: rows_of(selection))

    def _show_working(self, working: Callable[[], View] | Page) -> None:
        if isinstance(working, Page):
            self._open_drawer(_CHART_SHARE)
            self.drawer.add_page(working)
        else:
            self._open_drawer()
            self.drawer.add_working(working)

    def _open_drawer(self, share: float = _DRAWER_SHARE) -> None:
        height = self._splitter.height()
        if self.drawer.isHidden() or (share > _DRAWER_SHARE and self.drawer.height() < (share - 0.1) * height):
            self.drawer.show()
            self._splitter.setSizes([round(height * (1 - share)), round(height * share)])
