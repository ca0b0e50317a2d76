"""What a join or another step that makes the table would do, shown before it is applied."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from galaxy_gui.api.second_tables import with_table
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import GalaxyError, Note
from galaxy_gui.core.filter import Filter
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.steps.reshaping import FileStep, TableStep
from galaxy_gui.gui.jobs import LatestOnlyTask
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.parts import column, label, panel, tooltip

_MOST_LINES, _LONGEST_LINE = 4, 240


class TablePreview(QWidget):
    """It reads the second table once, in a worker. A step that is being edited keeps the table that it holds."""

    # The step with its table, which has just been read.
    read = Signal(object)
    # Why the step cannot be applied, or "" once it can.
    judged = Signal(str)

    def __init__(self, session: Session, first: Filter) -> None:
        super().__init__()
        self._task, self.text = LatestOnlyTask(session.jobs, self), label(wrap=True)
        self.text.setAccessibleName(tr("What the step will do"))
        self._held = first if isinstance(first, FileStep) and first.table is not None else None
        self.setLayout(column(panel(column(self.text, margin=6), "info")))
        self.hide()

    def completed(self, step: Filter) -> Filter:
        """With its table, if that has been read."""
        held = self._held
        if isinstance(step, FileStep) and held is not None and (step.file, step.sheet) == (held.file, held.sheet):
            return replace(step, table=held.table)
        return step

    def forget(self) -> None:
        self._held = None

    def stop(self) -> None:
        self._task.stop()
        self.hide()

    def start(self, step: TableStep, data: Dataset) -> None:
        self._say(tr("Working on it…"))
        if isinstance(step, FileStep) and step.file and step.table is None:
            self._task.start(lambda: with_table(step).suggested(data), self._keep, failed=self._refuse)
        else:
            self._task.start(partial(_preview, step, data), self._show, failed=self._refuse)

    def _keep(self, step: FileStep) -> None:
        self._held = step
        self.read.emit(step)

    def _show(self, notes: list[Note]) -> None:
        texts = [str(note) for note in notes]
        lines = (text if len(text) <= _LONGEST_LINE else text[:_LONGEST_LINE] + "…" for text in texts[:_MOST_LINES])
        self._say("\n".join([*lines, *["…"] * (len(texts) > _MOST_LINES)]), "\n".join(texts))
        self.judged.emit("")

    def _refuse(self, error: GalaxyError) -> None:
        self.hide()
        self.judged.emit(str(error))

    def _say(self, text: str, whole: str = "") -> None:
        self.text.setText(text)
        self.text.setToolTip(tooltip(whole))
        self.show()


def _preview(step: TableStep, data: Dataset) -> list[Note]:
    step.check(data)
    return step.preview(data)
