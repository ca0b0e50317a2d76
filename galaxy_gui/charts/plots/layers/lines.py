"""Curves, thinned to what the pixels can show."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from galaxy_gui.charts.csv_table import Block
from galaxy_gui.charts.greys import line_pen, paint_marker
from galaxy_gui.charts.legend import LegendEntry, LegendItem
from galaxy_gui.charts.plots.axes import Axes
from galaxy_gui.charts.plots.marks import MARKS, REACH, Marks, named_value
from galaxy_gui.charts.primitives import faded, layer_colour, pen
from galaxy_gui.charts.style import applied_style
from galaxy_gui.charts.theme import Theme, grey_code
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Line

_FEW, _NEVER_THINNED = 2000, 200
_MOST_SEGMENTS, _MOST_BOLD_LINKS = 20_000, 60
_MARKER_GAP, _MOST_SPACED, _MOST_MARKED_LINES = 56, 60, 12


@MARKS.register(Line)
class LineMarks(Marks):
    layer: Line
    overhang = 4

    @cached_property
    def _has_many_links(self) -> bool:
        """Many separate links, which must not hide the points that they join."""
        return int(np.isnan(self.layer.x).sum()) > _MOST_BOLD_LINKS

    @property
    def level(self) -> int:  # type: ignore[override]
        return 1 if self._has_many_links else 4

    def extent(self) -> tuple[list[Array], list[Array]]:
        return [self.layer.x], [self.layer.y, *(self.layer.band or ())]

    def _dashes(self) -> Qt.PenStyle:
        return Qt.PenStyle.DashLine if self.layer.dashed else Qt.PenStyle.SolidLine

    def _colour(self, theme: Theme) -> str:
        """In greyscale, a class's curve that has the plot to itself is the solid one."""
        code, layers = self.layer.colour, self.view.layers
        if code and applied_style().greyscale and all(isinstance(each, Line) for each in layers):
            code = code if any(each.colour not in (None, code) for each in self.same_type()) else 0
        return layer_colour(code, theme)

    def csv_blocks(self) -> Iterator[Block]:
        low, high = self.layer.band or (None, None)
        yield self.series(self.layer.name, self.layer.x, self.layer.y, (tr("Low"), low), (tr("High"), high))

    def legend_items(self, theme: Theme) -> list[LegendItem]:
        entry = LegendEntry(self.layer.name, self._colour(theme), "curve", self._dashes())
        return [entry] if self.layer.name else []

    @cached_property
    def _runs_one_way(self) -> bool:
        x = self.layer.x
        return bool((x[1:] >= x[:-1]).all() or (x[1:] <= x[:-1]).all())

    def _trace(self, axes: Axes, values: Floats) -> tuple[Floats, Floats]:
        """The pixels to join."""
        x = self.layer.x
        if len(x) > _FEW and self._runs_one_way:
            order = np.s_[:: 1 if x[0] <= x[-1] else -1]
            x, values = _column_extremes(x[order], values[order], axes)
        x, y = axes.x_pixels(x), axes.y_pixels(values)
        if len(x) <= _NEVER_THINNED:
            return x, y
        moved = (np.diff(np.floor(x), prepend=np.nan) != 0) | (np.diff(np.floor(y), prepend=np.nan) != 0)
        # The last point before a break, or the end, is kept too.
        moved |= np.isnan(np.append(x[1:] + y[1:], np.nan))
        kept = np.flatnonzero(moved)[:: 1 + np.count_nonzero(moved) // _MOST_SEGMENTS]
        return x[kept], y[kept]

    def paint(self, painter: QPainter, axes: Axes, theme: Theme) -> None:
        colour = self._colour(theme)
        if self.layer.band:
            (x, low), (x_back, high) = (self._trace(axes, side) for side in self.layer.band)
            x, y = np.concatenate([x, x_back[::-1]]), np.concatenate([low, high[::-1]])
            known = np.isfinite(x + y)
            painter.fillPath(pg.arrayToQPath(x[known], y[known]), faded(colour, 0.16))
        x, y = self._trace(axes, self.layer.y)
        known = np.isfinite(x + y)
        # Qt takes seconds to stroke one wide path that crosses itself thousands of times.
        if self._has_many_links or (np.abs(np.diff(y[known])).sum() > 12 * axes.area.height() and len(x) > 400):
            painter.setPen(pen(faded(colour, 0.45 if self._has_many_links else 1), 1, self._dashes()))
            ends = np.column_stack([x[:-1], y[:-1], x[1:], y[1:]])[known[:-1] & known[1:]]
            painter.drawLines([QLineF(*segment) for segment in ends.tolist()])
        elif known.any():
            path = pg.arrayToQPath(np.where(known, x, np.nan), y, connect="finite")
            painter.strokePath(path, line_pen(colour, self.layer.dashed))
        beside = np.pad(known, 1)
        dotted = (
            known if self.layer.markers and len(self.layer.x) <= _NEVER_THINNED else known & ~beside[:-2] & ~beside[2:]
        )
        if (code := grey_code(colour)) is not None and not self._has_many_links:
            spots = zip(x[dotted].tolist(), y[dotted].tolist(), strict=True)
            is_told_apart = self.layer.name or len(self.same_type()) <= _MOST_MARKED_LINES
            for centre in [*spots] or (_spaced(x, y, code) if is_told_apart else ()):
                paint_marker(painter, QPointF(*centre), 3.2, colour)
            return
        painter.setPen(pen(theme.surface))
        painter.setBrush(QColor(colour))
        for centre in zip(x[dotted].tolist(), y[dotted].tolist(), strict=True):
            painter.drawEllipse(QPointF(*centre), 3.6, 3.6)

    def nearest(self, at: QPointF, axes: Axes) -> tuple[float, str] | None:
        """Near any part of the curve, the values of its nearest point."""
        x, y = self._trace(axes, self.layer.y)
        if not np.isfinite(x + y).any():
            return None
        x, y = x - at.x(), y - at.y()
        run, rise = np.nan_to_num(np.diff(x, append=x[-1])), np.nan_to_num(np.diff(y, append=y[-1]))
        along = (-(x * run + y * rise) / np.maximum(run**2 + rise**2, 1e-12)).clip(0, 1)
        distance = float(np.nanmin(np.hypot(x + along * run, y + along * rise)))
        if distance > REACH:
            return None
        index = np.nanargmin((axes.x_pixels(self.layer.x) - at.x()) ** 2 + (axes.y_pixels(self.layer.y) - at.y()) ** 2)
        values = ((axes.x, self.layer.x[index]), (axes.y, self.layer.y[index]))
        lines = [self.layer.name, *(named_value(scale.axis.title, scale.text(value)) for scale, value in values)]
        return distance, "\n".join(filter(None, lines))


def _spaced(x: Floats, y: Floats, code: int) -> list[tuple[float, float]]:
    """Places for markers, evenly along a line. Each class starts elsewhere, so that lines on one path both show."""
    along = np.nan_to_num(np.hypot(np.diff(x, prepend=x[:1]), np.diff(y, prepend=y[:1]))).cumsum()
    length = along.max(initial=0)
    gap = max(_MARKER_GAP, length / _MOST_SPACED)
    places = np.arange(gap * (0.2 + code * 0.382 % 0.8), length, gap)
    return [*zip(*(np.interp(places, along, side).tolist() for side in (x, y)), strict=True)] if len(places) else []


def _column_extremes(x: Floats, values: Floats, axes: Axes) -> tuple[Floats, Floats]:
    """The first, lowest, highest and last value in each column of pixels: no spike is lost."""
    shares = np.linspace(axes.window.left(), axes.window.right(), int(axes.area.width()) + 1)
    edges = np.searchsorted(x, np.sort(axes.x.values(shares)))
    first, last = max(edges[0] - 1, 0), min(edges[-1] + 1, len(x))
    x, values = x[first:last], values[first:last]
    if len(x) <= _FEW:
        return x, values
    starts = np.unique(np.append(edges - first, 0).clip(0, len(x) - 1))
    ends = np.append(starts[1:], len(x)) - 1
    values = np.where(np.isinf(values), np.nan, values)
    low, high = np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)
    falling = values[ends] < values[starts]
    heights = [values[starts], np.where(falling, high, low), np.where(falling, low, high), values[ends]]
    return np.column_stack([x[starts], x[starts], x[ends], x[ends]]).ravel(), np.column_stack(heights).ravel()
