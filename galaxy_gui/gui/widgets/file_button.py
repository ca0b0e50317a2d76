"""The button that chooses a file to test on, and then shows its name."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from galaxy_gui.core.i18n import tr
from galaxy_gui.gui.file_dialogs import ask_data_file
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.parts import button, literal, row, tooltip


class TestFileButton(QWidget):
    __test__ = False
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.path: Path | None = None
        self.button = button(tr("Choose the file…"), self.choose, "folder-open")
        self.button.setMinimumWidth(80)
        self.setLayout(row(self.button))

    def choose(self) -> None:
        if (path := ask_data_file(self, self._session.preferences, tr("Choose the test file"))) is not None:
            self.set_path(path)

    def set_path(self, path: Path) -> None:
        self.path = path
        self.button.setText(literal(path.name))
        self.button.setToolTip(tooltip(str(path)))
        self.changed.emit()
