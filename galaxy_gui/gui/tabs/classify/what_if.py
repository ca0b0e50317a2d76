"""One row's values, picked from the data and open to typing over."""

import numpy as np
from PySide6.QtCore import QAbstractItemModel, QAbstractTableModel, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QSpinBox,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from galaxy_gui.api.typed_rows import typed_value
from galaxy_gui.core.data.cells import MISSING_TEXT, cell_text
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Attribute, Role
from galaxy_gui.gui.models.table import ROOT, Index
from galaxy_gui.gui.tabs.classify.memory import PageChoices
from galaxy_gui.gui.widgets.parts import column, label, row, tooltip

_MOST_LISTED_LABELS = 200
_MOST_WRAPPED_ROWS, _WIDEST_NAME, _PADDING = 100, 130, 12


class _RowModel(QAbstractTableModel):
    refused = Signal(object)

    def __init__(self, data: Dataset, needed: frozenset[str], memory: PageChoices, parent: QObject) -> None:
        super().__init__(parent)
        self._data, self._memory, self.row = data, memory, data.take([min(memory.row, len(data) - 1)])
        self._shown = [a.name for a in data.schema if a.is_input or a.role is Role.CLASS or a.name in needed]
        for name, text in list(memory.typed.items()):
            if name in self._shown:
                self.type_in(name, text)

    def attribute(self, index: Index) -> Attribute:
        return self.row.schema[self._shown[index.row()]]

    def pick(self, position: int) -> None:
        self._memory.row, self._memory.typed = position, {}
        self._set_row(self._data.take([position]))

    def type_in(self, name: str, text: str) -> None:
        try:
            attribute, value = typed_value(self._data.schema[name], text)
        except GalaxyError as error:
            self.refused.emit(error)
            return
        self._memory.typed[name] = text
        pairs = self.row.items()
        pairs[self.row.schema.index(name)] = (attribute, np.array([value]))
        # It is no longer a row of the data, so edits to that row must pass it by.
        self._set_row(self.row.with_columns(pairs).replace(row_ids=np.array([-1]), weights=None))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._shown)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if index.column() else Qt.ItemFlag.ItemIsEnabled

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        attribute = self.attribute(index)
        text = cell_text(attribute, self.row.column(attribute.name)[0]) if index.column() else attribute.name
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(text)
        return text if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole) else None

    def setData(self, index: Index, value: str, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if value != self.data(index):
            self.type_in(self.attribute(index).name, value)
        return True

    def _set_row(self, changed: Dataset) -> None:
        self.row = changed
        self.dataChanged.emit(self.index(0, 1), self.index(len(self._shown) - 1, 1))


class _LabelDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        """Qt leaves the style sheet's padding out when it counts the lines that a text needs."""
        padded = QStyleOptionViewItem(option)
        padded.rect = option.rect.adjusted(0, 0, -_PADDING, 0)
        return super().sizeHint(padded, index)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        model: QAbstractItemModel = index.model()
        assert isinstance(model, _RowModel)
        attribute = model.attribute(index)
        if not attribute.is_categorical or len(attribute.labels) > _MOST_LISTED_LABELS:
            return super().createEditor(parent, option, index)
        box = QComboBox(parent)
        box.addItems([*attribute.labels, MISSING_TEXT])
        box.activated.connect(lambda: self.commitData.emit(box))
        return box


class WhatIfForm(QWidget):
    changed = Signal()
    refused = Signal(object)

    def __init__(self, data: Dataset, needed: frozenset[str], memory: PageChoices) -> None:
        super().__init__()
        self.model = _RowModel(data, needed, memory, self)
        self.number = QSpinBox(minimum=1, maximum=len(data), value=memory.row + 1)
        self.number.setAccessibleName(tr("Row"))
        self.table = QTableView(showGrid=False)
        self.table.setTabKeyNavigation(False)
        self.table.setAlternatingRowColors(True)
        self.table.setAccessibleName(tr("The row's values"))
        self.table.setModel(self.model)
        self.table.setItemDelegate(_LabelDelegate(self))
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.AllEditTriggers)
        widths = self.table.horizontalHeader()
        widths.setStretchLastSection(True)
        widths.resizeSection(0, min(self.table.sizeHintForColumn(0), _WIDEST_NAME))
        heights, line = self.table.verticalHeader(), self.fontMetrics().height()
        heights.setDefaultSectionSize(line + 10)
        heights.setMinimumSectionSize(line + 10)
        heights.setMaximumSectionSize(4 * line + 10)
        for header in (widths, heights):
            header.hide()
        picker = row(label(tr("Row")), self.number, grow=self.number)
        self.setLayout(column(picker, self.table, label(tr("Click a value to try another."), "muted", wrap=True)))
        self.setFixedWidth(236)
        self.number.valueChanged.connect(lambda number: self.model.pick(number - 1))
        self.model.dataChanged.connect(self.changed)
        self.model.dataChanged.connect(self._wrap_labels)
        self.model.refused.connect(self.refused)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._wrap_labels()

    def _wrap_labels(self) -> None:
        if self.model.rowCount() <= _MOST_WRAPPED_ROWS:
            # Later, when the last column has been stretched.
            QTimer.singleShot(0, self, lambda: self.table.resizeRowsToContents())
