"""The options that a search varies, picked by their labels, each with its values."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.options import OptionField
from galaxy_gui.core.specs.option_paths import NestedOption, find_option, reachable_options
from galaxy_gui.core.specs.spec_text import field_text, split_outside_quotes, words
from galaxy_gui.gui.forms.fields import Editor
from galaxy_gui.gui.widgets.parts import STRETCH, column, combo_box, discard, label, row, tool_button, tooltip
from galaxy_gui.reports.reference import option_help


class SearchRow(QWidget):
    """One option and the values to try for it."""

    edited = Signal()
    removed = Signal()

    def __init__(self, path: str, listing: str) -> None:
        super().__init__()
        self.path = path
        self._options: Mapping[str, NestedOption] = {}
        self.option, self.values = combo_box(tr("Option"), 6), QLineEdit(listing)
        self.values.setAccessibleName(tr("Values to try"))
        self.values.setCursorPosition(0)
        self.remove = tool_button(tr("Remove"), "x", self.removed.emit)
        self.setLayout(column(row(self.option, self.remove, spacing=2), self.values, spacing=2))
        self.option.activated.connect(self._choose)
        self.values.textEdited.connect(self.edited)

    def offer(self, options: Mapping[str, NestedOption]) -> None:
        self._options = options
        self.option.clear()
        for path, option in options.items():
            self.option.addItem(option.label, path)
        if self.path in options:
            self.values.setToolTip(tooltip(option_help(options[self.path].field)))
        else:
            self.option.addItem(self.path, self.path)
        self.option.setCurrentIndex(self.option.findData(self.path))

    def text(self) -> str:
        values = [value.strip() for value in split_outside_quotes(self.values.text(), ",".__eq__) if value.strip()]
        if not values or any(len(words(value)) > 1 for value in values):
            raise SpecError(
                tr("Give the values of {option} with commas between them.", option=self.option.currentText())
            )
        return f"{self.path}={','.join(values)}"

    def _choose(self) -> None:
        if self.option.currentData() != self.path and self.option.currentData() in self._options:
            self.path = self.option.currentData()
            self.values.setText(_usual_listing(self._options[self.path]))
            self.values.setCursorPosition(0)
            self.edited.emit()


class SearchEditor(Editor):
    """Its value is the search as a spec has it, such as "k=1,3 normalize=true,false"."""

    is_wide = True

    def __init__(self, field: OptionField) -> None:
        super().__init__(field)
        self.rows: list[SearchRow] = []
        # A spec's own text stands until a row is edited.
        self._given: str | None = ""
        self._member: Algorithm | None = None
        self._options: dict[str, NestedOption] = {}
        self._list = column(spacing=6)
        self.add = tool_button(tr("Add option"), "plus", self._add, show_text=True)
        self._hint = label(tr("With none, the first numeric option is varied."), "muted", wrap=True)
        self.setLayout(column(row(label(tr(field.option.label)), STRETCH, self.add), self._list, self._hint, spacing=3))

    def value(self) -> str:
        return " ".join(each.text() for each in self.rows) if self._given is None else self._given

    def set_value(self, value: str) -> None:
        for each in list(self.rows):
            self._drop(each)
        self._given, self._member = value, None
        try:
            listed = words(value)
        except SpecError:
            listed = [value]
        for path, _, listing in (word.partition("=") for word in listed):
            self._append(path, listing)

    def set_member(self, member: Algorithm) -> None:
        was_edited, self._member = self._member is not None and self._member != member, member
        earlier, self._options = self._options, reachable_options(member)
        for each in list(self.rows):
            try:
                each.path = find_option(member, each.path).path
            except SpecError:
                # The options of a learner that the user has just replaced go with it.
                if was_edited and each.path in earlier:
                    self._drop(each)
                    self._given = None
        self._refresh()

    def _unused(self) -> list[NestedOption]:
        used = {each.path for each in self.rows}
        unused = (option for path, option in self._options.items() if option.is_enabled and path not in used)
        return sorted(unused, key=lambda option: option.field.option.advanced)

    def _refresh(self) -> None:
        for each in self.rows:
            others = {other.path for other in self.rows} - {each.path}
            each.offer({path: option for path, option in self._options.items() if path not in others})
        self._hint.setVisible(not self.rows)
        self.add.setEnabled(bool(self._unused()))

    def _append(self, path: str, listing: str) -> None:
        added = SearchRow(path, listing)
        added.option.installEventFilter(self)
        added.edited.connect(self._changed)
        added.removed.connect(partial(self._remove, added))
        self.rows.append(added)
        self._list.addWidget(added)

    def _drop(self, dropped: SearchRow) -> None:
        self.rows.remove(dropped)
        self._list.removeWidget(dropped)
        discard(dropped)

    def _add(self) -> None:
        option = self._unused()[0]
        self._append(option.path, _usual_listing(option))
        self._changed()

    def _remove(self, removed: SearchRow) -> None:
        self._drop(removed)
        self._changed()

    def _changed(self) -> None:
        self._given = None
        self._refresh()
        self.edited.emit()


def _usual_listing(option: NestedOption) -> str:
    return ", ".join(field_text(option.field, value) for value in option.usual_values())
