"""A pair of axes fitted into a box: their margins, ticks, titles and grid."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from galaxy_gui.charts.plots.scale import Scale, Tick
from galaxy_gui.charts.primitives import pen
from galaxy_gui.charts.text import BODY, CENTRE, RIGHT, SMALL, TINY
from galaxy_gui.charts.theme import Theme
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.views import Axis

_TITLE_ROOM = 19
_SLANT = 40
_WHOLE_LABELS = 0.55
# Cut to two lines of this width, a label says more than it would if slanted.
_ROOMY_LABEL = 100
# On paper, a label with this much room goes on as many lines as it needs.
_NARROWEST_COLUMN = 64


@dataclass(frozen=True)
class AxesStyle:
    """What a small plot leaves out. `left` and `bottom` fix its margins, to line it up with its neighbours."""

    small: bool = False
    x_text: bool = True
    y_text: bool = True
    x_title: bool = True
    y_title: bool = True
    framed: bool = False
    # The share of the box that an axis's labels may take.
    label_share: float = 0.3
    left: float | None = None
    bottom: float | None = None


ON_PAPER = AxesStyle(label_share=_WHOLE_LABELS)


def label_room(x: Axis, y: Axis) -> QSizeF:
    """What an export adds to its size, so that labels are printed whole."""
    left, below = (min(SMALL.widest(axis.labels[:200]), 400) for axis in (y, x))
    return QSizeF(left, 0.7 * below)


class Axes:
    """`largest` is the widest and the tallest that the area may be, and `square` makes its sides equal."""

    def __init__(
        self,
        x: Scale,
        y: Scale,
        window: QRectF,
        box: QRectF,
        axes_style: AxesStyle,
        *,
        square: bool = False,
        largest: tuple[float, float] = (math.inf, math.inf),
    ) -> None:
        self.x, self.y, self.window, self._axes_style = x, y, window, axes_style
        self._style, self._title_style = (TINY, SMALL) if axes_style.small else (SMALL, BODY)
        self._x_title = x.axis.title if axes_style.x_text and axes_style.x_title else ""
        self._y_title = y.axis.title if axes_style.y_text and axes_style.y_title else ""
        self._box = box
        self.area = box.adjusted(40, 6, -8, -36)
        # Ticks depend on the area and the area on the ticks' texts; twice round settles both.
        for _ in range(2):
            self._choose_ticks()
            width = min(max(box.width() - self._left - self._right, 12.0), largest[0])
            height = min(max(box.height() - self._bottom - 6, 12.0), largest[1])
            if square:
                width = height = min(width, height)
            spare_x, spare_y = box.width() - self._left - self._right - width, box.height() - self._bottom - 6 - height
            left, top = box.left() + self._left + max(spare_x, 0) / 2, box.top() + 6 + max(spare_y, 0) / 2
            self.area = QRectF(round(left), round(top), math.floor(width), math.floor(height))
        self.outline = self.area.adjusted(-self._left, -6, self._right, self._bottom)

    def x_pixels(self, values: Array | float) -> Floats:
        return self.across(self.x.shares(values))

    def y_pixels(self, values: Array | float) -> Floats:
        return self.down(self.y.shares(values))

    def across(self, shares: Array) -> Floats:
        return self.area.left() + (shares - self.window.left()) * (self.area.width() / self.window.width())

    def down(self, shares: Array) -> Floats:
        return self.area.top() + (shares - self.window.top()) * (self.area.height() / self.window.height())

    def _choose_ticks(self) -> None:
        style, axes_style, window, box = self._style, self._axes_style, self.window, self._box
        # Smaller letters are better than leaving every other label out.
        pitch = self.area.height() / max(abs(self.y.end - self.y.start) * window.height(), 1)
        is_tight = bool(self.y.axis.labels) and TINY.size <= pitch < style.height
        self._y_style = TINY if is_tight else style
        room = TINY.size if is_tight else style.height if self.y.axis.labels else 26 if axes_style.small else 32
        ticks = self.y.ticks(window.top(), window.bottom(), max(self.area.height(), 12), room)
        # A narrow plot gives its labels up to half as much again, so that a name of usual length stays whole.
        share = axes_style.label_share * box.width()
        longest = max(share, min(1.5 * share, 190)) if self.y.axis.labels else 150
        if axes_style.left is not None:
            longest = axes_style.left - 7 - _TITLE_ROOM * bool(self._y_title)
        self._y_ticks = [(value, text) for value, (text,) in self._elided(ticks, longest)]
        self._left = style.widest([text for _, text in self._y_ticks]) + 7 if axes_style.y_text else 0
        self._left = axes_style.left if axes_style.left is not None else self._left + _TITLE_ROOM * bool(self._y_title)
        self._slant = 0
        self._x_ticks = self._label_ticks() if self.x.axis.labels else self._spaced_ticks()
        widest = style.widest([line for _, lines in self._x_ticks for line in lines])
        depth = style.height * max((len(lines) for _, lines in self._x_ticks), default=0)
        if self._slant and self._x_ticks and axes_style.bottom is None:
            depth = round(depth * math.cos(math.radians(self._slant)) + widest * math.sin(math.radians(self._slant)))
            first, (text,) = self._x_ticks[0]
            overhang = style.width(text) * math.cos(math.radians(self._slant)) - 4
            self._left = max(self._left, overhang - (float(self.x_pixels(first)) - self.area.left()))
        self._bottom = (
            axes_style.bottom if axes_style.bottom is not None else depth + 7 + _TITLE_ROOM * bool(self._x_title)
        )
        self._right = 4.0 if axes_style.small else 8.0

    def _elided(self, ticks: list[Tick], width: float) -> list[tuple[float, tuple[str, ...]]]:
        texts = self._style.elide_all([text for _, text in ticks], width)
        return [(value, (text,)) for (value, _), text in zip(ticks, texts, strict=True)]

    def _x_range(self, room: float) -> list[Tick]:
        return self.x.ticks(self.window.left(), self.window.right(), max(self.area.width(), 12), room)

    def _spaced_ticks(self) -> list[tuple[float, tuple[str, ...]]]:
        ticks = self._x_range(32 if self._axes_style.small else 44)
        room = self._style.widest([text for _, text in ticks]) + 10
        kept: list[tuple[float, tuple[str, ...]]] = []
        for value, text in self._x_range(room) if room * len(ticks) > self.area.width() else ticks:
            position = float(self.x_pixels(value))
            is_clear = not kept or abs(position - float(self.x_pixels(kept[-1][0]))) >= room - 4
            if is_clear and self._stays_in_box(position, self._style.width(text)):
                kept.append((value, (text,)))
        return kept

    def _stays_in_box(self, middle: float, width: float) -> bool:
        overhang = 0 if self._axes_style.framed else 2 if self._axes_style.small else 12
        return self._box.left() - overhang <= middle - width / 2 and middle + width / 2 <= self._box.right() + overhang

    def _label_ticks(self) -> list[tuple[float, tuple[str, ...]]]:
        """Level if they fit, on two lines if need be; slanted or upright otherwise."""
        style, ticks = self._style, self._x_range(self._style.height + 1)
        positions = self.x_pixels([value for value, _ in ticks[:2]])  # type: ignore[arg-type]
        room = round(abs(positions[1] - positions[0]) if len(ticks) > 1 else self.area.width()) - 2
        longest_word = max((style.longest_word(text) for _, text in ticks), default=0)
        if self._axes_style.bottom is not None:
            self._slant = 90 if style.widest(text for _, text in ticks) > room else 0
            longest = self._axes_style.bottom - 7 - _TITLE_ROOM if self._slant else room
            return self._elided(ticks, longest)
        may_cut, width = self._axes_style.label_share < _WHOLE_LABELS, room - 4 * (room > 40)
        if self._axes_style.small and may_cut and room > 44:
            return self._elided(ticks, room)
        level = [
            (value, style.wrap(text, width, 2 if may_cut or width < _NARROWEST_COLUMN else 9)) for value, text in ticks
        ]
        is_whole = longest_word <= width and not any("…" in line for _, lines in level for line in lines)
        if is_whole or (may_cut and width > _ROOMY_LABEL):
            return level
        self._slant = _SLANT if room >= 1.35 * style.height else 90
        longest = self._axes_style.label_share * self._box.height() * (1.3 if self._slant == _SLANT else 1)
        return self._elided(ticks, longest)

    def label_at(self, at: QPointF) -> str:
        """The whole of the axis label under the pointer."""
        area = self.area
        if self.y.axis.labels and at.x() < area.left() and area.top() < at.y() < area.bottom():
            scale, share = self.y, self.window.top() + self.window.height() * (at.y() - area.top()) / area.height()
        elif self.x.axis.labels and at.y() > area.bottom() and area.left() < at.x() < area.right():
            scale, share = self.x, self.window.left() + self.window.width() * (at.x() - area.left()) / area.width()
        else:
            return ""
        return scale.text(float(scale.values(np.array(share))))

    def paint_grid(self, painter: QPainter, theme: Theme, upright: bool = True, level: bool = True) -> None:
        area = self.area
        painter.setPen(pen(theme.grid))
        for value, _ in self._x_ticks if upright and not self.x.axis.labels else ():
            x = round(float(self.x_pixels(value))) - 0.5
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
        for value, _ in self._y_ticks if level and not self.y.axis.labels else ():
            y = round(float(self.y_pixels(value))) + 0.5
            painter.drawLine(QLineF(area.left(), y, area.right(), y))
        painter.setPen(pen(theme.border))
        edge = area.adjusted(-0.5, 0, 0, 0.5)
        corners = [edge.topLeft(), edge.bottomLeft(), edge.bottomRight(), edge.topRight(), edge.topLeft()]
        painter.drawPolyline(corners if self._axes_style.framed else corners[:3])

    def paint_text(self, painter: QPainter, theme: Theme) -> None:
        area, style, titles = self.area, self._style, self._title_style
        for value, text in self._y_ticks if self._axes_style.y_text else ():
            colour = theme.text if self.y.axis.labels else theme.muted
            y = min(float(self.y_pixels(value)), self._box.bottom() - style.size / 2)
            self._y_style.draw(painter, area.left() - 6, y, text, colour, RIGHT)
        for value, lines in self._x_ticks if self._axes_style.x_text else ():
            self._paint_x_tick(painter, float(self.x_pixels(value)), lines, theme)
        if self._x_title:
            title = titles.elide_name(self._x_title, area.width() + (4 if self._axes_style.small else 16))
            titles.draw(painter, area.center().x(), self.outline.bottom() - 8, title, theme.text, CENTRE)
        if self._y_title:
            at, overhang = QPointF(self.outline.left() + 7, area.center().y()), 2 if self._axes_style.framed else 12
            titles.draw_turned(
                painter, at, -90, titles.elide_name(self._y_title, area.height() + overhang), theme.text, CENTRE
            )

    def _paint_x_tick(self, painter: QPainter, x: float, lines: tuple[str, ...], theme: Theme) -> None:
        style, top = self._style, self.area.bottom() + 5
        colour = theme.text if self.x.axis.labels else theme.muted
        if self._slant:
            text = style.elide(lines[0], (x - self._box.left() + 8) / math.cos(math.radians(self._slant)))
            style.draw_turned(
                painter,
                QPointF(x + 2, top + 4) if self._slant == _SLANT else QPointF(x, top),
                -self._slant,
                text,
                colour,
                RIGHT,
            )
            return
        style.draw_lines(painter, QRectF(x, top, 0, style.height * len(lines)), lines, colour)
