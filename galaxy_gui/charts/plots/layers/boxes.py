"""Box plots, lying level."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from galaxy_gui.charts.csv_table import Block
from galaxy_gui.charts.legend import LegendEntry, LegendItem
from galaxy_gui.charts.plots.axes import Axes
from galaxy_gui.charts.plots.marks import MARKS, LaneMarks, named_value
from galaxy_gui.charts.primitives import pen, rounded
from galaxy_gui.charts.theme import Theme, mix
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.cells import readable_number
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.views import Boxes

_PARTS = (mark("Lower whisker"), mark("Lower quartile"), mark("Median"), mark("Upper quartile"), mark("Upper whisker"))
_HALF_LANE, _THICKEST = 0.32, 16


@MARKS.register(Boxes)
class BoxMarks(LaneMarks):
    layer: Boxes

    def extent(self) -> tuple[list[Array], list[Array]]:
        layer = self.layer
        return [layer.quartiles.ravel(), layer.means], [layer.centres - 0.4, layer.centres + 0.4]

    def _figures(self) -> list[tuple[str, Array]]:
        return [*zip(map(tr, _PARTS), self.layer.quartiles, strict=True), (tr("Mean"), self.layer.means)]

    def csv_blocks(self) -> Iterator[Block]:
        yield self.series(self.layer.name, self.layer.quartiles[2], self.layer.centres, *self._figures())

    def legend_items(self, theme: Theme) -> list[LegendItem]:
        box = LegendEntry(self.layer.name or tr("Middle half"), self._fill(theme))
        return [box, LegendEntry(tr("Median"), theme.text, "line"), LegendEntry(tr("Mean"), theme.text, "dot")]

    def _fill(self, theme: Theme) -> str:
        return mix(theme.surface, theme.accent, 0.45)

    def paint(self, painter: QPainter, axes: Axes, theme: Theme) -> None:
        layer = self.layer
        middles = axes.y_pixels(layer.centres)
        halves = np.minimum(abs(axes.y_pixels(layer.centres + _HALF_LANE) - middles), _THICKEST)
        places = np.column_stack([middles, halves, *axes.x_pixels(layer.quartiles), axes.x_pixels(layer.means)])
        for box in np.flatnonzero(np.isfinite(places[:, :-1]).all(axis=1)).tolist():
            y, half, first, low, median, high, last, mean = places[box].tolist()
            edge = pen(theme.text, 2) if box == self.picked else pen(theme.accent, 1.2)
            painter.setPen(edge)
            painter.drawLines(
                [QLineF(first, y, last, y), *(QLineF(x, y - half / 2, x, y + half / 2) for x in (first, last))]
            )
            rounded(painter, QRectF(low, y - half, high - low, 2 * half), 1, self._fill(theme), edge)
            painter.setPen(pen(theme.text, 2))
            painter.drawLine(QLineF(median, y - half, median, y + half))
            if np.isfinite(mean):
                painter.setPen(pen(theme.surface))
                painter.setBrush(QColor(theme.text))
                painter.drawEllipse(QPointF(mean, y), 3.2, 3.2)

    def lane_at(self, at: QPointF, axes: Axes) -> int | None:
        sides = np.sort([axes.y_pixels(self.layer.centres + side) for side in (-0.5, 0.5)], axis=0)
        return next(iter(np.flatnonzero((sides[0] <= at.y()) & (at.y() <= sides[1])).tolist()), None)

    def nearest(self, at: QPointF, axes: Axes) -> tuple[float, str] | None:
        if (box := self.lane_at(at, axes)) is None:
            return None
        place = self.layer.describe(box) if self.layer.describe else axes.y.text(self.layer.centres[box])
        lines = (named_value(name, readable_number(values[box])) for name, values in self._figures())
        return 8, "\n".join([place, *lines])
