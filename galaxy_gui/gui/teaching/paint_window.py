"""Making a data set: start from a generated shape, or paint points."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QFormLayout, QSlider, QSpinBox, QWidget

from galaxy_gui.api.shapes import CLASS_NAMES, SHAPES, generate, plane_data
from galaxy_gui.charts.theme import class_colour
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.side_window import SideWindow
from galaxy_gui.gui.style import icon
from galaxy_gui.gui.teaching.canvas import ERASER, Canvas
from galaxy_gui.gui.widgets.parts import STRETCH, button, column, combo_box, label, panel, row
from galaxy_gui.workspace.state import DataState


class PaintWindow(SideWindow):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, tr("Make or paint data"), QSize(770, 520))
        self._seed = 1
        self.canvas, self.shape, self.brush = Canvas(), combo_box(tr("Shape")), combo_box(tr("Brush"))
        for key, shape in SHAPES.items():
            self.shape.addItem(tr(shape.title), key)
        for code in range(len(CLASS_NAMES)):
            swatch = QPixmap(12, 12)
            swatch.fill(QColor(class_colour(code)))
            self.brush.addItem(QIcon(swatch), tr("Class {number}", number=code + 1), code)
        self.brush.addItem(icon("eraser"), tr("Eraser"), ERASER)
        self.rows, self.noise = (
            QSpinBox(minimum=4, maximum=2000, value=200),
            QSlider(Qt.Orientation.Horizontal),
        )
        self.noise.setMaximum(40)
        self.is_regression = QCheckBox(tr("Predict y from x"))
        self._count = label(look="muted")
        self.use = button(tr("Use this data"), self._use, primary=True)
        self.set_content(row(self._side(), self.canvas, spacing=10))
        self.add_key("Ctrl+Return", self.use.click)
        self.shape.activated.connect(self._choose_shape)
        self.rows.valueChanged.connect(self._generate)
        self.noise.valueChanged.connect(self._generate)
        self.brush.activated.connect(lambda: setattr(self.canvas, "brush", self.brush.currentData()))
        self.canvas.changed.connect(self._count_points)
        self._choose_shape()
        self.show()

    def escape(self) -> None:
        """A stray key must not throw away what was painted."""

    def _side(self) -> QWidget:
        form = QFormLayout()
        for name, control in ((tr("Shape"), self.shape), (tr("Rows"), self.rows), (tr("Noise"), self.noise)):
            control.setAccessibleName(name)
            form.addRow(label(name), control)
        empty = partial(self.canvas.set_points, np.empty((0, 2)), np.empty(0, int))
        generating = (
            label(tr("Start from a shape"), "heading"),
            form,
            button(tr("Draw again"), self._redraw, "shuffle"),
        )
        hint = label(tr("Click for one point, drag to spray. The right button erases."), "muted", wrap=True)
        painting = (label(tr("Paint"), "heading"), self.brush, hint, button(tr("Clear"), empty, "trash"))
        side = panel(
            column(*generating, label(), *painting, STRETCH, self.is_regression, self._count, self.use, margin=10),
            "card",
        )
        side.setFixedWidth(240)
        return side

    def _choose_shape(self) -> None:
        self.noise.setValue(round(100 * SHAPES[self.shape.currentData()].noise))
        self._generate()

    def _redraw(self) -> None:
        self._seed += 1
        self._generate()

    def _generate(self) -> None:
        data = generate(self.shape.currentData(), self.rows.value(), self.noise.value() / 100, self._seed)
        has_classes = data.schema.target.is_categorical
        self.is_regression.setChecked(not has_classes)
        classes = data.target if has_classes else np.zeros(len(data), int)
        self.canvas.set_points(np.column_stack(data.columns[:2]), classes)

    def _count_points(self) -> None:
        self._count.setText(tr_n("{n} row", "{n} rows", len(self.canvas.points)))
        self.use.setEnabled(len(self.canvas.points) > 0)

    def _use(self) -> None:
        classes = None if self.is_regression.isChecked() else self.canvas.classes
        data = plane_data(self.canvas.points, classes, "painted")
        self.session.open(tr("Opening {name}", name=data.name), lambda: DataState(source=data))
        self.close()
