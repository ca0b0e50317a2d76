"""Zooming and panning over a diagram that has a size of its own, with an overview map."""

from typing import Any

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter, QTransform

from galaxy_gui.charts.drawing import Drag, Drawing, mapping
from galaxy_gui.charts.primitives import faded, pen, rounded
from galaxy_gui.charts.text import LEGIBLE

# Below this scale text cannot be read, and a diagram may be stretched to fill the pane.
SKETCHY = 0.4
_CLOSEST = 4.0
_MAP = QSizeF(132, 76)


class ZoomableDrawing(Drawing):
    """Its plane is in pixels at full size. It stays fitted to the pane until the user moves it."""

    largest_fit = 1.0
    shows_map = True
    is_fitted = True
    _is_squeezed = False
    _centre = QPointF()
    _map: tuple[object, QImage] | None = None

    def size(self) -> QSizeF:
        raise NotImplementedError

    def sketch(self, painter: QPainter, to_pixels: QTransform, window: QRectF) -> None:
        raise NotImplementedError

    def lay_out(self, room: QSizeF) -> None:
        raise NotImplementedError

    def picked_box(self) -> QRectF | None:
        raise NotImplementedError

    def paper_height(self, room: QSizeF) -> float:
        self.lay_out(room.boundedTo(QSizeF(room.width(), self.paper_body().height())))
        return self.size().height() * min(room.width() / self.size().width(), 1)

    def arrange(self) -> None:
        """A pick opens its rows, which shrinks the pane. The diagram must not be rearranged under the user's hand."""
        room, picked = self.body.size(), self.picked_box()
        holds_still = room != self.area.size() and (picked is not None or self._is_squeezed)
        self.area = QRectF(self.body)
        if not holds_still:
            self.lay_out(room)
        elif self.is_fitted or self._is_squeezed:
            scale = min(room.width() / self.size().width(), room.height() / self.size().height())
            self.is_fitted = scale >= min(LEGIBLE, self.scale)
            self._is_squeezed = not self.is_fitted
        self.set_window()
        if holds_still and picked is not None:
            self.bring_into_view(picked)

    def set_view(self, view: Any) -> None:
        self._is_squeezed = False
        super().set_view(view)

    def fit(self) -> None:
        self.is_fitted, self._is_squeezed = True, False
        self.refresh()

    def look(self, window: QRectF) -> None:
        scale = min(self.area.width() / window.width(), self.area.height() / window.height())
        if scale <= _CLOSEST:
            self.aim(window.center(), scale)

    def aim(self, centre: QPointF, scale: float) -> None:
        self.is_fitted, self._centre, self.scale = False, centre, scale
        self.set_window()
        self.redrawn.emit()

    def set_window(self) -> None:
        size, area = self.size(), self.area
        fits = (area.width() / size.width(), area.height() / size.height())
        largest = 1.0 if self.on_paper else self.largest_fit
        self.scale = min(*fits, largest) if self.is_fitted else max(self.scale, min(*fits, 1.0))
        across, down = (self.scale if self.on_paper else max(self.scale, min(fit, SKETCHY * 0.99)) for fit in fits)
        self.window = QRectF(0, 0, area.width() / across, area.height() / down)
        ends = zip(
            (self._centre.x(), self._centre.y()),
            (size.width(), size.height()),
            (self.window.width(), self.window.height()),
            strict=True,
        )
        # The diagram may be pushed aside by a quarter of the pane, and no further.
        x, y = (
            length / 2
            if self.is_fitted
            else min(max(at, min(seen / 4, length / 2)), max(length - seen / 4, length / 2))
            for at, length, seen in ends
        )
        self._centre = QPointF(x, y)
        self.window.moveCenter(self._centre)

    def bring_into_view(self, box: QRectF, least_scale: float = 0.0) -> None:
        """Pan no further than is needed. The top left of a box that is too large wins."""
        if self.scale < least_scale:
            self.aim(box.center(), least_scale)
        elif not self.window.contains(box):
            window, box = QRectF(self.window), box.adjusted(-12, -12, 12, 16)
            window.moveRight(max(window.right(), box.right()))
            window.moveBottom(max(window.bottom(), box.bottom()))
            window.moveTo(min(window.left(), box.left()), min(window.top(), box.top()))
            self.aim(window.center(), self.scale)

    def map_box(self) -> QRectF | None:
        sees_all = self.window.adjusted(-1, -1, 1, 1).contains(QRectF(QPointF(), self.size()))
        if sees_all or not self.shows_map or self.area.height() < 2 * _MAP.height():
            return None
        box, picked = QRectF(self.area.bottomRight() - QPointF(_MAP.width(), _MAP.height()), _MAP), self.picked_box()
        if picked is not None and box.intersects(self.to_pixels().mapRect(picked)):
            box.moveLeft(self.area.left())
        return box

    def on_map(self, at: QPointF) -> bool:
        box = self.map_box()
        return box is not None and box.contains(at)

    def _to_map(self, box: QRectF) -> QTransform:
        return mapping(QRectF(QPointF(), self.size()), box.adjusted(5, 5, -5, -5))

    def grab(self, at: QPointF) -> Drag | None:
        box = self.map_box()
        if box is None or not box.contains(at):
            return None
        to_plane = self._to_map(box).inverted()[0]
        return lambda to, _done: self.aim(to_plane.map(to), self.scale)

    def forget_map(self) -> None:
        self._map = None

    def paint_map(self, painter: QPainter) -> None:
        box, theme = self.map_box(), self.theme
        if box is None:
            return
        if self._map is None or self._map[0] != theme:
            picture = QImage((_MAP * 2).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
            picture.fill(0)
            with QPainter(picture) as small:
                small.setRenderHint(QPainter.RenderHint.Antialiasing)
                to_picture = self._to_map(QRectF(QPointF(), _MAP)) * QTransform.fromScale(2, 2)
                self.sketch(small, to_picture, QRectF(QPointF(), self.size()))
            self._map = theme, picture
        rounded(painter, box, 5, faded(theme.raised, 0.96), pen(theme.border))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(box, self._map[1])
        seen = self._to_map(box).mapRect(self.window).adjusted(-1.5, -1.5, 1.5, 1.5) & box
        rounded(painter, seen, 2, faded(theme.accent, 0.14), pen(theme.accent, 1.3))
