"""The dialog that exports rows with their answers, in the columns and under the names that the user chooses."""

import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from zlib import crc32

from PySide6.QtCore import QAbstractTableModel, QObject, QSize, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.schema import Role
from galaxy_gui.core.views import RowsView, TableView
from galaxy_gui.formats import Format, write
from galaxy_gui.gui.models.table import ROOT, Index, TableModel
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.commands import command, command_button
from galaxy_gui.gui.widgets.parts import STRETCH, button, card, label, row, size_within_screen
from galaxy_gui.gui.widgets.saving_dialog import SavingDialog
from galaxy_gui.gui.widgets.table import Table
from galaxy_gui.reports.chosen_columns import renamings, with_chosen
from galaxy_gui.reports.row_tables import rows_table

_Role, _Flag = Qt.ItemDataRole, Qt.ItemFlag
_PREVIEWED_ROWS, _PREVIEWED_COLUMNS = 30, 60


class _ColumnsModel(QAbstractTableModel):
    """A line for each column: a tick and its name, then the name that it is saved under."""

    changed = Signal()

    def __init__(self, names: Sequence[str], parent: QObject) -> None:
        super().__init__(parent)
        self.names, self.ticked, self._renamed = list(names), set(names), dict[str, str]()

    @property
    def chosen(self) -> dict[str, str]:
        return {name: self._renamed.get(name, name) for name in self.names if name in self.ticked}

    def choose(self, first: Sequence[str], renamed: dict[str, str] | None = None) -> None:
        """Tick these alone, and put them at the top."""
        self.beginResetModel()
        self.ticked = set(first)
        self.names = [*first, *(name for name in self.names if name not in self.ticked)]
        self._renamed |= renamed or {}
        self.endResetModel()
        self.changed.emit()

    def swap(self, one: int, other: int) -> None:
        self.names[one], self.names[other] = self.names[other], self.names[one]
        self.dataChanged.emit(self.index(min(one, other), 0), self.index(max(one, other), 1))
        self.changed.emit()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        own = _Flag.ItemIsEditable if index.column() else _Flag.ItemIsUserCheckable
        return _Flag.ItemIsEnabled | _Flag.ItemIsSelectable | own

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return (tr("Saved as") if section else tr("Column")) if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        name = self.names[index.row()]
        if role == _Role.CheckStateRole and not index.column():
            return Qt.CheckState.Checked if name in self.ticked else Qt.CheckState.Unchecked
        if role not in (_Role.DisplayRole, _Role.EditRole):
            return None
        if not index.column():
            return name
        return self._renamed.get(name, name) if name in self.ticked or role == _Role.EditRole else ""

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        name = self.names[index.row()]
        if role == _Role.CheckStateRole:
            self.ticked ^= {name}
        elif (new := str(value).strip() or name) != self._renamed.get(name, name):
            self._renamed[name] = new
            self.ticked.add(name)
        self.dataChanged.emit(self.index(index.row(), 0), self.index(index.row(), 1))
        self.changed.emit()
        return True


class RowsExportDialog(SavingDialog):
    """The choice is offered again for the next table that has the same columns."""

    def __init__(self, parent: QWidget, session: Session, view: RowsView, forms: Sequence[Format]) -> None:
        super().__init__(parent, session, "rows", view.key, forms)
        self.setWindowTitle(tr("Export the rows"))
        self._data, names = view.data, view.data.schema.names
        self._first_rows = view.data.take(range(min(len(view.data), _PREVIEWED_ROWS)))
        self.columns, self.listing = _ColumnsModel(names, self), QTableView(showGrid=False)
        self.listing.setTabKeyNavigation(False)
        self.listing.setModel(self.columns)
        self.listing.setAccessibleName(tr("Columns"))
        self.listing.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.listing.setEditTriggers(QAbstractItemView.EditTrigger.AllEditTriggers)
        self.listing.verticalHeader().hide()
        self.listing.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.listing.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.listing.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        moves = (
            command(self.listing, tr("Move up"), "arrow-up", "Alt+Up", lambda: self._move(-1)),
            command(self.listing, tr("Move down"), "arrow-down", "Alt+Down", lambda: self._move(1)),
        )
        identifiers = [each.name for each in view.data.schema if each.role is Role.IDENTIFIER][:1]
        answer = names[len(names) - view.added]
        presets = (
            button(tr("All"), lambda: self.columns.choose(names)),
            button(
                tr("Identifier and answer") if identifiers else tr("Answer only"),
                lambda: self.columns.choose([*identifiers, answer]),
            ),
        )
        self.preview = Table(session, TableModel(TableView(key="preview", title=tr("Preview"), columns=())))
        self._size = label(look="muted")
        left = card(row(*presets, STRETCH, *map(command_button, moves)), self.listing)
        left.setFixedWidth(390)
        self.set_content(row(left, card(self._size, self.preview), spacing=10))
        self.resize(size_within_screen(self, QSize(900, 520)))
        self.columns.changed.connect(self._show_choice)
        self._fingerprint = crc32(json.dumps(names).encode())
        self.columns.choose(list(last := self._last_choice(names)) or names, last)

    def write(self, path: Path, form: Format) -> None:
        data, chosen = self._data, self.columns.chosen
        renamings(chosen, set(data.schema.names))
        self.session.save(path, lambda: write(with_chosen(data, chosen), path, **dict(form.options)))
        is_whole = list(chosen.items()) == [(name, name) for name in data.schema.names]
        self.session.preferences.set_text("export/columns", "" if is_whole else json.dumps([self._fingerprint, chosen]))

    def _last_choice(self, names: Collection[str]) -> dict[str, str]:
        with suppress(ValueError, TypeError, GalaxyError):
            fingerprint, chosen = json.loads(self.session.preferences.text("export/columns"))
            return dict(renamings(chosen, set(names))) if fingerprint == self._fingerprint else {}
        return {}

    def _move(self, step: int) -> None:
        at = self.listing.currentIndex().row()
        if at >= 0 and 0 <= at + step < self.columns.rowCount():
            self.columns.swap(at, at + step)
            self.listing.setCurrentIndex(self.columns.index(at + step, 0))

    def _show_choice(self) -> None:
        try:
            pairs = renamings(self.columns.chosen, self.columns.ticked)
        except GalaxyError as error:
            self.notice.show_error(error, "warning")
            return
        self.notice.dismiss()
        shown = with_chosen(self._first_rows, dict(pairs[:_PREVIEWED_COLUMNS]))
        self.preview.set_view(rows_table(RowsView(key="preview", title=tr("Preview"), data=shown)))
        counts = tr_n("{n} row", "{n} rows", len(self._data)), tr_n("{n} column", "{n} columns", len(pairs))
        self._size.setText(", ".join(counts))
