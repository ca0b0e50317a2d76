"""A message in place, with its fix as a button."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from galaxy_gui.core.errors import Fix, GalaxyError, Note
from galaxy_gui.core.i18n import retranslated, tr, tr_n
from galaxy_gui.gui.jobs import Unexpected
from galaxy_gui.gui.style import icon
from galaxy_gui.gui.widgets.parts import STRETCH, button, clear, column, label, panel, row, scrolling, tool_button

Level = Literal["info", "warning", "error"]
Offer = tuple[str, Callable[[], object]]
_ICONS = {"info": ("info", "accent"), "warning": ("warning", "warning"), "error": ("warning-circle", "bad")}
_LONGEST = 600
# A note that is longer than the first of these is cut to the second, until the user asks for all of it.
_LONG_NOTE, _NOTE_START = 320, 200
_LONGEST_TITLE = 36
_TALLEST_LIST = 170


class ActionableError(GalaxyError):
    """An error with a way out that only the window can offer."""

    def __init__(self, message: str, offer: Offer) -> None:
        super().__init__(message)
        self.offer = offer


class NoticeBar(QWidget):
    """Hidden while it has nothing to say. A `narrow` one puts its buttons under the text."""

    def __init__(
        self, apply_fix: Callable[[Fix], object] | None = None, narrow: bool = False, closable: bool = True
    ) -> None:
        super().__init__()
        self._apply_fix, self._narrow, self._closable = apply_fix, narrow, closable
        self._layout: QVBoxLayout = column(spacing=4)
        self.setLayout(self._layout)
        self.text = ""
        self.hide()

    def dismiss(self) -> None:
        clear(self._layout)
        self.text = ""
        self.hide()

    def say(self, text: str, level: Level = "info", offers: Sequence[Offer] = ()) -> None:
        self._show(text, self._line(text, level, offers, self._closable))

    def show_error(self, error: GalaxyError, level: Level = "error") -> None:
        offers = self._offers([error.fix] if error.fix else [])
        if isinstance(error, ActionableError):
            offers.append((error.offer[0], partial(self._take_up, error.offer)))
        if isinstance(error, Unexpected):
            offers.append((tr("Copy details"), partial(QGuiApplication.clipboard().setText, error.details)))
        self.say(str(error), level, offers)

    def show_notes(self, notes: Sequence[Note]) -> None:
        """Doubts come first. All but the first note wait behind a button."""
        if not notes:
            self.dismiss()
            return
        first, *others = ordered = sorted(notes, key=lambda note: not note.doubt)
        offers = self._offers(first.fixes)
        if others:
            offers.append((self._more_text(len(others)), partial(self._show_all, ordered)))
        shown = text = str(first)
        if len(text) > _LONG_NOTE:
            shown = text[:_NOTE_START].rsplit(", ", 1)[0] + "…"
            offers += [] if others else [(tr("Show all"), partial(self._show_all, ordered))]
        self._show(text, self._line(shown, _level(first), offers, self._closable))

    def _more_text(self, count: int) -> str:
        return tr_n("{n} more note", "{n} more notes", count)

    def focus_offer(self) -> None:
        for offered in [each for each in self.findChildren(QPushButton) if each.isVisible()][:1]:
            offered.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _take_up(self, offer: Offer) -> None:
        self.dismiss()
        offer[1]()

    def _show_all(self, notes: Sequence[Note]) -> None:
        lines = (
            self._line(str(note), _level(note), self._offers(note.fixes), note is notes[0]) for note in notes[:100]
        )
        area = scrolling(content := panel(column(*lines, STRETCH, spacing=4)))
        area.setFixedHeight(min(_TALLEST_LIST, content.heightForWidth(self.width())))
        self._show("\n".join(map(str, notes)), area)

    def _show(self, text: str, content: QWidget) -> None:
        clear(self._layout)
        self._layout.addWidget(content)
        self.text = text
        self.setAccessibleName(text)
        self.show()

    def _offers(self, fixes: Sequence[Fix]) -> list[Offer]:
        apply = self._apply_fix
        return [] if apply is None else [(retranslated(fix.label), partial(apply, fix)) for fix in fixes]

    def _line(self, text: str, level: Level, offers: Sequence[Offer], closable: bool) -> QWidget:
        sign = label()
        sign.setPixmap(icon(*_ICONS[level]).pixmap(18))
        message = label(text if len(text) <= _LONGEST else text[:_LONGEST] + "…", wrap=True)
        message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        buttons = [_offer_button(title, act) for title, act in offers]
        line = row(sign, spacing=8)
        line.setContentsMargins(8, 4, 4, 4)
        line.addLayout(column(message, *(row(each, STRETCH) for each in buttons if self._narrow)), 1)
        for each in () if self._narrow else buttons:
            line.addWidget(each)
        if closable:
            line.addWidget(tool_button(tr("Dismiss"), "x", self.dismiss))
        return panel(line, level)


def _offer_button(title: str, act: Callable[[], object]) -> QPushButton:
    """The title may be a column's name, of any length."""
    return button(title if len(title) <= _LONGEST_TITLE else title[: _LONGEST_TITLE - 1] + "…", act)


def _level(note: Note) -> Level:
    return "warning" if note.doubt else "info"
