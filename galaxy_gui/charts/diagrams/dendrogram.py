"""The merges of a hierarchical clustering, with a cut that can be dragged. Large trees show their top merges."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter

from galaxy_gui.charts.controls import CONTROLS, Controls, show_number
from galaxy_gui.charts.csv_table import Block, block_of
from galaxy_gui.charts.drawing import DRAWINGS, Drag, Drawing
from galaxy_gui.charts.legend import LegendEntry, LegendItem
from galaxy_gui.charts.plots.axes import ON_PAPER, Axes, AxesStyle, label_room
from galaxy_gui.charts.plots.marks import named_value
from galaxy_gui.charts.plots.scale import Scale
from galaxy_gui.charts.primitives import NO_PEN, clipped, faded, layer_colour, pen, rounded
from galaxy_gui.charts.text import STRONG
from galaxy_gui.charts.theme import class_colour
from galaxy_gui.core.clusterer import cluster_name
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.views import Axis, DendrogramView, Selection

_ALL_UP_TO, _TOP_TIPS, _MOST_TIPS = 160, 32, 2000
_MOST_IN_LEGEND = 200
_GRIP = 84
_MOST_NAMED = 80


def leaf_name(view: DendrogramView, leaf: int) -> str:
    return view.leaf_names[leaf] if len(view.leaf_names) else tr("Row {number}", number=view.row_ids[leaf] + 1)


@DRAWINGS.register(DendrogramView)
class DendrogramDrawing(Drawing):
    """Nodes are numbered as in scipy: the rows, then the merges. `tips` is how many branches end on the axis."""

    view: DendrogramView
    tips: int | None = None
    narrowest = 1e-3

    def prepare(self) -> None:
        merges = self.view.merges
        self.leaves = leaves = len(self.view.row_ids)
        self._pairs: list[list[int]] = merges[:, :2].astype(int).tolist()
        self._sizes = np.append(np.ones(leaves, int), merges[:, 3].astype(int))
        self._heights = np.append(np.zeros(leaves), np.nan_to_num(merges[:, 2], posinf=0))
        # Some linkages merge lower than they did before; a cut goes by the highest so far.
        self._rising = np.maximum.accumulate(self._heights[leaves:])
        sizes, starts = self._sizes.tolist(), [0] * len(self._sizes)
        for node in range(len(sizes) - 1, leaves - 1, -1):
            first, second = self._pairs[node - leaves]
            starts[first], starts[second] = starts[node], starts[node] + sizes[first]
        self._starts = np.array(starts, int)
        self._order = np.argsort(self._starts[:leaves])
        self.cut = self.view.cut
        self._announced = self.clusters
        self._place_nodes()
        self._colour_nodes()

    def _roots(self, count: int) -> Array:
        """The tops of the `count` subtrees that are left without the last merges, from left to right."""
        first_undone = len(self._sizes) - count + 1
        below = np.append(self.view.merges[first_undone - self.leaves :, :2].astype(int), len(self._sizes) - 1)
        roots: Array = below[(below >= 0) & (below < first_undone)]
        return roots[np.argsort(self._starts[roots])]

    def _place_nodes(self) -> None:
        count = max(min(self.tips or (self.leaves if self.leaves <= _ALL_UP_TO else _TOP_TIPS), self.leaves), 1)
        self._tips, self._joins = self._roots(count), np.arange(len(self._sizes) - count + 1, len(self._sizes))
        self._x = np.zeros(len(self._sizes))
        self._x[self._tips] = np.arange(len(self._tips))
        for node in self._joins.tolist():
            self._x[node] = self._x[self._pairs[node - self.leaves]].mean()
        labels = tuple(self._tip_label(at) for at in self._tips.tolist())
        title = tr("Rows") if count >= self.leaves else tr("Rows; a group's size is in brackets")
        self.x = Scale(Axis(title, labels=labels), -0.7, count - 0.3)
        self.y = Scale(Axis(self.view.height_title), 1.08 * (self._heights.max(initial=0) or 1), 0)

    def _tip_label(self, node: int) -> str:
        if node >= self.leaves:
            return f"({self._sizes[node]})"
        return self.view.leaf_names[node] if len(self.view.leaf_names) else str(self.view.row_ids[node] + 1)

    @property
    def clusters(self) -> int:
        return 1 + int((self._rising > self.cut).sum())

    def _colour_nodes(self) -> None:
        """Clusters are numbered in the order of their first rows."""
        self._cluster_roots = roots = self._roots(self.clusters)
        first_rows = np.minimum.reduceat(self._order, self._starts[roots]) if len(roots) else roots
        self._numbers = first_rows.argsort().argsort()

    def cluster_of(self, node: int) -> int | None:
        """None above the cut."""
        if node > len(self._sizes) - len(self._cluster_roots):
            return None
        return int(self._numbers[np.searchsorted(self._starts[self._cluster_roots], self._starts[node], "right") - 1])

    def set_tips(self, tips: int | None) -> None:
        self.tips = tips
        self._place_nodes()
        self.fit()

    def set_cut(self, cut: float, announce: bool = True) -> None:
        self.cut = min(max(cut, 0.0), self.y.start)
        self._colour_nodes()
        self.refresh()
        if announce and self.clusters != self._announced:
            self._announced = self.clusters
            self.changed.emit(self.clusters)

    def take_state(self, shown: Self) -> None:
        self.set_tips(shown.tips)
        self.set_cut(shown.cut)
        super().take_state(shown)

    def csv_blocks(self) -> Iterator[Block]:
        view = self.view
        leaves = len(view.row_ids)
        first, second = (
            [
                leaf_name(view, at) if at < leaves else tr("Merge {number}", number=at - leaves + 1)
                for at in side.tolist()
            ]
            for side in view.merges[:, :2].astype(int).T
        )
        yield block_of(
            (tr("Merge"), np.arange(len(view.merges)) + 1),
            (tr("First"), first),
            (tr("Second"), second),
            (view.height_title, view.merges[:, 2]),
            (tr("Rows"), view.merges[:, 3]),
        )

    def _name(self, cluster: int) -> str:
        """Another cut gives other clusters than those that were named."""
        names = self.view.cluster_names
        return cluster_name(cluster, names if len(names) == self.clusters else ())

    def legend_items(self) -> Sequence[LegendItem]:
        sizes = self._sizes[self._cluster_roots[self._numbers.argsort()]][:_MOST_IN_LEGEND].tolist()
        names = (f"{self._name(number)} ({size})" for number, size in enumerate(sizes))
        return [LegendEntry(name, class_colour(number)) for number, name in enumerate(names)]

    def paper_body(self) -> QSizeF:
        width = _GRIP + 60 + 14 * min(len(self._tips) * self.window.width(), _MOST_NAMED)
        return QSizeF(max(width, 732), 420) + label_room(self.x.axis, self.y.axis)

    def arrange(self) -> None:
        self.axes = Axes(
            self.x, self.y, self.window, self.body.adjusted(0, 0, -_GRIP, 0), ON_PAPER if self.on_paper else AxesStyle()
        )
        self.area = self.axes.area

    def cut_y(self) -> float:
        return min(max(float(self.axes.y_pixels(self.cut)), self.area.top()), self.area.bottom())

    def paint(self, painter: QPainter) -> None:
        if not self.leaves:
            self.paint_notice(painter, tr("No values to show"))
            return
        axes, theme = self.axes, self.theme
        axes.paint_grid(painter, theme)
        axes.paint_text(painter, theme)
        x, y, ground = axes.x_pixels(self._x), axes.y_pixels(self._heights), float(axes.y_pixels(0))
        pitch = float(axes.x_pixels(1) - axes.x_pixels(0))
        with clipped(painter, self.area):
            painter.setPen(NO_PEN)
            for tip in self._tips[self._tips >= self.leaves].tolist():
                painter.setBrush(faded(layer_colour(self.cluster_of(tip), theme), 0.45))
                corners = (x[tip], y[tip]), (x[tip] - 0.44 * pitch, ground), (x[tip] + 0.44 * pitch, ground)
                painter.drawPolygon([QPointF(*corner) for corner in corners])
            for cluster, lines in self._branches(x, y).items():
                stroke = pen(layer_colour(cluster, theme), 1.8 if pitch > 8 else 1.2)
                stroke.setCapStyle(Qt.PenCapStyle.SquareCap)
                painter.setPen(stroke)
                painter.drawLines(lines)
        self._paint_cut(painter)

    def _branches(self, x: Array, y: Array) -> dict[int | None, list[QLineF]]:
        """A cluster's colour runs up its stem as far as the cut."""
        lines: dict[int | None, list[QLineF]] = {}
        cut = float(self.axes.y_pixels(self.cut))
        for node in self._joins.tolist():
            pair, cluster = self._pairs[node - self.leaves], self.cluster_of(node)
            lines.setdefault(cluster, []).append(QLineF(x[pair[0]], y[node], x[pair[1]], y[node]))
            for child in pair:
                turn = min(max(cut, y[node]), y[child])
                lines[cluster].append(QLineF(x[child], y[node], x[child], turn))
                lines.setdefault(self.cluster_of(child), []).append(QLineF(x[child], turn, x[child], y[child]))
        return lines

    def _paint_cut(self, painter: QPainter) -> None:
        y, theme = self.cut_y(), self.theme
        painter.setPen(pen(theme.accent, 1.5, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(self.area.left(), y, self.body.right(), y))
        text = ("" if self.on_paper else "↕ ") + tr_n("{n} cluster", "{n} clusters", self.clusters)
        width = STRONG.width(text) + 16
        grip = QRectF(self.body.right() + 8 - width, y - 10, width, 20)
        rounded(painter, grip, 10, theme.accent)
        STRONG.draw_lines(painter, grip, (text,), QColor(theme.on_accent))

    def _on_cut(self, at: QPointF) -> bool:
        return abs(at.y() - self.cut_y()) <= (11 if at.x() > self.area.right() else 6)

    def _node_at(self, at: QPointF) -> int | None:
        """The merge whose bar is under the pointer, or the tip above which it is."""
        if not self.leaves or not self.area.contains(at):
            return None
        x, y = self.axes.x_pixels(self._x), self.axes.y_pixels(self._heights)
        for node in self._joins[np.abs(y[self._joins] - at.y()) <= 5].tolist():
            first, second = self._pairs[node - self.leaves]
            if x[first] - 3 <= at.x() <= x[second] + 3:
                return int(node)
        tip = int(self._tips[np.abs(x[self._tips] - at.x()).argmin()])
        return tip if at.y() >= y[tip] - 14 else None

    def _rows_text(self, node: int) -> str:
        return leaf_name(self.view, node) if node < self.leaves else tr_n("{n} row", "{n} rows", int(self._sizes[node]))

    def hover(self, at: QPointF) -> str:
        if self._on_cut(at):
            return tr("Cut at {height}. Drag it to change the number of clusters.", height=short_number(self.cut))
        node = self._node_at(at)
        if node is None:
            return ""
        lines = [self._rows_text(node)]
        if node >= self.leaves:
            lines.append(named_value(self.view.height_title, short_number(self._heights[node])))
        if (cluster := self.cluster_of(node)) is not None:
            lines.append(self._name(cluster))
        return "\n".join(lines)

    def cursor(self, at: QPointF) -> Qt.CursorShape:
        if self._on_cut(at):
            return Qt.CursorShape.SizeVerCursor
        return Qt.CursorShape.ArrowCursor if self._node_at(at) is None else Qt.CursorShape.PointingHandCursor

    def click(self, at: QPointF, double: bool) -> None:
        super().click(at, double)
        if not double and (node := self._node_at(at)) is not None:
            rows = np.sort(self._order[self._starts[node] :][: self._sizes[node]])
            title = tr("A branch of the dendrogram: {rows}", rows=self._rows_text(node))
            self.selected.emit(Selection(title, self.view.row_ids[rows]))

    def grab(self, at: QPointF) -> Drag | None:
        if not self._on_cut(at):
            return None
        return lambda to, done: self.set_cut(self.y.start * (1 - self.to_plane(to).y()), announce=done)

    def press(self, key: int) -> bool:
        """Up and Down move the cut past the next merge."""
        if key not in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            return False
        levels = np.unique(np.concatenate([[0], self._rising, [self.y.start]]))
        gap = np.searchsorted(levels, self.cut, "right") - 1 + (1 if key == Qt.Key.Key_Up else -1)
        self.set_cut(float(levels[min(max(gap, 0), len(levels) - 2) :][:2].mean()))
        return True


@CONTROLS.register(DendrogramDrawing)
class DendrogramControls(Controls):
    def __init__(self, dendrogram: DendrogramDrawing) -> None:
        super().__init__()
        self._dendrogram = dendrogram
        self.tips = self.add_number(tr("Branches"), tr("How many of the top branches to draw"), tr("Auto"))
        show_number(self.tips, dendrogram.tips or 0, 0, min(dendrogram.leaves, _MOST_TIPS))
        self.tips.setSingleStep(10)
        self.tips.valueChanged.connect(self._set_tips)
        self.row.addStretch()

    def _set_tips(self, tips: int) -> None:
        self._dendrogram.set_tips(tips or None)
