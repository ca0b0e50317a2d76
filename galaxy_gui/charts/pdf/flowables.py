"""A report's blocks as flowables: pieces as wide as the page, none of which is ever split. Sizes are in pixels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from textwrap import wrap

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from galaxy_gui.charts.pictures import picture_of
from galaxy_gui.charts.text import FIXED_FAMILIES, LEFT, RIGHT, SMALL, STRONG, Style
from galaxy_gui.charts.theme import LIGHT
from galaxy_gui.reports.document.blocks import (
    Block,
    Document,
    Drawn,
    Heading,
    Headline,
    Listing,
    Paragraph,
    Picture,
    TableBlock,
)

WIDTH, HEIGHT = 670.0, 985.0
_TITLE, _FIGURE, _TEXT = Style(26, bold=True), Style(19, bold=True), Style(12)
_CELL, _MARKED_CELL = Style(11), Style(11, bold=True)
# The style, colour and room above of each level.
_HEADINGS = {
    1: (Style(18, bold=True), LIGHT.text, 28),
    2: (Style(14, bold=True), LIGHT.accent, 18),
    3: (STRONG, LIGHT.text, 14),
}
TINT, MARK = "#f1f4f9", "#e7eefc"
_PADDING, _LEADING = 6.0, 1.35
_PROSE, _PROSE_LEADING, _INDENT = Style(13), 1.45, 18.0
_NARROWEST_TABLE, _WIDEST_UNFOLDED, _NAME_COLUMN = 300.0, 110.0, 130.0
# A run of up to this many rows or lines stays on one page; a longer one never leaves under three on a page.
_MOST_KEPT_TOGETHER, _FEWEST_ALONE = 14, 3
_TALLEST_PICTURE = HEIGHT - 110
# Charts are drawn for a wider page. At this scale their text matches the tables', and two fit on a page.
_PICTURE_SCALE = 0.84
# The tallest row fits on a page under the tallest row of headings.
_MOST_LINES, _MOST_HEADING_LINES = 40, 12


@dataclass(frozen=True)
class Flowable:
    """`paint` draws from (0, 0). If the flowable starts a page, `above` is dropped and `header` comes first."""

    height: float
    paint: Callable[[QPainter], None]
    above: float = 0
    keeps_next: bool = False
    header: "Flowable | None" = None
    # The place of its block in the document.
    block: int = -1


def title_flowables(document: Document) -> Iterator[Flowable]:
    yield _words(document.title, _TITLE, LIGHT.text)
    yield _words(document.byline, _TEXT, LIGHT.muted)


def block_flowables(block: Block) -> list[Flowable]:
    match block:
        case Heading():
            return _heading(block)
        case Paragraph(look="note"):
            return [replace(_words(block.text, SMALL, LIGHT.text, TINT), above=6)]
        case Paragraph(look="title"):
            return [replace(_words(block.text, STRONG, LIGHT.text), above=16, keeps_next=True)]
        case Paragraph():
            return _prose(block)
        case Headline():
            return [_headline(block)]
        case TableBlock(headings=()):
            return [replace(flowable, keeps_next=True) for flowable in _framed(block, _facts(block))]
        case TableBlock():
            return _framed(block, _table(block))
        case Listing():
            return _framed(block, _listing(block))
        case Picture() | Drawn():
            return [_picture(block)]


def _lines(text: str, style: Style, width: float, most: int = _MOST_LINES) -> list[str]:
    """Broken at spaces, and inside a word only if it is too long for a line."""
    lines: list[str] = []
    for word in text.replace("\n", " ").split(" "):
        if lines and style.width(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines += style.wrap(word, width, most)
    return lines if len(lines) <= most else [*lines[: most - 1], "…"]


def _draw_lines(
    painter: QPainter, at: QPointF, lines: Sequence[str], style: Style, colour: str, align: float = LEFT
) -> None:
    for number, line in enumerate(lines):
        style.draw(painter, at.x(), at.y() + (number + 0.5) * style.size * _LEADING, line, colour, align)


def _fill(painter: QPainter, left: float, top: float, width: float, height: float, colour: str) -> None:
    painter.fillRect(QRectF(left, top, width, height), QColor(colour))


def _words(text: str, style: Style, colour: str, ground: str = "") -> Flowable:
    inset = _PADDING if ground else 0.0
    lines = _lines(text, style, WIDTH - 2 * inset)
    height = len(lines) * style.size * _LEADING + 2 * inset

    def paint(painter: QPainter) -> None:
        if ground:
            _fill(painter, 0, 0, WIDTH, height, ground)
        _draw_lines(painter, QPointF(inset, inset), lines, style, colour)

    return Flowable(height, paint)


def _prose(paragraph: Paragraph) -> list[Flowable]:
    """A flowable for each line, so that it runs on over any number of pages. No line is left alone on one."""
    is_caption, indent = paragraph.look == "caption", _INDENT * (paragraph.look == "bullet")
    style, colour = (SMALL, LIGHT.muted) if is_caption else (_PROSE, LIGHT.text)
    lines = _lines(paragraph.text, style, WIDTH - indent, len(paragraph.text) + 1)

    def paint(number: int, painter: QPainter) -> None:
        if indent and not number:
            _draw_lines(painter, QPointF(4, 0), ["•"], style, colour)
        _draw_lines(painter, QPointF(indent, 0), lines[number : number + 1], style, colour)

    above, pitch = (4, style.size * _LEADING) if is_caption else (5 if indent else 9, style.size * _PROSE_LEADING)
    return [
        Flowable(pitch, partial(paint, n), above * (not n), n + 1 < len(lines) and n in (0, len(lines) - 2))
        for n in range(len(lines))
    ]


def _heading(heading: Heading) -> list[Flowable]:
    style, colour, above = _HEADINGS[heading.level]
    words = replace(_words(heading.text, style, colour), above=above, keeps_next=True)
    rule = Flowable(6, lambda painter: _fill(painter, 0, 2, WIDTH, 1.5, LIGHT.accent), keeps_next=True)
    return [words, rule] if heading.level == 1 else [words]


def _headline(headline: Headline) -> Flowable:
    width = (WIDTH - 14) / max(len(headline.figures), 1)
    height = 54 + 14 * max((len(remarks) for _, _, remarks in headline.figures), default=0)

    def paint(painter: QPainter) -> None:
        _fill(painter, 0, 0, WIDTH, height, TINT)
        for number, (name, value, remarks) in enumerate(headline.figures):
            small_print = ((remark, SMALL, 54 + 14 * line) for line, remark in enumerate(remarks))
            parts = ((name, SMALL, 15), (value, _FIGURE, 35), *small_print)
            for text, style, middle in parts:
                colour = LIGHT.text if style is _FIGURE else LIGHT.muted
                style.draw(painter, 14 + number * width, middle, style.elide(text, width - 8), colour)

    return Flowable(height, paint, above=8)


def _framed(block: TableBlock | Listing, body: list[Flowable]) -> list[Flowable]:
    """With its title and caption, which stay on the page of their rows."""
    last = len(body) - 1
    free = range(_FEWEST_ALONE, last - _FEWEST_ALONE + 1) if len(body) > _MOST_KEPT_TOGETHER else ()
    flowables = [
        replace(flowable, above=4 * (n == 0), keeps_next=bool(block.caption) if n == last else n not in free)
        for n, flowable in enumerate(body)
    ]
    if block.title:
        flowables.insert(0, replace(_words(block.title, STRONG, LIGHT.text), above=12, keeps_next=True))
    if block.caption:
        flowables.append(replace(_words(block.caption, SMALL, LIGHT.muted), above=4))
    return flowables


def _facts(table: TableBlock) -> list[Flowable]:
    def flowable(name: str, value: str) -> Flowable:
        names, values = _lines(name, _TEXT, _NAME_COLUMN - 10), _lines(value, _TEXT, WIDTH - _NAME_COLUMN)

        def paint(painter: QPainter) -> None:
            _draw_lines(painter, QPointF(0, 1), names, _TEXT, LIGHT.muted)
            _draw_lines(painter, QPointF(_NAME_COLUMN, 1), values, _TEXT, LIGHT.text)

        return Flowable(max(len(names), len(values)) * _TEXT.size * _LEADING + 2, paint)

    return [flowable(*row) for row in table.rows]


def _table(table: TableBlock) -> list[Flowable]:
    widths = column_widths(table)
    header = _row(table, widths, None)
    return [header, *(replace(_row(table, widths, number), header=header) for number in range(len(table.rows)))]


def _cell_style(table: TableBlock, row: int | None, column: int) -> Style:
    return _MARKED_CELL if row is None or (row, column) in table.marked else _CELL


def column_widths(table: TableBlock) -> list[float]:
    """Each column gets the least that it can be read in, and the rest goes to those that would fold."""
    wanted, least = [], []
    for column, heading in enumerate(table.headings):
        cells = max((_cell_style(table, n, column).width(row[column]) for n, row in enumerate(table.rows)), default=0)
        wanted.append(max(cells, _MARKED_CELL.width(heading)) + 2 * _PADDING + 1)
        least.append(min(max(cells, _MARKED_CELL.widest(heading.split())), _WIDEST_UNFOLDED) + 2 * _PADDING + 1)
    if sum(wanted) <= WIDTH:
        return [width + max(0.0, _NARROWEST_TABLE - sum(wanted)) / len(wanted) for width in wanted]
    if sum(least) >= WIDTH:
        return [width * WIDTH / sum(least) for width in least]
    share = (WIDTH - sum(least)) / (sum(wanted) - sum(least))
    return [low + share * (high - low) for low, high in zip(least, wanted, strict=True)]


def _row(table: TableBlock, widths: list[float], row: int | None) -> Flowable:
    """None is the row of headings."""
    texts, most = (table.headings, _MOST_HEADING_LINES) if row is None else (table.rows[row], _MOST_LINES)
    styles = [_cell_style(table, row, column) for column in range(len(texts))]
    cells = [
        _lines(text, style, width - 2 * _PADDING, most)
        for text, style, width in zip(texts, styles, widths, strict=True)
    ]
    height = max(1, *map(len, cells)) * _CELL.size * _LEADING + 4

    def paint(painter: QPainter) -> None:
        left = 0.0
        for column, (lines, style, width) in enumerate(zip(cells, styles, widths, strict=True)):
            if (row, column) in table.marked:
                _fill(painter, left, 0, width, height, MARK)
            x, align = (left + _PADDING, LEFT) if table.from_left[column] else (left + width - _PADDING, RIGHT)
            _draw_lines(painter, QPointF(x, 2), lines, style, LIGHT.text, align)
            left += width
        if row is None:
            _fill(painter, 0, -1, left, 1, LIGHT.text)
        is_edge = row in (None, len(table.rows) - 1)
        _fill(painter, 0, height - 0.7, left, 0.7, LIGHT.text if is_edge else LIGHT.grid)

    return Flowable(height, paint)


def _listing(listing: Listing) -> list[Flowable]:
    font = QFont(list(FIXED_FAMILIES))
    font.setStyleHint(QFont.StyleHint.Monospace)
    font.setPixelSize(10)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    metrics, room = QFontMetricsF(font), WIDTH - 2 * _PADDING

    def folded(line: str) -> list[str]:
        if metrics.horizontalAdvance(line) <= room:
            return [line]
        # Chinese letters, for one, are wider than the rest.
        widest = max(metrics.horizontalAdvance(letter) for letter in set(line))
        return wrap(line, int(room / widest), subsequent_indent="    ")

    def paint(line: str, height: float, painter: QPainter) -> None:
        # The overlap keeps viewers from showing a seam between lines.
        _fill(painter, 0, 0, WIDTH, height + 1, TINT)
        painter.setFont(font)
        painter.setPen(QColor(LIGHT.text))
        painter.drawText(QPointF(_PADDING, 10), line)

    edge = Flowable(4, partial(paint, "", 4))
    return [edge, *(Flowable(14, partial(paint, part, 14)) for line in listing.lines for part in folded(line)), edge]


def picture_scale(size: QSizeF) -> float:
    return min(_PICTURE_SCALE, WIDTH / size.width(), _TALLEST_PICTURE / size.height())


def _picture(picture: Picture | Drawn) -> Flowable:
    size, paint_whole = picture_of(picture)
    scale = picture_scale(size)

    def paint(painter: QPainter) -> None:
        painter.translate((WIDTH - scale * size.width()) / 2, 0)
        painter.scale(scale, scale)
        paint_whole(painter)

    return Flowable(scale * size.height(), paint, above=4)
