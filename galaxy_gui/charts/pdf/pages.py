"""Breaks a report's flowables into pages, and paints them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter

from galaxy_gui.charts.pdf.flowables import HEIGHT, WIDTH, Flowable, block_flowables, title_flowables
from galaxy_gui.charts.saving import open_buffer, painting, pdf_writer, white_image
from galaxy_gui.charts.text import RIGHT, TINY
from galaxy_gui.charts.theme import LIGHT
from galaxy_gui.core import jobs
from galaxy_gui.core.i18n import tr
from galaxy_gui.reports.document.blocks import Document, Paragraph

_LEFT, _TOP, _FOOT = 62, 62, 36
_A4, _SHARPNESS = QSizeF(794, 1123), 1.5
# Each flowable with its distance from the top.
Sheet = list[tuple[float, Flowable]]


class PageImage(NamedTuple):
    picture: QImage
    number: int
    pages: int


def pdf_bytes(document: Document) -> bytes:
    sheets, buffer = _sheets(document), open_buffer()
    writer = pdf_writer(buffer, document.title, QPageSize(QPageSize.PageSizeId.A4))
    with painting(writer) as painter:
        for number in range(1, len(sheets) + 1):
            if number > 1:
                writer.newPage()
            jobs.checkpoint(0.5 + number / len(sheets) / 2)
            _paint(painter, sheets, number, document.title)
    return bytes(buffer.data().data())


def page_image(document: Document, block: int, number: int | None) -> PageImage:
    """The page with this number, from 0, or without one the page on which this block starts."""
    sheets = _sheets(document)
    if number is None:
        number = sum(sheet[-1][1].block < block for sheet in sheets)
    number, picture = min(number, len(sheets) - 1), white_image(_A4 * _SHARPNESS)
    with painting(picture) as painter:
        painter.scale(_SHARPNESS, _SHARPNESS)
        _paint(painter, sheets, number + 1, document.title)
    return PageImage(picture, number, len(sheets))


def _sheets(document: Document) -> list[Sheet]:
    flowables = list(title_flowables(document))
    for done, block in enumerate(document.blocks):
        jobs.checkpoint(done / len(document.blocks) / 2)
        if isinstance(block, Paragraph) and block.look == "caption":
            flowables[-1] = replace(flowables[-1], keeps_next=True)
        flowables += (replace(flowable, block=done) for flowable in block_flowables(block))
    return _paginated(flowables)


def _paint(painter: QPainter, sheets: Sequence[Sheet], number: int, title: str) -> None:
    place = tr("Page {page} of {pages}", page=number, pages=len(sheets))
    for top, flowable in sheets[number - 1]:
        painter.save()
        try:
            painter.translate(_LEFT, _TOP + top)
            flowable.paint(painter)
        finally:
            painter.restore()
    foot = _TOP + HEIGHT + _FOOT
    TINY.draw(painter, _LEFT, foot, TINY.elide(title, WIDTH - 140), LIGHT.muted)
    TINY.draw(painter, _LEFT + WIDTH, foot, place, LIGHT.muted, RIGHT)


def _paginated(flowables: Sequence[Flowable]) -> list[Sheet]:
    sheets: list[Sheet] = [[]]
    top = 0.0
    for group in _groups(flowables):
        if sheets[-1] and top + _height(group) > HEIGHT:
            sheets.append([])
            top, header = 0.0, group[0].header
            group = group if header is None else [header, *group]
        for flowable in group:
            top += flowable.above if sheets[-1] else 0
            sheets[-1].append((top, flowable))
            top += flowable.height
    return sheets


def _groups(flowables: Sequence[Flowable]) -> Iterator[list[Flowable]]:
    """Flowables that stay on one page. A group too tall for any page gives way."""
    group: list[Flowable] = []
    for flowable in flowables:
        if group and (
            not group[-1].keeps_next or _height([*filter(None, [group[0].header]), *group, flowable]) > HEIGHT
        ):
            yield group
            group = []
        group.append(flowable)
    yield group


def _height(flowables: Sequence[Flowable]) -> float:
    return sum(flowable.above + flowable.height for flowable in flowables)
