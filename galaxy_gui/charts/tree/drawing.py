"""The tree as a chart: what is unfolded, picked and found, and how the mouse and keys change that."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QTransform

from galaxy_gui.charts.csv_table import Block, block_of, labels_of
from galaxy_gui.charts.drawing import DRAWINGS, TextFormat
from galaxy_gui.charts.legend import ROW, LegendEntry, LegendItem, class_entries, titled
from galaxy_gui.charts.text import LEGIBLE
from galaxy_gui.charts.tree.cards import Cards, mean_shading
from galaxy_gui.charts.tree.dot import dot_text
from galaxy_gui.charts.tree.layout import LARGEST_FIT, PAGE, TreeLayouter, fitted, whole
from galaxy_gui.charts.tree.other_branches import OtherBranchesSelection
from galaxy_gui.charts.tree.outline import ALL, Item, Outline
from galaxy_gui.charts.zoomable import SKETCHY, ZoomableDrawing
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.views import TreeView

_REPORT_ROOM = QSizeF(820, 540)
_STILL_READABLE = 0.72
_MOST_MARKED = 200
_NODES_A_TURN = 1000
# Steps along the tree and across it, when it is drawn top-down.
_STEPS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


@DRAWINGS.register(TreeView)
class TreeDrawing(ZoomableDrawing):
    """`depth` and `sideways` are None while they are chosen to suit the pane."""

    rearranged = Signal()

    view: TreeView
    largest_fit = LARGEST_FIT
    exports_whole = False
    depth: int | None = None
    sideways: bool | None = None
    planner: TreeLayouter | None = None
    # The folding that is being measured, while the last one stays on show.
    _coming: TreeLayouter | None = None
    cards: Cards
    _was_sideways = _is_folded_to_fit = False

    def prepare(self) -> None:
        self.outline = Outline(self.view, 16 if self.on_paper else 3)
        self.picked: Item | None = None
        self.found: list[int] = []
        self._hovered: Item | None = None
        self._found_set: set[int] = set()
        self._start_over()

    def _start_over(self) -> None:
        self.planner = self._coming = None
        self._is_hand_folded = False
        self._room = QSizeF()

    def csv_blocks(self) -> Iterator[Block]:
        view = self.view
        outline, nodes = self.outline, range(len(view.parents))
        yield block_of(
            (tr("Node"), np.arange(len(nodes))),
            (tr("Parent"), np.append(np.nan, view.parents[1:])),
            (tr("Depth"), np.array(outline.depths)),
            (tr("Condition"), [outline.test(node) if node else "" for node in nodes]),
            (tr("Tests"), [view.labels[node] if outline.descendants[node] else "" for node in nodes]),
            (tr("Answer"), labels_of(view.answers, view.classes) if view.classes else view.answers),
            (tr("Rows"), np.array(outline.weights)),
            *zip(view.classes, view.counts.T, strict=False),
        )

    def text_formats(self) -> dict[str, TextFormat]:
        return {".dot": TextFormat(tr("Graphviz DOT"), lambda: dot_text(self.view))}

    def legend_items(self) -> Sequence[LegendItem]:
        view = self.view
        keys = titled(view.class_name, class_entries(view.classes)) if view.classes else [mean_shading(self.outline)]
        return [*keys, LegendEntry(tr("+n: nodes folded away"), shape="none")] if self._is_folded_to_fit else keys

    def size(self) -> QSizeF:
        return self.cards.layout.size

    def _plan(self, room: QSizeF) -> TreeLayouter:
        if self.on_paper and not self.in_report:
            return whole(self.outline, self.sideways)
        if self.depth is None:
            return fitted(self.outline, room, self.sideways)
        opened = self.outline.to_depth(self.depth, ALL if self.depth >= self.outline.depth else PAGE)
        return TreeLayouter(self.outline, self._was_sideways if self.sideways is None else self.sideways, opened)

    def _adopt(self, planner: TreeLayouter, room: QSizeF | None) -> None:
        self.planner, self._was_sideways = planner, planner.sideways
        self.cards = Cards(self.outline, planner.layout(room), planner.opened, self.on_paper)
        self.forget_map()
        self.rearranged.emit()

    def lay_out(self, room: QSizeF) -> None:
        if not self.on_paper and (self.planner is None or (self.is_fitted and room != self._room)):
            follows_pane = self.depth is None and not self._is_hand_folded
            self._adopt(self._plan(room) if self.planner is None or follows_pane else self.planner, room)
            self._room = room

    def picked_box(self) -> QRectF | None:
        if self.picked is None or self.planner is None or self.picked not in self.cards.index:
            return None
        return self.cards.box(self.cards.index[self.picked])

    def take_state(self, shown: Self) -> None:
        self.sideways = shown.sideways
        self._is_hand_folded = shown._is_hand_folded or shown.depth is not None
        if shown.planner and not shown.exports_whole:
            self.planner = TreeLayouter(self.outline, shown.planner.sideways, shown.planner.opened)

    def paper_body(self) -> QSizeF:
        # A page has more room than the pane that folded it.
        keeps_folds = self._is_hand_folded or not self.in_report
        planner = self.planner if self.planner and keeps_folds else self._plan(_REPORT_ROOM)
        self._adopt(planner, None)
        return self.size()

    def paper_height(self, room: QSizeF) -> float:
        """To keep the font size that was asked for, it turns, or else folds what does not fit."""
        if self.style.font_pt is not None and self.planner is not None:
            ways = (self.planner.sideways, not self.planner.sideways)
            planners = (TreeLayouter(self.outline, way, self.planner.opened) for way in ways)
            roomy = QSizeF(room.width(), min(room.height(), 1e9))
            planner = next((each for each in planners if each.scale_in(roomy) >= 1), None)
            self._is_folded_to_fit = planner is None
            page = roomy if room.height() < 1e9 else QSizeF(room.width(), 1.4 * room.width())
            self._adopt(planner or fitted(self.outline, (page - QSizeF(0, ROW)) * LEGIBLE, None), None)
        return super().paper_height(room)

    def set_depth(self, depth: int | None) -> None:
        self.depth = depth
        if depth is None:
            self._start_over()
            self.fit()
        else:
            self._coming = self._plan(self._room)
            self._measure(self._coming, self._coming.measuring())

    def _measure(self, planner: TreeLayouter, items: Iterator[Item]) -> None:
        """A large tree takes several turns of the event loop."""
        if planner is not self._coming:
            return
        if len(list(islice(items, _NODES_A_TURN))) == _NODES_A_TURN:
            QTimer.singleShot(0, self, lambda: self._measure(planner, items))
            return
        self._start_over()
        self.planner = planner
        self.fit()

    @property
    def is_complete(self) -> bool:
        return self._coming is None

    def set_sideways(self, sideways: bool) -> None:
        self.sideways, self._room = sideways, QSizeF()
        self.planner = TreeLayouter(self.outline, sideways, self.planner.opened) if self.planner else None
        self.fit()

    def toggle(self, item: Item) -> None:
        """Fold or unfold. The tree is fitted again if it stays readable; if not, the node stays where it is."""
        planner, node = self.planner, item.node
        if planner is None or self.cards.folded_count(item) is None:
            return
        before = self.cards.box(self.cards.index[Item(node)]).center() - self.window.center()
        if item.members:
            planner.unfold(node, max(2 * planner.opened[node], PAGE))
        elif node in planner.opened:
            planner.fold(node)
        else:
            planner.unfold(node)
        if not self._refold(planner):
            index = self.cards.index[Item(node)]
            self.aim(self.cards.box(index).center() - before, self.scale)
            family = self.cards.box(index)
            for child in np.flatnonzero(self.cards.layout.parents == index).tolist():
                family |= self.cards.box(child)
            if family.width() < self.window.width() and family.height() < self.window.height():
                self.bring_into_view(family)

    def _refold(self, planner: TreeLayouter) -> bool:
        """Lay out a folding that the user chose. Returns whether the tree is still fitted."""
        room = self.area.size()
        self._is_hand_folded = True
        self.is_fitted = self.is_fitted and planner.scale_in(room) >= min(_STILL_READABLE, self.scale)
        self._adopt(planner, room if self.is_fitted else None)
        self.set_window()
        self.redrawn.emit()
        return self.is_fitted

    def search(self, text: str) -> None:
        self.found = self.outline.find(text)
        self._found_set = set(self.found)
        self.redrawn.emit()

    def reveal(self, node: int) -> None:
        """Unfold the way to a node, mark it and bring it into view."""
        if self.planner is None:
            return
        path, planner = self.outline.path(node), self.planner
        for parent, child in pairwise(path):
            most = planner.opened.get(parent, PAGE)
            is_left_out = any(
                self.outline.is_other_branches(item) and child in item.members
                for item in self.outline.branches(parent, most)
            )
            if is_left_out or parent not in planner.opened:
                planner.unfold(parent, ALL if is_left_out else most)
        if Item(node) not in self.cards.index:
            self._refold(planner)
        items = (item for item in self.cards.index if node in item.members)
        self._move_to(Item(node) if Item(node) in self.cards.index else next(items), _STILL_READABLE)

    def _move_to(self, item: Item, least_scale: float) -> None:
        self.picked = item
        self.bring_into_view(self.cards.box(self.cards.index[item]), least_scale)
        self.redrawn.emit()

    def _announce(self, item: Item) -> None:
        select = self.view.select
        if select and not item.members:
            self.selected.emit(select(item.node))
        elif select and self.outline.is_other_branches(item):
            gathered = set(item.members)
            shown = [
                node for node in self.outline.children(item.node) if node not in gathered and self.outline.weights[node]
            ]
            title = tr_n("{n} more branch", "{n} more branches", len(item.members))
            self.selected.emit(OtherBranchesSelection(title, select, item.node, shown))
        if self.view.explain and not item.members:
            self.explained.emit(item.node)

    def _lit(self) -> set[int]:
        index = self.cards.index.get(self._hovered or self.picked or Item(0), 0)
        lit = set()
        while index > 0:
            lit.add(index)
            index = int(self.cards.layout.parents[index])
        return lit

    def sketch(self, painter: QPainter, to_pixels: QTransform, window: QRectF) -> None:
        self.cards.sketch(painter, to_pixels, window, self.theme)

    def paint(self, painter: QPainter) -> None:
        cards, to_pixels = self.cards, self.to_pixels()
        visible = to_pixels.inverted()[0].mapRect(self.area.adjusted(-16, -4, 16, 4))
        if self.scale < SKETCHY:
            self.sketch(painter, to_pixels, visible)
            marked = [self.picked, *map(Item, self.found[:_MOST_MARKED])]
            cards.circle(painter, to_pixels, [cards.index[item] for item in marked if item in cards.index], self.theme)
        else:
            painter.save()
            painter.setTransform(to_pixels, combine=True)
            picked = cards.index.get(self.picked) if self.picked else None
            cards.paint(painter, visible, self.theme, picked, self._lit(), self._found_set)
            painter.restore()
        self.paint_map(painter)

    def _item_at(self, at: QPointF) -> tuple[Item | None, bool]:
        """Also whether the point is on the item's fold button."""
        found = None
        if self.body.contains(at) and not self.on_map(at):
            found = self.cards.at(self.to_plane(at), 3 / self.scale if self.scale < SKETCHY else 0)
        return (self.cards.layout.items[found[0]], found[1]) if found else (None, False)

    def hover(self, at: QPointF) -> str:
        item, on_handle = self._item_at(at)
        if item != self._hovered:
            self._hovered = item
            self.redrawn.emit()
        if item is None or not on_handle:
            return self.outline.rule(item) if item else ""
        folded = self.cards.folded_count(item)
        return tr_n("Unfold: {n} node is inside", "Unfold: {n} nodes are inside", folded) if folded else tr("Fold")

    def leave(self) -> None:
        self._hovered = None
        self.redrawn.emit()

    def cursor(self, at: QPointF) -> Qt.CursorShape:
        is_live = self.on_map(at) or self._item_at(at)[0]
        return Qt.CursorShape.PointingHandCursor if is_live else Qt.CursorShape.ArrowCursor

    def click(self, at: QPointF, double: bool) -> None:
        item, on_handle = self._item_at(at)
        if jump := self.grab(at):
            jump(at, True)
        elif item is None:
            self.picked = None
            self.redrawn.emit()
            super().click(at, double)
        elif on_handle or (double and self.scale >= SKETCHY):
            self.toggle(item)
        else:
            self._move_to(item, 1.0 if double else 0.0)
            self._announce(item)

    def press(self, key: int) -> bool:
        item = self.picked if self.picked in self.cards.index else None
        if key in _STEPS:
            along, across = _STEPS[key][:: -1 if self.cards.layout.sideways else 1]
            self._move_to(self._neighbour(item, along, across) if item else Item(0), _STILL_READABLE)
        elif item and key == Qt.Key.Key_Space:
            self.toggle(item)
        elif item and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._announce(item)
        else:
            return False
        return True

    def _neighbour(self, item: Item, along: int, across: int) -> Item:
        """The parent, the first child (unfolding on the way), or the next card on the same level."""
        if along > 0 and not item.members and self.cards.folded_count(item):
            self.toggle(item)
        layout, index = self.cards.layout, self.cards.index[item]
        if along:
            choices = np.flatnonzero(layout.parents == index) if along > 0 else [max(layout.parents[index], 0)]
            return layout.items[choices[0]] if len(choices) else item
        beside = min(max(index + across, 0), len(layout.items) - 1)
        return layout.items[beside] if layout.bends[beside] == layout.bends[index] else item
