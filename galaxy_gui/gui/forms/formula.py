"""The editor of a formula: it completes names, underlines a mistake and shows the first rows."""

import re

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QStandardItem, QStandardItemModel, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QCompleter, QGridLayout, QListView, QPlainTextEdit, QTextEdit

from galaxy_gui.algorithms.filters.formula import FormulaStep
from galaxy_gui.algorithms.formulas.evaluation import usages
from galaxy_gui.algorithms.formulas.syntax import FormulaError, column_text
from galaxy_gui.charts.theme import DARK, LIGHT
from galaxy_gui.core.data.cells import short_cell_text
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.options import OptionField
from galaxy_gui.core.schema import Schema
from galaxy_gui.gui.forms.fields import Editor
from galaxy_gui.gui.widgets.parts import ElidedLabel, clear, column, panel

_PREVIEW_ROWS = 4
_PREVIEW_INPUTS = 2
_MOST_OFFERED = 200
_PAUSE_MS = 150
_INSERTED = Qt.ItemDataRole.UserRole
# Quotes and finished names are passed over, so the last match is the name that is being typed, if any.
_PIECE = re.compile(r"""'[^']*'?|"[^"]*"?|\[[^\]]*\]|[0-9][\w.]*|(?P<name>\[[^\]]*|\w[\w.]*)""")


class FormulaBox(QPlainTextEdit):
    """A few lines of text that offer the names of attributes and functions. Enter takes an offer, or else applies."""

    def __init__(self) -> None:
        super().__init__()
        self.names: tuple[str, ...] = ()
        self.setProperty("look", "field")
        self.setTabChangesFocus(True)
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 14)
        self._offers = QStandardItemModel(self)
        self.completer = QCompleter(self._offers, self)
        self.completer.setWidget(self)
        self.popup = QListView()
        self.popup.setProperty("look", "popup")
        self.popup.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.completer.setPopup(self.popup)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.activated[QModelIndex].connect(self._complete)  # type: ignore[index]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup, key = self.popup, event.key()
        is_asked = key == Qt.Key.Key_Space and bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape, Qt.Key.Key_Tab):
            # While the offers show, the key is theirs alone, and must not also apply or cancel the step.
            event.setAccepted(popup.isVisible())
            if popup.isVisible() and key != Qt.Key.Key_Escape:
                self._complete(popup.currentIndex())
            popup.hide()
            return
        if not is_asked:
            super().keyPressEvent(event)
        if is_asked or (event.text() and self._typed()):
            self._offer(self._typed())
        elif key != Qt.Key.Key_Shift:
            popup.hide()

    def focusNextPrevChild(self, forward: bool) -> bool:
        return not self.popup.isVisible() and super().focusNextPrevChild(forward)

    def _typed(self) -> str:
        """The unfinished name before the cursor."""
        cursor = self.textCursor()
        cursor.setPosition(0, QTextCursor.MoveMode.KeepAnchor)
        before = cursor.selectedText()
        return next((each["name"] or "" for each in _PIECE.finditer(before) if each.end() == len(before)), "")

    def _offer(self, typed: str) -> None:
        start, popup = typed.removeprefix("[").casefold(), self.popup
        # One or two letters are inside too many names.
        names = [
            name for name in self.names if name.casefold().startswith(start) or (start[2:] and start in name.casefold())
        ]
        names.sort(key=lambda name: not name.casefold().startswith(start))
        offers = [(name, column_text(name)) for name in names[:_MOST_OFFERED]]
        offers += [(usage, f"{name}(") for name, usage in usages().items() if name.startswith(typed.lower())]
        # A name that is whole needs no offer, and Enter then applies the step.
        if not offers or typed in ("x", *self.names):
            popup.hide()
            return
        self._offers.clear()
        for shown, inserted in offers:
            item = QStandardItem(shown)
            item.setData(inserted, _INSERTED)
            self._offers.appendRow(item)
        self.completer.complete()
        popup.setCurrentIndex(self.completer.completionModel().index(0, 0))

    def _complete(self, index: QModelIndex) -> None:
        cursor = self.textCursor()
        cursor.setPosition(cursor.position() - _units(self._typed()), QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(index.data(_INSERTED))


class FormulaEditor(Editor):
    is_wide = True

    def __init__(self, field: OptionField) -> None:
        super().__init__(field)
        self.box = FormulaBox()
        self.box.setAccessibleName(tr(field.option.label))
        self.box.setPlaceholderText(tr("A formula. Ctrl+Space lists the names."))
        self.box.textChanged.connect(self.edited)
        self.setFocusProxy(self.box)
        self._grid = QGridLayout()
        self._grid.setContentsMargins(8, 4, 8, 4)
        self._grid.setVerticalSpacing(1)
        self.rows = panel(self._grid, "card")
        self.setLayout(column(self.box, self.rows, spacing=4))
        self.rows.hide()
        self._wanted: tuple[FormulaStep, Dataset] | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._show_rows)

    def value(self) -> str:
        return self.box.toPlainText() if self.box.toPlainText().strip() else ""

    def set_value(self, value: str) -> None:
        with QSignalBlocker(self.box):
            self.box.setPlainText(value)
        self.box.moveCursor(QTextCursor.MoveOperation.End)

    def set_schema(self, schema: Schema) -> None:
        self.box.names = schema.names

    def point_at(self, mistake: FormulaError | None) -> None:
        marks, text = [], self.box.toPlainText()
        if mistake is not None and 0 < mistake.end <= len(text):
            cursor, look = QTextCursor(self.box.document()), QTextCharFormat()
            cursor.setPosition(_units(text[: mistake.start]))
            cursor.setPosition(_units(text[: mistake.end]), QTextCursor.MoveMode.KeepAnchor)
            look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            colour = QColor((DARK if self.palette().text().color().lightness() > 128 else LIGHT).bad)
            look.setUnderlineColor(colour)
            look.setForeground(colour)
            marks.append(QTextEdit.ExtraSelection())
            marks[0].cursor, marks[0].format = cursor, look
        self.box.setExtraSelections(marks)

    def preview(self, step: FormulaStep | None, data: Dataset) -> None:
        """Shows the first rows once the typing pauses, as a statistic reads the whole column."""
        self._wanted = None if step is None else (step, data)
        self._pause.start()

    def _show_rows(self) -> None:
        clear(self._grid)
        try:
            rows = None if self._wanted is None else self._wanted[0].preview(self._wanted[1], _PREVIEW_ROWS)
        except GalaxyError:
            rows = None  # Applying the step says why.
        self.rows.setVisible(rows is not None)
        if rows is None:
            return
        *inputs, result = rows.items()
        for place, (attribute, cells) in enumerate([*inputs[:_PREVIEW_INPUTS], result]):
            is_result = attribute is result[0]
            self._grid.addWidget(ElidedLabel(tr("Result") if is_result else attribute.name, "muted"), 0, place)
            for line, cell in enumerate(cells, start=1):
                text = " ".join(short_cell_text(attribute, cell)[:200].split())
                self._grid.addWidget(ElidedLabel(text, "heading" if is_result else ""), line, place)


def _units(text: str) -> int:
    """Qt counts places in UTF-16."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
