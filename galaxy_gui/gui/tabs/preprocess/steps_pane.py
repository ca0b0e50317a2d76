"""The list of steps, which gives way to an editor while one is being made or changed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QCheckBox, QListWidget, QListWidgetItem, QWidget

from galaxy_gui import registry
from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter
from galaxy_gui.algorithms.filters.tables.aggregate import Aggregate
from galaxy_gui.core.algorithm import Algorithm, Family
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Effect, Filter
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.steps.reshaping import FileStep, TableStep
from galaxy_gui.gui.forms.picker import choose_algorithm
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.tabs.preprocess.editors import LabelEditor, PaneEditor, StepEditor
from galaxy_gui.gui.widgets.commands import command, command_button
from galaxy_gui.gui.widgets.parts import STRETCH, button, column, discard, label, panel, row, tooltip
from galaxy_gui.gui.widgets.two_lines import ASIDE, SECOND_LINE, TwoLineDelegate
from galaxy_gui.workspace.state import DataState

_LONGEST_LINE = 600


class StepsPane(QWidget):
    editing = Signal(bool)

    def __init__(self, session: Session, selected_attributes: Callable[[], tuple[str, ...]]) -> None:
        super().__init__()
        self._session, self._selected_attributes = session, selected_attributes
        self.editor: PaneEditor | None = None
        self._draft: StepEditor | None = None
        self._state: DataState | None = None
        self.add_button = button(tr("Add a step"), self.choose, "plus", primary=True)
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Steps"))
        self.list.setItemDelegate(TwoLineDelegate(self.list))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.edit = command(self.list, tr("Edit the step"), "pencil-simple", "Return", self._edit)
        self.move_up = command(self.list, tr("Move up"), "arrow-up", "Alt+Up", self._move_up)
        self.remove = command(self.list, tr("Remove the step"), "trash", "Del", self._remove)
        invitation = tr(
            "Discretize, fill in missing values, keep the best attributes and more. The file never changes."
        )
        self._invitation = label(invitation, "muted", wrap=True)
        self._invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.fit_once = QCheckBox(tr("Fit once on all rows, as WEKA does"))
        warning = tr("For old answer keys. The steps then see the test rows, so scores can be too high.")
        self.fit_once.setToolTip(tooltip(warning))
        tools = (*map(command_button, (self.edit, self.move_up, self.remove)), self.add_button)
        listing = column(row(label(tr("Steps"), "heading"), STRETCH, *tools, spacing=2), spacing=4)
        listing.addWidget(self.list, 1)
        listing.addWidget(self._invitation, 1)
        listing.addWidget(self.fit_once)
        self._listing = panel(listing)
        self._layout = column(self._listing)
        self.setLayout(self._layout)
        self.list.currentRowChanged.connect(self._enable)
        self.list.itemDoubleClicked.connect(self.edit.trigger)
        self.fit_once.clicked.connect(session.set_fit_once)

    def show_state(self, state: DataState) -> None:
        before, self._state = self._state, state
        if self._draft is not None and before is not None and before.source is state.source:
            # A slow step may finish while the next is being written.
            self._draft.set_data(state.data)
        elif before is not state:
            self._close_editor()
        steps, place = state.steps, self.list.currentRow()
        self.list.clear()
        for number, step in enumerate(steps, start=1):
            self.list.addItem(_item(number, step, state.fit_once))
        has_grown = before is None or len(steps) > len(before.stages)
        self.list.setCurrentRow(len(steps) - 1 if has_grown else min(place, len(steps) - 1))
        self.list.setVisible(bool(steps))
        self._invitation.setVisible(not steps)
        self.fit_once.setChecked(state.fit_once)
        self.fit_once.setVisible(state.fit_once or any(_mark(step, False) for step in steps))
        self._enable()

    def choose(self) -> None:
        self._close_editor()
        choose_algorithm(self.add_button, Family.FILTER, self._start)

    def _start(self, step: Algorithm) -> None:
        data = self._session.data
        suggested = None if step.settings() else _suggested(type(step), data)
        self.draft(suggested or _aimed(step, self._selected_attributes(), data.schema))
        if self._draft is not None and isinstance(step, FileStep):
            self._draft.choose_file()

    @property
    def is_making_table(self) -> bool:
        return isinstance(self.editor, StepEditor) and isinstance(self.editor.step(), TableStep)

    def draft(self, step: Filter) -> None:
        editor = StepEditor(self._session, step, self._session.data)
        self._open_editor(editor, self._session.add_step)
        self._draft = editor

    def arrange_labels(self, name: str) -> None:
        editor = LabelEditor(self._session.data.schema[name])
        editor.drafted.connect(self.draft)
        self._open_editor(editor, self._session.add_step)

    def _edit(self) -> None:
        state, position = self._session.state, self.list.currentRow()
        editor = StepEditor(self._session, state.steps[position], state.before(position))
        self._open_editor(editor, partial(self._replace, position))

    def _move_up(self) -> None:
        steps, place = self._session.state.steps, self.list.currentRow()
        self.list.setCurrentRow(place - 1)
        self._session.set_steps((*steps[: place - 1], steps[place], steps[place - 1], *steps[place + 1 :]))

    def _remove(self) -> None:
        self._replace(self.list.currentRow())

    def _replace(self, position: int, *new: Filter) -> None:
        steps = self._session.state.steps
        if new != (steps[position],):
            self._session.set_steps((*steps[:position], *new, *steps[position + 1 :]))

    def _enable(self) -> None:
        item = self.list.currentItem()
        self.remove.setEnabled(item is not None)
        self.move_up.setEnabled(self.list.currentRow() > 0)
        self.edit.setEnabled(item is not None and item.data(Qt.ItemDataRole.UserRole))

    def _open_editor(self, editor: PaneEditor, accept: Callable[[Filter], object]) -> None:
        self._close_editor()
        self.editor = editor
        editor.accepted.connect(accept)
        editor.closed.connect(self._close_editor)
        self._layout.addWidget(editor)
        self._listing.hide()
        editor.show()
        editor.take_focus()
        self.editing.emit(True)

    def _close_editor(self) -> None:
        if self.editor is None:
            return
        self._listing.show()
        if (focused := QApplication.focusWidget()) is not None and self.editor.isAncestorOf(focused):
            self.add_button.setFocus()
        discard(self.editor)
        self.editor = self._draft = None
        self.editing.emit(False)


def _suggested(cls: type[Algorithm], data: Dataset) -> Filter | None:
    """The step as a note on the data offers it, if it is one that makes another table."""
    specs = (fix.step for note in data.notes for fix in note.fixes if fix.step and fix.step.split()[0] == cls.name)
    return next((registry.resolve(spec, Filter) for spec in specs), None) if issubclass(cls, TableStep) else None


def _aimed(step: Any, names: tuple[str, ...], schema: Schema) -> Filter:
    """One selected attribute is usually just the one being looked at, so it narrows no step that can take all."""
    if isinstance(step, AttributeFilter) and (len(names) > 1 or step.needs_choice):
        return replace(step, attributes=tuple(name for name in names if step.suits(schema[name])))
    if isinstance(step, Aggregate):
        return replace(step, by=names)
    aimed: Filter = replace(step, attribute=names[0]) if names and "attribute" in step.values() else step
    return aimed


def _mark(step: Filter, fit_once: bool) -> str:
    if step.effect is Effect.LEARNED:
        return tr("fitted once") if fit_once else tr("refitted in each fold")
    if step.effect is Effect.TRAINING:
        return tr("on test rows too") if fit_once else tr("training rows only")
    return ""


def _item(number: int, step: Filter, fit_once: bool) -> QListWidgetItem:
    item, spec = QListWidgetItem(f"{number}. {tr(step.title)}"), step.spec[:_LONGEST_LINE]
    item.setData(SECOND_LINE, spec)
    item.setData(ASIDE, _mark(step, fit_once))
    item.setData(Qt.ItemDataRole.UserRole, step.is_editable)
    item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, f"{spec} {_mark(step, fit_once)}")
    item.setToolTip(tooltip(f"{tr(step.summary)}\n{spec}"))
    return item
