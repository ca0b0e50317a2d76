"""Making a data set: start from a generated shape, or paint points."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QColor, QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QFormLayout, QSlider, QSpinBox, QWidget

from galaxy_gui.api.shapes import CLASS_NAMES, SHAPES, generate, plane_data
from galaxy_gui.charts.theme import class_colour
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.side_window import SideWindow
from galaxy_gui.gui.style import icon
from galaxy_gui.gui.teaching.canvas import ERASER, Canvas
from galaxy_gui.gui.widgets.parts import STRETCH, button, card, combo_box, label, refill, row
from galaxy_gui.workspace.state import DataState

_NAME = "painted"


@dataclass(frozen=True, eq=False)
class _Picture:
    """One version of the canvas. `painted` is the user's latest work by hand, up to this version."""

    points: Floats
    classes: Array
    painted: DataState | None
    is_by_hand: bool


class PaintWindow(SideWindow):
    """What is painted by hand is set aside in the session at once, so it is saved and recovered like other work."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, tr("Make or paint data"), QSize(770, 520))
        self._seed = 1
        self._pictures: list[_Picture] = []
        self._undone: list[_Picture] = []
        self._painted: DataState | None = None
        self.canvas, self.shape, self.brush = Canvas(), combo_box(tr("Shape")), combo_box(tr("Brush"))
        refill(self.shape, {key: tr(shape.title) for key, shape in SHAPES.items()})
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
        self._undo_button = button(tr("Undo"), self._undo, "arrow-u-up-left")
        self.set_content(row(self._side(), self.canvas, spacing=10))
        self.add_key("Ctrl+Return", self.use.click)
        self.add_undo_keys(self._undo, self._redo)
        self.canvas.stroke_ended.connect(self._end_stroke)
        self.shape.activated.connect(self._choose_shape)
        self.rows.valueChanged.connect(self._generate)
        self.noise.valueChanged.connect(self._generate)
        self.brush.activated.connect(lambda: setattr(self.canvas, "brush", self.brush.currentData()))
        self.canvas.changed.connect(self._count_points)
        self._choose_shape()
        self.show()

    def escape(self) -> None:
        """A stray key must not throw away what was painted."""

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        if self._painted is not None:
            self.session.said.emit(tr("Your work on “{name}” is under File > Earlier data.", name=_NAME))

    def _side(self) -> QWidget:
        form = QFormLayout()
        for name, control in ((tr("Shape"), self.shape), (tr("Rows"), self.rows), (tr("Noise"), self.noise)):
            control.setAccessibleName(name)
            form.addRow(label(name), control)
        clear = button(tr("Clear"), lambda: self._replace(np.empty((0, 2)), np.empty(0, int)), "trash")
        generating = (
            label(tr("Start from a shape"), "heading"),
            form,
            button(tr("Draw again"), self._redraw, "shuffle"),
        )
        hint = label(tr("Click for one point, drag to spray. The right button erases."), "muted", wrap=True)
        painting = (label(tr("Paint"), "heading"), self.brush, hint, row(self._undo_button, clear))
        side = card(*generating, label(), *painting, STRETCH, self.is_regression, self._count, self.use, margin=10)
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
        self._replace(np.column_stack(data.columns[:2]), classes)

    def _replace(self, points: Floats, classes: Array) -> None:
        # A drag of the slider makes many shapes, which are one thing to undo.
        if self._pictures and not self._pictures[-1].is_by_hand:
            self._pictures.pop()
        self._add(_Picture(points, classes, self._painted, is_by_hand=False))

    def _end_stroke(self) -> None:
        points = self.canvas.points
        if not np.array_equal(points, self._pictures[-1].points):
            self._add(_Picture(points, self.canvas.classes, self._state() if len(points) else None, is_by_hand=True))

    def _add(self, picture: _Picture) -> None:
        self._pictures.append(picture)
        self._undone.clear()
        self._show_picture()

    def _undo(self) -> None:
        if len(self._pictures) > 1:
            self._undone.append(self._pictures.pop())
            self._show_picture()

    def _redo(self) -> None:
        if self._undone:
            self._pictures.append(self._undone.pop())
            self._show_picture()

    def _show_picture(self) -> None:
        picture = self._pictures[-1]
        self.canvas.set_points(picture.points, picture.classes)
        self._undo_button.setEnabled(len(self._pictures) > 1)
        self._keep(picture.painted)

    def _keep(self, painted: DataState | None) -> None:
        if painted is not self._painted:
            self.session.set_aside(painted, instead_of=self._painted)
            self._painted = painted

    def _count_points(self) -> None:
        self._count.setText(tr_n("{n} row", "{n} rows", len(self.canvas.points)))
        self.use.setEnabled(len(self.canvas.points) > 0)

    def _state(self) -> DataState:
        classes = None if self.is_regression.isChecked() else self.canvas.classes
        return DataState(source=plane_data(self.canvas.points, classes, _NAME))

    def _use(self) -> None:
        # What was painted stays set aside if a shape has taken its place on the canvas.
        state, session, draft = self._state(), self.session, self._painted if self._pictures[-1].is_by_hand else None
        self._painted = None
        session.open(tr("Opening {name}", name=_NAME), lambda: state, lambda: session.set_aside(None, instead_of=draft))
        self.close()
