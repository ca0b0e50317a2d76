"""The key to a chart's colours. It flows in rows above the marks, so it never covers them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from galaxy_gui.charts.greys import hatch, line_pen, paint_marker
from galaxy_gui.charts.primitives import ColourScale, pen, rounded
from galaxy_gui.charts.text import BODY, SMALL
from galaxy_gui.charts.theme import Theme, class_colour, grey_code
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views.tables import figure_text

ROW = 18
_MOST_MEASURED = 200
_GAP, _RAMP = 12, 96
_LONGEST_NAMES, _MOST_SQUEEZED = (320, 220, 150, 100), 30
_SWATCH_WIDTHS = {"box": 14, "dot": 13, "ring": 16, "diamond": 17, "line": 25, "curve": 25, "none": 0}
# Long enough to show its dashes on both sides of its marker.
_GREY_CURVE = 44


@dataclass(frozen=True)
class LegendEntry:
    name: str
    colour: str = ""
    # A curve is a line that gets dashes and markers in greyscale.
    shape: Literal["box", "dot", "ring", "diamond", "line", "curve", "none"] = "box"
    dashes: Qt.PenStyle = Qt.PenStyle.SolidLine

    @property
    def swatch_width(self) -> int:
        return (
            _GREY_CURVE if self.shape == "curve" and grey_code(self.colour) is not None else _SWATCH_WIDTHS[self.shape]
        )


LegendItem = LegendEntry | ColourScale


def class_entries(names: Iterable[str], shape: Literal["box", "dot"] = "box") -> list[LegendItem]:
    return [LegendEntry(name, class_colour(code), shape) for code, name in enumerate(names)]


def titled(title: str, keys: list[LegendItem]) -> list[LegendItem]:
    """Classes such as 0 and 1 say nothing without their attribute's name."""
    return [LegendEntry(f"{title}:", shape="none"), *keys] if title and keys else keys


def paint_diamond(painter: QPainter, at: QPointF, radius: float, colour: str, theme: Theme) -> None:
    corners = [at + QPointF(*step) * radius for step in ((0, -1), (1, 0), (0, 1), (-1, 0))]
    painter.setBrush(QColor(colour))
    for edge in (pen(theme.surface, radius / 2), pen(theme.text, 1.3)):
        painter.setPen(edge)
        painter.drawPolygon(corners)


def _ends(shading: ColourScale) -> list[str]:
    ends = (shading.low, shading.high)
    return [figure_text(end, shading.style) if shading.style else short_number(end, 2) for end in ends]


def _name(key: LegendItem) -> str:
    return key.title if isinstance(key, ColourScale) else key.name


class Legend:
    """Keys that find no room in `most_rows` are counted at the end, and named in `hidden`."""

    def __init__(self, keys: Sequence[LegendItem], width: float, most_rows: int, in_columns: bool = False) -> None:
        # Names are cut shorter if that leaves none out.
        for longest in _LONGEST_NAMES[: None if len(keys) <= _MOST_SQUEEZED else 1]:
            self._longest = min(
                longest, max(width - (_GREY_CURVE if in_columns or most_rows >= len(keys) else 110), 30)
            )
            self._place(keys, width, most_rows, in_columns)
            if not self.hidden:
                break

    def _place(self, keys: Sequence[LegendItem], width: float, most_rows: int, in_columns: bool) -> None:
        self._placed: list[tuple[LegendItem, float, int]] = []
        self.hidden: list[str] = []
        self.width = x = 0.0
        row = 0
        self.column = max(map(self._width, keys[:_MOST_MEASURED]), default=0) if in_columns else 0
        for index, key in enumerate(keys):
            needed = max(self._width(key), self.column)
            if x and x + needed > width and row + 1 < most_rows:
                x, row = 0.0, row + 1
            count_room = 70 if row + 1 == most_rows and index + 1 < len(keys) else 0
            if (x or row) and count_room + x + needed > width and row + 1 == most_rows:
                self.hidden = [_name(rest) for rest in keys[index:]]
                key = LegendEntry(tr("+{count} more", count=len(self.hidden)), shape="none")
                needed = self._width(key)
            self._placed.append((key, x, row))
            self.width = max(self.width, x + needed)
            x += needed + _GAP
            if self.hidden:
                break
        self.height = ROW * (row + 1) if keys else 0

    def _width(self, key: LegendItem) -> float:
        name = min(BODY.width(_name(key)), self._longest)
        if isinstance(key, ColourScale):
            return name + 8 + sum(map(SMALL.width, _ends(key))) + _RAMP + 10
        return name + key.swatch_width

    def paint(self, painter: QPainter, corner: QPointF, theme: Theme) -> None:
        names = BODY.elide_all([_name(key) for key, _, _ in self._placed], self._longest)
        for name, (key, offset, row) in zip(names, self._placed, strict=True):
            x, y = corner.x() + offset, corner.y() + (row + 0.5) * ROW
            if isinstance(key, ColourScale):
                BODY.draw(painter, x, y, name, theme.text)
                _paint_ramp(painter, key, x + BODY.width(name) + 8, y, theme)
            else:
                _paint_swatch(painter, key, x, y, theme)
                colour = theme.muted if key.shape == "none" else theme.text
                BODY.draw(painter, x + key.swatch_width, y, name, colour)


def _paint_swatch(painter: QPainter, entry: LegendEntry, x: float, y: float, theme: Theme) -> None:
    is_grey = grey_code(entry.colour) is not None
    if entry.shape == "box":
        rounded(painter, QRectF(x, y - 5, 10, 10), 0 if is_grey else 2.5, entry.colour)
        hatch(painter, [QRectF(x, y - 5, 10, 10)], entry.colour)
    elif entry.shape == "dot" and is_grey:
        paint_marker(painter, QPointF(x + 4.5, y), 3.8, entry.colour)
    elif entry.shape == "curve" and is_grey:
        painter.setPen(line_pen(entry.colour, entry.dashes != Qt.PenStyle.SolidLine))
        painter.drawLine(QLineF(x, y, x + _GREY_CURVE - 5, y))
        paint_marker(painter, QPointF(x + _GREY_CURVE / 2 - 2.5, y), 3.2, entry.colour)
    elif entry.shape == "dot":
        rounded(painter, QRectF(x, y - 4.5, 9, 9), 4.5, entry.colour)
    elif entry.shape == "ring":
        painter.setPen(pen(entry.colour, 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QPointF(x + 5, y), 5, 5)
    elif entry.shape == "diamond":
        paint_diamond(painter, QPointF(x + 6, y), 6, entry.colour, theme)
    elif entry.shape in ("line", "curve"):
        painter.setPen(pen(entry.colour, 2.4 if entry.dashes == Qt.PenStyle.SolidLine else 1.4, entry.dashes))
        painter.drawLine(QLineF(x, y, x + 20, y))


def _paint_ramp(painter: QPainter, shading: ColourScale, x: float, y: float, theme: Theme) -> None:
    low, high = _ends(shading)
    SMALL.draw(painter, x, y, low, theme.muted)
    x += SMALL.width(low) + 5
    for step, colour in enumerate(shading.palette(_RAMP // 2).tolist()):
        painter.fillRect(QRectF(x + 2 * step, y - 5, _RAMP - 2 * step, 10), QColor(*colour))
    SMALL.draw(painter, x + _RAMP + 5, y, high, theme.muted)
