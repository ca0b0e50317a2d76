"""Choosing what becomes of the class, and which rows are tested, by the names of WEKA's cluster modes."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.file_button import TestFileButton
from galaxy_gui.gui.widgets.parts import column, combo_box, label, panel, row, training_share_box

_MODES = {
    "classes": (mark("Classes to clusters evaluation"), mark("The class is left out, and compared with the clusters.")),
    "train": (mark("Use training set"), mark("The class is an input like any other.")),
    "split": (mark("Percentage split"), mark("The class is an input, and some rows are held back for a test.")),
    "file": (mark("Supplied test set"), mark("The class is an input, and another file's rows are tested.")),
}


class ModePanel(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.modes = combo_box(tr("Cluster mode"))
        for place, (key, (title, meaning)) in enumerate(_MODES.items()):
            self.modes.addItem(tr(title), key)
            self.modes.setItemData(place, tr(meaning), Qt.ItemDataRole.ToolTipRole)
        self.share = training_share_box()
        self.file_button = TestFileButton(session)
        self.file_button.changed.connect(self.changed)
        self._parts = {"split": panel(row(label(tr("Train on")), self.share)), "file": self.file_button}
        heading = row(label(tr("Mode"), "heading"), self.modes, grow=self.modes)
        self.setLayout(column(heading, *self._parts.values(), spacing=5))
        self.modes.currentIndexChanged.connect(self._show_mode)
        self._show_mode()

    @property
    def mode(self) -> str:
        return str(self.modes.currentData())

    @property
    def test(self) -> str | Path | None:
        """As `cluster` takes it."""
        return {"file": self.file_button.path, "split": f"split:{self.share.value()}"}.get(self.mode)

    def set_mode(self, mode: str) -> None:
        self.modes.setCurrentIndex(self.modes.findData(mode))

    def _show_mode(self) -> None:
        for mode, part in self._parts.items():
            part.setVisible(mode == self.mode)
        self.modes.setToolTip(tr(_MODES[self.mode][1]))
        self.changed.emit()
