"""A plot: layers of marks on a pair of axes."""

import math
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from galaxy_gui.charts.drawing import NARROWEST_LEGEND, WHOLE, Drag, Drawing
from galaxy_gui.charts.ink import clipped, distinct, faded, pen, rounded
from galaxy_gui.charts.legend import Entry, Key, Legend, titled
from galaxy_gui.charts.plots.axes import ON_PAPER, Axes, Trim, label_room
from galaxy_gui.charts.plots.bars import BarMarks
from galaxy_gui.charts.plots.lines import LineMarks
from galaxy_gui.charts.plots.marks import GuideMarks, Marks, RegionMarks
from galaxy_gui.charts.plots.points import PointMarks, points_selection
from galaxy_gui.charts.plots.scale import Scale
from galaxy_gui.charts.plots.threshold import PANEL_WIDTH, Handle
from galaxy_gui.charts.theme import Theme
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Bars, Guide, Line, PlotView, Points, Regions

_MARKS: dict[type, type[Marks]] = {
    Line: LineMarks,
    Points: PointMarks,
    Bars: BarMarks,
    Regions: RegionMarks,
    Guide: GuideMarks,
}
_PANEL_ROOM = PANEL_WIDTH + 22
_LABEL_ROW = 17
_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}


def legend_keys(marks: Sequence[Marks], theme: Theme) -> list[Key]:
    """A class that several layers or plots show is listed once."""
    keys = [key for each in marks for key in titled(each.view.legend_title, each.keys(theme))]
    keys += [Entry(remark, shape="none") for each in marks for remark in each.remarks()]
    return list({(key.name, key.colour) if isinstance(key, Entry) else key: key for key in keys}.values())


def marks_of(view: PlotView) -> list[Marks]:
    return [_MARKS[type(layer)](layer, view) for layer in view.layers]


class PlotDrawing(Drawing):
    view: PlotView
    x: Scale
    y: Scale
    trim: Trim | None = None
    handle: Handle | None = None
    _band: QRectF | None = None

    def prepare(self) -> None:
        view = self.view
        self._listed = marks_of(view)
        self.marks = sorted(self._listed, key=lambda marks: marks.level)
        self.handle = Handle(view.threshold) if view.threshold and len(view.threshold.cutoffs) else None
        self._lengths = {layer.horizontal for layer in view.layers if isinstance(layer, Bars)}
        if self.window == WHOLE:
            self._measure()
        else:
            self.x, self.y = replace(self.x, axis=view.x), replace(self.y, axis=view.y)

    def _measure(self) -> None:
        extents = [marks.extent() for marks in self.marks]
        x, y = ([np.asarray(values) for extent in extents for values in extent[side]] for side in (0, 1))
        self.x = Scale.around(self.view.x, x, upright=False, from_zero=True in self._lengths)
        self.y = Scale.around(self.view.y, y, upright=True, from_zero=False in self._lengths)
        if any(isinstance(marks, BarMarks) and marks.counts_whole_numbers for marks in self.marks):
            self.x = replace(self.x, whole_numbers=True)
        self._is_empty = not any(isinstance(marks, RegionMarks) for marks in self.marks) and not all(
            any(np.isfinite(values).any() for values in side) for side in (x, y)
        )

    def look(self, window: QRectF) -> None:
        """The scales stand still while zoomed in, and catch up with the view once zoomed out."""
        was_zoomed = self.window != WHOLE
        super().look(window)
        if was_zoomed and self.window == WHOLE:
            self._measure()

    def take_state(self, shown: Self) -> None:
        super().take_state(shown)
        self.x, self.y, self.handle = shown.x, shown.y, copy(shown.handle)

    def keys(self) -> Sequence[Key]:
        return legend_keys(self._listed, self.theme)

    def paper_body(self) -> QSizeF:
        if self.view.square:
            keys = self.keys()
            legend = math.ceil(len(keys) / 24) * (Legend(keys, 1e3, len(keys), True).column + 12) + 16
            beside = min(max(legend, NARROWEST_LEGEND + 8), 900) if len(keys) > 2 else 0
            return QSizeF(474 + (_PANEL_ROOM if self.handle else beside), 450)
        rows = min(len(self.view.y.labels) * self.window.height(), 200)
        columns = min(len(self.view.x.labels) * self.window.width(), 100)
        needed = QSizeF(max(560, 80 + 20 * columns), max(380, 50 + _LABEL_ROW * rows))
        return (needed + label_room(self.view.x, self.view.y)).expandedTo(QSizeF(732, 420))

    def spare_width(self) -> float:
        return self.body.width() - self.body.height() - 24 if self.view.square and not self.handle else 0.0

    def arrange(self) -> None:
        box = self.body.adjusted(0, 0, -_PANEL_ROOM if self.handle else 0, 0)
        trim = self.trim or (ON_PAPER if self.on_paper else Trim())
        self.axes = Axes(self.x, self.y, self.window, box, trim, square=self.view.square)
        self.area = self.axes.area

    def paint(self, painter: QPainter) -> None:
        axes, theme = self.axes, self.theme
        axes.paint_grid(painter, theme, upright=False not in self._lengths, level=True not in self._lengths)
        axes.paint_text(painter, theme)
        for marks in self.marks:
            # A curve or a point on the very edge is drawn whole.
            spill = 4 if self.window == WHOLE and isinstance(marks, LineMarks | PointMarks) else 0
            with clipped(painter, self.area.adjusted(-spill, -spill, spill, spill)):
                marks.paint(painter, axes, theme)
        if self._is_empty:
            self.paint_notice(painter, tr("No values to show"))
        if self.handle:
            self.handle.paint(painter, axes, theme)
            beside = QRectF(axes.outline.right() + 20, self.body.top(), PANEL_WIDTH, self.body.height())
            self.handle.paint_panel(painter, beside, theme, with_hint=not self.on_paper)
        if self._band:
            rounded(painter, self._band, 0, faded(theme.accent, 0.12), pen(theme.accent))

    def hover(self, at: QPointF) -> str:
        if not self.area.adjusted(-4, -4, 4, 4).contains(at):
            return self.axes.label_at(at)
        found = [near for marks in reversed(self.marks) if (near := marks.nearest(at, self.axes))]
        return min(found, key=lambda near: near[0])[1] if found else ""

    def _pickable(self) -> list[PointMarks]:
        return [marks for marks in self.marks if isinstance(marks, PointMarks) and marks.layer.row_ids is not None]

    def _on_handle(self, at: QPointF) -> bool:
        return self.handle is not None and (self.handle.position(self.axes) - at).manhattanLength() < 24

    def cursor(self, at: QPointF) -> Qt.CursorShape:
        if self._on_handle(at):
            return Qt.CursorShape.OpenHandCursor
        if self.area.contains(at) and self._pickable():
            return Qt.CursorShape.CrossCursor
        if self.area.contains(at) and any(isinstance(layer, Bars) and layer.select for layer in self.view.layers):
            return Qt.CursorShape.PointingHandCursor
        return Qt.CursorShape.ArrowCursor

    def click(self, at: QPointF, double: bool) -> None:
        if double or not self.area.contains(at):
            super().click(at, double)
        elif self.handle:
            self._slide(at, True)
        else:
            picks = [pick for marks in reversed(self.marks) if (pick := marks.pick(at, self.axes))]
            self.redrawn.emit()
            if picks:
                self.selected.emit(picks[0])

    def grab(self, at: QPointF) -> Drag | None:
        if self.handle and (self._on_handle(at) or self.window == WHOLE):
            return self._slide
        return (lambda to, done: self._stretch(QRectF(at, to).normalized(), done)) if self._pickable() else None

    def _slide(self, at: QPointF, _done: bool) -> None:
        if self.handle:
            self.handle.move_near(at, self.axes)
            self.redrawn.emit()

    def _stretch(self, band: QRectF, done: bool) -> None:
        self._band = None if done else band & self.area
        self.redrawn.emit()
        if not done:
            return
        chosen = [(marks, marks.within(band, self.axes)) for marks in self._pickable()]
        row_ids = distinct(np.concatenate([np.asarray(marks.layer.row_ids)[inside] for marks, inside in chosen]))
        for marks, inside in chosen:
            marks.set_picked(inside if len(row_ids) else None)
        if len(row_ids):
            self.selected.emit(points_selection(row_ids))

    def press(self, key: int) -> bool:
        """The arrows move a threshold's handle, or else pick the next bar or point."""
        self.redrawn.emit()
        if self.handle is not None:
            return self.handle.press(key)
        for marks in self.marks if key in _STEPS else ():
            if (selection := marks.pick_next(_STEPS[key], self.axes)) is not None:
                self.selected.emit(selection)
                return True
        return False
