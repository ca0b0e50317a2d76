"""A loss matrix, typed into a grid that names the classes."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSizePolicy, QWidget

from galaxy_gui import registry
from galaxy_gui.core.data.cells import exact_number
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.options import OptionField
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.specs.spec_text import field_text, parse_value
from galaxy_gui.gui.forms.fields import Editor
from galaxy_gui.gui.widgets.parts import STRETCH, ElidedLabel, clear, column, label, row

_MOST_CLASSES = 6


class LossMatrixEditor(Editor):
    """The grid writes the matrix into `line` as a spec has it. The line shows when no grid suits the classes."""

    is_wide = True

    def __init__(self, field: OptionField) -> None:
        super().__init__(field)
        self._classes: tuple[str, ...] = ()
        self.cells: list[list[QLineEdit]] = []
        self.line = QLineEdit(placeholderText="0,1;5,0")
        self.line.setAccessibleName(tr(field.option.label))
        self.line.textEdited.connect(self.edited)
        self._grid = QGridLayout()
        self._grid.setSpacing(3)
        heading = row(label(tr(field.option.label)), STRETCH, ElidedLabel(tr("actual ↓  answer →"), "muted"))
        self.setLayout(column(heading, self._grid, self.line, spacing=3))

    def value(self) -> Any:
        return parse_value(self.field, self.line.text(), registry.parse)

    def set_value(self, value: Any) -> None:
        self.line.setText(field_text(self.field, value))
        self._make_grid()

    def set_schema(self, schema: Schema) -> None:
        classes = () if schema.class_index is None else schema.target.labels
        self._classes = tuple(classes) if len(classes) <= _MOST_CLASSES else ()
        self._make_grid()

    def _losses(self) -> list[Any]:
        """A row for each class, or none if the line holds something else."""
        count = len(self._classes)
        try:
            losses = list(self.value() or 1 - np.eye(count))
        except SpecError:
            return []
        return losses if list(map(len, losses)) == [count] * count else []

    def _make_grid(self) -> None:
        clear(self._grid)
        self.cells = [[QLineEdit(exact_number(loss)) for loss in losses] for losses in self._losses()]
        self.line.setVisible(not self.cells)
        for number, (actual, cells) in enumerate(zip(self._classes, self.cells, strict=False), start=1):
            heading = ElidedLabel(actual, "muted")
            heading.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self._place(heading, 0, number)
            self._place(ElidedLabel(actual), number, 0)
            for place, (answer, cell) in enumerate(zip(self._classes, cells, strict=True), start=1):
                cell.setAccessibleName(tr("Loss of answering {answer} for {actual}", answer=answer, actual=actual))
                cell.setAlignment(Qt.AlignmentFlag.AlignCenter)
                cell.textEdited.connect(self._read_grid)
                self._place(cell, number, place)

    def _place(self, widget: QWidget, number: int, place: int) -> None:
        """The columns share the width equally, whatever they hold."""
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._grid.addWidget(widget, number, place)

    def _read_grid(self) -> None:
        rows = (",".join(cell.text().strip().replace(",", ".") or "0" for cell in cells) for cells in self.cells)
        self.line.setText(";".join(rows))
        self.edited.emit()
