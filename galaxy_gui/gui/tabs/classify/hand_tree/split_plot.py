"""The scatter plot on which a split is drawn."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter, QPolygonF

from galaxy_gui.algorithms.classify.trees.by_hand.splits import Split, label_name
from galaxy_gui.charts.drawing import Drag
from galaxy_gui.charts.plots.plot import PlotDrawing
from galaxy_gui.charts.primitives import clipped, faded, pen
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.views import PlotView
from galaxy_gui.core.wording import sentences
from galaxy_gui.reports.data.scatter import scatter

_MOST_POINTS = 10_000
_MOST_CORNERS = 30
# In square pixels. A corner that cuts off less is the hand's tremor.
_SMALLEST_CORNER = 30
_ARROWS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_KEY_PIXELS = 4


def split_plot(rows: Dataset, x: str, y: str) -> PlotView:
    schema, sample = rows.schema, ""
    if len(rows) > _MOST_POINTS:
        sample = tr("A random {shown} of the {count} rows.", shown=_MOST_POINTS, count=len(rows))
        rows = rows.take(some_rows(len(rows), _MOST_POINTS))
    view = scatter(rows, x, y, schema.target.name)
    if schema[x].is_coded:
        hint = tr("Click a label to set it against the rest.")
    else:
        hint = sentences(tr("Click to move the threshold."), "" if schema[y].is_coded else tr("Drag to draw a region."))
    return replace(view, caption=sentences(hint, sample, view.caption))


class SplitDrawing(PlotDrawing):
    """Shades the "yes" side of `split`. A click, an arrow key or a drag proposes another, once rows are plotted."""

    proposed = Signal(object)

    schema = Schema(())
    split: Split | None = None
    _stroke: tuple[QPointF, ...] = ()

    @property
    def _names(self) -> tuple[str, str]:
        return self.view.x.title, self.view.y.title

    def paint(self, painter: QPainter) -> None:
        super().paint(painter)
        with clipped(painter, self.area):
            painter.setPen(pen(self.theme.accent, 1.6))
            painter.setBrush(faded(self.theme.accent, 0.1))
            painter.drawPolygon(QPolygonF(list(self._stroke) or self._outline()))

    def _outline(self) -> list[QPointF]:
        split, axes, beyond = self.split, self.axes, self.area.adjusted(-4, -4, 4, 4)
        if split is None or split.names != self._names[: len(split.names)]:
            return []
        if split.corners:
            return [QPointF(float(axes.x_pixels(x)), float(axes.y_pixels(y))) for x, y in split.corners]
        if split.label is not None:
            left, right = axes.x_pixels(split.label_code(self.schema) + np.array([-0.5, 0.5])).tolist()
        elif split.has_threshold:
            left, right = beyond.left(), float(axes.x_pixels(split.threshold).clip(beyond.left(), beyond.right()))
        else:
            return []
        top, bottom = beyond.top(), beyond.bottom()
        return [QPointF(left, top), QPointF(right, top), QPointF(right, bottom), QPointF(left, bottom)]

    def _values(self, at: QPointF) -> tuple[float, float]:
        """With no more digits than tell one pixel from the next."""
        here, beside = self.to_plane(at), self.to_plane(at + QPointF(1, 1))
        pairs = self.x.values(np.array([here.x(), beside.x()])), self.y.values(np.array([here.y(), beside.y()]))
        x, y = (round(float(own), -math.floor(math.log10(abs(near - own) or 1))) for own, near in pairs)
        return x, y

    def click(self, at: QPointF, double: bool) -> None:
        if double or not self.area.contains(at) or not self.view.layers:
            super().click(at, double)
        elif self.view.x.labels:
            self._propose_label(min(max(round(self._values(at)[0]), 0), len(self.view.x.labels) - 1))
        else:
            self.proposed.emit(Split(self._names[:1], self._values(at)[0]))

    def _propose_label(self, code: int) -> None:
        """A second click on a label goes back to a branch for each."""
        is_again = self.split is not None and self.split.label_code(self.schema) == code
        label = None if is_again else label_name(self.schema[self._names[0]], code)
        self.proposed.emit(Split(self._names[:1], label=label))

    def press(self, key: int) -> bool:
        if key not in _ARROWS or self.split is None or self.split.names != self._names[:1]:
            return False
        if self.view.x.labels:
            self._propose_label((self.split.label_code(self.schema) + _ARROWS[key]) % len(self.view.x.labels))
        else:
            x = float(self.axes.x_pixels(self.split.threshold)) + _KEY_PIXELS * _ARROWS[key]
            self.click(QPointF(x, self.area.center().y()), False)
        return True

    def grab(self, at: QPointF) -> Drag | None:
        if self.view.x.labels or self.view.y.labels or not self.view.layers:
            return None
        self._stroke = (at,)
        return self._draw

    def _draw(self, at: QPointF, done: bool) -> None:
        stroke = (*self._stroke, at)
        self._stroke = () if done else stroke
        self.redrawn.emit()
        if done:
            corners = _simplified(np.array([(point.x(), point.y()) for point in stroke]))
            if len(corners) < 3:
                # A straight drag is the diagonal of a rectangle.
                first = stroke[0]
                corners = np.array([(first.x(), first.y()), (at.x(), first.y()), (at.x(), at.y()), (first.x(), at.y())])
            self.proposed.emit(Split(self._names, corners=tuple(self._values(QPointF(*each)) for each in corners)))


def _simplified(points: Floats) -> Floats:
    """Visvalingam's method: drop the corner that cuts off the least, again and again. A thin shape leaves none."""
    points = points[:: len(points) // 1000 + 1]
    while len(points) >= 3:
        (ax, ay), (bx, by) = ((np.roll(points, step, axis=0) - points).T for step in (1, -1))
        areas = abs(ax * by - ay * bx) / 2
        if areas.min() >= _SMALLEST_CORNER and len(points) <= _MOST_CORNERS:
            break
        points = np.delete(points, areas.argmin(), axis=0)
    x, y = points.T
    area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    return points if area > 4 * np.hypot(np.ptp(x), np.ptp(y)) else points[:0]
