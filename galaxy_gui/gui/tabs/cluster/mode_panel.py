"""Choosing what becomes of the class, and which rows are tested, by the names of WEKA's cluster modes."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.gui.file_dialogs import ask_data_file
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.parts import button, column, combo_box, label, literal, panel, row, spin_box, tooltip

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
        self._session = session
        self.file: Path | None = None
        self.modes = combo_box(tr("Cluster mode"))
        for place, (key, (title, meaning)) in enumerate(_MODES.items()):
            self.modes.addItem(tr(title), key)
            self.modes.setItemData(place, tr(meaning), Qt.ItemDataRole.ToolTipRole)
        self.share = spin_box(tr("Share that trains"), 1, 99, 66)
        self.share.setSuffix("%")
        self.file_button = button(tr("Choose the file…"), self.choose_file, "folder-open")
        self.file_button.setMinimumWidth(80)
        self._parts = {"split": panel(row(label(tr("Train on")), self.share)), "file": panel(row(self.file_button))}
        heading = row(label(tr("Mode"), "heading"), self.modes)
        heading.setStretchFactor(self.modes, 1)
        self.setLayout(column(heading, *self._parts.values(), spacing=5))
        self.modes.currentIndexChanged.connect(self._show_mode)
        self._show_mode()

    @property
    def mode(self) -> str:
        return str(self.modes.currentData())

    @property
    def test(self) -> str | Path | None:
        """As `cluster` takes it."""
        return self.file if self.mode == "file" else f"split:{self.share.value()}" if self.mode == "split" else None

    def set_mode(self, mode: str) -> None:
        self.modes.setCurrentIndex(self.modes.findData(mode))

    def choose_file(self) -> None:
        if (path := ask_data_file(self, self._session.preferences, tr("Choose the test file"))) is not None:
            self.set_file(path)

    def set_file(self, path: Path) -> None:
        self.file = path
        self.file_button.setText(literal(path.name))
        self.file_button.setToolTip(tooltip(str(path)))
        self.changed.emit()

    def _show_mode(self) -> None:
        for mode, part in self._parts.items():
            part.setVisible(mode == self.mode)
        self.modes.setToolTip(tr(_MODES[self.mode][1]))
        self.changed.emit()
