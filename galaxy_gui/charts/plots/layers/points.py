"""Scatter plots: shapes while the spots are few, and an image once they are many."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from galaxy_gui.charts.csv_table import Block, labels_of
from galaxy_gui.charts.legend import LegendEntry, LegendItem, class_entries, paint_diamond
from galaxy_gui.charts.plots.axes import Axes
from galaxy_gui.charts.plots.density import density_colours, density_image, pixel_priorities
from galaxy_gui.charts.plots.markers import MOST_MARKERS, Markers, sampled
from galaxy_gui.charts.plots.marks import MARKS, REACH, Marks, marks_of, named_value, points_selection
from galaxy_gui.charts.plots.scale import Scale
from galaxy_gui.charts.primitives import ColourScale, channels, faded, layer_colour, pen
from galaxy_gui.charts.theme import LIGHT, Theme
from galaxy_gui.core.data.arrays import Array, Mask
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.views import Points, Selection

_SHADES = 64
_MOST_RINGED, _MOST_BOLD_RINGS = 8, 200
# Qt holds the GIL while it packs an image into an SVG or PDF file.
_MOST_PIXELS, _MOST_PACKED_PIXELS = 1_400_000, 900_000


@MARKS.register(Points)
class PointMarks(Marks):
    layer: Points
    overhang = 4
    is_scatter = True
    picked: Mask | None = None
    _placed: tuple[tuple[Scale, Scale], Array, Array] | None = None
    _drawn: tuple[object, Markers | QImage] | None = None

    @property
    def level(self) -> int:  # type: ignore[override]
        return 5 if self.layer.prominent else 2

    def extent(self) -> tuple[list[Array], list[Array]]:
        return [self.layer.x], [self.layer.y]

    @cached_property
    def _shading(self) -> ColourScale | None:
        shades = self.layer.shades
        return None if shades is None else ColourScale.over(shades, self.layer.shade_title)

    def colour_scale(self) -> ColourScale | None:
        return self._shading

    @cached_property
    def _codes(self) -> Array:
        """Each point's place in the palette, where 0 is for points with no group or shade."""
        if self.layer.groups is not None:
            return np.maximum(self.layer.groups.astype(np.int32) + 1, 0)
        if self._shading and self.layer.shades is not None:
            return np.where(np.isnan(self.layer.shades), 0, self._shading.levels(self.layer.shades, _SHADES) + 1)
        return np.zeros(len(self.layer.x), np.int32)

    @cached_property
    def _priorities(self) -> Array:
        return pixel_priorities(self._codes, self.layer.groups is not None)

    @cached_property
    def _has_coincident_points(self) -> bool:
        some = sampled(len(self.layer.x))
        x, y = self.layer.x[some], self.layer.y[some]
        known = np.isfinite(x) & np.isfinite(y)
        return len(np.unique(x[known] + 1j * y[known])) < min(int(known.sum()), MOST_MARKERS)

    def _palette(self, theme: Theme) -> Array:
        if self.layer.groups is not None:
            return channels([layer_colour(code - 1, theme) for code in range(self._codes.max(initial=0) + 1)])
        if self._shading:
            return np.vstack([channels([theme.muted]), self._shading.palette(_SHADES)])
        return channels([layer_colour(self.layer.colour, theme)])

    def csv_blocks(self) -> Iterator[Block]:
        layer = self.layer
        groups = None if layer.groups is None or not layer.group_names else labels_of(layer.groups, layer.group_names)
        shades = (layer.shade_title or tr("Shade"), layer.shades)
        yield self.series(layer.name, layer.x, layer.y, (tr("Group"), groups), shades)

    def legend_items(self, theme: Theme) -> list[LegendItem]:
        layer = self.layer
        keys: list[LegendItem] = [self._shading] if self._shading else class_entries(layer.group_names, "dot")
        if layer.hollow:
            keys.append(LegendEntry(layer.name, theme.text, "ring"))
        elif layer.name and (layer.prominent or not keys):
            colour = layer_colour(layer.colour, theme)
            keys.append(LegendEntry(layer.name, colour, "diamond" if layer.prominent else "dot"))
        return keys

    def remarks(self) -> list[str]:
        are_dots = not (self.layer.prominent or self.layer.hollow)
        return [tr("larger dot: more points")] if are_dots and self._has_coincident_points else []

    def _pixels(self, axes: Axes) -> tuple[Array, Array]:
        if self._placed is None or self._placed[0] != (axes.x, axes.y):
            with np.errstate(over="ignore"):
                x, y = axes.x.shares(self.layer.x).astype(np.float32), axes.y.shares(self.layer.y).astype(np.float32)
            self._placed = (axes.x, axes.y), x, y
        return axes.across(self._placed[1]), axes.down(self._placed[2])

    def within(self, box: QRectF, axes: Axes) -> Mask:
        return _inside(box, *self._pixels(axes))

    def paint(self, painter: QPainter, axes: Axes, theme: Theme) -> None:
        if self.layer.prominent:
            self._paint_diamonds(painter, axes, theme)
        elif self.layer.hollow:
            is_crowded = len(self.layer.x) > _MOST_BOLD_RINGS
            painter.setPen(pen(faded(theme.text, 0.3 if is_crowded else 0.9), 1))
            self._paint_rings(painter, axes, self.within(axes.area, axes), 4.5 if is_crowded else 6.5)
        else:
            self._paint_points(painter, axes, theme)
        if self.picked is not None and 0 < np.count_nonzero(self.picked) <= _MOST_RINGED:
            painter.setPen(pen(theme.text, 1.6))
            self._paint_rings(painter, axes, self.picked, 6)

    def _paint_rings(self, painter: QPainter, axes: Axes, chosen: Mask, radius: float) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        centres = np.column_stack([side[chosen] for side in self._pixels(axes)])
        if len(centres) > _MOST_BOLD_RINGS:
            # Rings on top of one another would hide the points' colours.
            centres = centres[np.unique(centres // (2 * radius), axis=0, return_index=True)[1]]
        for x, y in centres.tolist():
            painter.drawEllipse(QPointF(x, y), radius, radius)

    def _paint_diamonds(self, painter: QPainter, axes: Axes, theme: Theme) -> None:
        (x, y), palette = self._pixels(axes), self._palette(theme).tolist()
        for point in np.flatnonzero(_inside(axes.area.adjusted(-4, -4, 4, 4), x, y)).tolist():
            paint_diamond(painter, QPointF(x[point], y[point]), 8.5, QColor(*palette[self._codes[point]]).name(), theme)

    def _paint_points(self, painter: QPainter, axes: Axes, theme: Theme) -> None:
        box, is_raster = axes.area.adjusted(-4, -4, 4, 4), painter.paintEngine().type().name == "Raster"
        sharpness, most = (painter.deviceTransform().m11(), _MOST_PIXELS) if is_raster else (2.5, _MOST_PACKED_PIXELS)
        sharpness = min(sharpness, (most / (box.width() * box.height())) ** 0.5)
        wanted = (axes.x, axes.y, axes.window, box, theme, sharpness)
        if self._drawn is None or self._drawn[0] != wanted:
            self._drawn = wanted, self._markers_or_image(axes, box, sharpness, theme, not is_raster)
        drawn = self._drawn[1]
        if isinstance(drawn, QImage):
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(box, drawn)
            return
        palette = self._palette(theme).tolist()
        codes = set(drawn.codes.tolist())
        colours = {code: faded(QColor(*palette[code >> 1]), 0.2 if code & 1 else 0.85) for code in codes}
        over_regions = any(marks.is_backdrop for marks in marks_of(self.view))
        drawn.paint(painter, colours, pen(faded(LIGHT.text, 0.7) if over_regions else theme.surface, 0.6))

    def _markers_or_image(
        self, axes: Axes, box: QRectF, sharpness: float, theme: Theme, is_packed: bool
    ) -> Markers | QImage:
        """For markers, a code's last bit says that it is faint, as points are when others are picked."""
        x, y = self._pixels(axes)
        inside = _inside(box, x, y)
        shown = np.s_[:] if inside.all() else np.flatnonzero(inside)
        x, y, picked = x[shown], y[shown], None if self.picked is None else self.picked[shown]
        if markers := Markers.of(x, y, 2 * self._codes[shown] + (0 if picked is None else ~picked), box):
            return markers
        palette = self._palette(theme)
        # Where a colour says nothing else, it can show density too.
        densest = 0.45 * palette + 0.55 * channels([theme.text]) if len(palette) == 1 else palette
        return density_image(
            x, y, self._priorities[shown], picked, density_colours(palette, densest), box, sharpness, is_packed
        )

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
        if (count := int(np.count_nonzero(self._at_spot(point)))) > 1:
            lines.append(tr_n("{n} point lies here", "{n} points lie here", count))
        return distance / 2, "\n".join(lines)

    def can_pick_box(self) -> bool:
        return self.layer.row_ids is not None

    def pick_box(self, box: QRectF, axes: Axes) -> Array:
        inside = self.within(box, axes)
        self.set_picked(inside)
        return np.asarray(self.layer.row_ids)[inside]

    def unpick(self) -> None:
        self.set_picked(None)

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

    def _at_spot(self, point: int) -> Mask:
        spot: Mask = (self.layer.x == self.layer.x[point]) & (self.layer.y == self.layer.y[point])
        return spot

    def _pick_spot(self, point: int) -> Selection | None:
        """Every row at the spot, since equal rows lie on top of each other."""
        layer = self.layer
        if layer.row_ids is None:
            return None
        chosen = self._at_spot(point)
        self.set_picked(chosen)
        return points_selection(layer.row_ids[chosen])

    def set_picked(self, picked: Mask | None) -> None:
        self.picked, self._drawn = picked, None


def _inside(box: QRectF, x: Array, y: Array) -> Mask:
    inside: Mask = (x >= box.left()) & (x <= box.right()) & (y >= box.top()) & (y <= box.bottom())
    return inside
