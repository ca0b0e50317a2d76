"""A plot: layers of marks on a pair of axes."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QPushButton

from galaxy_gui.charts.controls import CONTROLS, Controls
from galaxy_gui.charts.csv_table import Block, axis_column, block_of
from galaxy_gui.charts.drawing import DRAWINGS, NARROWEST_LEGEND, WHOLE, Drag, Drawing
from galaxy_gui.charts.legend import Legend, LegendEntry, LegendItem, titled
from galaxy_gui.charts.plots.axes import ON_PAPER, Axes, AxesStyle, label_room
from galaxy_gui.charts.plots.marks import Marks, marks_of, points_selection
from galaxy_gui.charts.plots.scale import Scale
from galaxy_gui.charts.plots.threshold import PANEL_WIDTH, ThresholdHandle
from galaxy_gui.charts.primitives import clipped, faded, pen, rounded, sorted_unique
from galaxy_gui.charts.theme import Theme
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import PlotView

_PANEL_ROOM = PANEL_WIDTH + 22
_LABEL_ROW = 17
# A narrower export is the curve alone.
_NARROWEST_BESIDE_PANEL = 300
_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}


def merged_legend(marks: Sequence[Marks], theme: Theme) -> list[LegendItem]:
    """A class that several layers or plots show is listed once."""
    keys = [key for each in marks for key in titled(each.view.legend_title, each.legend_items(theme))]
    keys += [LegendEntry(remark, shape="none") for each in marks for remark in each.remarks()]
    return list({(key.name, key.colour) if isinstance(key, LegendEntry) else key: key for key in keys}.values())


@DRAWINGS.register(PlotView)
class PlotDrawing(Drawing):
    view: PlotView
    x: Scale
    y: Scale
    axes_style: AxesStyle | None = None
    handle: ThresholdHandle | None = None
    _band: QRectF | None = None

    def prepare(self) -> None:
        view = self.view
        self._listed = marks_of(view)
        self.marks = sorted(self._listed, key=lambda marks: marks.level)
        self.handle = ThresholdHandle(view.threshold) if view.threshold and len(view.threshold.cutoffs) else None
        self._length_axes = {marks.length_axis() for marks in self.marks}
        if self.window == WHOLE:
            self._measure()
        else:
            self.x, self.y = replace(self.x, axis=view.x), replace(self.y, axis=view.y)

    def _measure(self) -> None:
        extents = [marks.extent() for marks in self.marks]
        x, y = ([np.asarray(values) for extent in extents for values in extent[side]] for side in (0, 1))
        self.x = Scale.around(self.view.x, x, upright=False, from_zero="x" in self._length_axes)
        self.y = Scale.around(self.view.y, y, upright=True, from_zero="y" in self._length_axes)
        if any(marks.has_whole_x() for marks in self.marks):
            self.x = replace(self.x, whole_numbers=True)
        self._is_empty = not any(marks.is_backdrop for marks in self.marks) and not all(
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
        self.x, self.y = replace(shown.x, axis=self.view.x), replace(shown.y, axis=self.view.y)
        self.handle = copy(shown.handle)

    def csv_blocks(self) -> Iterator[Block]:
        view = self.view
        for marks in self._listed:
            yield from marks.csv_blocks()
        if curve := view.threshold:
            yield block_of(
                (tr("Series"), tr("Thresholds for {name}", name=curve.positive_name)),
                axis_column(view.x, curve.x, "x"),
                axis_column(view.y, curve.y, "y"),
                (tr("Threshold"), curve.cutoffs),
                (tr("True positives"), curve.true_positives),
                (tr("False positives"), curve.false_positives),
            )

    def legend_items(self) -> Sequence[LegendItem]:
        return merged_legend(self._listed, self.theme)

    def paper_body(self) -> QSizeF:
        if self.view.square:
            keys = self.legend_items()
            legend = math.ceil(len(keys) / 24) * (Legend(keys, 1e3, len(keys), True).column + 12) + 16
            beside = min(max(legend, NARROWEST_LEGEND + 8), 900) if len(keys) > 2 else 0
            side = 370 if self.in_report else 450
            return QSizeF(side + 24 + (_PANEL_ROOM if self.handle else beside), side)
        rows = min(len(self.view.y.labels) * self.window.height(), 200)
        columns = min(len(self.view.x.labels) * self.window.width(), 100)
        # In a report, a plot shares its page with the words about it.
        least = (min(90 + 40 * rows, 300) if rows else 300) if self.in_report else 420
        needed = QSizeF(max(560, 80 + 20 * columns), max(least - 40, 50 + _LABEL_ROW * rows))
        return (needed + label_room(self.view.x, self.view.y)).expandedTo(QSizeF(732, least))

    def paper_height(self, room: QSizeF) -> float:
        if room.width() < _PANEL_ROOM + _NARROWEST_BESIDE_PANEL:
            self.handle = None
        if self.view.square:
            return min(room.width() - _PANEL_ROOM * bool(self.handle) - 16, max(450, 0.62 * room.width()))
        rows = min(len(self.view.y.labels) * self.window.height(), 200)
        below = label_room(self.view.x, self.view.y).height() if len(self.view.x.labels) > 2 else 0
        return max(0.56 * room.width(), 190, 50 + _LABEL_ROW * rows) + min(below, 0.3 * room.width())

    def spare_width(self) -> float:
        return self.body.width() - self.body.height() - 24 if self.view.square and not self.handle else 0.0

    def arrange(self) -> None:
        box = self.body.adjusted(0, 0, -_PANEL_ROOM if self.handle else 0, 0)
        axes_style = self.axes_style or (ON_PAPER if self.on_paper else AxesStyle())
        self.axes = Axes(self.x, self.y, self.window, box, axes_style, square=self.view.square)
        self.area = self.axes.area

    def paint(self, painter: QPainter) -> None:
        axes, theme = self.axes, self.theme
        axes.paint_grid(painter, theme, upright="y" not in self._length_axes, level="x" not in self._length_axes)
        axes.paint_text(painter, theme)
        for marks in self.marks:
            spill = marks.overhang if self.window == WHOLE else 0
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

    def _pickable(self) -> list[Marks]:
        return [marks for marks in self.marks if marks.can_pick_box()]

    def _on_handle(self, at: QPointF) -> bool:
        return self.handle is not None and (self.handle.position(self.axes) - at).manhattanLength() < 24

    def cursor(self, at: QPointF) -> Qt.CursorShape:
        if self._on_handle(at):
            return Qt.CursorShape.OpenHandCursor
        if self.area.contains(at) and self._pickable():
            return Qt.CursorShape.CrossCursor
        if self.area.contains(at) and any(marks.can_pick() for marks in self.marks):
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
            self.changed.emit(self.handle.pick)
            self.redrawn.emit()

    def _stretch(self, band: QRectF, done: bool) -> None:
        self._band = None if done else band & self.area
        self.redrawn.emit()
        if not done:
            return
        row_ids = sorted_unique(np.concatenate([marks.pick_box(band, self.axes) for marks in self._pickable()]))
        if len(row_ids):
            self.selected.emit(points_selection(row_ids))
        else:
            for marks in self._pickable():
                marks.unpick()

    def press(self, key: int) -> bool:
        """The arrows move a threshold's handle, or else pick the next bar or point."""
        self.redrawn.emit()
        if self.handle is not None:
            if has_moved := self.handle.press(key):
                self.changed.emit(self.handle.pick)
            return has_moved
        for marks in self.marks if key in _STEPS else ():
            if (selection := marks.pick_next(_STEPS[key], self.axes)) is not None:
                self.selected.emit(selection)
                return True
        return False


@CONTROLS.register(PlotDrawing)
class PlotControls(Controls):
    def __init__(self, plot: PlotDrawing) -> None:
        super().__init__()
        self._plot = plot
        if plot.handle is not None:
            self.use = QPushButton(tr("Use this threshold"))
            self.use.setToolTip(tr("Make a run whose model answers by the threshold at the ring."))
            self.use.clicked.connect(self._use)
            self.row.addWidget(self.use)

    def _use(self) -> None:
        if self._plot.handle is not None:
            self._plot.changed.emit(self._plot.handle.pick._replace(to_use=True))
