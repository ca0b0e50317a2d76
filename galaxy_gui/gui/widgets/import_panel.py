"""How a file was read, with a control to change each setting."""

import csv
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QSizePolicy, QSpinBox, QWidget

from galaxy_gui.core.i18n import mark, mark_as, tr
from galaxy_gui.core.options import option_fields
from galaxy_gui.core.specs.spec_text import value_text
from galaxy_gui.formats import Reading, ReadOptions
from galaxy_gui.formats.code_pages import ENCODINGS
from galaxy_gui.gui.widgets.parts import STRETCH, column, combo_box, label, panel, row, tool_button, tooltip

Choices = Sequence[tuple[object, str]]
Control = QComboBox | QSpinBox | QLineEdit

_CHOICES: dict[str, Choices] = {
    "sheet": (),
    "encoding": [(name, name.upper()) for name in ENCODINGS],
    "separator": [
        (",", mark("Comma")),
        (";", mark("Semicolon")),
        ("\t", mark_as("separator", "Tab")),
        ("|", mark("Bar")),
        (" ", mark("Spaces")),
    ],
    "quote": [('"', mark("Double")), ("'", mark("Single")), ("", mark("None"))],
    "decimal": [(".", mark("Point")), (",", mark("Comma"))],
    "header": [(True, mark("Yes")), (False, mark("No"))],
    "day_first": [(True, mark("Day first")), (False, mark("Month first"))],
    "layout": [("table", mark("Table")), ("baskets", mark("Baskets")), ("pairs", mark("Pairs"))],
}
_ORDER = (
    *("sheet", "encoding", "separator", "quote", "first_row", "header"),
    *("decimal", "missing", "day_first", "first_year", "layout"),
)
# These leave the columns' names alone, so the types given by name still hold.
_KEEP_NAMES = ("decimal", "missing", "day_first", "first_year")


class ImportPanel(QWidget):
    """`changed` carries every override, to read the file again with. The panel itself reads nothing."""

    changed = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._overrides: dict[str, object] = {}
        self._cells: dict[str, QWidget] = {}
        self.controls: dict[str, Control] = {}
        options = {field.name: field.option for field in option_fields(ReadOptions)}
        for name in _ORDER:
            title = tr(options[name].label)
            control = self.controls[name] = self._control(name, title)
            control.setToolTip(tooltip(tr(options[name].help)))
            # In a narrow pane the controls give way. They also share one height.
            control.setMinimumWidth(56)
            control.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
            self._cells[name] = panel(column(label(title, "muted"), control, spacing=2))
        self.reset_button = tool_button(tr("Detect again"), "arrow-counter-clockwise", lambda: self._emit({}))
        self._reset_cell = panel(column(STRETCH, self.reset_button))
        self._lines = row(*self._cells.values(), self._reset_cell), row()
        self.setLayout(column(*(row(line, STRETCH) for line in self._lines), spacing=4))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.show_reading(None)

    def show_reading(self, reading: Reading | None) -> None:
        """Only the settings that apply to the file are shown. With none, the panel takes no room."""
        self._overrides = dict(reading.overrides) if reading else {}
        for name, control in self.controls.items():
            value = None if reading is None else getattr(reading.settings, name)
            if name == "missing" and reading is not None and reading.settings.decimal is not None:
                value = value or ()
            self._cells[name].setHidden(value is None)
            with QSignalBlocker(control):
                if isinstance(control, QSpinBox):
                    control.setValue(min(value or 1, control.maximum()))
                elif isinstance(control, QLineEdit):
                    control.setText(value_text(tuple(value or ())))
                elif reading is not None and name == "sheet":
                    _fill(control, [(sheet, sheet) for sheet in reading.sheets], value)
                else:
                    _fill(control, [(choice, tr(text)) for choice, text in _CHOICES[name]], value)
        self._reset_cell.setVisible(bool(self._overrides))
        self._wrap()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._wrap()
        super().resizeEvent(event)

    def _wrap(self) -> None:
        """Settings that do not fit on the first line go on a second."""
        used = 0
        for cell in (*self._cells.values(), self._reset_cell):
            used += 0 if cell.isHidden() else cell.sizeHint().width() + self._lines[0].spacing()
            for line in self._lines:
                line.removeWidget(cell)
            self._lines[used > self.width()].addWidget(cell)

    def _control(self, name: str, title: str) -> Control:
        if name in _CHOICES:
            box = combo_box(title, 12 if name == "sheet" else 2)
            if name != "sheet":
                box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.activated.connect(lambda: self._change(name, box.currentData()))
            return box
        if name == "missing":
            line = QLineEdit()
            line.setMaximumWidth(96)
            line.setAccessibleName(title)
            line.editingFinished.connect(partial(self._change_codes, line))
            return line
        spin = QSpinBox(minimum=1, maximum=99_999)
        spin.setKeyboardTracking(False)
        spin.setMaximumWidth(64)
        spin.setAccessibleName(title)
        spin.valueChanged.connect(partial(self._change, name))
        return spin

    def _change_codes(self, line: QLineEdit) -> None:
        if line.isModified():
            line.setModified(False)
            codes = next(csv.reader([line.text()], skipinitialspace=True), [])
            self._change("missing", tuple(filter(None, map(str.strip, codes))))

    def _change(self, name: str, value: object) -> None:
        # What was said of one sheet's rows and columns does not hold for another.
        kept = {} if name == "sheet" else dict(self._overrides)
        if name not in _KEEP_NAMES:
            kept.pop("types", None)
        self._emit(kept | {name: value})

    def _emit(self, overrides: dict[str, object]) -> None:
        self._overrides = overrides
        self._reset_cell.setVisible(bool(overrides))
        self.changed.emit(dict(overrides))


def _fill(box: QComboBox, choices: Choices, current: object) -> None:
    """A value that is not among the usual choices joins them."""
    texts = dict(choices)
    texts.setdefault(current, str(current).upper())
    box.clear()
    for value, text in texts.items():
        box.addItem(text, value)
    box.setCurrentIndex(list(texts).index(current))
