"""A grid that is a scatter matrix: its plots touch, and share the axes along its left and its foot."""

import math
from dataclasses import replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from galaxy_gui.charts.drawing import WHOLE
from galaxy_gui.charts.plots.axes import Axes, AxesStyle
from galaxy_gui.charts.plots.marks import marks_of
from galaxy_gui.charts.plots.plot import PlotDrawing
from galaxy_gui.charts.text import TINY
from galaxy_gui.charts.theme import LIGHT
from galaxy_gui.core.views import PlotGrid

# The room for titles and gaps, and the most for the ticks' texts at the left and at the foot.
_TITLES, _WIDEST_TICKS, _DEEPEST_TICKS = 26, 76, 54


def is_matrix(view: PlotGrid) -> bool:
    """As many rows as columns, and one x axis down each column."""
    plots, columns = view.plots, view.columns or 0
    titles = [plot.x.title for plot in plots]
    is_square = columns > 1 and len(plots) == columns**2 and len(set(titles)) == columns
    has_points = any(marks.is_scatter for plot in plots[:2] for marks in marks_of(plot))
    return is_square and has_points and titles == titles[:columns] * columns


class Matrix:
    """Whatever is on the diagonal, the ticks there are those of the other plots in its row and column."""

    def __init__(self, view: PlotGrid) -> None:
        self._side = side = math.isqrt(len(view.plots))
        self._x = [PlotDrawing(view.plots[at + side * (at == 0)], LIGHT).x for at in range(side)]
        self._y = [PlotDrawing(view.plots[side * at + (at == 0)], LIGHT).y for at in range(side)]
        widths = [math.ceil(TINY.widest(text for _, text in y.ticks(0, 1, 200, 20))) for y in self._y]
        depth = max((width for y, width in zip(self._y, widths, strict=True) if y.axis.labels), default=0)
        self.left = _TITLES + min(max(*widths, 20), _WIDEST_TICKS)
        self.bottom = _TITLES + min(max(depth, 11), _DEEPEST_TICKS)

    def _edges(self, index: int) -> tuple[bool, bool]:
        """Whether a plot is in the first column, and in the last row."""
        return index % self._side == 0, index // self._side == self._side - 1

    def with_margins(self, index: int, cell: QRectF) -> QRectF:
        first, last = self._edges(index)
        return cell.adjusted(self.left * (not first), 0, self.left, self.bottom * last)

    def _axes_style(self, index: int) -> AxesStyle:
        first, last = self._edges(index)
        return AxesStyle(True, last, first, framed=True, left=self.left * first + 2, bottom=self.bottom * last + 1)

    def fit_in(self, index: int, plot: PlotDrawing) -> None:
        plot.axes_style = self._axes_style(index)
        if index % (self._side + 1) == 0:
            plot.x, plot.axes_style = self._x[index % self._side], replace(plot.axes_style, y_text=False)

    def paint_corner_ticks(self, painter: QPainter, first: PlotDrawing) -> None:
        Axes(first.x, self._y[0], WHOLE, first.body, self._axes_style(0)).paint_text(painter, first.theme)
