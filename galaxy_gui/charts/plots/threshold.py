"""A handle that slides along a curve, and the confusion matrix that it gives."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from galaxy_gui.charts.plots.axes import Axes
from galaxy_gui.charts.primitives import correct_wrong_colours, faded, pen, rounded
from galaxy_gui.charts.text import BODY, CENTRE, RIGHT, SMALL, STRONG, TINY, Style
from galaxy_gui.charts.theme import Theme
from galaxy_gui.core.data.cells import readable_number, short_number
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Threshold
from galaxy_gui.core.views.tables import figure_text

PANEL_WIDTH = 216
_CELL_WIDTH, _CELL_HEIGHT = 68, 44
_PANEL_HEIGHT = 280
_COUNT = Style(14, bold=True)


class ThresholdPick(NamedTuple):
    """Where the handle stands. `is_own` if the model itself decides there; `to_use` if the user asked for a model."""

    label: str
    at: float
    is_own: bool
    to_use: bool = False


class ThresholdHandle:
    def __init__(self, curve: Threshold) -> None:
        """Starts at the least cost, or where the model itself decides, or at the lowest score of at least a half."""
        self.curve = curve
        above = np.where(curve.cutoffs >= 0.5, curve.cutoffs, np.nan)
        self.index = int(np.argmax(curve.cutoffs) if np.isnan(above).all() else np.argmax(above == np.nanmin(above)))
        if curve.costs is not None:
            self.index = int(curve.costs.argmin())
        elif curve.own is not None:
            self.index = curve.own

    @property
    def cutoff(self) -> float:
        return float(self.curve.cutoffs[self.index])

    @property
    def pick(self) -> ThresholdPick:
        """With the shortest threshold that puts the same rows in the class."""
        cutoffs, highest = self.curve.cutoffs, min(self.cutoff, 1.0)
        below = cutoffs[self.index + 1] if self.index + 1 < len(cutoffs) else -1.0
        shortened = (float(np.floor(highest * 10.0**digits) / 10.0**digits) for digits in range(2, 16))
        at = next((each for each in shortened if below < each <= highest), highest)
        return ThresholdPick(self.curve.positive_name, at, self.index == self.curve.own)

    def matrix(self) -> list[list[float]]:
        """Actual classes in rows, the positive one first."""
        curve = self.curve
        hits, alarms = float(curve.true_positives[self.index]), float(curve.false_positives[self.index])
        return [[hits, curve.positives - hits], [alarms, curve.negatives - alarms]]

    def position(self, axes: Axes) -> QPointF:
        return QPointF(float(axes.x_pixels(self.curve.x[self.index])), float(axes.y_pixels(self.curve.y[self.index])))

    def move_near(self, at: QPointF, axes: Axes) -> None:
        distances = (axes.x_pixels(self.curve.x) - at.x()) ** 2 + (axes.y_pixels(self.curve.y) - at.y()) ** 2
        self.index = int(np.nan_to_num(distances, nan=np.inf).argmin())

    def press(self, key: int) -> bool:
        count = len(self.curve.cutoffs)
        page = max(count // 20, 1)
        steps: dict[int, int] = {
            Qt.Key.Key_Left: -1,
            Qt.Key.Key_Down: -1,
            Qt.Key.Key_Right: 1,
            Qt.Key.Key_Up: 1,
            Qt.Key.Key_PageDown: -page,
            Qt.Key.Key_PageUp: page,
            Qt.Key.Key_Home: -count,
            Qt.Key.Key_End: count,
        }
        self.index = min(max(self.index + steps.get(key, 0), 0), count - 1)
        return key in steps

    def paint(self, painter: QPainter, axes: Axes, theme: Theme) -> None:
        at, area = self.position(axes), axes.area
        if not np.isfinite(at.x() + at.y()) or not area.adjusted(-1, -1, 1, 1).contains(at):
            return
        painter.setPen(pen(faded(theme.accent, 0.6), 1, Qt.PenStyle.DotLine))
        painter.drawLines([QLineF(area.left(), at.y(), at.x(), at.y()), QLineF(at.x(), at.y(), at.x(), area.bottom())])
        rounded(painter, QRectF(at.x() - 11, at.y() - 11, 22, 22), 11, faded(theme.accent, 0.2))
        painter.setPen(pen(theme.accent, 2.5))
        painter.setBrush(QColor(theme.surface))
        painter.drawEllipse(at, 5.5, 5.5)

    def paint_panel(self, painter: QPainter, beside: QRectF, theme: Theme, with_hint: bool) -> None:
        left, top = beside.left(), beside.top() + max((beside.height() - _PANEL_HEIGHT) / 2, 0)
        right = left + PANEL_WIDTH
        heading = tr("Threshold: score ≥ {value}", value=short_number(self.pick.at))
        STRONG.draw(
            painter, left, top + 8, heading if np.isfinite(self.cutoff) else tr("Above every score"), theme.text
        )
        if with_hint:
            SMALL.draw(painter, left, top + 25, SMALL.elide(tr("Drag the ring to move it"), PANEL_WIDTH), theme.muted)
        self._paint_matrix(painter, QPointF(right - 2 * _CELL_WIDTH, top + 74), left, theme)
        (hits, misses), (alarms, rejections) = self.matrix()
        shares = (
            (tr("Accuracy"), hits + rejections, hits + misses + alarms + rejections),
            (tr("TP rate (recall)"), hits, hits + misses),
            (tr("FP rate"), alarms, alarms + rejections),
            (tr("Precision"), hits, hits + alarms),
        )
        lines = [(name, figure_text(part / whole if whole else None, ".1%")) for name, part, whole in shares]
        if (costs := self.curve.costs) is not None:
            cost, benefit = map(readable_number, (costs[self.index], costs[0] - costs[self.index]))
            lines = [(tr("Total cost"), cost), (tr("Benefit"), benefit), *lines[1::2]]
        for row, (name, text) in enumerate(lines):
            y = top + 180 + 20 * row
            if y + 4 < beside.bottom():
                BODY.draw(painter, left, y, name, theme.muted)
                STRONG.draw(painter, right, y, text, theme.text, RIGHT)

    def _paint_matrix(self, painter: QPainter, corner: QPointF, left: float, theme: Theme) -> None:
        x, y = corner.x(), corner.y()
        SMALL.draw(painter, x + _CELL_WIDTH, y - 26, tr("Predicted"), theme.muted, CENTRE)
        SMALL.draw_turned(painter, QPointF(left + 6, y + _CELL_HEIGHT), -90, tr("Actual"), theme.muted, CENTRE)
        tags = ((tr("TP"), tr("FN")), (tr("FP"), tr("TN")))
        names = (self.curve.positive_name, self.curve.negative_name)
        for row, (name, counts) in enumerate(zip(names, self.matrix(), strict=True)):
            heading = SMALL.elide(name, _CELL_WIDTH - 4)
            SMALL.draw(painter, x + (row + 0.5) * _CELL_WIDTH, y - 10, heading, theme.text, CENTRE)
            side = QRectF(left + 16, y + row * _CELL_HEIGHT, x - left - 21, _CELL_HEIGHT)
            SMALL.draw_lines(painter, side, SMALL.wrap(name, side.width(), 3), theme.text, RIGHT)
            for column, count in enumerate(counts):
                cell = QRectF(x + column * _CELL_WIDTH, side.top(), _CELL_WIDTH - 2, _CELL_HEIGHT - 2)
                share = min(max(count / (sum(counts) or 1), 0), 1)
                rounded(painter, cell, 5, faded(correct_wrong_colours(theme)[row != column], 0.07 + 0.38 * share))
                middle = cell.center()
                _COUNT.draw(painter, middle.x(), middle.y() - 6, short_number(round(count, 1)), theme.text, CENTRE)
                TINY.draw(painter, middle.x(), middle.y() + 10, tags[row][column], theme.text, CENTRE)
