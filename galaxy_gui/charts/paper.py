"""The page that a drawing is exported on."""

import math
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF

from galaxy_gui.charts.drawing import Drawing
from galaxy_gui.charts.text import SMALL
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr

DOTS_PER_INCH, MM_PER_INCH, POINTS_PER_INCH = 96, 25.4, 72
# In pixels of the drawing. Less than this leaves the marks no room beside the text.
_NARROWEST, _LOWEST_BODY = 160, 70


class Paper(NamedTuple):
    """`size` is in the drawing's pixels, each of which is `scale` 96ths of an inch. `font_pt` is what the text has."""

    size: QSizeF
    scale: float
    font_pt: float

    @property
    def inches(self) -> QSizeF:
        return self.size * self.scale / DOTS_PER_INCH

    @property
    def millimetres(self) -> QSizeF:
        return self.inches * MM_PER_INCH


def paper_for(drawing: Drawing) -> Paper:
    """Lays the drawing out. The font size sets the scale, and the marks take the room that the page then has."""
    style, usual_pt = drawing.style, SMALL.size * POINTS_PER_INCH / DOTS_PER_INCH
    scale = (style.font_pt or usual_pt) / usual_pt
    width, height = (mm and mm / MM_PER_INCH * DOTS_PER_INCH / scale for mm in (style.width_mm, style.height_mm))
    if style.font_pt is None and width and width < _NARROWEST:
        scale, width, height = width / _NARROWEST, _NARROWEST, height and height * _NARROWEST / width
    with style.applied():
        natural = drawing.paper_size(width, height)
        size = QSizeF(width or math.ceil(natural.width()), height or math.ceil(natural.height()))
        drawing.place(QRectF(QPointF(), size))
    is_cramped = size.width() < _NARROWEST or (
        height and (drawing.body.height() < _LOWEST_BODY or drawing.is_cut_off())
    )
    if is_cramped or (style.font_pt and drawing.scale < 0.99):
        raise LimitError(tr("The chart does not fit this size with this font. Make it larger, or the font smaller."))
    return Paper(size, scale, usual_pt * scale * drawing.scale)
