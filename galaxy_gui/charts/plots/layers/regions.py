"""Decision regions: a backdrop of what a model predicts at each place."""

import math
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from galaxy_gui.charts.csv_table import Block, labels_of
from galaxy_gui.charts.legend import LegendItem, class_entries
from galaxy_gui.charts.plots.axes import Axes
from galaxy_gui.charts.plots.marks import MARKS, REACH, Marks, marks_of
from galaxy_gui.charts.primitives import ColourScale, channels, raster
from galaxy_gui.charts.theme import Theme, class_colour
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Regions

_FEWEST_PIXELS = 600
# At full strength, colours turn muddy on a dark ground and the points are lost in them.
_ON_DARK = 0.65


@MARKS.register(Regions)
class RegionMarks(Marks):
    layer: Regions
    is_backdrop = True

    def csv_blocks(self) -> Iterator[Block]:
        layer, limits = self.layer, (self.view.x.limits or (0, 1), self.view.y.limits or (0, 1))
        middles = [
            np.linspace(low, high, 2 * count + 1)[1::2]
            for (low, high), count in zip(limits, layer.values.shape, strict=True)
        ]
        x, y = (grid.ravel() for grid in np.meshgrid(*middles, indexing="ij"))
        values = labels_of(layer.values.ravel(), layer.names) if layer.names else layer.values.ravel()
        yield self.series(tr("Regions"), x, y, (tr("Predicted"), values))

    def legend_items(self, theme: Theme) -> list[LegendItem]:
        return class_entries(self.layer.names) if self.layer.names else [self.shading()]

    def shading(self) -> ColourScale:
        """That of the points on it, if they are shaded, so that a colour means one value."""
        shared = (marks.colour_scale() for marks in marks_of(self.view))
        return next(filter(None, shared), None) or ColourScale.over(self.layer.values, tr("Predicted"))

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
