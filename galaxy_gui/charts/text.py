"""Measuring, wrapping and drawing plain text. Sizes are in pixels, so no screen changes a layout."""

import re
import threading
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QFontMetricsF, QPainter

from galaxy_gui.charts.style import applied_style

# These share their letter widths, so an SVG file keeps its layout on another machine.
FAMILIES = ("Arial", "Liberation Sans", "Helvetica", "Arimo")
FIXED_FAMILIES = ("Consolas", "Liberation Mono", "DejaVu Sans Mono", "Menlo")
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
# Body text shrunk by this much is about ten pixels high.
LEGIBLE = 0.86
_LONGEST = 1000
_END, _MIDDLE, _START = Qt.TextElideMode.ElideRight, Qt.TextElideMode.ElideMiddle, Qt.TextElideMode.ElideLeft
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
# A sign such as "≤" stays with what follows it, and a number is never broken at its minus.
_WORD = re.compile(r"(?:[^\w\s]{1,2} )?(?:[^ _/,-]|-(?=\d))*(?:[ _/,-]+|$)")
_ROOM_FOR_BOTH_ENDS = 80
_EVEN_TITLE = 13


@cache
def family() -> str:
    installed = (name for name in FAMILIES if QFontDatabase.hasFamily(name))
    # The system's font may be named by an alias, such as "Sans Serif", that other programs do not know.
    return next(installed, QFontInfo(QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)).family())


def one_line(text: str) -> str:
    """Control characters would break a line, and are not allowed in SVG."""
    return _CONTROLS.sub(" ", text[:_LONGEST])


class Style(NamedTuple):
    size: int
    bold: bool = False

    @property
    def height(self) -> int:
        return round(self.size * 1.2)

    @property
    def font(self) -> QFont:
        return _typeface(_evened(self))[0]

    def width(self, text: str) -> float:
        return _width(_evened(self), text)

    def widest(self, texts: Iterable[str]) -> float:
        return max(map(self.width, texts), default=0.0)

    def longest_word(self, text: str) -> float:
        return self.widest([word.rstrip() for word in _WORD.findall(one_line(text))])

    def elide(self, text: str, width: float, where: Qt.TextElideMode = _END) -> str:
        if self.width(text) <= width:
            return text
        return _metrics(_evened(self)).elidedText(one_line(text), where, width)

    def elide_name(self, text: str, width: float) -> str:
        """Long names often differ only at the end, so that is kept if there is room."""
        return self.elide(text, width, _MIDDLE if width > _ROOM_FOR_BOTH_ENDS else _END)

    def elide_all(self, texts: Sequence[str], width: float) -> list[str]:
        """Cut at the end, or wherever else leaves more of them different."""
        ways = []
        for where in (_END, _MIDDLE, _START):
            ways.append([self.elide(text, width, where) for text in texts])
            if len(set(ways[-1])) == len(set(texts)):
                break
        return max(ways, key=lambda way: len(set(way)))

    def wrap(self, text: str, width: float, most: int, is_prose: bool = False) -> tuple[str, ...]:
        """At most `most` lines, broken after spaces and joining marks where possible."""
        return _wrap(self, one_line(text), width, most, is_prose)

    def draw(self, painter: QPainter, x: float, y: float, text: str, colour: QColor | str, align: float = LEFT) -> None:
        """`y` is the middle of the line."""
        painter.setFont(self.font)
        painter.setPen(QColor(colour))
        painter.drawText(QPointF(x - align * self.width(text), y + 0.35 * _evened(self).size), one_line(text))

    def draw_lines(
        self, painter: QPainter, box: QRectF, lines: tuple[str, ...], colour: QColor | str, align: float = CENTRE
    ) -> None:
        top = box.center().y() - (len(lines) - 1) * self.height / 2
        for index, line in enumerate(lines):
            self.draw(painter, box.left() + align * box.width(), top + index * self.height, line, colour, align)

    def draw_turned(
        self, painter: QPainter, at: QPointF, angle: float, text: str, colour: QColor | str, align: float
    ) -> None:
        painter.save()
        painter.translate(at)
        painter.rotate(angle)
        self.draw(painter, 0, 0, text, colour, align)
        painter.restore()


TITLE = Style(15, bold=True)
STRONG = Style(12, bold=True)
BODY = Style(12)
SMALL = Style(11)
TINY = Style(10)


def _evened(style: Style) -> Style:
    """In an export with a font size, all text has that size, and only titles are larger."""
    if applied_style().font_pt is None:
        return style
    return Style(SMALL.size if style.size < TITLE.size else _EVEN_TITLE, style.bold)


class _ThreadFonts(threading.local):
    """Qt's fonts cannot be shared between threads, and must not outlive their own."""

    def __init__(self) -> None:
        self.typeface = cache(_new_typeface)


def _typeface(style: Style) -> tuple[QFont, QFontMetricsF]:
    return _FONTS.typeface(style)


def _new_typeface(style: Style) -> tuple[QFont, QFontMetricsF]:
    font = QFont(family())
    font.setPixelSize(style.size)
    font.setKerning(False)
    font.setFeature(QFont.Tag("liga"), 0)
    font.setBold(style.bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font, QFontMetricsF(font)


_FONTS = _ThreadFonts()


def _metrics(style: Style) -> QFontMetricsF:
    return _typeface(style)[1]


@lru_cache(maxsize=50_000)
def _width(style: Style, text: str) -> float:
    return _metrics(style).horizontalAdvance(one_line(text))


def _wrap(style: Style, text: str, width: float, most: int, is_prose: bool) -> tuple[str, ...]:
    lines: list[str] = []
    while len(lines) < most - 1 and style.width(text) > width:
        end = 0
        for word in _WORD.finditer(text):
            if style.width(text[: word.end()].rstrip()) > width:
                break
            end = word.end()
        # A line that would hold next to nothing is filled from the long word after it.
        if end < 3:
            end = max(1, len(style.elide(text, width)) - 1)
        lines.append(text[:end].rstrip())
        text = text[end:]
    cut = style.elide if is_prose else style.elide_name
    return (*lines, cut(text, width)) if text else tuple(lines)
