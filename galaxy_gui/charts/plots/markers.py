"""Points as markers. Those on one spot make a larger dot, sliced by their colours."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from galaxy_gui.charts.greys import paint_marker
from galaxy_gui.charts.primitives import NO_PEN
from galaxy_gui.charts.theme import grey_code
from galaxy_gui.core.data.arrays import Array

MOST_MARKERS = 2500
_STEPS_A_PIXEL, _PLACE_BITS, _CODE_BITS = 64, 22, 18
_SAMPLED = 10_000
_SMALLEST, _LARGEST = 2.0, 9.0
# Qt counts angles in sixteenths of a degree.
_TURN = 360 * 16


def dot_radius(spots: int, box: QRectF) -> float:
    room = box.width() * box.height()
    return float(min(max(0.2 * (room / max(spots, 1)) ** 0.5, 1.0 if spots > room / 8 else 1.6), 4.0))


def sampled(count: int) -> slice:
    """Enough points to tell, nearly always, that they lie on too many spots."""
    return slice(None, None, count // _SAMPLED + 1)


@dataclass(frozen=True, eq=False)
class Markers:
    """An entry for each colour on each spot. A spot's entries run from one of `starts` to the next."""

    x: Array
    y: Array
    codes: Array
    counts: Array
    starts: Array
    box: QRectF

    @classmethod
    def of(cls, x: Array, y: Array, codes: Array, box: QRectF) -> "Markers | None":
        """For pixels within the box. None if the spots are too many to draw one by one."""
        most = min(MOST_MARKERS, box.width() * box.height() / 20)
        for some in (sampled(len(x)), slice(None))[len(x) < _SAMPLED :]:
            across, down = (
                ((side[some] - start) * _STEPS_A_PIXEL).astype(np.int64)
                for side, start in ((x, box.left()), (y, box.top()))
            )
            keys, counts = np.unique((across << _PLACE_BITS | down) << _CODE_BITS | codes[some], return_counts=True)
            spots, codes_there = np.divmod(keys, 1 << _CODE_BITS)
            starts = np.flatnonzero(np.diff(spots, prepend=-1, append=-1))
            if len(starts) - 1 > most or len(keys) > 2 * most:
                return None
        across, down = np.divmod(spots, 1 << _PLACE_BITS)
        return cls(
            box.left() + across / _STEPS_A_PIXEL, box.top() + down / _STEPS_A_PIXEL, codes_there, counts, starts, box
        )

    def _radii(self, sizes: Array) -> Array:
        """Areas are in proportion to the sizes, as far as the smallest dot can still be seen."""
        single, most = dot_radius(len(sizes), self.box), sizes.max(initial=1)
        roomy = 0.22 * (self.box.width() * self.box.height() / max(len(sizes), 1)) ** 0.5
        largest = min(single * most**0.5, max(roomy, 1.5 * single), _LARGEST)
        radii: Array = np.maximum(largest * np.sqrt(sizes / most), min(single, _SMALLEST))
        return radii

    def paint(self, painter: QPainter, colours: dict[int, QColor], edge: QPen) -> None:
        before = np.append(0, self.counts.cumsum())
        radii, ends = self._radii(np.diff(before[self.starts])).tolist(), before.tolist()
        x, y, codes, starts = self.x.tolist(), self.y.tolist(), self.codes.tolist(), self.starts.tolist()
        has_shapes = any(grey_code(colour.name()) is not None for colour in colours.values())
        for radius, (first, last) in sorted(zip(radii, pairwise(starts), strict=True), key=lambda marker: -marker[0]):
            painter.setPen(edge if radius > 2.2 else NO_PEN)
            if has_shapes and last - first == 1:
                paint_marker(painter, QPointF(x[first], y[first]), radius, colours[codes[first]])
                continue
            if last - first == 1:
                painter.setBrush(colours[codes[first]])
                painter.drawEllipse(QPointF(x[first], y[first]), radius, radius)
                continue
            box = QRectF(x[first] - radius, y[first] - radius, 2 * radius, 2 * radius)
            angles = [_TURN * (end - ends[first]) // (ends[last] - ends[first]) for end in ends[first : last + 1]]
            for code, (start, end) in zip(codes[first:last], pairwise(angles), strict=True):
                painter.setBrush(colours[code])
                painter.drawPie(box, _TURN // 4 - start, start - end)
