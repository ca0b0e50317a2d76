"""Paints a laid-out tree: in full while its text can be read, and as a sketch when it is far away."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from galaxy_gui.charts.primitives import NO_PEN, ColourScale, faded, pen, rounded
from galaxy_gui.charts.text import CENTRE, RIGHT, SMALL, STRONG, Style
from galaxy_gui.charts.theme import Theme, class_colour, mix
from galaxy_gui.charts.tree.layout import FOOT, PADDING, Layout
from galaxy_gui.charts.tree.outline import Item, Opened, Outline
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.i18n import tr

_WIDEST_EDGE, _THINNEST_EDGE = 18.0, 1.2
_BAR_HEIGHT = 6
_HANDLE = Style(10, bold=True)
_MEAN_SHADES = 32


def mean_shading(outline: Outline) -> ColourScale:
    return ColourScale.over(outline.view.answers, tr("Mean {name}", name=outline.view.class_name))


def as_rect(box: Floats) -> QRectF:
    left, top, right, bottom = box.tolist()
    return QRectF(left, top, right - left, bottom - top)


def touching(boxes: Floats, window: QRectF) -> Array:
    left, top, right, bottom = boxes.T
    inside = (right >= window.left()) & (left <= window.right()) & (bottom >= window.top()) & (top <= window.bottom())
    return np.flatnonzero(inside)


class Cards:
    """Items are addressed by their index in the layout."""

    def __init__(self, outline: Outline, layout: Layout, opened: Opened, on_paper: bool) -> None:
        self.outline, self.layout, self._opened, self._on_paper = outline, layout, opened, on_paper
        self.index = {item: index for index, item in enumerate(layout.items)}
        self._weights = np.array([outline.weight(item) for item in layout.items])
        self._palette, self._codes = self._colours()
        boxes, above = layout.boxes, layout.boxes[np.maximum(layout.parents, 0)]
        corners = np.stack([boxes, above, layout.label_boxes])
        # Around an item's card, its label and the edge into it.
        self._reach = np.hstack([corners[:, :, :2].min(axis=0), corners[:, :, 2:].max(axis=0)])

    def _colours(self) -> tuple[list[str], Array]:
        view = self.outline.view
        answers = view.answers[[item.members[0] if item.members else item.node for item in self.layout.items]]
        if view.classes:
            return [class_colour(code) for code in range(len(view.classes))], answers.astype(int)
        shading = mean_shading(self.outline)
        palette = [QColor(*colour).name() for colour in shading.palette(_MEAN_SHADES).tolist()]
        return palette, shading.levels(answers, _MEAN_SHADES)

    def _colour(self, index: int, theme: Theme) -> str:
        is_neutral = self.layout.items[index].members or self._weights[index] <= 0
        return theme.muted if is_neutral else self._palette[self._codes[index]]

    def box(self, index: int) -> QRectF:
        return as_rect(self.layout.boxes[index])

    def folded_count(self, item: Item) -> int | None:
        """How many nodes are folded into the item: 0 if it is unfolded, None if it has nothing to fold."""
        outline = self.outline
        if outline.is_other_branches(item):
            return sum(outline.descendants[node] + 1 for node in item.members)
        if item.members or not outline.descendants[item.node]:
            return None
        return 0 if item.node in self._opened else outline.descendants[item.node]

    def handle(self, index: int) -> QRectF | None:
        """The button on a card's far side that folds and unfolds it."""
        folded, box = self.folded_count(self.layout.items[index]), self.box(index)
        if folded is None:
            return None
        width = min(_HANDLE.width(_handle_text(folded)) + 9, 36) if folded else 12
        if self.layout.sideways:
            return QRectF(box.right() - 4, box.center().y() - 6.5, width, 13 if folded else 12)
        return QRectF(box.center().x() - width / 2, box.bottom() - 3, width, 13 if folded else 12)

    def at(self, point: QPointF, slack: float = 0) -> tuple[int, bool] | None:
        """The item under a point, and whether the point is on its handle."""
        spot = QRectF(point, point).adjusted(-slack, -slack, slack, slack)
        for index in touching(self.layout.boxes, spot.adjusted(-40, -16, 0, 0)).tolist() if not slack else ():
            if (handle := self.handle(index)) and handle.adjusted(-3, -2, 3, 3).contains(point):
                return index, True
        found = [*touching(self.layout.boxes, spot), *touching(self.layout.label_boxes, spot)]
        return (int(found[0]), False) if found else None

    @cached_property
    def _ribbons(self) -> tuple[Floats, Floats]:
        """Each edge's width, and its offset where it leaves its parent side by side with its siblings."""
        parents = self.layout.parents
        true_widths = _WIDEST_EDGE * self._weights / (self._weights[0] or 1)
        before = true_widths.cumsum() - true_widths
        eldest = np.searchsorted(parents, parents)
        totals = np.bincount(parents + 1, true_widths)[parents + 1]
        return np.maximum(true_widths, _THINNEST_EDGE), before - before[eldest] + (true_widths - totals) / 2

    def _edge(self, index: int) -> QPainterPath:
        layout = self.layout
        parent, child = self.box(layout.parents[index]).center(), self.box(index).center()
        order = -1 if layout.sideways else 1
        (start, top), (end, bottom) = parent.toTuple()[::order], child.toTuple()[::order]
        start += self._ribbons[1][index]
        first, last = layout.bend_starts[index] + 1, layout.bends[index] + 1
        middle = (first + last) / 2
        stops = [(start, top), (start, first), (start, middle + 3), (end, middle - 3), (end, last), (end, bottom)]
        points = [QPointF(*stop[::order]) for stop in stops]
        path = QPainterPath(points[0])
        path.lineTo(points[1])
        path.cubicTo(*points[2:5])
        path.lineTo(points[5])
        return path

    def paint(
        self, painter: QPainter, window: QRectF, theme: Theme, picked: int | None, lit: Collection[int], found: set[int]
    ) -> None:
        """`lit` are the items on the path to the pointer or the pick; `found` are nodes that a search has marked."""
        window = window.adjusted(-40, -16, 8, 8)
        edges = touching(self._reach, window)
        edges = edges[np.argsort(-self._weights[edges], kind="stable")]
        for index in sorted(edges[edges > 0].tolist(), key=lambda index: index in lit):
            jobs.checkpoint()
            is_empty = self._weights[index] <= 0
            colour = mix(
                theme.surface, self._colour(index, theme), 1.0 if index in lit else 0.72 if theme.is_dark else 0.55
            )
            dashes = Qt.PenStyle.DashLine if is_empty else Qt.PenStyle.SolidLine
            painter.strokePath(self._edge(index), pen(colour, self._ribbons[0][index] + 0.8 * (index in lit), dashes))
        for index in touching(self.layout.label_boxes, window).tolist():
            jobs.checkpoint()
            if label := self.layout.cards[index].label:
                box = as_rect(self.layout.label_boxes[index])
                rounded(painter, box, 3, theme.surface)
                SMALL.draw_lines(painter, box, label, theme.text if self._weights[index] > 0 else theme.muted)
        for index in touching(self.layout.boxes, window).tolist():
            item = self.layout.items[index]
            if index == picked or not found.isdisjoint(item.members or (item.node,)):
                ring = theme.accent if index == picked else theme.warning
                rounded(painter, self.box(index).adjusted(-2, -2, 2, 2), 7, faded(ring, 0.3), pen(ring, 1.8))
            self._paint_card(painter, index, theme)
            jobs.checkpoint()
            self._paint_handle(painter, index, theme)

    def _paint_card(self, painter: QPainter, index: int, theme: Theme) -> None:
        item, card, box = self.layout.items[index], self.layout.cards[index], self.box(index)
        colour, is_empty = self._colour(index, theme), self._weights[index] <= 0
        if is_empty:
            fill, edge = theme.surface, pen(mix(theme.surface, theme.muted, 0.6), 1, Qt.PenStyle.DashLine)
        elif self.folded_count(item) is None:
            fill, edge = mix(theme.surface, colour, 0.3 if theme.is_dark else 0.17), pen(colour, 1.2)
        else:
            fill, edge = theme.raised, pen(mix(theme.border, theme.muted, 0.4))
        rounded(painter, box, 5, fill, edge)
        STRONG.draw_lines(
            painter, box.adjusted(0, 3, 0, -FOOT - 3), card.lines, theme.muted if is_empty else theme.text
        )
        y = box.bottom() - 3 - FOOT / 2
        if is_empty:
            SMALL.draw(painter, box.center().x(), y, card.note, theme.muted, CENTRE)
            return
        SMALL.draw(painter, box.right() - PADDING, y, card.note, theme.muted, RIGHT)
        width = box.width() - 2 * PADDING - SMALL.width(card.note) - 4
        self._paint_bar(painter, index, QRectF(box.left() + PADDING, y - _BAR_HEIGHT / 2, width, _BAR_HEIGHT), theme)

    def _paint_bar(self, painter: QPainter, index: int, bar: QRectF, theme: Theme) -> None:
        """Class shares; in a regression tree, where the mean lies between the lowest and the highest."""
        if not self.outline.view.classes:
            rounded(painter, bar, 2, theme.border)
            bar.setWidth(3 + (bar.width() - 3) * self._codes[index] / (_MEAN_SHADES - 1))
            rounded(painter, bar, 2, self._colour(index, theme))
            return
        counts = self.outline.counts(self.layout.items[index])
        starts = bar.left() + bar.width() * (counts.cumsum() - counts) / counts.sum()
        # Each piece runs to the end, under the later ones, which leaves no seams.
        for code in np.flatnonzero(counts > counts.sum() * 1e-3).tolist():
            bar.setLeft(starts[code])
            painter.fillRect(bar, QColor(self._palette[code]))

    def _paint_handle(self, painter: QPainter, index: int, theme: Theme) -> None:
        box, folded = self.handle(index), self.folded_count(self.layout.items[index])
        if box is None:
            return
        middle = box.center()
        if folded:
            rounded(painter, box, 6.5, theme.accent)
            _HANDLE.draw(painter, middle.x(), middle.y(), _handle_text(folded), theme.on_accent, CENTRE)
        elif not self._on_paper:
            rounded(painter, box, 6, theme.surface, pen(mix(theme.border, theme.muted, 0.6)))
            painter.setPen(pen(theme.muted, 1.4))
            painter.drawLine(QLineF(middle.x() - 3, middle.y(), middle.x() + 3, middle.y()))

    def sketch(self, painter: QPainter, to_pixels: QTransform, window: QRectF, theme: Theme) -> None:
        """Straight edges and coloured blocks, each pixel once."""
        scale, shift = np.array([to_pixels.m11(), to_pixels.m22()]), np.array([to_pixels.dx(), to_pixels.dy()])
        shown = touching(self._reach, window)
        boxes = self.layout.boxes[shown].reshape(-1, 2, 2) * scale + shift
        above = self.layout.boxes[np.maximum(self.layout.parents[shown], 0)].reshape(-1, 2, 2) * scale + shift
        lines = np.rint(np.hstack([above.mean(axis=1), boxes.mean(axis=1)]))
        painter.setPen(pen(mix(theme.surface, theme.muted, 0.45), 0.5))
        painter.drawLines([QLineF(*line) for line in lines[_distinct(lines // 2)].tolist()])
        blocks = np.rint(np.hstack([boxes[:, 0], np.maximum(boxes[:, 1] - boxes[:, 0], 2)]))
        kept = _distinct(blocks[:, :2])
        codes = np.where(self._weights[shown] > 0, self._codes[shown], -1)[kept]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(NO_PEN)
        for code in np.unique(codes).tolist():
            painter.setBrush(QColor(self._palette[code] if code >= 0 else theme.border))
            painter.drawRects([QRectF(*block) for block in blocks[kept[codes == code]].tolist()])
        painter.restore()

    def circle(self, painter: QPainter, to_pixels: QTransform, marked: list[int], theme: Theme) -> None:
        """Marks items in a sketch."""
        for index in marked:
            rounded(painter, to_pixels.mapRect(self.box(index)).adjusted(-3, -3, 3, 3), 3, None, pen(theme.text, 1.5))


def _handle_text(count: int) -> str:
    return f"+{count}" if count < 10_000 else f"+{count // 1000}k"


def _distinct(rows: Floats) -> Array:
    """The first of each set of equal rows of whole numbers."""
    keys = rows.astype(np.int64) @ (np.int64(32_749) ** np.arange(rows.shape[1]))
    first: Array = np.unique(keys, return_index=True)[1]
    return first
