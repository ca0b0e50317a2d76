"""A few alternatives as buttons side by side, so that each is one click away."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QToolButton, QWidget

from galaxy_gui.gui.widgets.parts import literal, row


class Segments(QWidget):
    changed = Signal()

    def __init__(self, titles: Mapping[str, str], chosen: str) -> None:
        super().__init__()
        self._keys, self._group = list(titles), QButtonGroup(self)
        for number, title in enumerate(titles.values()):
            segment = QToolButton()
            segment.setCheckable(True)
            segment.setText(literal(title))
            segment.setProperty("look", "segment")
            self._group.addButton(segment, number)
        self.setLayout(row(*self._group.buttons(), spacing=3))
        self.choose(chosen if chosen in titles else self._keys[0])
        self._group.idToggled.connect(self._toggled)

    @property
    def chosen(self) -> str:
        return self._keys[self._group.checkedId()]

    def choose(self, key: str) -> None:
        self._group.button(self._keys.index(key)).setChecked(True)

    def _toggled(self, number: int, checked: bool) -> None:
        if checked:
            self.changed.emit()
