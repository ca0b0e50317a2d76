"""A TableView as a Qt model. Cells are made on demand, and sorting is a permutation."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont

from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.matching import row_number
from galaxy_gui.core.views import TableView
from galaxy_gui.gui.widgets.parts import tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
# Looked up once, since `data` runs for every role of every visible cell.
_DISPLAY, _TOOLTIP, _ALIGNMENT, _FONT = (
    Qt.ItemDataRole.DisplayRole,
    Qt.ItemDataRole.ToolTipRole,
    Qt.ItemDataRole.TextAlignmentRole,
    Qt.ItemDataRole.FontRole,
)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LONGEST_CELL, _LONGEST_TIP, _WORTH_A_TIP = 300, 2000, 16


class TableModel(QAbstractTableModel):
    def __init__(self, view: TableView, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.view = view
        self.order: Array | None = None
        self._alignments: dict[int, Qt.AlignmentFlag] = {}
        self._bold = QFont()
        self._bold.setWeight(QFont.Weight.DemiBold)

    def show(self, view: TableView, order: Array | None = None) -> None:
        """`order` lists the view's rows to show."""
        self.beginResetModel()
        self.view, self.order, self._alignments = view, order, {}
        self.endResetModel()

    def source_row(self, row: int) -> int:
        return row if self.order is None else int(self.order[row])

    def row_number(self, row: int) -> int:
        position = self.source_row(row)
        return position + 1 if self.view.row_ids is None else row_number(int(self.view.row_ids[position]))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.view if self.order is None else self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.view.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self._text(index)[:_LONGEST_CELL].replace("\n", " ")
        if role == _ALIGNMENT:
            return self._alignment(index.column())
        if role == _FONT and self.source_row(index.row()) in self.view.emphasised:
            return self._bold
        if role == _TOOLTIP and len(text := self._text(index)) > _WORTH_A_TIP:
            return tooltip(text[:_LONGEST_TIP])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        # Qt asks about sections that are not there, and an exception here can crash PySide.
        if orientation is Qt.Orientation.Vertical:
            return str(self.row_number(section)) if role == _DISPLAY and 0 <= section < self.rowCount() else None
        if not 0 <= section < len(self.view.columns):
            return None
        column = self.view.columns[section]
        if role == _TOOLTIP:
            return tooltip(f"{column.heading}\n{column.help}".strip())
        if role == _ALIGNMENT:
            return self._alignment(section)
        return column.heading[:_LONGEST_CELL] if role == _DISPLAY else None

    def _text(self, index: Index) -> str:
        return self.view.columns[index.column()].text(self.source_row(index.row()))

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        if column not in self._alignments:
            self._alignments[column] = _LEFT if self.view.columns[column].reads_from_left else _RIGHT
        return self._alignments[column]
