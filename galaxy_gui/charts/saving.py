"""Turns a drawing into a picture or a file."""

import math
import os
import re
import threading
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import shiboken6
from PySide6.QtCore import QBuffer, QHashSeed, QIODevice, QMarginsF, QPointF, QRectF, QSize, QSizeF, QUuid
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, qGray
from PySide6.QtSvg import QSvgGenerator

from galaxy_gui.charts.csv_table import csv_table
from galaxy_gui.charts.drawing import Drawing
from galaxy_gui.charts.paper import DOTS_PER_INCH, MM_PER_INCH, POINTS_PER_INCH, Paper, paper_for
from galaxy_gui.charts.text import BODY, FAMILIES, family, one_line
from galaxy_gui.core.errors import FileError, LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.files import writing
from galaxy_gui.core.runtime.stoppable import in_thread

PICTURES = (".png", ".svg", ".pdf")
# Pixels to a 96th of an inch: 240 dpi, and the 300 that publishers ask for.
_SHARPEST, _SHARPEST_IN_PRINT = 2.5, 3.125
# For PNG this only sets how hard zlib works: a file a little larger than the default's, sooner.
_PNG_QUALITY = 65
_LONGEST_SIDE, _MOST_PIXELS = 32_000, 120_000_000
# PDF readers refuse a longer one.
_LONGEST_PAGE_INCHES = 200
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
    return in_thread(partial(png_bytes, to_image(drawing)))


def png_bytes(picture: QImage) -> bytes:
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
    writer.setResolution(DOTS_PER_INCH)
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    writer.setTitle(one_line(title))
    writer.setCreator("Galaxy")
    return writer


def _render(drawing: Drawing, device: QPaintDevice, paper: Paper, scale: float) -> None:
    with drawing.style.applied(), painting(device) as painter:
        # An SVG file names a font even for shapes, and the default one depends on the screen.
        painter.setFont(BODY.font)
        painter.scale(scale, scale)
        drawing.render(painter, QRectF(QPointF(), paper.size))


def to_image(drawing: Drawing) -> QImage:
    paper = paper_for(drawing)
    width, height = (paper.size * paper.scale).toTuple()
    largest = min(_LONGEST_SIDE / max(width, height), math.sqrt(_MOST_PIXELS / (width * height)))
    if largest < 0.8:
        message = tr(
            "This chart is {width} by {height} pixels, too large for an image. Save it as SVG or PDF, or show less.",
            width=round(width),
            height=round(height),
        )
        raise LimitError(message)
    sharpest = _SHARPEST_IN_PRINT if drawing.style.width_mm else _SHARPEST
    sharpness = min(sharpest, max(largest / 3, min(largest, 1.0)))
    picture = _image(drawing, paper, sharpness * paper.scale)
    dots_per_metre = round(sharpness * DOTS_PER_INCH / MM_PER_INCH * 1000)
    picture.setDotsPerMeterX(dots_per_metre)
    picture.setDotsPerMeterY(dots_per_metre)
    return picture


def preview(drawing: Drawing, pixels: int) -> tuple[QImage, Paper]:
    """The export as a picture whose longer side has this many pixels."""
    paper = paper_for(drawing)
    return _image(drawing, paper, pixels / max(paper.size.toTuple())), paper


def white_image(size: QSizeF) -> QImage:
    picture = QImage(size.toSize().expandedTo(QSize(1, 1)), QImage.Format.Format_RGB32)
    # Unlike QImage.fill, numpy lets other threads run while hundreds of megabytes are first touched.
    np.frombuffer(picture.bits(), np.uint8)[:] = 255
    return picture


def _image(drawing: Drawing, paper: Paper, scale: float) -> QImage:
    picture = white_image(paper.size * scale)
    _render(drawing, picture, paper, scale)
    if drawing.style.greyscale:
        _to_greys(picture)
    return picture


def _to_greys(picture: QImage) -> None:
    """In place, for 32 bits a pixel. The weights are those of `qGray`, as in a PDF."""
    for row in np.frombuffer(picture.bits(), np.uint32).reshape(picture.height(), -1):
        grey = (11 * (row >> 16 & 255) + 16 * (row >> 8 & 255) + 5 * (row & 255)) // 32
        row[:] = row & 0xFF000000 | grey * 0x010101


def to_svg(drawing: Drawing) -> bytes:
    paper, buffer = paper_for(drawing), open_buffer()
    # Qt's default, SVG Tiny, cannot clip.
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(DOTS_PER_INCH)
    generator.setSize(paper.size.toSize())
    generator.setViewBox(QRectF(QPointF(), paper.size))
    generator.setTitle(one_line(drawing.view.title))
    generator.setDescription(one_line(drawing.view.caption or drawing.view.title))
    _render(drawing, generator, paper, 1.0)
    # Qt's size is in whole pixels.
    size = b'<svg width="%gmm" height="%gmm"' % paper.millimetres.toTuple()
    svg = re.sub(rb'<svg width="[^"]*" height="[^"]*"', size, buffer.data().data(), count=1)
    if drawing.style.greyscale:
        svg = re.sub(
            rb'(?<==")#[0-9a-f]{6}(?=")',
            lambda found: b"#" + 3 * (b"%02x" % qGray(QColor(found[0].decode()).rgb())),
            svg,
        )
        svg = re.sub(rb'(?<="data:image/png;base64,)[^"]*', _grey_png, svg)
    # Qt names only the font that it used, which another machine may lack.
    families = ", ".join(dict.fromkeys((family(), *FAMILIES, "sans-serif")))
    return re.sub(rb'font-family="[^"]*"', f'font-family="{families}"'.encode(), svg)


def _grey_png(embedded: re.Match[bytes]) -> bytes:
    picture = QImage.fromData(b64decode(embedded[0])).convertToFormat(QImage.Format.Format_ARGB32)
    _to_greys(picture)
    return b64encode(png_bytes(picture))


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
    paper, buffer = paper_for(drawing), open_buffer()
    shrinkage = min(1.0, _LONGEST_PAGE_INCHES / max(paper.inches.toTuple()))
    width, height = (paper.inches * shrinkage * POINTS_PER_INCH).toTuple()
    page = QPageSize(QSize(math.ceil(width), math.ceil(height)), "", QPageSize.SizeMatchPolicy.ExactMatch)
    with _fixed_hash_seed():
        writer = pdf_writer(buffer, drawing.view.title, page)
        writer.setDocumentId(QUuid())
        if drawing.style.greyscale:
            writer.setColorModel(QPdfWriter.ColorModel.Grayscale)
        _render(drawing, writer, paper, paper.scale * shrinkage)
    # Qt's page is in whole points.
    box = b"0 %.2f %.2f %d" % (math.ceil(height) - height, width, math.ceil(height))
    pdf = re.sub(rb"(?<=Box \[)0 0 \d+\.0{6} \d+\.0{6}", lambda whole: box.ljust(len(whole[0])), buffer.data().data())
    # Blanks of the same length take the dates out and leave the file's offsets true.
    dates = rb'/(?:Creation|Mod)Date \(D:[^)]*\)|xmp:\w+Date="[^"]*"'
    return re.sub(dates, lambda date: b" " * len(date[0]), pdf)
