"""Reference lines across a plot."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPainter

from galaxy_gui.charts.csv_table import Block
from galaxy_gui.charts.legend import LegendEntry, LegendItem
from galaxy_gui.charts.plots.axes import Axes
from galaxy_gui.charts.plots.marks import MARKS, Marks
from galaxy_gui.charts.primitives import pen
from galaxy_gui.charts.theme import Theme
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.views import Guide

_DASHES = (Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine, Qt.PenStyle.DashDotDotLine)


@MARKS.register(Guide)
class GuideMarks(Marks):
    layer: Guide
    level = 3

    def extent(self) -> tuple[list[Array], list[Array]]:
        x, y = ([] if value is None else [np.array([value], float)] for value in (self.layer.x, self.layer.y))
        return x, y

    def _dashes(self) -> Qt.PenStyle:
        names = list(dict.fromkeys(layer.name for layer in self.same_type()))
        return _DASHES[names.index(self.layer.name) % len(_DASHES)]

    def csv_blocks(self) -> Iterator[Block]:
        if self.layer.name:
            x, y = (np.array([np.nan if value is None else value]) for value in (self.layer.x, self.layer.y))
            yield self.series(self.layer.name, x, y)

    def legend_items(self, theme: Theme) -> list[LegendItem]:
        return [LegendEntry(self.layer.name, theme.text, "line", self._dashes())] if self.layer.name else []

    def paint(self, painter: QPainter, axes: Axes, theme: Theme) -> None:
        area = axes.area
        painter.setPen(pen(theme.text if self.layer.name else theme.muted, 1.2, self._dashes()))
        if self.layer.x is not None and area.left() <= (x := float(axes.x_pixels(self.layer.x))) <= area.right():
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
        if self.layer.y is not None and area.top() <= (y := float(axes.y_pixels(self.layer.y))) <= area.bottom():
            painter.drawLine(QLineF(area.left(), y, area.right(), y))
