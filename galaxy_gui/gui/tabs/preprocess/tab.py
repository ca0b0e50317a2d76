"""Seeing the data and changing it."""

from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.views import Page, RowsView
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.tabs.tab import Tab
from galaxy_gui.gui.views.display import Display
from galaxy_gui.gui.views.pages_widget import PagesWidget
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.gui.widgets.parts import column, panel


class PreprocessTab(Tab):
    key = "preprocess"
    title = mark("Preprocess")
    icon_name = "table"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.notes, self.pages = NoticeBar(session.apply_fix), PagesWidget(session)
        self.setLayout(column(self.notes, panel(column(self.pages, margin=8), "card"), margin=8))

    @property
    def display(self) -> Display | None:
        return self.pages.display

    def show_data(self) -> None:
        data = self.session.data
        self.notes.show_notes(data.notes)
        rows = RowsView(key="rows", title=tr("Rows"), data=data)
        self.pages.show_pages([Page(key="rows", title=rows.title, build=lambda: (rows,))])
