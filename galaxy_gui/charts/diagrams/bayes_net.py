"""A Bayesian network: the class on top, and the attributes in a row or, if they are many, on a grid."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from galaxy_gui.charts.csv_table import Block, block_of
from galaxy_gui.charts.diagrams.grid_layout import grid_places
from galaxy_gui.charts.diagrams.nodes import NodeDrawing
from galaxy_gui.charts.drawing import DRAWINGS
from galaxy_gui.charts.legend import LegendEntry, LegendItem
from galaxy_gui.charts.primitives import NO_PEN, faded, pen, rounded
from galaxy_gui.charts.text import BODY, LEGIBLE, STRONG
from galaxy_gui.charts.theme import mix
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import BayesNetView

_MOST_IN_A_ROW = 8
_GAP, _WIDEST_NODE, _NARROWEST_PITCH, _PAPER_WIDTH = 22, 150, 84, 732
# How far each of a curve's two control points may stand aside, in sizes of a node.
_BENDS = np.array(list(product((0, 0.45, -0.45, 0.9, -0.9, 1.3, -1.3), repeat=2)))
_CURVE_POINTS = 48
_ROW_HEIGHT, _TALLEST_PITCH = 300, 84


@DRAWINGS.register(BayesNetView)
class BayesNetDrawing(NodeDrawing[int]):
    """On a grid, arrows from the class would hide all others, so a tint stands for them."""

    view: BayesNetView

    def prepare(self) -> None:
        self.picked = self.hovered = None
        self._placed_for: QSizeF | None = None
        self._target = count = len(self.view.names) - 1
        self._arrows = [(parent, node) for node, parents in enumerate(self.view.parents) for parent in parents]
        self._is_row = count <= _MOST_IN_A_ROW
        widest = BODY.widest(self.view.names) + 14
        if self._is_row:
            self._cells = np.column_stack([np.arange(count), np.zeros(count, int)])
        else:
            self._arrows = [arrow for arrow in self._arrows if count not in arrow]
            self._cells = grid_places(count, self._arrows, 1.0 if widest < 60 else 0.7)
        self._columns, self._rows = (self._cells.max(axis=0, initial=0) + 1).tolist()
        self._widest = min(max(widest, 44), _WIDEST_NODE)

    def csv_blocks(self) -> Iterator[Block]:
        names = self.view.names
        parents = [", ".join(names[parent] for parent in own) for own in self.view.parents]
        yield block_of((tr("Node"), list(names)), (tr("Parents"), parents))

    def _tint(self) -> str:
        return mix(self.theme.surface, self.theme.accent, 0.2)

    def legend_items(self) -> Sequence[LegendItem]:
        label = tr("Also has an arrow from {name}", name=self.view.names[-1])
        return [] if self._is_row else [LegendEntry(label, self._tint())]

    def size(self) -> QSizeF:
        return self._size

    def picked_box(self) -> QRectF | None:
        return None if self.picked is None else self.boxes[self.picked]

    def paper_body(self) -> QSizeF:
        width = max(self._columns * (self._widest + _GAP), _PAPER_WIDTH)
        return QSizeF(width, _ROW_HEIGHT if self._is_row else 58 * (self._rows + 1))

    def lay_out(self, room: QSizeF) -> None:
        if room == self._placed_for:
            return
        self._placed_for, widest = QSizeF(room), self._widest + _GAP
        across = max(
            min(room.width() / self._columns, widest + 50), min(room.width() / LEGIBLE / self._columns, widest)
        )
        across = max(across, min(widest, _NARROWEST_PITCH))
        width = min(across - _GAP, self._widest)
        lines = 1 if width >= self._widest else 2
        height = 8 + BODY.height * lines + 8 * self._is_row
        down = min(max(room.height() / (self._rows + 1), height + 18), _TALLEST_PITCH)
        self._size = QSizeF(max(across * self._columns, 200), _ROW_HEIGHT if self._is_row else down * (self._rows + 1))
        left, top = (self._size.width() - across * (self._columns - 1)) / 2, 170 if self._is_row else 1.5 * down
        self.boxes = [
            QRectF(left + across * column - width / 2, top + down * row - height / 2, width, height)
            for column, row in self._cells.tolist()
        ]
        own = min(STRONG.width(self.view.names[-1]), _WIDEST_NODE) + 28
        self.boxes.append(QRectF((self._size.width() - own) / 2, 4, own, 28))
        self._labels = [BODY.wrap(name, width - 8, lines) for name in self.view.names[:-1]]
        self._paths = {arrow: self._path(*arrow) for arrow in self._arrows}
        self.forget_map()

    def _path(self, parent: int, node: int) -> QPainterPath:
        """Straight between neighbours, and otherwise bent to pass the nodes on its way."""
        source, goal = self.boxes[parent], self.boxes[node]
        middle = (source.center() + goal.center()) / 2
        if parent == self._target:
            end = QPointF(goal.center().x(), goal.top())
            return _curve(_edge(source, end), (source.center() + end) / 2, end)
        across, down = (self._cells[node] - self._cells[parent]).tolist()
        if self._is_row and abs(across) > 1:
            aside = QPointF(math.copysign(min(source.width() / 3, 30 / abs(across)), across), source.height() / 2)
            start, end = source.center() + aside, goal.center() + QPointF(-aside.x(), aside.y())
            return _curve(start, middle + QPointF(0, 40 + 24 * abs(across)), end)
        if max(abs(across), abs(down)) > 1:
            return self._detour(parent, node)
        return _curve(_edge(source, middle), middle, _edge(goal, middle))

    def _detour(self, parent: int, node: int) -> QPainterPath:
        """Of many curves, the straightest that passes behind the fewest nodes, where it would seem to start."""
        corners = np.array([box.getCoords() for box in self.boxes]) + np.array([-3, -3, 3, 3])
        start, end = (corners[[parent, node], :2] + corners[[parent, node], 2:]) / 2
        way = end - start
        aside = np.array([-way[1], way[0]]) / np.hypot(*way)
        bends = _BENDS[..., np.newaxis] * aside * (abs(aside) @ (corners[node, 2:] - corners[node, :2]))
        controls = start + way * np.array([[0.2], [0.8]]) + bends
        t = np.linspace(0, 1, _CURVE_POINTS)[:, np.newaxis]
        curves = (1 - t) ** 3 * start + t**3 * end + np.hstack([3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t)]) @ controls
        x, y = curves[..., :1], curves[..., 1:]
        left, top, right, bottom = corners.T
        inside = (x > left) & (x < right) & (y > top) & (y < bottom)
        hidden = np.delete(inside, [parent, node], axis=2).sum(axis=(1, 2))
        hidden += ((curves < 0) | (curves > (self._size.width(), self._size.height()))).sum(axis=(1, 2))
        best = (hidden + abs(_BENDS).sum(axis=1) / 2).argmin()
        points = [QPointF(*point) for point in curves[best][~inside[best][:, [parent, node]].any(axis=1)].tolist()]
        path = QPainterPath()
        path.addPolygon([_edge(self.boxes[parent], points[0]), *points, _edge(self.boxes[node], points[-1])])
        return path

    def _paint_arrow(self, painter: QPainter, path: QPainterPath, colour: QColor, width: float) -> None:
        painter.strokePath(path, pen(colour, width))
        tip = path.pointAtPercent(1)
        sides = (QLineF.fromPolar(8, path.angleAtPercent(1) + turn).p2() for turn in (156, 204))
        painter.setPen(NO_PEN)
        painter.setBrush(colour)
        painter.drawPolygon([tip, *(tip + side for side in sides)])

    def sketch(self, painter: QPainter, to_pixels: QTransform, window: QRectF) -> None:
        for box in self.boxes:
            painter.fillRect(to_pixels.mapRect(box), QColor(self.theme.muted))

    def paint(self, painter: QPainter) -> None:
        theme, lit = self.theme, self.picked if self.hovered is None else self.hovered
        painter.save()
        painter.setTransform(self.to_pixels(), combine=True)
        for arrow, path in self._paths.items():
            if lit not in arrow:
                self._paint_arrow(painter, path, faded(theme.muted if self._target in arrow else theme.text, 0.7), 1.1)
        for node, box in enumerate(self.boxes):
            edge = pen(theme.text, 2) if node == lit else pen(faded(theme.muted, 0.6))
            if node == self._target:
                rounded(painter, box, 8, theme.accent, edge)
                STRONG.draw_lines(
                    painter, box, (STRONG.elide_name(self.view.names[node], _WIDEST_NODE),), theme.on_accent
                )
            else:
                is_tinted = not self._is_row and self._target in self.view.parents[node]
                rounded(painter, box, 8, self._tint() if is_tinted else theme.raised, edge)
                BODY.draw_lines(painter, box, self._labels[node], theme.text)
        for arrow, path in self._paths.items():
            if lit in arrow:
                self._paint_arrow(painter, path, QColor(theme.accent), 2)
        painter.restore()
        self.paint_map(painter)

    def node_at(self, at: QPointF) -> int | None:
        point = self.to_plane(at)
        return next((node for node, box in enumerate(self.boxes) if box.contains(point)), None)

    def tooltip(self, node: int) -> str:
        names = self.view.names
        parents = ", ".join(names[parent] for parent in self.view.parents[node])
        lines = names[node], parents and tr("Parents: {names}", names=parents), tr("Click to see its table.")
        return "\n".join(filter(None, lines))

    def press(self, key: int) -> bool:
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Up, Qt.Key.Key_Right, Qt.Key.Key_Down):
            step = 1 if key in (Qt.Key.Key_Right, Qt.Key.Key_Down) else -1
            order = sorted(range(len(self.boxes)), key=lambda node: (self.boxes[node].y(), self.boxes[node].x()))
            self.picked = order[0 if self.picked is None else (order.index(self.picked) + step) % len(order)]
            self.bring_into_view(self.boxes[self.picked])
        elif key not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return False
        elif self.picked is not None:
            self.explained.emit(self.picked)
        self.redrawn.emit()
        return True


def _curve(start: QPointF, control: QPointF, end: QPointF) -> QPainterPath:
    path = QPainterPath(start)
    path.quadTo(control, end)
    return path


def _edge(box: QRectF, towards: QPointF) -> QPointF:
    """Where the line from the box's centre leaves it."""
    way = towards - box.center()
    return box.center() + way / max(abs(way.x()) / box.width(), abs(way.y()) / box.height()) / 2
