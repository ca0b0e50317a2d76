"""Telling series apart without colour. Each class has a grey, and that grey has its own dash, marker and hatching."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from galaxy_gui.charts.primitives import pen, text_on
from galaxy_gui.charts.theme import LIGHT, grey_code

_INK = "#1e1e1e"
# Lengths of line and gap, in widths of the line. The counts of dashes and markers share no factor.
_DASHES = ((), (4, 2), (1, 1.5), (6, 1.5, 1, 1.5), (9, 3), (4, 1.5, 1, 1.5, 1, 1.5), (2, 3.5))
_THIN_DASHES = (2, 2)
_STAR = [
    (np.sin(turn) * reach, -np.cos(turn) * reach)
    for turn, reach in zip(np.arange(10) * np.pi / 5, [1.5, 0.65] * 5, strict=True)
]
# Corners, for a radius of 1. The first is a circle.
_MARKERS: tuple[list[tuple[float, float]], ...] = (
    [],
    [(0, -1.35), (1.25, 0.85), (-1.25, 0.85)],
    [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    [(0, -1.35), (1.1, 0), (0, 1.35), (-1.1, 0)],
    [(0, 1.35), (1.25, -0.85), (-1.25, -0.85)],
    _STAR,
    [(-1.35, 0), (0.85, -1.25), (0.85, 1.25)],
    [(1.35, 0), (-0.85, -1.25), (-0.85, 1.25)],
)
# Three greys can be told apart as they are. Further ones get lines that run in these directions.
_SOLID_GREYS = 3
_HATCHES = (((1, -1),), ((1, 1),), ((1, 0),), ((1, 1), (1, -1)), ((0, 1),), ((1, 0), (0, 1)), ())
_HATCH_GAP = 5


def line_pen(colour: str, is_dashed: bool) -> QPen:
    """For a class's line. One that is dashed in colour too is thin."""
    if (code := grey_code(colour)) is None:
        return pen(colour, 1.4, Qt.PenStyle.DashLine) if is_dashed else pen(colour, 2)
    stroke = pen(_INK, 0.8 if is_dashed else 1.4)
    if dashes := _THIN_DASHES if is_dashed else _DASHES[code % len(_DASHES)]:
        stroke.setDashPattern(dashes)
    return stroke


def paint_marker(painter: QPainter, at: QPointF, radius: float, colour: QColor | str) -> None:
    """In the shape that goes with a class's grey."""
    corners = _MARKERS[(grey_code(QColor(colour).name()) or 0) % len(_MARKERS)]
    painter.setPen(pen(_INK, min(0.7, radius / 4)))
    painter.setBrush(QColor(colour))
    if corners:
        painter.drawPolygon([at + QPointF(*corner) * radius for corner in corners])
    else:
        painter.drawEllipse(at, radius, radius)


def hatch(painter: QPainter, boxes: Iterable[QRectF], colour: str) -> None:
    """Over boxes that are filled with a class's grey. Other programs draw Qt's own patterns as blots."""
    if (code := grey_code(colour)) is None or code < _SOLID_GREYS:
        return
    directions = _HATCHES[(code - _SOLID_GREYS) % len(_HATCHES)]
    painter.save()
    painter.setPen(pen(LIGHT.surface if text_on(QColor(colour)) == LIGHT.surface else _INK, 0.7))
    painter.drawLines([line for box in boxes for direction in directions for line in _lines(box, *direction)])
    painter.restore()


def _lines(box: QRectF, run: int, rise: int) -> list[QLineF]:
    left, top, width, height = box.x(), box.y(), box.width(), box.height()
    if not rise:
        return [QLineF(left, top + y, left + width, top + y) for y in np.arange(2, height, _HATCH_GAP - 1).tolist()]
    if not run:
        return [QLineF(left + x, top, left + x, top + height) for x in np.arange(2, width, _HATCH_GAP - 1).tolist()]
    edge, lines = top if rise > 0 else top + height, []
    for x in np.arange(1 - height, width, _HATCH_GAP).tolist():
        first, last = max(0, -x), min(height, width - x)
        lines.append(QLineF(left + x + first, edge + rise * first, left + x + last, edge + rise * last))
    return lines
