"""A square to paint points on."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QSizePolicy, QWidget

from galaxy_gui.charts.theme import class_colour
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.i18n import tr

ERASER = -1
_LOW, _SPAN = -0.5, 2.0
_SPRAY, _ERASER_REACH, _STRIDE, _KEY_STEP = 0.05, 0.09, 0.025, 0.05
_MOST_POINTS = 5000
_MOVES = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class Canvas(QWidget):
    """A click puts one point and a drag sprays them. The right button erases. Arrow keys and Space work too."""

    changed = Signal()
    # A click, a drag or a key press is over.
    stroke_ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.points: Floats = np.empty((0, 2))
        self.classes: Array = np.empty(0, int)
        self.brush = 0
        self._place, self._random = np.array([0.5, 0.5]), np.random.default_rng()
        self.setAccessibleName(tr("Canvas"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def set_points(self, points: Floats, classes: Array) -> None:
        self.points, self.classes = points, classes
        self.update()
        self.changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._place = self._from_screen(event.position())
        self._dab(event.buttons(), spray=0)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self._from_screen(event.position())
        if np.linalg.norm(place - self._place) >= _STRIDE:
            self._place = place
            self._dab(event.buttons(), _SPRAY)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.stroke_ended.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (move := _MOVES.get(Qt.Key(event.key()))) is not None:
            self._place = np.clip(self._place + _KEY_STEP * np.array(move), _LOW, _LOW + _SPAN)
            self.update()
        elif event.key() == Qt.Key.Key_Space:
            self._dab(Qt.MouseButton.LeftButton, spray=0)
            self.stroke_ended.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, palette = QPainter(self), self.palette()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(palette.color(QPalette.ColorRole.Mid))
        painter.setBrush(palette.base())
        painter.drawRoundedRect(self._square, 8, 8)
        painter.setClipRect(self._square)
        for mark in (0, 1):
            painter.setPen(palette.color(QPalette.ColorRole.Mid))
            painter.drawLine(self._to_screen(mark, _LOW), self._to_screen(mark, _LOW + _SPAN))
            painter.drawLine(self._to_screen(_LOW, mark), self._to_screen(_LOW + _SPAN, mark))
            painter.setPen(palette.color(QPalette.ColorRole.PlaceholderText))
            painter.drawText(self._to_screen(mark, _LOW) + QPointF(4, -6), f"x = {mark}")
            painter.drawText(self._to_screen(_LOW, mark) + QPointF(6, -4), f"y = {mark}")
        if self.hasFocus():
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(self._to_screen(*self._place), 7, 7)
        painter.setPen(Qt.PenStyle.NoPen)
        for (x, y), code in zip(self.points.tolist(), self.classes.tolist(), strict=True):
            painter.setBrush(QColor(class_colour(code)))
            painter.drawEllipse(self._to_screen(x, y), 3.5, 3.5)

    @property
    def _square(self) -> QRectF:
        side = min(self.width(), self.height()) - 2
        return QRectF((self.width() - side) / 2, (self.height() - side) / 2, side, side)

    def _to_screen(self, x: float, y: float) -> QPointF:
        square = self._square
        return square.bottomLeft() + QPointF(x - _LOW, _LOW - y) * (square.width() / _SPAN)

    def _from_screen(self, position: QPointF) -> Floats:
        offset = (position - self._square.bottomLeft()) * (_SPAN / self._square.width())
        return np.array([offset.x(), -offset.y()]) + _LOW

    def _dab(self, buttons: Qt.MouseButton, spray: float) -> None:
        if self.brush == ERASER or buttons & Qt.MouseButton.RightButton:
            kept = np.linalg.norm(self.points - self._place, axis=1) > _ERASER_REACH
            self.set_points(self.points[kept], self.classes[kept])
        elif len(self.points) < _MOST_POINTS and ((self._place >= _LOW) & (self._place <= _LOW + _SPAN)).all():
            point = self._place + self._random.normal(0, spray, 2)
            self.set_points(np.vstack([self.points, point]), np.append(self.classes, self.brush))
