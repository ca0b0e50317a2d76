"""What a plot asks of each of its layers, and the two simplest: guides and regions."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from galaxy_gui.charts.ink import Shading, channels, pen, raster
from galaxy_gui.charts.legend import Entry, Key, class_entries
from galaxy_gui.charts.plots.axes import Axes
from galaxy_gui.charts.theme import Theme, class_colour
from galaxy_gui.core.arrays import Array
from galaxy_gui.core.cells import short_number
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Guide, PlotView, Points, Regions, Selection

REACH = 9
_FEWEST_PIXELS = 600
# At full strength, colours turn muddy on a dark ground and the points are lost in them.
_ON_DARK = 0.65
_DASHES = (Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine, Qt.PenStyle.DashDotDotLine)


class Marks:
    """Layers of a higher `level` are painted over the others, and asked first about the pointer."""

    level = 0

    def __init__(self, layer: Any, view: PlotView) -> None:
        self.layer, self.view = layer, view

    def extent(self) -> tuple[list[Array], list[Array]]:
        """The values that the x axis and the y axis must hold."""
        return [], []

    def keys(self, theme: Theme) -> list[Key]:
        return []

    def remarks(self) -> list[str]:
        """For the end of the legend."""
        return []

    def paint(self, painter: QPainter, axes: Axes, theme: Theme) -> None:
        raise NotImplementedError

    def nearest(self, at: QPointF, axes: Axes) -> tuple[float, str] | None:
        """The distance to the mark under the pointer, and its tooltip."""
        return None

    def pick(self, at: QPointF, axes: Axes) -> Selection | None:
        return None

    def pick_next(self, step: int, axes: Axes) -> Selection | None:
        """The mark after the picked one, or for a `step` of -1 the one before."""
        return None


def named_value(name: str, value: str) -> str:
    return f"{name}: {value}" if name else value


class GuideMarks(Marks):
    layer: Guide
    level = 3

    def extent(self) -> tuple[list[Array], list[Array]]:
        x, y = ([] if value is None else [np.array([value], float)] for value in (self.layer.x, self.layer.y))
        return x, y

    def _dashes(self) -> Qt.PenStyle:
        names = list(dict.fromkeys(layer.name for layer in self.view.layers if isinstance(layer, Guide)))
        return _DASHES[names.index(self.layer.name) % len(_DASHES)]

    def keys(self, theme: Theme) -> list[Key]:
        return [Entry(self.layer.name, theme.text, "line", self._dashes())] if self.layer.name else []

    def paint(self, painter: QPainter, axes: Axes, theme: Theme) -> None:
        area = axes.area
        painter.setPen(pen(theme.text if self.layer.name else theme.muted, 1.2, self._dashes()))
        if self.layer.x is not None and area.left() <= (x := float(axes.x_pixels(self.layer.x))) <= area.right():
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
        if self.layer.y is not None and area.top() <= (y := float(axes.y_pixels(self.layer.y))) <= area.bottom():
            painter.drawLine(QLineF(area.left(), y, area.right(), y))


class RegionMarks(Marks):
    layer: Regions

    def keys(self, theme: Theme) -> list[Key]:
        return class_entries(self.layer.names) if self.layer.names else [self.shading()]

    def shading(self) -> Shading:
        """That of the points on it, if they are shaded, so that a colour means one value."""
        for layer in self.view.layers:
            if isinstance(layer, Points) and layer.shades is not None:
                return Shading.over(layer.shades, layer.shade_title)
        return Shading.over(self.layer.values, tr("Predicted"))

    def _box(self, axes: Axes) -> QRectF:
        """From the lowest values to the highest, so its height is usually negative."""
        left, right = axes.across(np.array([0, 1] if axes.x.start < axes.x.end else [1, 0]))
        bottom, top = axes.down(np.array([0, 1] if axes.y.start < axes.y.end else [1, 0]))
        return QRectF(left, bottom, right - left, top - bottom)

    def paint(self, painter: QPainter, axes: Axes, theme: Theme) -> None:
        values, strength, box = self.layer.values.T, self.layer.strength, self._box(axes)
        if not values.size:
            return
        known = np.isfinite(values)
        if self.layer.names:
            known &= values >= 0
            palette = channels([class_colour(code) for code in range(len(self.layer.names))])
            colours = palette[np.where(known, values, 0).astype(int)]
            opacity = 0.3 if strength is None else 0.15 + 0.23 * np.nan_to_num(strength.T).clip(0, 1)
        else:
            colours, opacity = self.shading().colours(values), 0.6
        flips = np.s_[:: 1 if box.height() > 0 else -1, :: 1 if box.width() > 0 else -1]
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        picture = raster(colours[flips], (opacity * known)[flips] * (_ON_DARK if theme.is_dark else 1))
        # Enlarged smoothly, the few cells of categories would run into each other.
        wider, taller = (
            math.ceil(_FEWEST_PIXELS / cells) if scale.axis.labels else 1
            for scale, cells in zip((axes.x, axes.y), values.T.shape, strict=True)
        )
        painter.drawImage(box.normalized(), picture.scaled(wider * picture.width(), taller * picture.height()))

    def nearest(self, at: QPointF, axes: Axes) -> tuple[float, str] | None:
        box, values = self._box(axes), self.layer.values
        shares = np.array([(at.x() - box.x()) / box.width(), (at.y() - box.y()) / box.height()])
        if not values.size or shares.min() < 0 or shares.max() >= 1:
            return None
        value = values[tuple((shares * values.shape).astype(int))]
        if not np.isfinite(value) or (self.layer.names and value < 0):
            return None
        answer = self.layer.names[int(value)] if self.layer.names else short_number(value)
        return REACH, tr("Predicted here: {answer}", answer=answer)
