"""Association rules as a network in three columns: conditions, rules and conclusions.

Every label has a row to itself, so none can overlap; the rows are ordered to untangle the links.
"""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from galaxy_gui.charts.controls import CONTROLS, Controls, show_number
from galaxy_gui.charts.csv_table import Block, block_of
from galaxy_gui.charts.diagrams.nodes import NodeDrawing
from galaxy_gui.charts.drawing import DRAWINGS
from galaxy_gui.charts.legend import LegendEntry, LegendItem
from galaxy_gui.charts.primitives import NO_PEN, ColourScale, faded, finite_range, pen, rounded
from galaxy_gui.charts.text import BODY, CENTRE, LEFT, RIGHT, SMALL
from galaxy_gui.charts.zoomable import SKETCHY
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.views import GraphView

IF, RULE, THEN = range(3)
# A column, and a position in the view's items or rules.
Node = tuple[int, int]
_PITCHES = (20, 15, 20)
_HEADING, _LONGEST_NAME, _WIDTH = 24, 210, 732
_MOST_RULES, _REPORT_HEIGHT = 300, 640


def _untangled(sides: list[Sequence[tuple[int, ...]]]) -> list[list[int]]:
    """Each column in order: rules and items move to the mean place of what they are linked to, by turns."""
    rules = sorted(range(len(sides[0])), key=lambda rule: (sides[1][rule], sides[0][rule]))
    items: list[list[int]] = []
    for _ in range(8):
        places = []
        for side in sides:
            linked: dict[int, list[int]] = {}
            for place, rule in enumerate(rules):
                for item in side[rule]:
                    linked.setdefault(item, []).append(place)
            order = sorted((sum(found) / len(found), item) for item, found in linked.items())
            places.append({item: (place + 0.5) / len(order) for place, (_, item) in enumerate(order)})
        items = [list(side) for side in places]
        pulls = [
            [sum(place[item] for item in side[rule]) / max(len(side[rule]), 1) for rule in range(len(rules))]
            for side, place in zip(sides, places, strict=True)
        ]
        rules.sort(key=np.sum(pulls, axis=0).tolist().__getitem__)
    return [items[0], rules, items[1]]


@DRAWINGS.register(GraphView)
class GraphDrawing(NodeDrawing[Node]):
    """Shows the first `wanted` rules, or as many as fit."""

    view: GraphView
    wanted: int | None = None
    shown = 0

    def prepare(self) -> None:
        self.picked = self.hovered = None
        self._placed_for: object = None
        self._sides = {IF: self.view.conditions, THEN: self.view.conclusions}
        self._shading = ColourScale.over(self.view.shades[:_MOST_RULES], self.view.shade_title)
        self._colours: Array = self._shading.colours(self.view.shades[:_MOST_RULES])
        self._size_range = finite_range(self.view.sizes[:_MOST_RULES]) or (1.0, 1.0)

    def csv_blocks(self) -> Iterator[Block]:
        view = self.view
        conditions, conclusions = (
            [", ".join(view.items[item] for item in side) for side in sides]
            for sides in (view.conditions, view.conclusions)
        )
        yield block_of(
            (tr("If"), conditions),
            (tr("Then"), conclusions),
            (view.size_title, view.sizes),
            (view.shade_title, view.shades),
        )

    def legend_items(self) -> Sequence[LegendItem]:
        low, high = (short_number(end, 3) for end in self._size_range)
        size = tr("{name} as size, {low} to {high}", name=self.view.size_title, low=low, high=high)
        return [self._shading, LegendEntry(size, self.theme.muted, "dot")] if len(self.view.conditions) else []

    def set_wanted(self, wanted: int | None) -> None:
        self.wanted = wanted
        self.fit()

    def take_state(self, shown: Self) -> None:
        self.wanted = shown.shown

    def size(self) -> QSizeF:
        return self._size

    def _needed_height(self, count: int) -> float:
        rows = [len({item for side in self._sides[column][:count] for item in side}) for column in (IF, THEN)]
        return _HEADING + max(rows[0] * _PITCHES[IF], count * _PITCHES[RULE], rows[1] * _PITCHES[THEN])

    def _count_for(self, height: float) -> int:
        most = min(len(self.view.conditions), self.wanted or int(height / _PITCHES[RULE]), _MOST_RULES)
        while not self.wanted and most > 1 and self._needed_height(most) > height:
            most -= 1
        return most

    def paper_body(self) -> QSizeF:
        self.wanted = self._count_for(_REPORT_HEIGHT)
        return QSizeF(_WIDTH, max(1.25 * self._needed_height(self.wanted), 220))

    def picked_box(self) -> QRectF | None:
        return self.boxes.get(self.picked) if self.picked else None

    def lay_out(self, room: QSizeF) -> None:
        if self._placed_for != (room, self.wanted):
            self._placed_for = room, self.wanted
            self.shown = self._count_for(room.height())
            self._size = room.expandedTo(QSizeF(420, self._needed_height(self.shown)))
            self._place()
            self.forget_map()

    def _radii(self) -> Floats:
        """Areas in proportion to the sizes."""
        largest = min((self._size.height() - _HEADING) / max(self.shown, 1) / 2 - 0.5, 13)
        shares = np.nan_to_num(self.view.sizes[: self.shown] / (self._size_range[1] or 1)).clip(0, 1)
        radii: Floats = np.maximum(largest * np.sqrt(shares), 3)
        return radii

    def _place(self) -> None:
        order = _untangled([side[: self.shown] for side in self._sides.values()])
        width, height, radii = self._size.width(), self._size.height() - _HEADING, self._radii()
        self._longest = min(_LONGEST_NAME, 0.3 * width)
        left, right = (
            min(BODY.widest([self.view.items[item] for item in order[column]]), self._longest) + 18
            for column in (IF, THEN)
        )
        spare = max(width - left - right - 520, 0) / 2
        self._edges = (spare + left, (left + width - right) / 2, width - right - spare)
        self.boxes: dict[Node, QRectF] = {}
        for column, members in enumerate(order):
            pitch = min(height / max(len(members), 1), 64)
            for place, member in enumerate(members):
                y = _HEADING + height / 2 + pitch * (place - (len(members) - 1) / 2)
                if column == RULE:
                    box = QRectF(self._edges[RULE], y, 0, 0).marginsAdded(QMarginsF(1, 1, 1, 1) * radii[member])
                else:
                    length, half = min(BODY.width(self.view.items[member]), self._longest) + 16, min(pitch / 2 - 1, 12)
                    box = QRectF(self._edges[column] - length * (column == IF), y - half, length, 2 * half)
                self.boxes[column, member] = box

    def _rules_of(self, node: Node | None) -> list[int]:
        if node is None or node not in self.boxes:
            return []
        column, member = node
        return (
            [member] if column == RULE else [rule for rule in range(self.shown) if member in self._sides[column][rule]]
        )

    def _paint_links(self, painter: QPainter, rule: int, opacity: float, width: float) -> None:
        centre, colour = self.boxes[RULE, rule].center(), faded(QColor(*self._colours[rule].tolist()), opacity)
        for column, side in self._sides.items():
            for item in side[rule]:
                end = QPointF(self._edges[column] - 7 * (column == THEN), self.boxes[column, item].center().y())
                middle, path = (centre.x() + end.x()) / 2, QPainterPath(centre)
                path.cubicTo(QPointF(middle, centre.y()), QPointF(middle, end.y()), end)
                painter.strokePath(path, pen(colour, width))

    def _paint_node(self, painter: QPainter, node: Node, is_lit: bool) -> None:
        (column, member), box, theme = node, self.boxes[node], self.theme
        if column == RULE:
            edge = pen(theme.text, 1.8) if is_lit else pen(theme.surface, 0.8)
            rounded(painter, box, box.width() / 2, QColor(*self._colours[member].tolist()), edge)
            return
        rounded(painter, box, 6, theme.raised, pen(theme.accent, 1.6) if is_lit else pen(theme.border))
        BODY.draw_lines(painter, box, (BODY.elide_name(self.view.items[member], self._longest),), theme.text)
        if column == THEN:
            point = QPointF(box.left(), box.center().y())
            painter.setPen(NO_PEN)
            painter.setBrush(QColor(theme.muted))
            painter.drawPolygon([point, point + QPointF(-8, -4.5), point + QPointF(-8, 4.5)])

    def sketch(self, painter: QPainter, to_pixels: QTransform, window: QRectF) -> None:
        for (column, member), box in self.boxes.items():
            colour = QColor(*self._colours[member].tolist()) if column == RULE else QColor(self.theme.muted)
            painter.fillRect(to_pixels.mapRect(box), colour)

    def paint(self, painter: QPainter) -> None:
        if not self.shown:
            self.paint_notice(painter, tr("No rules to show"))
            return
        lit = self._rules_of(self.hovered or self.picked)
        lit_nodes = {(column, item) for rule in lit for column, side in self._sides.items() for item in side[rule]}
        lit_nodes |= {(RULE, rule) for rule in lit}
        painter.save()
        painter.setTransform(self.to_pixels(), combine=True)
        for rule in range(self.shown):
            self._paint_links(
                painter, rule, 0.14 if lit else 0.6, 1.4 if self.shown <= 60 or self.scale < SKETCHY else 0.9
            )
        for rule in lit:
            self._paint_links(painter, rule, 1.0, 2.2)
        for node in self.boxes:
            self._paint_node(painter, node, node in lit_nodes)
        total = len(self.view.conditions)
        rules = (
            tr("First {shown} of {total} rules", shown=self.shown, total=total) if self.shown < total else tr("Rules")
        )
        for x, text, align in zip(
            self._edges, (tr("If all of"), rules, tr("Then")), (RIGHT, CENTRE, LEFT), strict=True
        ):
            SMALL.draw(painter, x, 9, text, self.theme.muted, align)
        painter.restore()
        self.paint_map(painter)

    def node_at(self, at: QPointF) -> Node | None:
        point = self.to_plane(at)
        return next((node for node, box in self.boxes.items() if box.adjusted(-6, -1, 6, 1).contains(point)), None)

    def tooltip(self, node: Node) -> str:
        view = self.view
        if node[0] == RULE:
            return view.describe(node[1])
        return view.items[node[1]] + "\n" + tr_n("In {n} rule shown", "In {n} rules shown", len(self._rules_of(node)))

    def press(self, key: int) -> bool:
        rules = [node for node in self.boxes if node[0] == RULE]
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down) and rules:
            place = rules.index(self.picked) + (1 if key == Qt.Key.Key_Down else -1) if self.picked in rules else 0
            self.picked = rules[place % len(rules)]
            self.bring_into_view(self.boxes[self.picked])
        elif key not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return False
        elif self.picked in rules and self.picked and self.view.select:
            self.selected.emit(self.view.select(self.picked[1]))
        self.redrawn.emit()
        return True


@CONTROLS.register(GraphDrawing)
class GraphControls(Controls):
    def __init__(self, graph: GraphDrawing) -> None:
        super().__init__()
        self._graph = graph
        self.rules = self.add_number(tr("Rules"), tr("How many of the first rules to draw"), tr("Auto"))
        show_number(self.rules, graph.wanted or 0, 0, min(len(graph.view.conditions), _MOST_RULES))
        self.rules.setSingleStep(5)
        self.rules.valueChanged.connect(self._set_rules)
        self.row.addStretch()

    def _set_rules(self, count: int) -> None:
        self._graph.set_wanted(count or None)
