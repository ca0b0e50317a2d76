"""Scatter plots: shapes while the points are few, and an image once they are many."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from galaxy_gui.charts.ink import NO_PEN, Shading, channels, layer_colour, pen
from galaxy_gui.charts.legend import Entry, Key, class_entries, paint_diamond
from galaxy_gui.charts.plots.axes import Axes
from galaxy_gui.charts.plots.marks import REACH, Marks, named_value
from galaxy_gui.charts.plots.scale import Scale
from galaxy_gui.charts.theme import Theme
from galaxy_gui.core.arrays import Array, Mask
from galaxy_gui.core.cells import short_number
from galaxy_gui.core.i18n import tr_n
from galaxy_gui.core.views import Points, Regions, Selection

_SHADES = 64
_MOST_SHAPES, _MOST_RINGED = 2500, 8
_MOST_PIXELS = 1_400_000
_CODE_BITS = 16


class PointMarks(Marks):
    layer: Points
    picked: Mask | None = None
    _placed: tuple[tuple[Scale, Scale], Array, Array] | None = None
    _image: tuple[object, QImage] | None = None

    @property
    def level(self) -> int:  # type: ignore[override]
        return 5 if self.layer.prominent else 2

    def extent(self) -> tuple[list[Array], list[Array]]:
        return [self.layer.x], [self.layer.y]

    @cached_property
    def _shading(self) -> Shading | None:
        shades = self.layer.shades
        return None if shades is None else Shading.over(shades, self.layer.shade_title)

    @cached_property
    def _codes(self) -> Array:
        """Each point's place in the palette, where 0 is for points with no group or shade."""
        if self.layer.groups is not None:
            return np.maximum(self.layer.groups.astype(np.int32) + 1, 0)
        if self._shading and self.layer.shades is not None:
            return np.where(np.isnan(self.layer.shades), 0, self._shading.levels(self.layer.shades, _SHADES) + 1)
        return np.zeros(len(self.layer.x), np.int32)

    @cached_property
    def _sizes(self) -> Array:
        return np.bincount(self._codes, minlength=1)

    @cached_property
    def _ranks(self) -> Array:
        """A lottery ticket above each point's code. The highest on a pixel wins it.

        Each group holds the same total chance, so neither a late group nor a large one hides another.
        """
        tickets = np.random.default_rng(0).random(len(self._codes), np.float32)
        if self.layer.groups is not None:
            tickets **= (self._sizes / self._sizes.max(initial=1)).astype(np.float32)[self._codes]
        ranks: Array = (tickets * 32_000 + 1).astype(np.int32) << _CODE_BITS | self._codes % (1 << _CODE_BITS)
        return ranks.astype(np.int32, copy=False)

    def _palette(self, theme: Theme) -> Array:
        if self.layer.groups is not None:
            return channels([layer_colour(code - 1, theme) for code in range(len(self._sizes))])
        if self._shading:
            return np.vstack([channels([theme.muted]), self._shading.palette(_SHADES)])
        return channels([layer_colour(self.layer.colour, theme)])

    def keys(self, theme: Theme) -> list[Key]:
        layer = self.layer
        keys: list[Key] = [self._shading] if self._shading else class_entries(layer.group_names, "dot")
        if layer.name and (layer.prominent or not keys):
            colour = layer_colour(layer.colour, theme)
            keys.append(Entry(layer.name, colour, "diamond" if layer.prominent else "dot"))
        return keys

    def _pixels(self, axes: Axes) -> tuple[Array, Array]:
        if self._placed is None or self._placed[0] != (axes.x, axes.y):
            with np.errstate(over="ignore"):
                x, y = axes.x.shares(self.layer.x).astype(np.float32), axes.y.shares(self.layer.y).astype(np.float32)
            self._placed = (axes.x, axes.y), x, y
        return axes.across(self._placed[1]), axes.down(self._placed[2])

    def within(self, box: QRectF, axes: Axes) -> Mask:
        return _inside(box, *self._pixels(axes))

    def paint(self, painter: QPainter, axes: Axes, theme: Theme) -> None:
        self._paint_points(painter, axes, theme)
        if self.picked is not None and 0 < np.count_nonzero(self.picked) <= _MOST_RINGED:
            painter.setPen(pen(theme.text, 1.6))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for x, y in zip(*(side[self.picked].tolist() for side in self._pixels(axes)), strict=True):
                painter.drawEllipse(QPointF(x, y), 6, 6)

    def _paint_points(self, painter: QPainter, axes: Axes, theme: Theme) -> None:
        sharpness = painter.deviceTransform().m11() if painter.paintEngine().type().name == "Raster" else 2.5
        sharpness = min(sharpness, (_MOST_PIXELS / (axes.area.width() * axes.area.height())) ** 0.5)
        wanted = (axes.x, axes.y, axes.window, axes.area, theme, sharpness)
        box = axes.area.adjusted(-4, -4, 4, 4)
        if self._image is None or self._image[0] != wanted:
            x, y = self._pixels(axes)
            inside = _inside(box, x, y)
            count = int(np.count_nonzero(inside))
            room = axes.area.width() * axes.area.height()
            radius = min(max(0.2 * (room / max(count, 1)) ** 0.5, 1.0 if count > room / 8 else 1.6), 4.0)
            if self.layer.prominent or count <= min(_MOST_SHAPES, room / 20):
                self._paint_shapes(painter, x, y, np.flatnonzero(inside), radius, theme)
                return
            self._image = wanted, self._binned(x, y, inside, box, radius, sharpness, theme)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(box, self._image[1])

    def _paint_shapes(self, painter: QPainter, x: Array, y: Array, shown: Array, radius: float, theme: Theme) -> None:
        shown = shown[np.argsort(self._ranks[shown], kind="stable")]
        palette = self._palette(theme).tolist()
        dimmed = np.zeros(len(shown), bool) if self.picked is None else ~self.picked[shown]
        over_regions = any(isinstance(layer, Regions) for layer in self.view.layers)
        edge = pen(theme.text if over_regions else theme.surface, 0.6)
        painter.setPen(edge if radius > 2.5 else NO_PEN)
        columns = (x[shown].tolist(), y[shown].tolist(), self._codes[shown].tolist(), dimmed.tolist())
        for across, down, code, dim in zip(*columns, strict=True):
            red, green, blue = palette[code]
            if self.layer.prominent:
                paint_diamond(painter, QPointF(across, down), 8.5, QColor(red, green, blue).name(), theme)
            else:
                painter.setBrush(QColor(red, green, blue, 50 if dim else 215))
                painter.drawEllipse(QPointF(across, down), radius, radius)

    def _binned(
        self, x: Array, y: Array, inside: Mask, box: QRectF, radius: float, sharpness: float, theme: Theme
    ) -> QImage:
        width, height = round(box.width() * sharpness), round(box.height() * sharpness)
        shown = np.s_[:] if inside.all() else np.flatnonzero(inside)
        columns = ((x[shown] - box.left()) * ((width - 0.01) / box.width())).astype(np.int32)
        cells = ((y[shown] - box.top()) * ((height - 0.01) / box.height())).astype(np.int32) * width + columns
        winners = np.zeros(width * height, np.int32)
        np.maximum.at(winners, cells, self._ranks[shown])
        counts = np.bincount(cells, minlength=width * height).astype(np.int32)
        winners = _spread(winners.reshape(height, width), radius * sharpness, np.maximum)
        counts = _spread(counts.reshape(height, width), radius * sharpness, np.add)
        most = max(int(counts.max()), 2)
        strengths = np.append(0, 140 + 115 * np.log(np.arange(1, most + 1)) / np.log(most)).astype(np.uint32)
        opacity = strengths.take(counts)
        if self.picked is not None:
            chosen = np.zeros(width * height, bool)
            chosen[cells[self.picked[shown]]] = True
            opacity[~_spread(chosen.reshape(height, width), radius * sharpness, np.logical_or)] >>= 2
        palette = self._palette(theme).astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32)
        pixels = palette.take(winners & ((1 << _CODE_BITS) - 1)) | opacity << 24
        picture = QImage(pixels.data, width, height, QImage.Format.Format_ARGB32)
        return picture.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)

    def _point_at(self, at: QPointF, axes: Axes) -> tuple[float, int] | None:
        x, y = self._pixels(axes)
        near = np.flatnonzero(_inside(QRectF(at.x() - REACH, at.y() - REACH, 2 * REACH, 2 * REACH), x, y))
        distances = np.hypot(x[near] - at.x(), y[near] - at.y())
        return (float(distances.min()), int(near[distances.argmin()])) if len(near) else None

    def nearest(self, at: QPointF, axes: Axes) -> tuple[float, str] | None:
        found, layer = self._point_at(at, axes), self.layer
        if found is None:
            return None
        distance, point = found
        told = layer.describe(point) if layer.describe else layer.name
        lines = told.split("\n") if told else []
        if layer.groups is not None and 0 <= layer.groups[point] < len(layer.group_names):
            group = layer.group_names[layer.groups[point]]
            lines += [] if any(line.endswith(group) for line in lines) else [group]
        values = [(axes.x.axis.title, axes.x.text(layer.x[point])), (axes.y.axis.title, axes.y.text(layer.y[point]))]
        if layer.shades is not None:
            values.append((layer.shade_title, short_number(layer.shades[point])))
        # The description has the last word on a value, since jitter may have moved the point.
        lines += [named_value(name, text) for name, text in values if f"\n{name}: " not in f"\n{told}"]
        return distance / 2, "\n".join(lines)

    def pick(self, at: QPointF, axes: Axes) -> Selection | None:
        found = self._point_at(at, axes)
        self.set_picked(None)
        return None if found is None else self._pick_spot(found[1])

    def pick_next(self, step: int, axes: Axes) -> Selection | None:
        """Among the points in view, by x and then by y."""
        x, y, ahead = self.layer.x * step, self.layer.y * step, self.within(axes.area.adjusted(-1, -1, 1, 1), axes)
        here = None if self.picked is None else int(self.picked.argmax())
        if here is not None:
            ahead &= (x > x[here]) | ((x == x[here]) & (y > y[here]))
        if not ahead.any():
            return None if here is None else self._pick_spot(here)
        level = np.flatnonzero(ahead & (x == x[ahead].min()))
        return self._pick_spot(int(level[y[level].argmin()]))

    def _pick_spot(self, point: int) -> Selection | None:
        """Every row at the spot, since equal rows lie on top of each other."""
        layer = self.layer
        if layer.row_ids is None:
            return None
        chosen = (layer.x == layer.x[point]) & (layer.y == layer.y[point])
        self.set_picked(chosen)
        return points_selection(layer.row_ids[chosen])

    def set_picked(self, picked: Mask | None) -> None:
        self.picked, self._image = picked, None


def points_selection(row_ids: Array) -> Selection:
    return Selection(tr_n("{n} selected point", "{n} selected points", len(row_ids)), row_ids)


def _inside(box: QRectF, x: Array, y: Array) -> Mask:
    inside: Mask = (x >= box.left()) & (x <= box.right()) & (y >= box.top()) & (y <= box.bottom())
    return inside


def _spread(cells: Array, radius: float, combine: np.ufunc) -> Array:
    """Grows each cell into a disc, row by row from the narrowest to the widest."""
    reach = int(radius)
    height, width = cells.shape
    padded = np.pad(cells, reach)
    band, half = padded[:, reach : reach + width].copy(), 0
    result = np.zeros_like(cells)
    for rise in range(reach, -1, -1):
        while half < reach and (half + 1) ** 2 + rise**2 <= radius**2 + 0.3 * radius:
            half += 1
            for start in (reach - half, reach + half):
                combine(band, padded[:, start : start + width], out=band)
        for start in {reach - rise, reach + rise}:
            combine(result, band[start : start + height], out=result)
    return result
