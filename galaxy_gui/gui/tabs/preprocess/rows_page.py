"""The rows, to sort, edit, delete and copy, under the settings that the file was read with."""

from typing import Any

from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QSizePolicy, QToolButton, QWidget

from galaxy_gui.algorithms.filters.delete_rows import DeleteRows
from galaxy_gui.algorithms.filters.edit_cell import EditCell
from galaxy_gui.core.data.cells import MISSING_TEXT
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import RowsView, View
from galaxy_gui.gui.models.table import Index, TableModel
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.tabs.preprocess.pages import DataPage
from galaxy_gui.gui.views.display import Display
from galaxy_gui.gui.views.table_display import TableDisplay
from galaxy_gui.gui.widgets.commands import command, command_button
from galaxy_gui.gui.widgets.import_panel import ImportPanel
from galaxy_gui.gui.widgets.parts import STRETCH, column, row
from galaxy_gui.reports.row_tables import rows_table

_EDIT = Qt.ItemDataRole.EditRole
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable
# A one-line editor would cut a longer text short.
_LONGEST_EDITED = 32_000


class _EditableModel(TableModel):
    """An edit changes nothing here: it is announced as a step."""

    edited = Signal(object)
    dataset: Dataset | None = None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if self.dataset is None or not 0 <= index.column() < len(self.dataset.schema):
            return _FIXED
        is_long = self.dataset.schema[index.column()].is_coded and len(self._text(index)) > _LONGEST_EDITED
        return _FIXED if is_long else _EDITABLE

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self._text(index) if role == _EDIT else super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        text, before = str(value).strip() or MISSING_TEXT, self._text(index)
        if self.dataset is not None and before not in (text, value):
            name = self.dataset.schema[index.column()].name
            self.edited.emit(EditCell(row=self.row_number(index.row()), attribute=name, value=text))
        return False


class _EditableRows(TableDisplay):
    model_type = _EditableModel

    def __init__(self, session: Session, view: RowsView) -> None:
        super().__init__(session, view)
        assert isinstance(self.table.table_model, _EditableModel)
        self._model, self._data, self._place = self.table.table_model, view.data, (0, 0)
        self._model.dataset = view.data
        triggers = QAbstractItemView.EditTrigger
        self.table.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed)
        self.edit = command(self.table, tr("Edit the cell"), "pencil-simple", "F2", self._edit)
        self.delete = command(self.table, tr("Delete rows"), "trash", "Del", self._delete)
        command(self.table, tr("Copy"), "copy", "", self.table.copy)
        self._model.edited.connect(session.add_step)
        self._model.modelAboutToBeReset.connect(self._note_place)
        self._model.modelReset.connect(self._return_to_place)
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self._enable()

    def update_view(self, view: View) -> bool:
        assert isinstance(view, RowsView)
        self.view, self._content = view, view.data
        self._data = self._model.dataset = view.data
        self.table.set_view(rows_table(view))
        self.table.rearranged.emit()
        return True

    def _note_place(self) -> None:
        self._place = self.table.currentIndex().row(), self.table.currentIndex().column()

    def _return_to_place(self) -> None:
        self.table.setAutoScroll(False)
        index = self._model.index(min(self._place[0], self._model.rowCount() - 1), self._place[1])
        self.table.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.table.setAutoScroll(True)
        self._enable()

    def _enable(self) -> None:
        for action in (self.edit, self.delete):
            action.setEnabled(not self.table.selectionModel().selection().isEmpty())

    def _edit(self) -> None:
        if (index := self.table.currentIndex()).isValid():
            self.table.edit(index)

    def _delete(self) -> None:
        row_ids = self._data.row_ids[self.table.selected_rows()]
        self.session.change(tr("Deleting rows"), lambda state: state.with_step(DeleteRows.of(row_ids)))

    def buttons(self, show_text: bool) -> list[QWidget]:
        own: list[QToolButton] = [command_button(self.edit), command_button(self.delete, show_text)]
        return [*own, *super().buttons(show_text)]


class RowsPage(DataPage):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.settings, self.rows = ImportPanel(), _EditableRows(session, self._view())
        # Many settings must squeeze each other rather than widen the window.
        self.settings.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.settings.changed.connect(session.reread)
        bar = row(*filter(None, [self.rows.controls()]), STRETCH, *self.rows.buttons(show_text=True), spacing=0)
        self.setLayout(column(self.settings, bar, self.rows, spacing=4, grow=self.rows))
        self.show_reading()

    @property
    def display(self) -> Display | None:
        return self.rows

    def show_data(self) -> None:
        self.rows.update_view(self._view())
        self.show_reading()

    def show_reading(self) -> None:
        state = self._session.state
        self.settings.show_reading(state.reading if state.origin is not None else None)

    def _view(self) -> RowsView:
        return RowsView(key="rows", title=tr("Rows"), data=self._session.data)
