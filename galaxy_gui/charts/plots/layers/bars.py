"""Stacked bars, upright or level."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from galaxy_gui.charts.csv_table import Block
from galaxy_gui.charts.greys import hatch
from galaxy_gui.charts.legend import LegendEntry, LegendItem
from galaxy_gui.charts.plots.axes import Axes
from galaxy_gui.charts.plots.marks import MARKS, LaneMarks, named_value
from galaxy_gui.charts.primitives import NO_PEN, layer_colour, pen, rounded, text_on
from galaxy_gui.charts.text import CENTRE, RIGHT, TINY
from galaxy_gui.charts.theme import Theme
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Bars

_MOST_IN_TIP = 12


@MARKS.register(Bars)
class BarMarks(LaneMarks):
    layer: Bars

    @cached_property
    def _heights(self) -> Floats:
        return np.nan_to_num(np.atleast_2d(np.asarray(self.layer.heights, float)), posinf=0, neginf=0)

    @cached_property
    def _tops(self) -> Floats:
        """Where each piece ends. Negative pieces stack away from zero on their own side."""
        heights = self._heights
        return np.where(heights < 0, heights.clip(max=0).cumsum(axis=0), heights.clip(min=0).cumsum(axis=0))

    @cached_property
    def _sides(self) -> Floats:
        return self.layer.centres + np.array([[-0.5], [0.5]]) * self.layer.width

    def length_axis(self) -> Literal["x", "y"]:
        return "x" if self.layer.horizontal else "y"

    def has_whole_x(self) -> bool:
        """Whether each upright bar stands for one whole number."""
        return not self.layer.horizontal and bool(np.all(self.layer.width == 1)) and not (self.layer.centres % 1).any()

    def _whiskers(self) -> Floats:
        return self._heights.sum(axis=0) + np.array([[-1], [1]]) * self.layer.errors

    def extent(self) -> tuple[list[Array], list[Array]]:
        lengths = [np.zeros(1), self._tops.ravel(), *([] if self.layer.errors is None else self._whiskers())]
        return (lengths, [*self._sides]) if self.layer.horizontal else ([*self._sides], lengths)

    def _colour(self, series: int, theme: Theme) -> str:
        if self.layer.colours:
            return layer_colour(self.layer.colours[series], theme)
        return layer_colour(series, theme) if self.layer.names else theme.accent

    def csv_blocks(self) -> Iterator[Block]:
        layer = self.layer
        is_binned = not (self.view.y if layer.horizontal else self.view.x).labels
        widths = np.broadcast_to(layer.width, layer.centres.shape) if is_binned else None
        for index, heights in enumerate(np.atleast_2d(layer.heights)):
            x, y = (heights, layer.centres) if layer.horizontal else (layer.centres, heights)
            name = layer.names[index] if layer.names else ""
            yield self.series(name, x, y, (tr("Bar width"), widths), (tr("Error"), layer.errors))

    def legend_items(self, theme: Theme) -> list[LegendItem]:
        return [LegendEntry(name, self._colour(series, theme)) for series, name in enumerate(self.layer.names) if name]

    def _side_pixels(self, axes: Axes) -> Floats:
        return np.sort((axes.y_pixels if self.layer.horizontal else axes.x_pixels)(self._sides), axis=0)

    def _length_pixels(self, axes: Axes, values: Floats) -> Floats:
        """A logarithmic axis has no zero, so there a bar starts at the edge."""
        if self.layer.horizontal:
            return np.nan_to_num(axes.x_pixels(values), nan=axes.area.left())
        return np.nan_to_num(axes.y_pixels(values), nan=axes.area.bottom())

    def _shown(self, sides: Floats, axes: Axes) -> Array:
        """The bars in view; of those that share a pixel, the longest."""
        area = axes.area
        first, last = (area.top(), area.bottom()) if self.layer.horizontal else (area.left(), area.right())
        bars = np.flatnonzero((sides[1] >= first) & (sides[0] <= last))
        if len(bars) <= last - first:
            return bars
        bars = bars[np.argsort(-np.abs(self._heights[:, bars]).sum(axis=0), kind="stable")]
        return bars[np.unique(np.floor(sides[0, bars]), return_index=True)[1]]

    def _boxes(self, sides: Floats, ends: Floats) -> list[QRectF]:
        low, high = ends.min(axis=0), ends.max(axis=0)
        across, along = (sides[0], np.maximum(sides[1] - sides[0], 1)), (low, high - low)
        (x, width), (y, height) = (along, across) if self.layer.horizontal else (across, along)
        return [QRectF(*box) for box in np.column_stack([x, y, width, height]).tolist()]

    def paint(self, painter: QPainter, axes: Axes, theme: Theme) -> None:
        sides = self._side_pixels(axes)
        shown = self._shown(sides, axes)
        wide = sides[1] - sides[0] > 4
        sides = np.where(wide, np.rint(sides) + np.array([[0], [-1]]), np.floor(sides))
        tops, heights = self._tops[:, shown], self._heights[:, shown]
        ends = np.stack([self._length_pixels(axes, tops - heights), self._length_pixels(axes, tops)])
        # Whole pixels leave no seams between pieces. Near zero they would hide a short bar.
        ends = np.where(np.abs(ends - ends[0, :1]) > 3, np.rint(ends), ends)
        painter.setPen(NO_PEN)
        for series in np.flatnonzero(heights.any(axis=1)).tolist():
            drawn = np.flatnonzero(heights[series])
            painter.setBrush(QColor(self._colour(series, theme)))
            painter.drawRects(boxes := self._boxes(sides[:, shown[drawn]], ends[:, series, drawn]))
            hatch(painter, (box & axes.area for box in boxes), self._colour(series, theme))
            if self.layer.piece_text and len(heights) > 1:
                self._paint_pieces(painter, boxes, heights[series, drawn], self._colour(series, theme))
        if self.layer.errors is not None:
            self._paint_errors(painter, axes, sides, shown[np.isfinite(self.layer.errors[shown])], theme)
        elif len(heights) == 1 and self._stands_alone():
            self._paint_values(painter, self._boxes(sides[:, shown], ends[:, 0]), heights[0], axes.area, theme)
        if self.picked is not None:
            tops = self._length_pixels(axes, np.append(self._tops[:, self.picked], 0))
            box = self._boxes(sides[:, [self.picked]], tops[:, None])[0]
            rounded(painter, box, 1, None, pen(theme.text, 2))

    def _paint_pieces(self, painter: QPainter, boxes: list[QRectF], values: Floats, ground: str) -> None:
        for box, text in zip(boxes, map(self.layer.piece_text.format, values.tolist()), strict=True):
            if box.height() >= TINY.size and TINY.width(text) + 4 <= box.width():
                TINY.draw(painter, box.center().x(), box.center().y(), text, text_on(QColor(ground)), CENTRE)
        painter.setPen(NO_PEN)

    def _stands_alone(self) -> bool:
        """Level bars of a ranking, with no other bars beside them."""
        return self.layer.horizontal and len(self.same_type()) == 1

    def _paint_values(self, painter: QPainter, boxes: list[QRectF], values: Floats, area: QRectF, theme: Theme) -> None:
        """Inside the right end of a bar that is long enough, and otherwise after it or, for want of room, before it."""
        inside = text_on(QColor(self._colour(0, theme)))
        for box, value in zip(boxes, values.tolist(), strict=True):
            text, y = f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}", box.center().y()
            text = self.layer.piece_text.format(value) or text
            if box.height() < TINY.size:
                return
            if TINY.width(text) + 10 <= box.width():
                TINY.draw(painter, box.right() - 5, y, text, inside, RIGHT)
            elif box.right() + 5 + TINY.width(text) <= area.right():
                TINY.draw(painter, box.right() + 5, y, text, theme.muted)
            else:
                TINY.draw(painter, box.left() - 5, y, text, theme.muted, RIGHT)

    def _paint_errors(self, painter: QPainter, axes: Axes, sides: Floats, shown: Array, theme: Theme) -> None:
        lows, highs = self._length_pixels(axes, self._whiskers()[:, shown]).tolist()
        painter.setPen(pen(theme.text, 1.2))
        for (first, last), low, high in zip(sides[:, shown].T.tolist(), lows, highs, strict=True):
            middle, cap = (first + last) / 2, min((last - first) / 4, 5)
            caps = [(middle - cap, end, middle + cap, end) for end in (low, high)]
            for a, b, c, d in [(middle, low, middle, high), *caps]:
                painter.drawLine(QLineF(b, a, d, c) if self.layer.horizontal else QLineF(a, b, c, d))

    def lane_at(self, at: QPointF, axes: Axes) -> int | None:
        sides, position = self._side_pixels(axes), at.y() if self.layer.horizontal else at.x()
        bars = np.flatnonzero((sides[0] - 0.5 <= position) & (position <= sides[1] + 0.5))
        return int(bars[np.abs(self._heights[:, bars]).sum(axis=0).argmax()]) if len(bars) else None

    def nearest(self, at: QPointF, axes: Axes) -> tuple[float, str] | None:
        bar = self.lane_at(at, axes)
        if bar is None:
            return None
        across, along = (axes.y, axes.x) if self.layer.horizontal else (axes.x, axes.y)
        describe = self.layer.describe
        place = describe(bar) if describe else named_value(across.axis.title, across.text(self.layer.centres[bar]))
        heights = self._heights[:, bar]
        total = short_number(heights.sum())
        if self.layer.errors is not None:
            total += f" ± {short_number(self.layer.errors[bar])}"
        lines = [place, named_value(along.axis.title, total)]
        if len(self.layer.names) > 1:
            largest = np.sort(np.argsort(-np.abs(heights), kind="stable")[:_MOST_IN_TIP])
            lines += [named_value(self.layer.names[at], short_number(heights[at])) for at in largest if heights[at]]
        return 8, "\n".join(lines)
