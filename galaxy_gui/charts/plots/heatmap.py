"""A matrix as coloured cells, with their numbers while those are legible."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter

from galaxy_gui.charts.csv_table import Block, block_of
from galaxy_gui.charts.drawing import DRAWINGS, Drawing
from galaxy_gui.charts.legend import LegendEntry, LegendItem
from galaxy_gui.charts.plots.axes import ON_PAPER, Axes, AxesStyle, label_room
from galaxy_gui.charts.plots.marks import named_value
from galaxy_gui.charts.plots.scale import Scale
from galaxy_gui.charts.primitives import (
    NEGATIVE,
    POSITIVE,
    ColourScale,
    channels,
    clipped,
    correct_wrong_colours,
    finite_range,
    pen,
    raster,
    rounded,
    text_on,
)
from galaxy_gui.charts.text import BODY, CENTRE, SMALL, TINY, Style
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Axis, HeatmapView
from galaxy_gui.core.views.tables import figure_text

_STYLES = (Style(16, bold=True), BODY, TINY, Style(9))
_LARGEST_CELL = (150, 100)
_LARGEST, _ON_A_PAGE = QSizeF(1800, 1500), QSizeF(900, 900)
_MOST_SHAPES = 2500
_PAPER_PIXELS = 1000
_STEPS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}


def _scale(axis: Axis, count: int) -> Scale:
    return Scale(
        replace(axis, labels=axis.labels or tuple(str(at + 1) for at in range(count))), -0.5, max(count, 1) - 0.5
    )


def _span(first: float, last: float, count: int) -> range:
    return range(max(math.floor(first * count), 0), min(math.ceil(last * count), count))


@DRAWINGS.register(HeatmapView)
class HeatmapDrawing(Drawing):
    view: HeatmapView
    picked: tuple[int, int] | None = None

    def prepare(self) -> None:
        values = self.view.values
        rows, columns = values.shape
        self.x, self.y = _scale(self.view.columns, columns), _scale(self.view.rows, rows)
        self.narrowest = min(1.0, 2 / max(rows, columns, 1))
        self.picked = None
        self._low, self._high = finite_range(values) or (0.0, 1.0)
        self._row_totals = (
            values.sum(axis=1, where=np.isfinite(values)) if self.view.shading == "confusion" else np.ones(rows)
        )
        self._tones = self._tones_of(values)

    def _shading(self) -> ColourScale:
        ground, low, high = self.theme.raised, self._low, self._high
        if self.view.shading == "sequential":
            return ColourScale("", low, high, (ground, self.theme.accent), self.view.style)
        if self.view.shading == "confusion":
            right, wrong = correct_wrong_colours(self.theme)
            return ColourScale("", -1, 1, (wrong, ground, right))
        limit = max(-low, high, 1.0)
        # Without hue, only one end can be the dark one.
        stops = (self.theme.surface, self.theme.text) if self.style.greyscale else (NEGATIVE, ground, POSITIVE)
        return ColourScale("", -limit, limit, stops)

    def csv_blocks(self) -> Iterator[Block]:
        view = self.view
        rows, columns = (
            axis.labels or tuple(str(at + 1) for at in range(count))
            for axis, count in zip((view.rows, view.columns), view.values.shape, strict=True)
        )
        corner = " / ".join(filter(None, (view.rows.title, view.columns.title))) or tr("Name")
        cells = view.values.T if view.texts is None else zip(*view.texts, strict=True)
        yield block_of((corner, rows), *zip(columns, cells, strict=False))

    def legend_items(self) -> Sequence[LegendItem]:
        if self.view.shading == "confusion":
            return list(map(LegendEntry, (tr("Correct"), tr("Wrong")), correct_wrong_colours(self.theme)))
        return [self._shading()]

    def _tones_of(self, values: Floats) -> Floats:
        """What to shade by. A confusion cell has its share of the row, raised so that a single mistake shows."""
        if self.view.shading != "confusion":
            return values
        tones, (rows, columns) = np.zeros(values.shape), np.nonzero((values > 0) & (values < np.inf))
        strengths = 0.1 + 0.9 * (values[rows, columns] / self._row_totals[rows]) ** 0.7
        tones[rows, columns] = np.where(rows == columns, strengths, -strengths)
        return tones

    def _colours(self, tones: Floats) -> Array:
        colours = self._shading().colours(tones)
        colours[np.isnan(tones)] = channels([self.theme.surface])
        return colours

    def paper_body(self) -> QSizeF:
        rows, columns = self.view.values.shape
        width = columns * self.window.width() * (34 if columns > 8 else 84)
        height = rows * self.window.height() * (24 if rows > 8 else 56)
        cells = QSizeF(width, height).expandedTo(QSizeF(340, 180)).boundedTo(_ON_A_PAGE if self.in_report else _LARGEST)
        return cells + QSizeF(40, 50) + label_room(self.x.axis, self.y.axis)

    def paper_height(self, room: QSizeF) -> float:
        rows, natural = len(self.view.values) * self.window.height(), self.paper_body()
        least = min(rows, 100) * (SMALL.height + 2) + 50 + label_room(self.x.axis, self.y.axis).height()
        return max(min(least, natural.height()), natural.height() * min(room.width() / natural.width(), 1))

    def arrange(self) -> None:
        rows, columns = self.view.values.shape
        largest = (_LARGEST_CELL[0] * max(columns, 2), _LARGEST_CELL[1] * max(rows, 2))
        self.axes = Axes(
            self.x, self.y, self.window, self.body, ON_PAPER if self.on_paper else AxesStyle(), largest=largest
        )
        self.area = self.axes.area

    def cell_box(self, row: int, column: int, rows: int = 1, columns: int = 1) -> QRectF:
        down, across = self.view.values.shape
        return self.to_pixels().mapRect(QRectF(column / across, row / down, columns / across, rows / down))

    def paint(self, painter: QPainter) -> None:
        if not self.view.values.size:
            self.paint_notice(painter, tr("No values to show"))
            return
        self.axes.paint_text(painter, self.theme)
        rows = _span(self.window.top(), self.window.bottom(), self.view.values.shape[0])
        columns = _span(self.window.left(), self.window.right(), self.view.values.shape[1])
        with clipped(painter, self.area):
            if len(rows) * len(columns) > _MOST_SHAPES:
                self._paint_image(painter, rows, columns)
            else:
                self._paint_cells(painter, rows, columns)
            if self.picked:
                rounded(painter, self.cell_box(*self.picked).adjusted(1, 1, -1, -1), 3, None, pen(self.theme.text, 2))

    def _paint_image(self, painter: QPainter, rows: range, columns: range) -> None:
        """Cells that share a pixel show the strongest of them."""
        tones = self._tones[rows.start : rows.stop, columns.start : columns.stop]
        for axis, pixels in enumerate((self.area.height(), self.area.width())):
            if (count := tones.shape[axis]) > pixels:
                starts = np.linspace(0, count, int(pixels), endpoint=False).astype(int)
                low = high = tones.take(starts, axis)
                for step in range(1, math.ceil(count / int(pixels))):
                    following = tones.take(np.minimum(starts + step, count - 1), axis)
                    low, high = np.fmin(low, following), np.fmax(high, following)
                tones = np.where(-low > high, low, high)
        box = self.cell_box(rows.start, columns.start, len(rows), len(columns))
        picture = raster(self._colours(tones))
        # PDF and SVG readers would blur a small image as they enlarge it.
        times = math.ceil(_PAPER_PIXELS / max(tones.shape)) if self.on_paper else 1
        painter.drawImage(box, picture.scaled(picture.size() * times))

    def _text(self, value: float) -> str:
        if math.isnan(value):
            return "–"
        return figure_text(value, self.view.style) if self.view.style else short_number(round(value, 2))

    def _paint_cells(self, painter: QPainter, rows: range, columns: range) -> None:
        colours = self._colours(self._tones[rows.start : rows.stop, columns.start : columns.stop]).tolist()
        values = self.view.values[rows.start : rows.stop, columns.start : columns.stop].tolist()
        texts = [[self._text(value) for value in row] for row in values]
        if self.view.texts is not None:
            texts = [[self.view.texts[row][column] for column in columns] for row in rows]
        first = self.cell_box(rows.start, columns.start)
        width, height = first.width(), first.height()
        longest = max((text for row in texts for text in row), key=len)
        roomy = (
            style
            for style in _STYLES
            if style.width(longest) + (style.size - 8) * 1.5 <= width
            and style.size * (2.6 if style.bold else 1.1) <= height
        )
        style, gap = next(roomy, None), 1.0 if min(width, height) > 26 else 0.5
        hides_zeros = self.view.shading == "confusion" and len(columns) > 10
        for row, column in np.ndindex(len(rows), len(columns)):
            box, colour = first.translated(column * width, row * height), QColor(*colours[row][column])
            if gap < 1:
                painter.fillRect(box.adjusted(gap, gap, -gap, -gap), colour)
            else:
                rounded(painter, box.adjusted(gap, gap, -gap, -gap), 4, colour)
            if style and (values[row][column] or not hides_zeros):
                text_colour = text_on(colour) if values[row][column] or self.style.greyscale else self.theme.muted
                style.draw(painter, box.center().x(), box.center().y(), texts[row][column], text_colour, CENTRE)

    def _cell_at(self, at: QPointF) -> tuple[int, int] | None:
        if not self.area.contains(at) or not self.view.values.size:
            return None
        (rows, columns), point = self.view.values.shape, self.to_plane(at)
        return min(int(point.y() * rows), rows - 1), min(int(point.x() * columns), columns - 1)

    def hover(self, at: QPointF) -> str:
        cell = self._cell_at(at)
        if cell is None:
            return self.axes.label_at(at)
        value, total = self.view.values[cell], self._row_totals[cell[0]]
        text = figure_text(value, self.view.style)
        if self.view.texts is not None:
            text = f"{self.view.texts[cell[0]][cell[1]]} ({text})"
        if self.view.shading == "confusion" and total:
            text = tr("{count} ({share} of this row)", count=text, share=f"{value / total:.1%}")
        names = [
            named_value(scale.axis.title, scale.text(at)) for scale, at in zip((self.y, self.x), cell, strict=True)
        ]
        return "\n".join([*names, text])

    def cursor(self, at: QPointF) -> Qt.CursorShape:
        pickable = self.view.select and self._cell_at(at)
        return Qt.CursorShape.PointingHandCursor if pickable else Qt.CursorShape.ArrowCursor

    def click(self, at: QPointF, double: bool) -> None:
        super().click(at, double)
        if self.view.select and not double:
            self.picked = self._cell_at(at)
            self.press(Qt.Key.Key_Return)

    def press(self, key: int) -> bool:
        if not self.view.select or not self.view.values.size:
            return False
        if key in _STEPS:
            moved = np.add(self.picked, _STEPS[key]) if self.picked else np.zeros(2, int)
            row, column = moved.clip(0, np.subtract(self.view.values.shape, 1)).tolist()
            self.picked = row, column
        elif key not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return False
        elif self.picked:
            self.selected.emit(self.view.select(*self.picked))
        self.redrawn.emit()
        return True
