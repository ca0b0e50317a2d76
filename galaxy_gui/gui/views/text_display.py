"""A text report."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFont, QGuiApplication, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from galaxy_gui.charts.text import FIXED_FAMILIES
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.runtime.files import write_text
from galaxy_gui.core.views import TextView
from galaxy_gui.formats import Format
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.views.display import Display
from galaxy_gui.gui.widgets.parts import column
from galaxy_gui.reports.plain import view_text

_CHARACTERS_A_TURN = 40_000
_TALLEST = 480


def fixed_font(size: float) -> QFont:
    font = QFont(list(FIXED_FAMILIES))
    font.setStyleHint(QFont.StyleHint.Monospace)
    font.setPointSizeF(size)
    return font


class PlainDisplay(Display):
    """Copies and exports its view as plain text."""

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(view_text(self.view))
        self.session.said.emit(tr("Copied the text."))

    def formats(self) -> Sequence[Format]:
        return (Format(mark("Plain text"), (".txt",)),)

    def save(self, path: Path, form: Format) -> None:
        view = self.view
        self.session.save(path, lambda: write_text(path, view_text(view) + "\n"))


class TextDisplay(PlainDisplay):
    def __init__(self, session: Session, view: TextView) -> None:
        super().__init__(session, view)
        self._text, self._loaded = view.text, 0
        self.editor = QPlainTextEdit(
            readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap, undoRedoEnabled=False
        )
        self.editor.setFont(fixed_font(self.font().pointSizeF()))
        self.editor.setAccessibleName(view.title)
        self.setLayout(column(self.editor))
        self._load_more()
        self.editor.moveCursor(QTextCursor.MoveOperation.Start)

    def stacked_height(self) -> int:
        return min(_TALLEST, (self._text.count("\n") + 3) * self.editor.fontMetrics().lineSpacing())

    def _load_more(self) -> None:
        """A huge tree's text arrives in pieces, so that the window stays live."""
        end = QTextCursor(self.editor.document())
        end.movePosition(QTextCursor.MoveOperation.End)
        end.insertText(self._text[self._loaded : self._loaded + _CHARACTERS_A_TURN])
        self._loaded += _CHARACTERS_A_TURN
        if self._loaded < len(self._text):
            QTimer.singleShot(1, self, self._load_more)
