"""An editor for each type of option."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidgetItem, QSpinBox, QWidget

from galaxy_gui import registry
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.options import OptionField, Picks
from galaxy_gui.core.schema import Attribute, Schema
from galaxy_gui.core.specs.spec_text import field_text, parse_value
from galaxy_gui.gui.widgets.parts import button, combo_box, literal, row
from galaxy_gui.gui.widgets.popup import SearchPopup

_LARGEST_SPIN = 2**31 - 1


class Editor(QWidget):
    """`edited` comes only from the user. `value` raises a SpecError if what is typed will not do."""

    edited = Signal()
    # Whether the editor takes the form's whole width and needs no label beside it.
    is_wide = False

    def __init__(self, field: OptionField) -> None:
        super().__init__()
        self.field = field

    def value(self) -> Any:
        raise NotImplementedError

    def set_value(self, value: Any) -> None:
        raise NotImplementedError

    def set_schema(self, schema: Schema) -> None:
        """The data that the algorithm will get."""

    def set_member(self, member: Algorithm) -> None:
        """The algorithm that another option of the same form holds."""

    @property
    def has_advanced(self) -> bool:
        return self.field.option.advanced

    def show_advanced(self, shown: bool) -> None:
        """For an editor that holds a form of its own."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Scrolling the form must not change whichever option passes under the pointer.
        if event.type() is QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False

    def _hold(self, control: QWidget) -> None:
        control.setAccessibleName(tr(self.field.option.label))
        control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        control.installEventFilter(self)
        self.setFocusProxy(control)
        self.setLayout(row(control))


class SwitchEditor(Editor):
    is_wide = True

    def __init__(self, field: OptionField) -> None:
        super().__init__(field)
        self.box = QCheckBox(literal(tr(field.option.label)))
        self.box.clicked.connect(self.edited)
        self._hold(self.box)

    def value(self) -> bool:
        return self.box.isChecked()

    def set_value(self, value: bool) -> None:
        self.box.setChecked(value)


class ChoiceEditor(Editor):
    """For declared choices, or for one of the data's attributes."""

    def __init__(self, field: OptionField) -> None:
        super().__init__(field)
        self.box = combo_box(tr(field.option.label), 6)
        self._offer([(tr(choice), choice) for choice in field.choices])
        self.box.activated.connect(self.edited)
        self._hold(self.box)

    def value(self) -> str | None:
        chosen: str | None = self.box.currentData()
        return chosen

    def set_value(self, value: str | None) -> None:
        if value is not None and self.box.findData(value) < 0:
            self.box.addItem(value, value)
        self.box.setCurrentIndex(0 if value is None else self.box.findData(value))

    def set_schema(self, schema: Schema) -> None:
        if self.field.option.picks is not None:
            value = self.value()
            self._offer(
                [("", ""), *((name, name) for name in _offered_names(self.field, schema))][self.field.optional :]
            )
            self.set_value(value)

    def _offer(self, entries: list[tuple[str, str]]) -> None:
        self.box.clear()
        for text, value in [*([(tr("none"), None)] if self.field.optional else []), *entries]:
            self.box.addItem(text, value)


class CountEditor(Editor):
    def __init__(self, field: OptionField) -> None:
        super().__init__(field)
        option, self.box = field.option, QSpinBox()
        lowest = option.minimum if option.above is None else option.above + 1
        highest = option.maximum if option.below is None else option.below - 1
        self.box.setRange(
            int(-_LARGEST_SPIN if lowest is None else max(lowest, -_LARGEST_SPIN)),
            int(_LARGEST_SPIN if highest is None else min(highest, _LARGEST_SPIN)),
        )
        self.box.setMinimumWidth(60)
        self._value = 0
        self.box.valueChanged.connect(self._spun)
        self._hold(self.box)

    def value(self) -> int:
        return self._value

    def set_value(self, value: int) -> None:
        # A pasted seed may be larger than the box can show. It is kept as given.
        with QSignalBlocker(self.box):
            self.box.setValue(max(-_LARGEST_SPIN, min(value, _LARGEST_SPIN)))
        self._value = value

    def _spun(self, value: int) -> None:
        self._value = value
        self.edited.emit()


class TextEditor(Editor):
    """Numbers, lists and tables are typed as in a spec."""

    def __init__(self, field: OptionField) -> None:
        super().__init__(field)
        blank = tr("auto") if field.option.automatic else tr("none")
        self.line = QLineEdit(placeholderText=blank if field.optional else "")
        self.line.textEdited.connect(self.edited)
        self._is_plain = field.item is str and not field.depth
        self._hold(self.line)

    def value(self) -> Any:
        text = self.line.text()
        if self.field.optional and text.strip() in ("", self.line.placeholderText()):
            return None
        if self.field.item is float and not self.field.depth:
            text = text.replace(",", ".")
        return text if self._is_plain else parse_value(self.field, text, registry.parse)

    def set_value(self, value: Any) -> None:
        self.line.setText("" if value is None else value if self._is_plain else field_text(self.field, value))
        self.line.setCursorPosition(0)


class AttributesEditor(Editor):
    """Several of the data's attributes, ticked in a list that can be searched."""

    def __init__(self, field: OptionField) -> None:
        super().__init__(field)
        self._chosen: tuple[str, ...] | None = ()
        self._names: list[str] = []
        self.button = button("", self._open)
        self.button.setMinimumWidth(60)
        self._hold(self.button)

    def value(self) -> tuple[str, ...] | None:
        return self._chosen

    def set_value(self, value: tuple[str, ...] | None) -> None:
        self._chosen = value
        text = tr_n("{n} attribute", "{n} attributes", len(value)) if value else tr("Choose…")
        self.button.setText(literal(value[0][:18] if value and len(value) == 1 else text))

    def set_schema(self, schema: Schema) -> None:
        self._names = _offered_names(self.field, schema)

    def _open(self) -> None:
        popup = SearchPopup(self.button, tr("Search the attributes"))
        chosen = set(self._chosen or ())
        for name in dict.fromkeys([*self._names, *(self._chosen or ())]):
            popup.add(name, name).setCheckState(Qt.CheckState.Checked if name in chosen else Qt.CheckState.Unchecked)
        popup.picked.connect(self._toggle)
        popup.open()

    def _toggle(self, item: QListWidgetItem) -> None:
        name, chosen = item.text(), self._chosen or ()
        item.setCheckState(Qt.CheckState.Unchecked if name in chosen else Qt.CheckState.Checked)
        self.set_value(tuple(other for other in chosen if other != name) if name in chosen else (*chosen, name))
        self.edited.emit()


def _offered_names(field: OptionField, schema: Schema) -> list[str]:
    if field.option.picks is Picks.CLASS_LABEL:
        return list(schema.target.labels) if schema.has_classes else []
    suits: dict[Picks | None, Callable[[Attribute], bool]] = {
        Picks.NUMERIC_ATTRIBUTE: lambda attribute: not attribute.is_coded,
        Picks.CATEGORICAL_ATTRIBUTE: lambda attribute: attribute.is_categorical,
    }
    return [attribute.name for attribute in filter(suits.get(field.option.picks), schema)]


def editor_for(field: OptionField) -> Editor:
    """For any option but algorithms, a search or a loss matrix."""
    if field.option.picks is Picks.FILE:
        return TextEditor(field)
    if field.option.picks is not None and field.depth == 1:
        return AttributesEditor(field)
    if field.depth:
        return TextEditor(field)
    if field.choices or field.option.picks is not None:
        return ChoiceEditor(field)
    if field.item is bool and not field.optional:
        return SwitchEditor(field)
    return CountEditor(field) if field.item is int and not field.optional else TextEditor(field)
