"""Editors for options that are algorithms: one of them, or a list."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QListWidget, QWidget

from galaxy_gui import registry
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.options import OptionField
from galaxy_gui.core.schema import Schema
from galaxy_gui.gui.forms.fields import Editor
from galaxy_gui.gui.forms.picker import AlgorithmPicker, choose_algorithm
from galaxy_gui.gui.widgets.parts import STRETCH, column, label, literal, row, tool_button, tooltip

_MOST_LINES = 5


class AlgorithmForm(QWidget):
    """What these editors need of a member's form. `OptionsForm` hands one in, since it holds these editors in turn."""

    edited = Signal()

    @property
    def has_advanced(self) -> bool:
        raise NotImplementedError

    def algorithm(self) -> Algorithm:
        raise NotImplementedError

    def set_algorithm(self, algorithm: Algorithm) -> None:
        raise NotImplementedError

    def set_schema(self, schema: Schema) -> None:
        raise NotImplementedError

    def show_advanced(self, shown: bool) -> None:
        raise NotImplementedError


class MemberEditor(Editor):
    """A picker with the chosen algorithm's form under it."""

    is_wide = True

    def __init__(self, field: OptionField, form: AlgorithmForm) -> None:
        super().__init__(field)
        assert issubclass(field.item, Algorithm)
        self._family = field.item.family
        self.picker, self.form = AlgorithmPicker(self._family), form
        self.picker.setAccessibleName(tr(field.option.label))
        self.form.setContentsMargins(10, 0, 0, 4)
        self.picker.chosen.connect(self._choose)
        self.form.edited.connect(self._member_edited)

    @property
    def has_advanced(self) -> bool:
        return super().has_advanced or self.form.has_advanced

    def show_advanced(self, shown: bool) -> None:
        self.form.show_advanced(shown)

    def set_schema(self, schema: Schema) -> None:
        self.form.set_schema(schema)

    def _show_member(self, member: Algorithm | None) -> None:
        self.picker.setVisible(member is not None)
        self.form.setVisible(member is not None)
        if member is not None:
            self.picker.show_algorithm(type(member))
            self.form.set_algorithm(member)

    def _choose(self, member: Algorithm) -> None:
        self._show_member(member)
        self._member_edited()

    def _member_edited(self) -> None:
        self.edited.emit()


class NestedEditor(MemberEditor):
    """An option that is one algorithm. If it may be left out, its label is a tick box."""

    def __init__(self, field: OptionField, form: AlgorithmForm) -> None:
        super().__init__(field, form)
        self._is_given, self.box = True, None
        if field.optional:
            self.box = QCheckBox(literal(tr(field.option.label)))
            self.box.clicked.connect(self._switch)
        self.setLayout(column(self.box or label(tr(field.option.label)), self.picker, self.form, spacing=4))

    def value(self) -> Algorithm | None:
        return self.form.algorithm() if self._is_given else None

    def set_value(self, value: Algorithm | None) -> None:
        self._is_given = value is not None
        if self.box is not None:
            self.box.setChecked(self._is_given)
        self._show_member(value)

    def _switch(self, is_given: bool) -> None:
        self.set_value((self.field.default or registry.algorithms(self._family)[0]()) if is_given else None)
        self.edited.emit()


class ListEditor(MemberEditor):
    """An option that is a list of algorithms. Only the selected member shows its form."""

    def __init__(self, field: OptionField, form: AlgorithmForm) -> None:
        super().__init__(field, form)
        self._members: list[Algorithm] = []
        self.list = QListWidget()
        self.list.setAccessibleName(tr(field.option.label))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._select)
        self.add = tool_button(tr("Add"), "plus", self._offer)
        self.remove = tool_button(tr("Remove"), "minus", self._remove)
        self.up = tool_button(tr("Move up"), "arrow-up", partial(self._move, -1))
        self.down = tool_button(tr("Move down"), "arrow-down", partial(self._move, 1))
        heading = row(label(tr(field.option.label)), STRETCH, self.add, self.remove, self.up, self.down, spacing=0)
        self.setLayout(column(heading, self.list, self.picker, self.form, spacing=4))

    def value(self) -> tuple[Algorithm, ...] | None:
        members = list(self._members)
        if members:
            members[self.list.currentRow()] = self.form.algorithm()
        return None if self.field.optional and not members else tuple(members)

    def set_value(self, value: tuple[Algorithm, ...] | None) -> None:
        self._members = list(value or ())
        self._fill(self.list.currentRow())

    def _fill(self, selected: int) -> None:
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addItems([""] * len(self._members))
            for position in range(len(self._members)):
                self._describe(position)
            self.list.setCurrentRow(min(max(selected, 0), len(self._members) - 1))
        lines = min(len(self._members), _MOST_LINES)
        self.list.setFixedHeight(max(0, lines * self.list.sizeHintForRow(0)) + 2 * self.list.frameWidth() + 4)
        self._show_selected()

    def _describe(self, position: int) -> None:
        item, spec = self.list.item(position), self._members[position].spec
        item.setText(f"{position + 1}. {spec}")
        item.setToolTip(tooltip(spec))

    def _show_selected(self) -> None:
        position, count = self.list.currentRow(), len(self._members)
        self._show_member(self._members[position] if count else None)
        self.remove.setEnabled(count > (0 if self.field.optional or not self.field.default else 1))
        self.up.setEnabled(position > 0)
        self.down.setEnabled(position < count - 1)

    def _select(self) -> None:
        # A value that would not do is dropped with the form that held it, and its error with it.
        self._show_selected()
        self.edited.emit()

    def _member_edited(self) -> None:
        # The last valid member stands in the list, while `value` reports what is wrong.
        with suppress(SpecError):
            self._members[self.list.currentRow()] = self.form.algorithm()
            self._describe(self.list.currentRow())
        self.edited.emit()

    def _offer(self) -> None:
        choose_algorithm(self.list, self._family, self._add)

    def _add(self, member: Algorithm) -> None:
        self._members.append(member)
        self._rearranged(len(self._members) - 1)

    def _remove(self) -> None:
        del self._members[self.list.currentRow()]
        self._rearranged(self.list.currentRow())

    def _move(self, offset: int) -> None:
        position = self.list.currentRow()
        self._members.insert(position + offset, self._members.pop(position))
        self._rearranged(position + offset)

    def _rearranged(self, selected: int) -> None:
        self._fill(selected)
        self.edited.emit()
