"""Deals a report's strips onto pages, and paints them."""

from collections.abc import Iterator, Sequence

from PySide6.QtGui import QPageSize, QPainter

from galaxy_gui.charts.pdf.strips import HEIGHT, WIDTH, Strip, block_strips, title_strips
from galaxy_gui.charts.saving import open_buffer, painting, pdf_writer
from galaxy_gui.charts.text import RIGHT, TINY
from galaxy_gui.charts.theme import LIGHT
from galaxy_gui.core import jobs
from galaxy_gui.core.i18n import tr
from galaxy_gui.reports.document.blocks import Document

_LEFT, _TOP, _FOOT = 62, 62, 36
# Each strip with its distance from the top.
Sheet = list[tuple[float, Strip]]


def pdf_bytes(document: Document) -> bytes:
    strips = list(title_strips(document))
    for done, block in enumerate(document.blocks):
        jobs.checkpoint(done / len(document.blocks) / 2)
        strips += block_strips(block)
    sheets, buffer = _dealt(strips), open_buffer()
    writer = pdf_writer(buffer, document.title, QPageSize(QPageSize.PageSizeId.A4))
    with painting(writer) as painter:
        for number, sheet in enumerate(sheets, 1):
            if number > 1:
                writer.newPage()
            jobs.checkpoint(0.5 + number / len(sheets) / 2)
            _paint(painter, sheet, document.title, tr("Page {page} of {pages}", page=number, pages=len(sheets)))
    return bytes(buffer.data().data())


def _paint(painter: QPainter, sheet: Sheet, title: str, place: str) -> None:
    for top, strip in sheet:
        painter.save()
        painter.translate(_LEFT, _TOP + top)
        strip.paint(painter)
        painter.restore()
    foot = _TOP + HEIGHT + _FOOT
    TINY.draw(painter, _LEFT, foot, TINY.elide(title, WIDTH - 140), LIGHT.muted)
    TINY.draw(painter, _LEFT + WIDTH, foot, place, LIGHT.muted, RIGHT)


def _dealt(strips: Sequence[Strip]) -> list[Sheet]:
    sheets: list[Sheet] = [[]]
    top = 0.0
    for group in _groups(strips):
        if sheets[-1] and top + _height(group) > HEIGHT:
            sheets.append([])
            top, header = 0.0, group[0].header
            group = group if header is None else [header, *group]
        for strip in group:
            top += strip.above if sheets[-1] else 0
            sheets[-1].append((top, strip))
            top += strip.height
    return sheets


def _groups(strips: Sequence[Strip]) -> Iterator[list[Strip]]:
    """Strips that stay on one page. A group too tall for any page gives way."""
    group: list[Strip] = []
    for strip in strips:
        if group and (not group[-1].keeps_next or _height([*filter(None, [group[0].header]), *group, strip]) > HEIGHT):
            yield group
            group = []
        group.append(strip)
    yield group


def _height(strips: Sequence[Strip]) -> float:
    return sum(strip.above + strip.height for strip in strips)
