"""One page of the report at a time, as its PDF will have it."""

from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from galaxy_gui.api.reporting import composed_document
from galaxy_gui.charts.pdf.pages import PageImage, page_image
from galaxy_gui.core.i18n import tr
from galaxy_gui.gui.jobs import LatestOnlyTask
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.parts import STRETCH, column, label, row, tool_button
from galaxy_gui.gui.widgets.preview import Preview
from galaxy_gui.reports.document.composed import Report, part_blocks


class PagePreview(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._drawing = session, LatestOnlyTask(session.jobs, self)
        self._shown = PageImage(QImage(), 0, 1)
        self.sheet, self.place = Preview(), label(look="muted")
        self._back = tool_button(tr("Previous page"), "caret-left", partial(self.turn_by, -1))
        self._on = tool_button(tr("Next page"), "caret-right", partial(self.turn_by, 1))
        self.setLayout(column(self.sheet, row(STRETCH, self._back, self.place, self._on, STRETCH), spacing=0))

    def show_part(self, place: int) -> None:
        """Turn to the page on which this part starts."""
        self._drawing.start(partial(_page, self._session.work.report, place, None), self._show)

    def turn_by(self, step: int) -> None:
        if 0 <= (page := self._shown.number + step) < self._shown.pages:
            self._drawing.start(partial(_page, self._session.work.report, 0, page), self._show)

    def _show(self, page: PageImage) -> None:
        self._shown = page
        self.sheet.show_picture(page.picture)
        self.place.setText(tr("Page {page} of {pages}", page=page.number + 1, pages=page.pages))
        self._back.setEnabled(page.number > 0)
        self._on.setEnabled(page.number + 1 < page.pages)


def _page(report: Report, place: int, number: int | None) -> PageImage:
    blocks_before = sum(1 for part in report.parts[: max(place, 0)] for _ in part_blocks(part))
    return page_image(composed_document(report), blocks_before, number)
