"""Making a step: by its options, or by moving labels about."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QListWidget, QListWidgetItem, QWidget

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter
from galaxy_gui.algorithms.filters.formula import FormulaStep
from galaxy_gui.algorithms.filters.merge_labels import MergeLabels
from galaxy_gui.algorithms.filters.order_labels import OrderLabels
from galaxy_gui.algorithms.formulas.syntax import FormulaError
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Filter
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.core.steps.reshaping import FileStep, TableStep
from galaxy_gui.core.wording import listed
from galaxy_gui.gui.file_dialogs import ask_data_file
from galaxy_gui.gui.forms.algorithm_editor import AlgorithmEditor
from galaxy_gui.gui.forms.fields import TextEditor
from galaxy_gui.gui.forms.formula import FormulaEditor
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.tabs.preprocess.table_preview import TablePreview
from galaxy_gui.gui.widgets.commands import command, command_button
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.gui.widgets.parts import STRETCH, ElidedLabel, button, column, label, row

_MOST_LABELS = 2000


class PaneEditor(QWidget):
    """Enter applies, and Escape cancels."""

    accepted = Signal(object)
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.apply = button(tr("Apply"), self._accept, primary=True)
        self.cancel = button(tr("Cancel"), self.closed.emit)

    def step(self) -> Filter:
        raise NotImplementedError

    def take_focus(self) -> None:
        raise NotImplementedError

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape or (event.key() == Qt.Key.Key_Return and self.cancel.hasFocus()):
            self.closed.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.apply.click()
        else:
            super().keyPressEvent(event)

    def _accept(self) -> None:
        self.accepted.emit(self.step())
        self.closed.emit()


class StepEditor(PaneEditor):
    """`data` is what the step will get."""

    def __init__(self, session: Session, step: Filter, data: Dataset) -> None:
        super().__init__()
        self._session, self.preview = session, TablePreview(session, step)
        self.browse = button(tr("Choose a file…"), self.choose_file, "folder-open")
        self.options = AlgorithmEditor(Filter, step)
        self._reach, self._obstacle = ElidedLabel(look="muted"), NoticeBar(closable=False)
        buttons = row(self.browse, self._reach, STRETCH, self.cancel, self.apply)
        self.setLayout(column(self.options, self.preview, self._obstacle, buttons))
        self.options.changed.connect(self._check)
        self.preview.read.connect(self._take_suggestion)
        self.preview.judged.connect(self._show_problem)
        self.set_data(data)

    def set_data(self, data: Dataset) -> None:
        self._data = data
        self.options.set_data(data, show_refusals=False)
        self._check()

    def step(self) -> Filter:
        assert isinstance(self.options.algorithm, Filter)
        return self.preview.completed(self.options.algorithm)

    def choose_file(self) -> None:
        """Choosing the same file again reads it afresh."""
        step, path = self.step(), ask_data_file(self, self._session.preferences, tr("The second table"))
        if path is not None and isinstance(step, FileStep):
            self.preview.forget()
            self.options.set_algorithm(replace(step, file=str(path), table=None))

    @property
    def _formula(self) -> FormulaEditor | None:
        return next((each for each in self.options.form.editors.values() if isinstance(each, FormulaEditor)), None)

    def take_focus(self) -> None:
        """A step about one attribute waits for text, such as a new name. The others are ready to apply."""
        lines = [e.line for e in self.options.form.editors.values() if isinstance(e, TextEditor) and e.isVisible()]
        if self._formula is not None:
            self._formula.setFocus()
        elif lines and not isinstance(self.step(), AttributeFilter | TableStep):
            lines[-1].setFocus()
            lines[-1].selectAll()
        else:
            (self.apply if self.apply.isEnabled() else self.options.picker).setFocus()

    def _check(self) -> None:
        step = self.step()
        self.browse.setVisible(isinstance(step, FileStep))
        self.preview.stop()
        if isinstance(step, TableStep) and self.options.error is None:
            self._start_preview(step)
            return
        refusal = self.options.error or step.refusal(self._data)
        mistake = refusal if isinstance(refusal, FormulaError) else None
        # The editor underlines the place, so the message need not count characters.
        problem, reach = str(mistake.problem if mistake else refusal or "")[:300], ""
        if isinstance(step, AttributeFilter) and not problem:
            names = step.chosen(self._data.schema)
            reach = tr_n("On {n} attribute: {names}", "On {n} attributes: {names}", len(names), names=listed(names))
            problem = "" if names else tr("No input suits this step.")
        self._reach.setText("" if problem else reach)
        self._show_problem(problem)
        if self._formula is not None and isinstance(step, FormulaStep):
            self._formula.point_at(mistake)
            self._formula.preview(step if step.expression and not problem else None, self._data)

    def _take_suggestion(self, step: FileStep) -> None:
        """Unless that would rewrite a spec that is being typed."""
        if self.options.spec.hasFocus():
            self._check()
        else:
            self.options.set_algorithm(step)

    def _start_preview(self, step: TableStep) -> None:
        """Apply waits for it, so that nobody makes a table unseen."""
        if isinstance(step, FileStep) and step.table is not None:
            for name in step.table_options:
                self.options.form.editors[name].set_schema(step.table.schema)
        self._reach.setText("")
        self._obstacle.dismiss()
        self.apply.setEnabled(False)
        self.preview.start(step, self._data)

    def _show_problem(self, problem: str) -> None:
        if problem:
            self._obstacle.say(problem)
        else:
            self._obstacle.dismiss()
        self.apply.setEnabled(not problem)


class LabelEditor(PaneEditor):
    # A step for the user to finish.
    drafted = Signal(object)

    def __init__(self, attribute: Attribute) -> None:
        super().__init__()
        self._name = attribute.name
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Labels"))
        self.list.addItems(attribute.labels[:_MOST_LABELS])
        self.list.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.up = command(self.list, tr("Move up"), "arrow-up", "Alt+Up", lambda: self._move(-1))
        self.down = command(self.list, tr("Move down"), "arrow-down", "Alt+Down", lambda: self._move(1))
        self.merge = command(self.list, tr("Merge or rename"), "arrows-in-line-vertical", "F2", self._merge)
        self.ordinal = QCheckBox(tr("The order has a meaning"))
        self.ordinal.setChecked(attribute.kind is Kind.ORDINAL or attribute.role is not Role.CLASS)
        heading = ElidedLabel(tr("Labels of {name}", name=attribute.name), "heading")
        tools = row(heading, STRETCH, *(command_button(a, a is self.merge) for a in self.list.actions()), spacing=1)
        is_cut = len(attribute.labels) > _MOST_LABELS
        cut = [label(tr("Only the first {count} labels are listed.", count=_MOST_LABELS), "muted")] if is_cut else []
        self.setLayout(column(tools, self.list, *cut, row(self.ordinal, STRETCH, self.cancel, self.apply)))
        self.list.setCurrentRow(0)

    def step(self) -> Filter:
        labels = tuple(item.text() for item in self._items())
        return OrderLabels(attribute=self._name, labels=labels, ordinal=self.ordinal.isChecked())

    def take_focus(self) -> None:
        self.list.setFocus()

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(position) for position in range(self.list.count())]

    def _move(self, by: int) -> None:
        position = self.list.currentRow()
        if position >= 0 and 0 <= position + by < self.list.count():
            self.list.insertItem(position + by, self.list.takeItem(position))
            self.list.clearSelection()
            self.list.setCurrentRow(position + by)

    def _merge(self) -> None:
        labels = tuple(item.text() for item in self._items() if item.isSelected())
        self.drafted.emit(MergeLabels(attribute=self._name, labels=labels, into="+".join(labels)))
