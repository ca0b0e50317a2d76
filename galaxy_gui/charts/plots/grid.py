"""Many small plots under one legend. A double click enlarges one."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Self

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

from galaxy_gui.charts.csv_table import Block
from galaxy_gui.charts.drawing import DRAWINGS, Drag, Drawing
from galaxy_gui.charts.legend import LegendItem
from galaxy_gui.charts.plots.axes import ON_PAPER, AxesStyle, label_room
from galaxy_gui.charts.plots.marks import marks_of
from galaxy_gui.charts.plots.matrix import Matrix, is_matrix
from galaxy_gui.charts.plots.plot import PlotDrawing, merged_legend
from galaxy_gui.charts.primitives import clipped, rounded
from galaxy_gui.charts.text import CENTRE, STRONG
from galaxy_gui.charts.theme import Theme
from galaxy_gui.core import jobs
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import PlotGrid

_SMALLEST, _SMALLEST_WITH_LABELS = QSizeF(158, 118), QSizeF(205, 160)
_TITLE_ROW, _GUTTER, _SCROLLBAR = 16, 5, 9
_PLOTS_FOR_LEGEND = 24
_MOST_KEPT = 150
# Plots that are not ready within this time wait for the next repaint.
_SECONDS_A_PAINT = 0.06


@DRAWINGS.register(PlotGrid)
class GridDrawing(Drawing):
    """Only the plots in view are drawn, and each is kept as a picture."""

    view: PlotGrid
    enlarged: int | None = None
    _offset = 0.0
    _most_columns = 1000

    def prepare(self) -> None:
        self._plots: dict[int, PlotDrawing] = {}
        self._pictures: dict[int, QImage] = {}
        self._pictured: object = None
        self._touched: int | None = None
        if self.enlarged is not None and self.enlarged >= len(self.view.plots):
            self.enlarged = None
        self._matrix = Matrix(self.view) if is_matrix(self.view) else None
        first = self.view.plots[:_PLOTS_FOR_LEGEND]
        self._in_legend = [marks for plot in first for marks in marks_of(plot)]
        self._label_depth = max((label_room(plot.x, plot.y).height() for plot in first), default=0)
        self._smallest = _SMALLEST_WITH_LABELS if self._label_depth > 30 else _SMALLEST

    def csv_blocks(self) -> Iterator[Block]:
        """The plots share their x and y columns, and each row says what those hold."""
        for plot in self.view.plots:
            names = {tr("Plot"): plot.title, tr("x axis"): plot.x.title, tr("y axis"): plot.y.title}
            untitled = replace(plot, x=replace(plot.x, title=""), y=replace(plot.y, title=""))
            yield from (names | block for block in PlotDrawing(untitled, self.theme).csv_blocks())

    def legend_items(self) -> Sequence[LegendItem]:
        return merged_legend(self._in_legend, self.theme)

    def set_theme(self, theme: Theme) -> None:
        self.prepare()
        super().set_theme(theme)

    def take_state(self, shown: Self) -> None:
        self.enlarged = shown.enlarged
        if shown.enlarged is not None:
            self.plot(shown.enlarged).take_state(shown.plot(shown.enlarged))

    def paper_body(self) -> QSizeF:
        count = len(self.view.plots)
        if self.enlarged is not None or count <= 1:
            return super().paper_body()
        columns = self._paper_columns()
        width = max(732 / columns, 130 if self._matrix else self._smallest.width() + 47)
        height = width * 0.88 if self._matrix else max(min(width * 0.8, 300), 165 + min(self._label_depth, 120))
        return QSizeF(columns * width, math.ceil(count / columns) * height)

    def paper_height(self, room: QSizeF) -> float:
        count = len(self.view.plots)
        if self.enlarged is not None or count <= 1:
            return super().paper_height(room)
        self._most_columns = max(int(room.width() // self._smallest.width()), 1)
        natural, rows = self.paper_body(), math.ceil(count / self._paper_columns())
        least = 0 if self._matrix else rows * (max(self._smallest.height(), 200) + min(self._label_depth, 120))
        return max(natural.height() * room.width() / natural.width(), least)

    def _paper_columns(self) -> int:
        count = len(self.view.plots)
        return self.view.columns or min(max(math.ceil(math.sqrt(count)), 1), 4 + count // 60, self._most_columns)

    def _choose_columns(self) -> int:
        """The number that gives the largest plots, or as many as fit side by side."""
        if self.view.columns or self.on_paper:
            return self._paper_columns()
        count, width, height = max(len(self.view.plots), 1), self.body.width(), self.body.height()
        most = max(int(width // self._smallest.width()), 1)
        fitting = [n for n in range(1, most + 1) if math.ceil(count / n) * self._smallest.height() <= height]
        return max(fitting, key=lambda n: min(width / n / 1.5, height / math.ceil(count / n)), default=most)

    def arrange(self) -> None:
        if self.enlarged is not None:
            plot = self.plot(self.enlarged)
            self.area, self.window = plot.area, plot.window
            return
        self.area, self._columns = QRectF(self.body), self._choose_columns()
        rows = max(math.ceil(len(self.view.plots) / self._columns), 1)
        left, bottom = (self._matrix.left, self._matrix.bottom) if self._matrix else (0, 0)
        height = max((self.body.height() - bottom) // rows, 20 if self._matrix else self._smallest.height())
        self._length = max(rows * height + bottom, self.body.height())
        width = self.body.width() - left - _SCROLLBAR * (self._length > self.body.height())
        self._cell = QSizeF(max(width // self._columns, 20), height)
        self._offset = round(min(max(self._offset, 0), self._length - self.body.height()))
        self.window = QRectF(0, self._offset / self._length, 1, self.body.height() / self._length)

    def is_cut_off(self) -> bool:
        return self.enlarged is None and self.window.height() < 1

    def cell_box(self, index: int) -> QRectF:
        if index == self.enlarged:
            return QRectF(self.body)
        row, column = divmod(index, self._columns)
        step = QPointF(column * self._cell.width(), row * self._cell.height() - self._offset)
        box = QRectF(self.body.topLeft() + step, self._cell)
        return self._matrix.with_margins(index, box) if self._matrix else box

    def _plot_title(self, index: int) -> str:
        view = self.view.plots[index]
        return "" if self._matrix and index != self.enlarged else view.title or view.x.title

    def _axes_style(self, index: int) -> AxesStyle:
        view = self.view.plots[index]
        plain = ON_PAPER if self.on_paper else AxesStyle()
        if index == self.enlarged:
            return plain
        is_roomy = self._cell.width() > 200
        names_y = is_roomy or index % self._columns == 0 or view.y.title != self.view.plots[index - 1].y.title
        return replace(
            plain, small=self._cell.width() < 320, x_title=view.x.title != self._plot_title(index), y_title=names_y
        )

    def plot(self, index: int) -> PlotDrawing:
        """The plot at an index, laid out where it now stands."""
        if index not in self._plots:
            # A plot of a million points holds megabytes, so only those in use are kept.
            self._plots = {at: plot for at, plot in self._plots.items() if at in (self.enlarged, self._touched)}
            self._plots[index] = PlotDrawing(self.view.plots[index], self.theme, self.on_paper)
            self._plots[index].selected.connect(self.selected)
        plot = self._plots[index]
        if not self.body.isEmpty():
            gutter = 0 if self._matrix else _GUTTER
            plot.body = self.cell_box(index).adjusted(0, _TITLE_ROW * bool(self._plot_title(index)), -gutter, -gutter)
            if self._matrix and index != self.enlarged:
                self._matrix.fit_in(index, plot)
            else:
                plot.axes_style = self._axes_style(index)
            plot.arrange()
        return plot

    def _in_view(self) -> range:
        if self.enlarged is not None:
            return range(self.enlarged, self.enlarged + 1)
        first, last = (int(y // self._cell.height()) for y in (self._offset, self._offset + self.body.height()))
        return range(first * self._columns, min((last + 1) * self._columns, len(self.view.plots)))

    def _paint_plot(self, painter: QPainter, index: int) -> None:
        plot, box = self.plot(index), self.cell_box(index)
        plot.paint(painter)
        if self._matrix and index == 0 and self.enlarged is None:
            self._matrix.paint_corner_ticks(painter, plot)
        if title := self._plot_title(index):
            middle = plot.area.center().x()
            title = STRONG.elide_name(title, min(2 * (box.right() - middle), box.width()) - 2)
            STRONG.draw(painter, middle, box.top() + 10, title, self.theme.text, CENTRE)

    def paint(self, painter: QPainter) -> None:
        if not self.view.plots:
            self.paint_notice(painter, tr("No values to show"))
        elif self.on_paper or self.enlarged is not None:
            for index in self._in_view():
                jobs.checkpoint()
                self._paint_plot(painter, index)
        else:
            with clipped(painter, self.body):
                self._paint_pictures(painter)
            if self.window.height() < 1:
                track = QRectF(self.body.right() - 2, self.body.top(), 6, self.body.height())
                rounded(painter, track, 3, self.theme.grid)
                length = max(track.height() * self.window.height(), 20)
                top = track.top() + (track.height() - length) * self.window.top() / (1 - self.window.height())
                rounded(painter, QRectF(track.left(), top, 6, length), 3, self.theme.muted)

    def _paint_pictures(self, painter: QPainter) -> None:
        sharpness, shown = painter.deviceTransform().m11(), self._in_view()
        if self._pictured != (self._cell, self._columns, sharpness):
            self._pictured, self._pictures = (self._cell, self._columns, sharpness), {}
        if len(self._pictures) > _MOST_KEPT + len(shown):
            self._pictures = {index: picture for index, picture in self._pictures.items() if index in shown}
        deadline = time.perf_counter() + _SECONDS_A_PAINT
        for index in shown:
            if index not in self._pictures and time.perf_counter() < deadline:
                self._pictures[index] = self._picture(index, sharpness)
            if index in self._pictures:
                painter.drawImage(self.cell_box(index).topLeft(), self._pictures[index])
        if not self.is_complete():
            self.redrawn.emit()

    def is_complete(self) -> bool:
        return self.enlarged is not None or all(index in self._pictures for index in self._in_view())

    def _picture(self, index: int, sharpness: float) -> QImage:
        box = self.cell_box(index)
        picture = QImage((box.size() * sharpness).toSize(), QImage.Format.Format_RGB32)
        picture.setDevicePixelRatio(sharpness)
        picture.fill(self.theme.surface)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(-box.topLeft())
            self._paint_plot(painter, index)
        return picture

    def _index_at(self, at: QPointF) -> int | None:
        inside = (index for index in self._in_view() if self.cell_box(index).contains(at))
        return next(inside, None) if self.body.contains(at) else None

    def _touch(self, index: int) -> None:
        """The user has changed this plot, which ends a selection in another."""
        if self._touched is not None and self._touched != index:
            self._plots.pop(self._touched, None)
        self._pictures = {at: picture for at, picture in self._pictures.items() if at not in (index, self._touched)}
        self._touched = index
        self.redrawn.emit()

    def hover(self, at: QPointF) -> str:
        index = self._index_at(at)
        if index is None:
            return ""
        hint = tr("Double-click to enlarge") if self.enlarged is None else tr("Double-click to see all the plots")
        return self.plot(index).hover(at) or f"{self._plot_title(index)}\n{hint}".strip()

    def cursor(self, at: QPointF) -> Qt.CursorShape:
        index = self._index_at(at)
        return super().cursor(at) if index is None else self.plot(index).cursor(at)

    def click(self, at: QPointF, double: bool) -> None:
        index = self._index_at(at)
        if double:
            self._enlarge(index if self.enlarged is None else None)
        elif index is not None:
            self.plot(index).click(at, double)
            self._touch(index)

    def _enlarge(self, index: int | None) -> None:
        if self.enlarged is not None:
            self.plot(self.enlarged).fit()
            self._touch(self.enlarged)
        self.enlarged = index
        if index is not None and self._matrix:
            self.plot(index).prepare()
        self.refresh()

    def grab(self, at: QPointF) -> Drag | None:
        index = self._index_at(at)
        if self.enlarged is None and at.x() > self.body.right() - _SCROLLBAR and self.window.height() < 1:
            last = [at.y()]

            def slide(to: QPointF, _done: bool) -> None:
                self.scroll((to.y() - last[0]) / self.window.height())
                last[0] = to.y()

            return slide
        drag = None if index is None else self.plot(index).grab(at)
        if index is None or drag is None:
            return None

        def relay(to: QPointF, done: bool) -> None:
            drag(to, done)
            self._touch(index)

        return relay

    def scroll(self, pixels: float) -> bool:
        if self.enlarged is None:
            self._offset += pixels
            self.refresh()
        return self.enlarged is None

    def look(self, window: QRectF) -> None:
        if self.enlarged is not None:
            self.plot(self.enlarged).look(window)
            self.refresh()
        else:
            self.scroll((window.center().y() - self.window.center().y()) * self._length)

    def fit(self) -> None:
        if self.enlarged is None:
            self._offset = 0
        self._enlarge(None)

    def press(self, key: int) -> bool:
        """Enter enlarges the first plot in view, Page Up and Down step through, and Escape goes back."""
        pages = {Qt.Key.Key_PageUp: -1, Qt.Key.Key_PageDown: 1}.get(Qt.Key(key))
        if pages and self.enlarged is None:
            self.scroll(pages * self.body.height())
        elif pages and self.enlarged is not None:
            self._enlarge((self.enlarged + pages) % len(self.view.plots))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.view.plots:
            self._enlarge(self._in_view()[0])
        elif key == Qt.Key.Key_Escape and self.enlarged is not None:
            self._enlarge(None)
        elif self.enlarged is not None and self.plot(self.enlarged).press(key):
            self._touch(self.enlarged)
        else:
            return False
        return True
