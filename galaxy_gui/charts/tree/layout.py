"""Places a tree's cards and edge labels so that nothing overlaps.

Each level has three bands: one where edges bend, one for their labels and one for cards. Across the levels,
subtrees are pushed together until their outlines touch.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSizeF

from galaxy_gui.charts.text import LEGIBLE, SMALL, STRONG, Style
from galaxy_gui.charts.tree.outline import ALL, Item, Opened, Outline
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats

LARGEST_FIT = 1.3
PADDING, FOOT, MARGIN = 6, 13, 2
# A wide split shows this many branches at first.
PAGE = 30
_SHORTEST_BAR = 20
_STUB = 5
_WIDEST_TEXT = 160
# Below this many levels an outline is one box, so a long chain takes linear time.
_OUTLINE_LEVELS = 24
_MOST_MISSES = 40


class Card(NamedTuple):
    lines: tuple[str, ...]
    note: str
    width: float
    height: float
    label: tuple[str, ...]
    label_width: float
    label_height: float


class _Shape(NamedTuple):
    """A subtree's reach on each level, and its children's offsets, from the middle of its top card."""

    low: list[float]
    high: list[float]
    offsets: list[float]


@dataclass(frozen=True, eq=False)
class Layout:
    """One row an item, parents first. Boxes are left, top, right, bottom; `bends` is where an edge's curve ends."""

    items: list[Item]
    cards: list[Card]
    parents: Array
    boxes: Floats
    label_boxes: Floats
    bend_starts: Floats
    bends: Floats
    size: QSizeF
    sideways: bool


class TreeLayouter:
    """Keeps each subtree's shape, so that folding a node measures only its ancestors again."""

    def __init__(self, outline: Outline, sideways: bool, opened: Opened) -> None:
        self.outline, self.sideways = outline, sideways
        self.opened: Opened = {}
        self._branches: dict[Item, list[Item]] = {}
        self._cards: dict[Item, Card] = {}
        self._shapes: dict[Item, _Shape] = {}
        self._gap, self._bend, self._handle = (5, 30, 30) if sideways else (7, 25, 10)
        for node, most in opened.items():
            self.unfold(node, most)

    def unfold(self, node: int, most: int = PAGE) -> None:
        self.opened[node] = most
        self._branches[Item(node)] = self.outline.branches(node, most)
        self._forget(node)

    def fold(self, node: int) -> None:
        del self.opened[node], self._branches[Item(node)]
        self._forget(node)

    def _forget(self, node: int) -> None:
        while self._shapes.pop(Item(node), None):
            node = self.outline.parents[node]

    def _card(self, item: Item) -> Card:
        if item not in self._cards:
            outline = self.outline
            lines = _lines(STRONG, outline.heading(item), 130 if self.sideways else 108, outline.most_lines) or ("",)
            note = outline.note(item)
            foot = SMALL.width(note) + (_SHORTEST_BAR + 4 if outline.weight(item) > 0 else 0)
            width, height = max(STRONG.widest(lines), foot) + 2 * PADDING, STRONG.height * len(lines) + FOOT + 6
            label = _lines(SMALL, outline.edge_text(item), max(96 if self.sideways else 68, width), outline.most_lines)
            size = (SMALL.widest(label) + 6, SMALL.height * len(label) + 1) if label else (0, 0)
            self._cards[item] = Card(lines, note, round(width), height, label, *size)
        return self._cards[item]

    def _levels(self) -> list[list[Item]]:
        levels = [[Item(0)]]
        while below := [branch for item in levels[-1] for branch in self._branches.get(item, ())]:
            levels.append(below)
        return levels

    def _shape(self, item: Item) -> _Shape:
        card = self._card(item)
        half = (max(card.height, card.label_height) if self.sideways else max(card.width, card.label_width)) / 2
        below = [self._shapes[branch] for branch in self._branches.get(item, ())]
        if not below:
            return _Shape([-half], [half], [])
        # Packed from each end and averaged, small subtrees spread evenly between large ones.
        forward = _pack([(shape.low, shape.high) for shape in below], self._gap)
        if len(below) > 2:
            mirrored = [([-x for x in shape.high], [-x for x in shape.low]) for shape in reversed(below)]
            backward = reversed(_pack(mirrored, self._gap))
            forward = [(one - other) / 2 for one, other in zip(forward, backward, strict=True)]
        offsets = [offset - (forward[0] + forward[-1]) / 2 for offset in forward]
        low, high = [-half], [half]
        for offset, shape in zip(reversed(offsets), reversed(below), strict=True):
            high += [x + offset for x in shape.high[len(high) - 1 :]]
        for offset, shape in zip(offsets, below, strict=True):
            low += [x + offset for x in shape.low[len(low) - 1 :]]
        if len(low) > _OUTLINE_LEVELS:
            low[-2:], high[-2:] = [min(low[-2:])], [max(high[-2:])]
        return _Shape(low, high, offsets)

    def measuring(self) -> Iterator[Item]:
        """Does most of the work of a layout, an item at a time, for a caller that must not be held up."""
        for level in reversed(self._levels()):
            for item in level:
                self._shapes[item] = self._shape(item)
                yield item

    def _measure(self, levels: list[list[Item]]) -> tuple[_Shape, list[tuple[float, float]]]:
        """The whole tree's shape, and the depth of each level's labels and of its cards."""
        bands = []
        for level in reversed(levels):
            for item in level:
                if item not in self._shapes:
                    jobs.checkpoint()
                    self._shapes[item] = self._shape(item)
            _, _, widths, heights, _, label_widths, label_heights = zip(
                *map(self._cards.__getitem__, level), strict=True
            )
            bands.append((max(label_widths), max(widths)) if self.sideways else (max(label_heights), max(heights)))
        return self._shapes[Item(0)], bands[::-1]

    def _extent(self, shape: _Shape, bands: list[tuple[float, float]]) -> tuple[float, float]:
        depth = sum(map(sum, bands)) + (self._bend + _STUB) * (len(bands) - 1) + self._handle
        return max(shape.high) - min(shape.low) + 2 * MARGIN, depth + 2 * MARGIN

    def _room(self, room: QSizeF) -> tuple[float, float]:
        return (room.height(), room.width()) if self.sideways else (room.width(), room.height())

    def scale_in(self, room: QSizeF) -> float:
        extent = self._extent(*self._measure(self._levels()))
        return min(have / need for have, need in zip(self._room(room), extent, strict=True))

    def fill(self, room: QSizeF) -> None:
        """Unfold whatever stays legible in the room: level by level, and the heaviest node of a level first."""
        outline = self.outline
        if not outline.descendants[0]:
            return
        most = min(len(outline.children(0)), PAGE)
        self.unfold(0, most)
        while most > 2 and (scale := self.scale_in(room)) < LEGIBLE:
            most = max(min(most - 1, math.ceil(most * scale / LEGIBLE) + 1), 2)
            self.unfold(0, most)
        waiting = self._candidates(0)
        misses = 0
        while waiting and misses < _MOST_MISSES:
            node = heapq.heappop(waiting)[-1]
            self.unfold(node)
            if self.scale_in(room) < LEGIBLE:
                self.fold(node)
                misses += 1
            else:
                for candidate in self._candidates(node):
                    heapq.heappush(waiting, candidate)

    def _candidates(self, node: int) -> list[tuple[int, float, int]]:
        outline = self.outline
        inner = [
            item.node for item in self._branches[Item(node)] if not item.members and outline.descendants[item.node]
        ]
        return sorted((outline.depths[child], -outline.weights[child], child) for child in inner)

    def shown(self) -> int:
        return sum(map(len, self._levels()))

    def layout(self, room: QSizeF | None = None) -> Layout:
        """Given a room, the tree spreads into some of what it would leave unused."""
        levels = self._levels()
        shape, bands = self._measure(levels)
        breadth, depth = self._extent(shape, bands)
        spread, bend = 1.0, float(self._bend)
        if room is not None and (scale := min(self.scale_in(room), LARGEST_FIT)) > LEGIBLE / 2:
            across, along = (length / scale for length in self._room(room))
            spread = min(across / breadth, 1.5)
            bend += min((along - depth) / max(len(levels) - 1, 1), 30)
        else:
            # A wide tree's edges travel far, and need more room to be told apart.
            bend += min(breadth / 150, 40)
        items = [item for level in levels for item in level]
        middles, parents = [MARGIN - min(shape.low)], [-1]
        for index, item in enumerate(items):
            offsets = self._shapes[item].offsets
            middles += [middles[index] + offset for offset in offsets]
            parents += [index] * len(offsets)
        cards = [self._cards[item] for item in items]
        label_depths, card_depths = np.array(bands).T
        pitches = np.append(0, (card_depths[:-1] + bend + label_depths[1:] + _STUB).cumsum())
        level_of = np.repeat(np.arange(len(levels)), [len(level) for level in levels])
        middle, front = np.array(middles) * spread, MARGIN + pitches[level_of]
        sizes = np.array([(card.width, card.height, card.label_width, card.label_height) for card in cards], float)
        card_across, card_along, label_across, label_along = sizes.T[[1, 0, 3, 2] if self.sideways else [0, 1, 2, 3]]
        boxes = self._boxes(middle, card_across, front, front + card_along)
        label_boxes = self._boxes(middle, label_across, front - _STUB - label_along, front - _STUB)
        bends = front - _STUB - label_depths[level_of]
        size = QSizeF(breadth * spread, depth + (bend - self._bend) * (len(levels) - 1))
        size = size.transposed() if self.sideways else size
        return Layout(items, cards, np.array(parents), boxes, label_boxes, bends - bend, bends, size, self.sideways)

    def _boxes(self, middle: Floats, breadth: Floats, front: Floats, back: Floats) -> Floats:
        low, high = middle - breadth / 2, middle + breadth / 2
        return np.column_stack([front, low, back, high] if self.sideways else [low, front, high, back])


def _lines(style: Style, text: str, least_width: float, most: int) -> tuple[str, ...]:
    """As narrow as it can be on three lines with no word broken, or else as wide as is allowed."""
    if style.width(text) <= least_width:
        return (text,) if text else ()
    for width in range(math.ceil(min(max(least_width, style.longest_word(text)), _WIDEST_TEXT)), _WIDEST_TEXT, 16):
        if len(lines := style.wrap(text, width, 4)) <= 3:
            return lines
    return style.wrap(text, _WIDEST_TEXT, most)


def _pack(outlines: list[tuple[list[float], list[float]]], gap: float) -> list[float]:
    """The offset of each outline, as near to those before it as it can be."""
    offsets: list[float] = []
    reach: list[float] = []
    for low, high in outlines:
        offset = max((taken - edge + gap for taken, edge in zip(reach, low, strict=False)), default=0.0)
        reach[: len(high)] = [edge + offset for edge in high]
        offsets.append(offset)
    return offsets


def fitted(outline: Outline, room: QSizeF, sideways: bool | None) -> TreeLayouter:
    """With no direction given, top-down unless left to right shows clearly more."""
    planners = [TreeLayouter(outline, way, {}) for way in ((False, True) if sideways is None else (sideways,))]
    for planner in planners:
        planner.fill(room)
    return max(planners, key=lambda planner: planner.shown() / (1.25 if planner.sideways else 1))


def whole(outline: Outline, sideways: bool | None) -> TreeLayouter:
    """With no direction given, left to right if top-down would be a long strip."""
    planner = TreeLayouter(outline, bool(sideways), outline.to_depth(ALL))
    if sideways is None and planner.scale_in(QSizeF(1500, 1e9)) < 1:
        return TreeLayouter(outline, True, planner.opened)
    return planner
