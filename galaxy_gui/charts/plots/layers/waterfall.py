"""Changes that lead, one after another, from one number to another."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from galaxy_gui.charts.csv_table import Block
from galaxy_gui.charts.greys import hatch
from galaxy_gui.charts.legend import LegendEntry, LegendItem
from galaxy_gui.charts.plots.axes import Axes
from galaxy_gui.charts.plots.marks import MARKS, Marks, named_value
from galaxy_gui.charts.primitives import NO_PEN, layer_colour, pen, text_on
from galaxy_gui.charts.text import CENTRE, RIGHT, TINY
from galaxy_gui.charts.theme import Theme
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Waterfall

_RISE, _FALL = 1, 0
_THICKNESS, _GAP = 0.76, 7


@MARKS.register(Waterfall)
class WaterfallMarks(Marks):
    layer: Waterfall
    level = 1

    @cached_property
    def _ends(self) -> Floats:
        """The total after each line: the first dot, the bars, and the last dot."""
        return self.layer.start + np.cumsum(np.r_[0, self.layer.changes, 0])

    def extent(self) -> tuple[list[Array], list[Array]]:
        return [self._ends], [np.array([-0.4, len(self._ends) - 0.6])]

    def csv_blocks(self) -> Iterator[Block]:
        changes = np.r_[np.nan, self.layer.changes, np.nan]
        yield self.series(tr("Waterfall"), self._ends, np.arange(len(changes), dtype=float), (tr("Change"), changes))

    def legend_items(self, theme: Theme) -> list[LegendItem]:
        pairs = zip(self.layer.names, (_RISE, _FALL), strict=True)
        return [LegendEntry(name, layer_colour(colour, theme)) for name, colour in pairs if name]

    def paint(self, painter: QPainter, axes: Axes, theme: Theme) -> None:
        ends, lanes = (
            axes.x_pixels(self._ends).tolist(),
            axes.y_pixels(np.arange(len(self._ends), dtype=float)).tolist(),
        )
        half = min(abs(lanes[1] - lanes[0]) * _THICKNESS / 2, 14)
        painter.setPen(pen(theme.muted))
        painter.drawLines([QLineF(x, top, x, bottom) for x, top, bottom in zip(ends, lanes, lanes[1:], strict=False)])
        for line, (y, text) in enumerate(zip(lanes, self.layer.texts, strict=True)):
            left, right = sorted((ends[max(line - 1, 0)], ends[line]))
            is_bar = 0 < line < len(ends) - 1
            rise_or_fall = _RISE if is_bar and self.layer.changes[line - 1] > 0 else _FALL
            colour = QColor(layer_colour(rise_or_fall, theme) if is_bar else theme.text)
            painter.setPen(NO_PEN)
            painter.setBrush(colour)
            if is_bar:
                painter.drawRect(box := QRectF(left, y - half, max(right - left, 1), 2 * half))
                hatch(painter, [box & axes.area], layer_colour(rise_or_fall, theme))
            else:
                painter.drawEllipse(QPointF(left, y), 4, 4)
            if abs(lanes[1] - lanes[0]) < 0.8 * TINY.size:
                continue
            room = _GAP + TINY.width(text)
            fits_right, fits_left = right + room <= axes.area.right(), left - room >= axes.area.left()
            if room < right - left and (2 * half > TINY.size or not (fits_right or fits_left)):
                TINY.draw(painter, (left + right) / 2, y, text, text_on(colour), CENTRE)
            elif fits_right:
                TINY.draw(painter, right + _GAP, y, text, theme.text)
            else:
                TINY.draw(painter, left - _GAP, y, text, theme.text, RIGHT)

    def nearest(self, at: QPointF, axes: Axes) -> tuple[float, str] | None:
        line = int(np.abs(axes.y_pixels(np.arange(len(self._ends), dtype=float)) - at.y()).argmin())
        return 8, named_value(axes.y.text(line), self.layer.texts[line])
