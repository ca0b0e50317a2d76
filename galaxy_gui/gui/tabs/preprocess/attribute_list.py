"""The attributes, with the changes that people make most at hand."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, cast

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QTimer, Signal
from PySide6.QtGui import QAction, QFontInfo, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QLineEdit, QMenu, QWidget

from galaxy_gui.algorithms.filters.remove import Remove
from galaxy_gui.algorithms.filters.rename import Rename
from galaxy_gui.algorithms.filters.set_role import SetRole
from galaxy_gui.algorithms.filters.set_type import SetType
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Kind, Role, Scale, Schema
from galaxy_gui.gui.jobs import LatestOnlyTask
from galaxy_gui.gui.models.table import TableModel
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.commands import command, command_button
from galaxy_gui.gui.widgets.parts import column, row
from galaxy_gui.gui.widgets.table import Table
from galaxy_gui.reports.data.summary import Counts, attribute_table

_PADDING = 16
# Five columns share a narrow pane.
_FONT_SCALE = 0.92


class AttributeList(QWidget):
    # The user went to an attribute, which is now `current`.
    picked = Signal()
    # A step for the user to finish.
    drafted = Signal(object)
    labels_wanted = Signal(str)
    # New data needs this much more width to show every column whole.
    cramped = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._schema, self._counting = session, Schema(()), LatestOnlyTask(session.jobs, self)
        self.current: str | None = None
        self._selected: tuple[str, ...] = ()
        self._is_restoring = False
        self._counts = Counts.unknown(self._schema)
        self._model = TableModel(attribute_table(self._schema, self._counts))
        self.table = Table(session, self._model)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.setAlternatingRowColors(False)
        font = self.table.font()
        font.setPointSizeF(QFontInfo(font).pointSizeF() * _FONT_SCALE)
        self.table.setFont(font)
        self._names_width = 0
        self.search = QLineEdit(clearButtonEnabled=True, placeholderText=tr("Find attribute"))
        self.search.setAccessibleName(tr("Search the attributes"))
        self._make_commands()
        buttons = [command_button(action, action in (self.role, self.type)) for action in self.table.actions()]
        self.setLayout(column(row(self.search, *buttons, spacing=1), self.table, spacing=4))
        self.search.textChanged.connect(self.table.search)
        self.table.selectionModel().selectionChanged.connect(self._read_selection)
        self.table.selectionModel().currentRowChanged.connect(self._read_current)
        self.table.picked.connect(self.picked)
        self._model.modelReset.connect(self._restore_selection)

    def selected(self) -> tuple[str, ...]:
        """Those that the search hides are left out."""
        return tuple(self._schema[int(index)].name for index in np.sort(self.table.selected_rows()))

    def show_data(self, data: Dataset, is_new: bool) -> None:
        before, schema = self._schema, data.schema
        self._schema = schema
        if is_new or self.current not in schema:
            # After a rename or a removal, the attribute in the same place is the natural one to go on with.
            place = before.index(self.current) if self.current and not is_new else next(iter(schema.inputs), 0)
            self.current = schema[min(place, len(schema) - 1)].name if len(schema) else None
            self._selected = (self.current,) if self.current else ()
        if is_new or schema.names != before.names:
            self._show_counts(Counts.unknown(schema))
        if is_new:
            self.search.clear()
            self.table.scrollToTop()
            QTimer.singleShot(0, self, lambda: self.cramped.emit(max(self._fit_names(), 0)))
        self._counting.start(partial(Counts.of, data, self._counts), self._show_counts)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_names()

    def _fit_names(self) -> int:
        """Names come first: the last columns scroll out of sight before one is cut. Returns the width lacking."""
        room = self.table.width() - self.table.verticalScrollBar().sizeHint().width()
        others = self.table.horizontalHeader().length() - self.table.columnWidth(0)
        self.table.setColumnWidth(0, max(room - others, min(self._names_width, room - self.table.columnWidth(1))))
        return self._names_width + others - room

    def _make_commands(self) -> None:
        types = {tr(kind): partial(self._set_type, kind, None) for kind in Kind}
        types |= {tr("numeric, {scale} scale", scale=tr(s)): partial(self._set_type, Kind.NUMERIC, s) for s in Scale}
        self.role = self._menu(tr("Role"), "target", {tr(role): partial(self._set_role, role) for role in Role})
        self.type = self._menu(tr("Type"), "hash", types)
        self.labels = command(self.table, tr("Order or merge labels"), "list-numbers", "Ctrl+L", self._arrange_labels)
        self.rename = command(self.table, tr("Rename"), "pencil-simple", "F2", self._rename)
        self.remove = command(self.table, tr("Remove"), "trash", "Del", self._remove)

    def _menu(self, title: str, icon_name: str, entries: Mapping[str, Callable[[], object]]) -> QAction:
        menu, action = QMenu(self), command(self.table, title, icon_name, "")
        for text, act in entries.items():
            menu.addAction(text, act)
        action.setMenu(menu)
        return action

    def _show_counts(self, counts: Counts) -> None:
        self._counts = counts if counts.data is not None else self._counts
        view = attribute_table(self._schema, counts)
        self.table.set_view(view)
        # The class's row is bold.
        bold = self.table.font()
        bold.setBold(True)
        widths = QFontMetrics(bold).horizontalAdvance
        for number, each in enumerate(view.columns[1:], start=1):
            texts = set(each.values) if each.is_text else {"100%", each.text(int(np.argmax(each.values)))}
            heading = self.table.horizontalHeader().fontMetrics().horizontalAdvance(each.heading)
            self.table.setColumnWidth(number, max([heading, *map(widths, texts)]) + _PADDING)
        longest = sorted(self._schema.names, key=len)[-10:]
        self._names_width = max(map(widths, longest), default=0) + _PADDING
        self._fit_names()

    def _restore_selection(self) -> None:
        """The model forgets it whenever the list is sorted, searched or counted."""
        names, wanted, selection = self._schema.names, set(self._selected), QItemSelection()
        order = range(len(names)) if self._model.order is None else self._model.order
        shown = [names[index] for index in order]
        edges = np.flatnonzero(np.diff([False, *(name in wanted for name in shown), False]))
        for first, end in edges.reshape(-1, 2).tolist():
            selection.select(self._model.index(first, 0), self._model.index(end - 1, self._model.columnCount() - 1))
        flags, self._is_restoring = QItemSelectionModel.SelectionFlag, True
        if self.current in shown:
            self.table.selectionModel().setCurrentIndex(self._model.index(shown.index(self.current), 0), flags.NoUpdate)
        self.table.selectionModel().select(selection, flags.ClearAndSelect)
        self._is_restoring = False
        self._enable()

    def _read_selection(self) -> None:
        if not self._is_restoring:
            self._selected = self.selected()
            self._enable()

    def _read_current(self) -> None:
        index = self.table.currentIndex()
        if index.isValid() and not self._is_restoring:
            self.current = self._schema[self._model.source_row(index.row())].name
            self.picked.emit()

    def _enable(self) -> None:
        names = self.selected()
        for action in (self.role, self.type, self.remove):
            action.setEnabled(bool(names))
        self.rename.setEnabled(len(names) == 1)
        self.labels.setEnabled(len(names) == 1 and self._schema[names[0]].is_categorical)

    def _set_role(self, role: Role) -> None:
        names = tuple(name for name in self.selected() if self._schema[name].role is not role)
        if role is Role.CLASS and len(names) == 1:
            self._session.choose_class(names[0])
        elif names:
            self._session.add_step(SetRole(attributes=names, role=cast(Any, role.value)))

    def _set_type(self, kind: Kind, scale: Scale | None) -> None:
        names = tuple(n for n in self.selected() if (self._schema[n].kind, self._schema[n].scale) != (kind, scale))
        if names:
            options: dict[str, Any] = {"type": kind.value, "scale": scale.value if scale else None}
            self._session.add_step(SetType(attributes=names, **options))

    def _arrange_labels(self) -> None:
        self.labels_wanted.emit(self.selected()[0])

    def _rename(self) -> None:
        self.drafted.emit(Rename(attribute=self.selected()[0], to=self.selected()[0]))

    def _remove(self) -> None:
        self._session.add_step(Remove(attributes=self.selected()))
