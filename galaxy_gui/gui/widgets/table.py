"""A sortable table that stays smooth at a million rows."""

import numpy as np
from PySide6.QtCore import QItemSelectionRange, QMimeData, QModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.views import TableView
from galaxy_gui.core.wording import excerpt
from galaxy_gui.gui.jobs import LatestOnlyTask
from galaxy_gui.gui.models.table import TableModel
from galaxy_gui.gui.session import Session
from galaxy_gui.reports.copying import Copied, copied_cells
from galaxy_gui.reports.row_tables import matching_rows, sorted_rows

_MEASURED_ROWS, _MEASURED_COLUMNS = 30, 60
_FITTED_ROWS, _MOST_LINES = 100, 8
_PADDING, _WIDEST, _NARROWEST_WRAPPED = 18, 520, 205


def _likeness(view: TableView) -> tuple[int, list[str]]:
    return len(view.columns), [column.heading for column in view.columns[:_MEASURED_COLUMNS]]


class _Header(QHeaderView):
    """Paints its own sections. Qt's asks whether each is wholly selected, which reads every row."""

    def __init__(self, orientation: Qt.Orientation, parent: QWidget) -> None:
        super().__init__(orientation, parent)
        self.setSectionsClickable(True)
        self.sorted_by: tuple[int, bool] | None = None

    def sizeHint(self) -> QSize:
        """Qt's measures up to two thousand sections."""
        return QSize(self.minimumWidth(), self.fontMetrics().height() + 8)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        model, orientation, palette = self.model(), self.orientation(), self.palette()
        text, alignment = model.headerData(section, orientation) or "", Qt.AlignmentFlag.AlignCenter
        painter.fillRect(rect, palette.base())
        if orientation is Qt.Orientation.Horizontal:
            alignment = model.headerData(section, orientation, Qt.ItemDataRole.TextAlignmentRole) or alignment
            painter.setPen(palette.color(QPalette.ColorRole.Mid))
            painter.drawLine(rect.bottomLeft(), rect.bottomRight())
            if self.sorted_by is not None and self.sorted_by[0] == section:
                text = ("↓" if self.sorted_by[1] else "↑") + text
        inside = rect.adjusted(7, 0, -7, 0)
        painter.setPen(palette.color(QPalette.ColorRole.PlaceholderText))
        painter.drawText(
            inside, alignment, self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, inside.width())
        )


class Table(QTableView):
    """Clicking a heading sorts up, then down, then back to the table's own order."""

    # The view's row that the user clicked, or pressed Enter on.
    picked = Signal(int)
    rearranged = Signal()

    # Whether picking a row shows something although the view has no `select`.
    explains = False

    def __init__(self, session: Session, model: TableModel) -> None:
        super().__init__()
        self.table_model, self._session = model, session
        model.setParent(self)
        self._header = _Header(Qt.Orientation.Horizontal, self)
        self.setHorizontalHeader(self._header)
        self.setVerticalHeader(_Header(Qt.Orientation.Vertical, self))
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setModel(model)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        # A heading sorts; it does not also select its column.
        self._header.sectionPressed.disconnect()
        self._header.sectionEntered.disconnect()
        self._header.sectionClicked.connect(self._cycle_sort)
        self.clicked.connect(self._pick)
        self._arranging, self._search = LatestOnlyTask(session.jobs, self), ""
        self.setAccessibleName(model.view.title)
        self.size_columns()
        self._size_row_numbers()

    @property
    def view(self) -> TableView:
        return self.table_model.view

    def set_view(self, view: TableView) -> None:
        """If the columns are the same, the sort and the place in the table are kept."""
        same_columns = _likeness(view) == _likeness(self.view)
        place = self.verticalScrollBar().value(), self.horizontalScrollBar().value()
        same_rows = same_columns and len(view) == len(self.view)
        self.table_model.show(view, self.table_model.order if same_rows else None)
        if same_columns:
            self.verticalScrollBar().setValue(place[0])
            self.horizontalScrollBar().setValue(place[1])
        else:
            self._header.sorted_by = None
            self.size_columns()
        self._size_row_numbers()
        self._size_rows()
        self._arranging.stop()
        if self._header.sorted_by is not None or self._search:
            self._arrange()

    def search(self, text: str) -> None:
        self._search = text.strip()
        self._arrange()

    def selected_rows(self) -> Array:
        """The view's rows that have a selected cell, in the order shown."""
        chosen = np.zeros(self.table_model.rowCount(), bool)
        for area in self._selected_areas():
            chosen[area.top() : area.bottom() + 1] = True
        return self._source_rows(np.flatnonzero(chosen))

    def copy(self, everything: bool = False) -> None:
        """The selected cells, or with none selected all of them, under their headings. It pastes as a table."""
        areas = [] if everything else self._selected_areas()
        view, rows = (
            self.view,
            self.selected_rows() if areas else self._source_rows(np.arange(self.table_model.rowCount())),
        )
        columns = sorted(
            {c for area in areas for c in range(area.left(), area.right() + 1)} or range(len(view.columns))
        )
        headed = len(rows) * len(columns) != 1
        self._session.jobs.start(
            self, lambda: copied_cells(view, rows, columns, headed), self._copied, title=tr("Copying")
        )

    def full_size(self) -> QSize:
        width = self._header.length() + (0 if self.verticalHeader().isHidden() else self.verticalHeader().width())
        return QSize(width, self._header.sizeHint().height() + self.verticalHeader().length())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width() and self._wrapping():
            self.size_columns()

    @property
    def notice(self) -> str:
        """What stands in place of the rows when a search finds none."""
        is_empty = self._search and not self.table_model.rowCount()
        return tr("Nothing matches {text}.", text=excerpt(self._search)) if is_empty else ""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.notice:
            painter, where = QPainter(self.viewport()), Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
            painter.setPen(self.palette().color(QPalette.ColorRole.PlaceholderText))
            painter.drawText(self.viewport().rect().adjusted(8, 16, -8, 0), where, self.notice)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (self.view.select or self.explains):
            self._pick(self.currentIndex())
        elif event.key() == Qt.Key.Key_S and event.modifiers() == Qt.KeyboardModifier.AltModifier:
            self._cycle_sort(max(self.currentIndex().column(), 0))
        else:
            super().keyPressEvent(event)

    def _copied(self, cells: Copied) -> None:
        content = QMimeData()
        content.setText(cells.text)
        if cells.html:
            content.setHtml(cells.html)
        QGuiApplication.clipboard().setMimeData(content)
        self._session.said.emit(tr_n("Copied {n} row.", "Copied {n} rows.", cells.rows))

    def _selected_areas(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(position) for position in range(selection.count())]

    def _source_rows(self, shown: Array) -> Array:
        return shown if self.table_model.order is None else self.table_model.order[shown]

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid():
            self.picked.emit(self.table_model.source_row(index.row()))

    def _cycle_sort(self, column: int) -> None:
        following: dict[object, tuple[int, bool] | None] = {(column, False): (column, True), (column, True): None}
        self._header.sorted_by = following.get(self._header.sorted_by, (column, False))
        self._arrange()

    def _arrange(self) -> None:
        view, sorted_by, text = self.view, self._header.sorted_by, self._search

        def work() -> Array | None:
            order = None if sorted_by is None else sorted_rows(view.columns[sorted_by[0]], sorted_by[1])
            if not text:
                return order
            found = matching_rows(view, text)
            return found if order is None else order[np.isin(order, found, kind="table")]

        self._arranging.start(work, self._arranged)

    def _arranged(self, order: Array | None) -> None:
        self.table_model.show(self.view, order)
        self._size_rows()
        self.setAccessibleDescription(self.notice)
        self.rearranged.emit()

    def size_columns(self) -> None:
        view, metrics = self.view, self.fontMetrics()
        rows = {*range(min(len(view), _MEASURED_ROWS)), *view.emphasised[:5], *range(len(view))[-1:]}
        for number, column in enumerate(view.columns[:_MEASURED_COLUMNS]):
            longest = sorted((column.text(row) for row in rows), key=len)[-3:]
            cells = max((metrics.horizontalAdvance(text[:200]) for text in longest), default=0)
            # Emphasised rows are bold, and so wider.
            cells = round(cells * 1.15) if view.emphasised else cells
            self.setColumnWidth(
                number, min(max(cells, metrics.horizontalAdvance(column.heading[:200])) + _PADDING, _WIDEST)
            )
        is_wrapped = self._squeeze_long_texts()
        self.setWordWrap(is_wrapped)
        self.verticalHeader().setDefaultSectionSize((2 if is_wrapped else 1) * metrics.height() + 8)
        self._size_rows()

    def wrap_texts(self) -> None:
        """In a short table, a text that is too wide for its column goes on in the next line."""
        self.setWordWrap(len(self.view) <= _FITTED_ROWS)
        self._size_rows()

    def _size_rows(self) -> None:
        """A short table shows each wrapped text whole. In a long one, measuring would hold the window."""
        header, count = self.verticalHeader(), self.table_model.rowCount()
        line = self.fontMetrics().height() + 8
        for row in range(count if count <= _FITTED_ROWS and (self._wrapping() or self.wordWrap()) else 0):
            header.resizeSection(row, min(max(self.sizeHintForRow(row) + 4, line), _MOST_LINES * line))

    def _wrapping(self) -> list[int]:
        return [number for number, column in enumerate(self.view.columns[:_MEASURED_COLUMNS]) if column.wraps]

    def _squeeze_long_texts(self) -> bool:
        """Whether a column that wraps had to give up some width."""
        widths = {number: self.columnWidth(number) for number in self._wrapping()}
        excess = self._header.length() - self.viewport().width()
        if not widths or excess <= 0:
            return False
        share = max((sum(widths.values()) - excess) // len(widths), _NARROWEST_WRAPPED)
        for number, width in widths.items():
            self.setColumnWidth(number, min(width, share))
        return max(widths.values()) > share

    def _size_row_numbers(self) -> None:
        row_ids = self.view.row_ids
        self.verticalHeader().setVisible(row_ids is not None)
        if row_ids is not None:
            widest = self.fontMetrics().horizontalAdvance(str(abs(row_ids).max(initial=0) + 1))
            self.verticalHeader().setFixedWidth(widest + _PADDING)
