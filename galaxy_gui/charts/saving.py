"""Turns a drawing into a picture or a file."""

import math
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import shiboken6
from PySide6.QtCore import QBuffer, QHashSeed, QIODevice, QMarginsF, QPointF, QRectF, QSize, QSizeF, QUuid
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from galaxy_gui.charts.csv_table import csv_table
from galaxy_gui.charts.drawing import Drawing
from galaxy_gui.charts.text import BODY, FAMILIES, family, one_line
from galaxy_gui.core.errors import FileError, LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.files import writing
from galaxy_gui.core.runtime.stoppable import in_thread

_DOTS_PER_INCH = 96
_SHARPEST = 2.5
# For PNG this only sets how hard zlib works: a file a little larger than the default's, sooner.
_PNG_QUALITY = 65
_LONGEST_SIDE, _MOST_PIXELS = 32_000, 120_000_000
# PDF readers refuse a page of more than 200 inches.
_LONGEST_PAGE = 200 * _DOTS_PER_INCH
_HASH_SEED = threading.Lock()


def formats(drawing: Drawing) -> list[tuple[str, str]]:
    """The name and extension of each format that a drawing can be saved in."""
    return [
        (tr("PNG image"), ".png"),
        (tr("SVG drawing"), ".svg"),
        (tr("PDF document"), ".pdf"),
        (tr("CSV table of the numbers"), ".csv"),
        *((own.label, extension) for extension, own in drawing.text_formats().items()),
    ]


def save(drawing: Drawing, path: str | os.PathLike[str]) -> None:
    extension = Path(path).suffix.lower()
    known = [extension for _, extension in formats(drawing)]
    if extension not in known:
        message = tr("Cannot save this chart as {path}. End the name with {known}.", path=path, known=", ".join(known))
        raise FileError(message)
    if extension == ".csv":
        from galaxy_gui.formats import write_table

        write_table(csv_table(drawing.view, drawing.csv_blocks()), path)
        return
    with writing(path) as scratch:
        scratch.write_bytes(file_content(drawing, extension))


def file_content(drawing: Drawing, extension: str) -> bytes:
    if own := drawing.text_formats().get(extension):
        return own.write().encode()
    if extension == ".svg":
        return to_svg(drawing)
    if extension == ".pdf":
        return _to_pdf(drawing)
    return in_thread(partial(_to_png, to_image(drawing)))


def _to_png(picture: QImage) -> bytes:
    buffer = open_buffer()
    picture.save(buffer, "PNG", _PNG_QUALITY)  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


@contextmanager
def painting(device: QPaintDevice) -> Iterator[QPainter]:
    painter = QPainter(device)
    painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
    try:
        yield painter
    finally:
        # A file is compressed and written as its painter ends. `end` holds the GIL all that time, and this does not.
        shiboken6.delete(painter)


def pdf_writer(buffer: QBuffer, title: str, page: QPageSize) -> QPdfWriter:
    """Its pixels are those of a drawing."""
    writer = QPdfWriter(buffer)
    writer.setResolution(_DOTS_PER_INCH)
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    writer.setTitle(one_line(title))
    writer.setCreator("Galaxy")
    return writer


def _size(drawing: Drawing) -> QSize:
    size = drawing.paper_size()
    return QSize(math.ceil(size.width()), math.ceil(size.height()))


def _render(drawing: Drawing, device: QPaintDevice, size: QSize, scale: float) -> None:
    with painting(device) as painter:
        # An SVG file names a font even for shapes, and the default one depends on the screen.
        painter.setFont(BODY.font)
        painter.scale(scale, scale)
        drawing.render(painter, QRectF(QPointF(), QSizeF(size)))


def to_image(drawing: Drawing) -> QImage:
    size = _size(drawing)
    width, height = size.width(), size.height()
    largest = min(_LONGEST_SIDE / max(width, height), math.sqrt(_MOST_PIXELS / (width * height)))
    if largest < 0.8:
        message = tr(
            "This chart is {width} by {height} pixels, too large for an image. Save it as SVG or PDF, or show less.",
            width=width,
            height=height,
        )
        raise LimitError(message)
    scale = min(_SHARPEST, max(largest / 3, min(largest, 1.0)))
    picture = QImage(size * scale, QImage.Format.Format_RGB32)
    # Unlike QImage.fill, numpy lets other threads run while hundreds of megabytes are first touched.
    np.frombuffer(picture.bits(), np.uint8)[:] = 255
    _render(drawing, picture, size, scale)
    dots_per_metre = round(scale * _DOTS_PER_INCH / 0.0254)
    picture.setDotsPerMeterX(dots_per_metre)
    picture.setDotsPerMeterY(dots_per_metre)
    return picture


def to_svg(drawing: Drawing) -> bytes:
    size, buffer = _size(drawing), open_buffer()
    # Qt's default, SVG Tiny, cannot clip.
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(_DOTS_PER_INCH)
    generator.setSize(size)
    generator.setViewBox(QRectF(QPointF(), QSizeF(size)))
    generator.setTitle(one_line(drawing.view.title))
    generator.setDescription(one_line(drawing.view.caption or drawing.view.title))
    _render(drawing, generator, size, 1.0)
    # Qt names only the font that it used, which another machine may lack.
    families = ", ".join(dict.fromkeys((family(), *FAMILIES, "sans-serif")))
    return re.sub(rb'font-family="[^"]*"', f'font-family="{families}"'.encode(), buffer.data().data())


@contextmanager
def _fixed_hash_seed() -> Iterator[None]:
    """Qt writes a PDF's fonts in the order of a hash table, whose seed is random and shared by all threads."""
    with _HASH_SEED:
        QHashSeed.setDeterministicGlobalSeed()
        try:
            yield
        finally:
            QHashSeed.resetRandomGlobalSeed()


def _to_pdf(drawing: Drawing) -> bytes:
    size, buffer = _size(drawing), open_buffer()
    scale = min(1.0, _LONGEST_PAGE / max(size.width(), size.height()))
    points = QSizeF(size) * scale * 72 / _DOTS_PER_INCH
    whole_points = QSize(math.ceil(points.width()), math.ceil(points.height()))
    page = QPageSize(whole_points, "", QPageSize.SizeMatchPolicy.ExactMatch)
    with _fixed_hash_seed():
        writer = pdf_writer(buffer, drawing.view.title, page)
        writer.setDocumentId(QUuid())
        _render(drawing, writer, size, scale)
    # Blanks of the same length take the dates out and leave the file's offsets true.
    dates = rb'/(?:Creation|Mod)Date \(D:[^)]*\)|xmp:\w+Date="[^"]*"'
    return re.sub(dates, lambda date: b" " * len(date[0]), bytes(buffer.data().data()))
