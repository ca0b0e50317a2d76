"""A test's cost matrix, typed or read from a file."""

from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from galaxy_gui.algorithms.classify.min_cost import MinCost
from galaxy_gui.api.goals import checked_losses
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.goal import Losses
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Schema
from galaxy_gui.formats import Format
from galaxy_gui.gui.file_dialogs import ask_to_open
from galaxy_gui.gui.forms.loss_matrix import LossMatrixEditor
from galaxy_gui.gui.preferences import Preferences
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.gui.widgets.parts import STRETCH, button, column, label, row


class CostsDialog(QDialog):
    """`losses` has the matrix, or () for none. It changes only when the dialog is accepted."""

    def __init__(self, parent: QWidget, preferences: Preferences, schema: Schema, losses: Losses) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Costs"))
        self.losses, self._preferences, self._target = losses, preferences, schema.target
        self.editor = LossMatrixEditor(next(field for field in MinCost.options() if field.name == "losses"))
        self.editor.set_schema(schema)
        self.editor.set_value(losses)
        self.notice = NoticeBar(narrow=True, closable=False)
        self.use = button(tr("Use these costs"), self._use, primary=True)
        self.remove = button(tr("No costs"), self._remove)
        self.use.setDefault(True)
        self.remove.setEnabled(bool(losses))
        meaning = label(tr("What each answer costs for one row. A gain is a negative cost."), "muted", wrap=True)
        opener, cancel = button(tr("Open a file…"), self._choose_file, "folder-open"), button(tr("Cancel"), self.reject)
        buttons = row(opener, self.remove, STRETCH, cancel, self.use)
        self.setLayout(column(meaning, self.editor, self.notice, STRETCH, buttons, margin=12, spacing=10))

    def load(self, path: Path) -> None:
        try:
            self.editor.set_value(checked_losses(self._target, path))
            self.notice.dismiss()
        except GalaxyError as error:
            self.notice.show_error(error, "warning")

    def _choose_file(self) -> None:
        forms = [Format(tr("Cost matrix"), (".cost",))]
        if (path := ask_to_open(self, self._preferences, tr("Open a cost matrix"), forms)) is not None:
            self.load(path)

    def _use(self) -> None:
        try:
            # The untouched grid shows that each mistake costs 1.
            typed = ";".join(",".join(cell.text() for cell in cells) for cells in self.editor.cells)
            self.losses = checked_losses(self._target, self.editor.value() or typed)
        except GalaxyError as error:
            self.notice.show_error(error, "warning")
        else:
            self.accept()

    def _remove(self) -> None:
        self.losses = ()
        self.accept()
