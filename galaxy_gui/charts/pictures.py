"""A report's pictures on any painter: charts that are drawn now, and those that were kept as SVG."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from galaxy_gui.charts.export import on_paper
from galaxy_gui.charts.primitives import clipped
from galaxy_gui.charts.text import family
from galaxy_gui.core import jobs
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.parallel import blocks
from galaxy_gui.reports.document.blocks import Drawn, Picture

# A project may come from anyone, so only what Galaxy itself writes is drawn, and nothing that names another file.
_SHAPES = ("g", "path", "rect", "circle", "ellipse", "polyline", "text", "image")
_LINK, _EMBEDDED = "{http://www.w3.org/1999/xlink}href", "data:image/png;base64,"
_ROOT = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}
# Qt holds the GIL while it draws.
_GROUPS_A_CALL = 100


def picture_of(block: Picture | Drawn) -> tuple[QSizeF, Callable[[QPainter], None]]:
    """Its size, and what paints it from (0, 0)."""
    if isinstance(block, Drawn):
        return QSizeF(block.width, block.height), partial(_paint_svg, block)
    drawing = on_paper(block.view, in_report=True)
    size = drawing.paper_size()
    return size, lambda painter: drawing.render(painter, QRectF(QPointF(), size))


def _paint_svg(block: Drawn, painter: QPainter) -> None:
    """Qt writes clips but does not read them, so the painter clips each run of shapes itself."""
    page = QRectF(0, 0, block.width, block.height)
    try:
        root = ElementTree.fromstring(block.svg)
        clips = {f"url(#{clip.get('id')})": _bounds(clip[0].get("d", "")) for clip in root.iterfind(".//{*}clipPath")}
        (top,) = root.iterfind("{*}g")
    except (ElementTree.ParseError, ValueError, IndexError) as error:
        raise FileError(tr("The report's picture “{title}” is damaged.", title=block.name)) from error
    for clip, run in groupby(top, lambda group: group.get("clip-path", "")):
        groups = [inner for group in run for inner in (group if clip else [group])]
        for some in blocks(len(groups), _GROUPS_A_CALL):
            jobs.checkpoint()
            part = Element("svg", _ROOT, viewBox=f"0 0 {block.width} {block.height}")
            ElementTree.SubElement(part, "g", top.attrib).extend(_copies(groups[some]))
            with clipped(painter, clips.get(clip, page)):
                QSvgRenderer(ElementTree.tostring(part)).render(painter, page)


def _bounds(outline: str) -> QRectF:
    numbers = [float(number) for number in re.findall(r"-?[\d.]+(?:e[-+]?\d+)?", outline)]
    x, y = numbers[::2], numbers[1::2]
    return QRectF(QPointF(min(x), min(y)), QPointF(max(x), max(y)))


def _copies(elements: list[Element]) -> Iterator[Element]:
    for element in elements:
        tag, link = element.tag.rpartition("}")[2], element.get(_LINK, "")
        if tag in _SHAPES and (tag != "image" or link.startswith(_EMBEDDED)):
            copy = Element(tag, {name: value for name, value in element.items() if not name.endswith("href")})
            copy.attrib |= {"xlink:href": link} if tag == "image" else {"font-family": family()}
            copy.text = element.text
            copy.extend(_copies(list(element)))
            yield copy
