"""A result table or a data set's rows, with search, Copy and Export."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from galaxy_gui.charts.composing import exhibit_of
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.views import Page, RowsView, TableView
from galaxy_gui.formats import TABLE_FORMATS, WRITABLE, Format, write, write_table
from galaxy_gui.gui.models.table import TableModel
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.views.display import Display
from galaxy_gui.gui.views.rows_export import RowsExportDialog
from galaxy_gui.gui.widgets.parts import column, label, panel, row
from galaxy_gui.gui.widgets.table import Table
from galaxy_gui.reports.document.composed import Exhibit
from galaxy_gui.reports.row_tables import in_order, rows_table

_WORTH_SEARCHING, _MOST_CELLS_SCANNED = 12, 500_000
_TALLEST = 520


class TableDisplay(Display):
    model_type: type[TableModel] = TableModel

    def __init__(self, session: Session, view: TableView | RowsView) -> None:
        super().__init__(session, view)
        self._content = view.data if isinstance(view, RowsView) else view
        shown = rows_table(view) if isinstance(view, RowsView) else view
        self.table = Table(session, self.model_type(shown))
        self.table.picked.connect(self._pick)
        self._explain = view.explain if isinstance(view, RowsView) else None
        self.table.explains = self._explain is not None
        advice = shown.search_hint if self._explain is None else tr("Click a row to see the reasons for its answer.")
        hint = [label(advice, "muted", wrap=True)] if advice else []
        self.setLayout(column(self.table, *hint))
        if self._explain is not None:
            self.table.picked.connect(hint[0].hide)

    def controls(self) -> QWidget | None:
        shown = self.table.view
        if len(shown) <= _WORTH_SEARCHING:
            return None
        count, search = label(look="muted"), QLineEdit(clearButtonEnabled=True, placeholderText=tr("Search"))
        search.setAccessibleName(tr("Search"))
        search.setMaximumWidth(170)
        search.textChanged.connect(self.table.search)

        def recount() -> None:
            count.setText(tr_n("{n} row", "{n} rows", self.table.table_model.rowCount()))

        recount()
        self.table.rearranged.connect(recount)
        bar = panel(row(search, count))
        search.setVisible(shown.search is not None or len(shown) * len(shown.columns) <= _MOST_CELLS_SCANNED)
        return bar

    def stacked_height(self) -> int:
        return min(self.table.full_size().height() + self.table.horizontalScrollBar().sizeHint().height(), _TALLEST)

    def copy(self) -> None:
        self.table.copy(everything=True)

    def exhibit_job(self, subject: str) -> Callable[[], Exhibit]:
        view, order = self.view, self.table.table_model.order
        assert isinstance(view, TableView | RowsView)
        return lambda: exhibit_of(view if order is None else in_order(view, order), subject)

    def export(self) -> None:
        if isinstance(self.view, RowsView) and self.view.added:
            RowsExportDialog(self, self.session, self.view, self.formats()).open()
        else:
            super().export()

    def formats(self) -> Sequence[Format]:
        if isinstance(self._content, TableView):
            return TABLE_FORMATS
        return sorted(WRITABLE, key=lambda form: form not in TABLE_FORMATS)

    def save(self, path: Path, form: Format) -> None:
        content, options = self._content, dict(form.options)
        if isinstance(content, TableView):
            self.session.save(path, lambda: write_table(content, path, **options))
        else:
            self.session.save(path, lambda: write(content, path, **options))

    def _pick(self, position: int) -> None:
        if self.table.view.select is not None:
            self.selected.emit(self.table.view.select(position))
        elif (explain := self._explain) is not None and (row_ids := self.table.view.row_ids) is not None:
            build = partial(explain, int(row_ids[position]))
            self.explained.emit(Page(key="reasons", title=tr("Reasons"), build=build))
            # The reasons open under the table, and may have covered the row.
            self.table.scrollTo(self.table.currentIndex())
