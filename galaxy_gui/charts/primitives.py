"""Colours, pens and the few shapes that every chart is made of."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from galaxy_gui.charts.style import applied_style
from galaxy_gui.charts.theme import LIGHT, Theme, class_colour
from galaxy_gui.core.data.arrays import Array, Floats

POSITIVE, NEGATIVE = "#0072b2", "#d55e00"
NO_PEN = QPen(Qt.PenStyle.NoPen)


def correct_wrong_colours(theme: Theme) -> tuple[str, str]:
    """For right and wrong answers: slate and crimson, which no class has."""
    if applied_style().greyscale:
        return class_colour(0), class_colour(1)
    return ("#9fb0d6", "#f0566a") if theme.is_dark else ("#3b4a6b", "#c81e3c")


def sign_colours() -> tuple[str, str]:
    """For positive and negative values. As greys, blue and orange would look alike."""
    return (class_colour(0), class_colour(1)) if applied_style().greyscale else (POSITIVE, NEGATIVE)


def layer_colour(code: int | None, theme: Theme) -> str:
    return theme.muted if code is None or code < 0 else class_colour(code)


def faded(colour: QColor | str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def channels(colours: list[str]) -> Array:
    """A row of red, green and blue for each colour."""
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours], np.uint8).reshape(-1, 3)


def text_on(ground: QColor) -> str:
    brightness = 0.299 * ground.redF() + 0.587 * ground.greenF() + 0.114 * ground.blueF()
    return LIGHT.text if brightness > 0.55 else LIGHT.surface


def pen(colour: QColor | str, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    """Never cosmetic: other programs draw Qt's non-scaling SVG strokes far too wide."""
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin)


def rounded(painter: QPainter, box: QRectF, radius: float, fill: QColor | str | None, edge: QPen = NO_PEN) -> None:
    painter.setPen(edge)
    painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else QColor(fill))
    painter.drawRoundedRect(box, radius, radius)


@contextmanager
def clipped(painter: QPainter, box: QRectF) -> Iterator[None]:
    painter.save()
    painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
    try:
        yield
    finally:
        painter.restore()


def raster(colours: Array, opacity: Array | float = 1.0) -> QImage:
    """An image from colours indexed [row, column, channel]."""
    pixels = np.empty((*colours.shape[:2], 4), np.uint8)
    pixels[..., :3], pixels[..., 3] = colours, 255 * opacity
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888).copy()


def finite_range(*arrays: Array) -> tuple[float, float] | None:
    ends: list[float] = []
    for values in arrays:
        if values.size and not np.isfinite([values.min(), values.max()]).all():
            values = values[np.isfinite(values)]
        ends += [float(values.min()), float(values.max())] if values.size else []
    return (min(ends), max(ends)) if ends else None


def sorted_unique(values: Array) -> Array:
    """In order. `np.unique` hashes whole numbers, which takes most of a second for a million different ones."""
    ordered = np.sort(values)
    return np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])


@cache
def _viridis() -> tuple[str, ...]:
    # The palest yellows are lost on white, and the darkest purples on a dark ground.
    return tuple(pg.colormap.get("viridis").map(at, "qcolor").name() for at in np.linspace(0.2, 0.94, 9))


@dataclass(frozen=True)
class ColourScale:
    """A colour scale from `low` to `high`, through evenly spaced `stops`."""

    title: str
    low: float
    high: float
    stops: tuple[str, ...]
    style: str = ""

    @classmethod
    def over(cls, values: Array, title: str) -> "ColourScale":
        return cls(title, *(finite_range(values) or (0.0, 1.0)), _viridis())

    def levels(self, values: Array, count: int) -> Array:
        """Which of `count` steps each value is on. NaN is on the first."""
        span = self.high / 2 - self.low / 2
        shares: Floats = (values / 2 - self.low / 2) / span if span else np.full(values.shape, 0.5)
        return np.rint(np.nan_to_num(shares.clip(0, 1)) * (count - 1)).astype(np.int32)

    def palette(self, count: int) -> Array:
        steps, known = np.linspace(0, 1, count), np.linspace(0, 1, len(self.stops))
        ramps = [np.interp(steps, known, channel) for channel in channels(list(self.stops)).T]
        return np.stack(ramps, axis=1).round().astype(np.uint8)

    def colours(self, values: Array) -> Array:
        return self.palette(255).take(self.levels(values, 255), axis=0)
