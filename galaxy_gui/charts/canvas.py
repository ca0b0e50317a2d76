"""Shows a drawing in a pyqtgraph view, and passes the mouse and the keyboard on to it."""

import html
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QScrollArea, QToolTip, QWidget

from galaxy_gui.charts.drawing import Drag, Drawing, mapping
from galaxy_gui.charts.text import BODY

_PANS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ZOOMS: dict[int, float] = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}
# A day: left to itself, Qt hides a tooltip after ten seconds.
_TOOLTIP_MILLISECONDS = 24 * 60 * 60 * 1000


def tooltip_markup(text: str) -> str:
    """Qt reads tooltips as HTML whenever they look like it, so always give it HTML."""
    lines = [part for line in text.split("\n") for part in BODY.wrap(line, 420, 16)]
    return f'<p style="white-space:pre">{"<br>".join(map(html.escape, lines))}</p>'


class _ZoomBox(pg.ViewBox):
    """Lies over the drawing, and zooms and pans its window."""

    def __init__(self, drawing: Drawing) -> None:
        super().__init__(enableMenu=False, invertY=True, defaultPadding=0)
        self._drawing = drawing
        self._drag: Drag | None = None
        self.only_pans = False
        self.setMouseEnabled(*drawing.zooms)
        self.sigRangeChangedManually.connect(self.lead)

    def follow(self) -> None:
        """Covers the whole body, so that a drag may start beside the area too."""
        body = self._drawing.body
        self.setGeometry(body)
        self.setRange(mapping(self._drawing.area, self._drawing.window).mapRect(body), padding=0)
        # pyqtgraph would wait for a paint of the box, which has nothing of its own to paint.
        self.updateMatrix()

    def lead(self) -> None:
        seen, body, area = self.viewRect(), self._drawing.body, self._drawing.area
        self._drawing.look(mapping(body, seen).mapRect(area))

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        event.accept()
        if event.isStart():
            self._drag = None if self.only_pans else self._drawing.grab(QPointF(event.buttonDownScenePos()))
        if self._drag:
            self._drag(QPointF(event.scenePos()), event.isFinish())
        else:
            super().mouseDragEvent(event, axis)


class Canvas(pg.GraphicsView):
    def __init__(self, drawing: Drawing, parent: QWidget) -> None:
        self._drawing = drawing
        self._zoom_box = _ZoomBox(drawing)
        super().__init__(parent, background=None)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.addItem(self._zoom_box)
        self.scene().sigMouseClicked.connect(self._click)
        drawing.redrawn.connect(self.viewport().update)

    def _place(self) -> None:
        self._drawing.place(QRectF(self.rect()))

    def _follow(self) -> None:
        self._place()
        self._zoom_box.follow()

    def drawBackground(self, painter: QPainter, _exposed: QRectF) -> None:
        self._drawing.render(painter, QRectF(self.rect()))

    def _click(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._place()
            self._drawing.click(QPointF(event.scenePos()), event.double())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._follow()
        self._zoom_box.only_pans = event.button() != Qt.MouseButton.LeftButton or bool(event.modifiers())
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self._follow()
            super().mouseMoveEvent(event)
            return
        self._hover(event.position(), event.globalPosition().toPoint())

    def viewportEvent(self, event: QEvent) -> bool:
        # Once the pointer rests, Qt would ask the scene's items for a tooltip, find none, and hide the drawing's.
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            self._hover(QPointF(event.pos()), event.globalPos())
            return True
        return bool(super().viewportEvent(event))

    def _hover(self, at: QPointF, on_screen: QPoint) -> None:
        self._place()
        self.viewport().setCursor(self._drawing.cursor(at))
        text = self._drawing.tip(at)
        QToolTip.showText(on_screen, tooltip_markup(text) if text else "", self, msecShowTime=_TOOLTIP_MILLISECONDS)

    def leaveEvent(self, event: QEvent) -> None:
        self._drawing.leave()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._follow()
        if self._is_scrolled_past() and not event.modifiers():
            event.ignore()
        elif not self._drawing.scroll(-event.angleDelta().y() * 0.6):
            super().wheelEvent(event)

    def _is_scrolled_past(self) -> bool:
        """In a page that scrolls, the wheel belongs to the page until the chart is clicked."""
        page = self.parentWidget()
        while page and not (isinstance(page, QScrollArea) and page.verticalScrollBar().maximum()):
            page = page.parentWidget()
        return page is not None and not self.hasFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._follow()
        key, window = event.key(), self._drawing.window
        if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier and self._drawing.press(key):
            return
        if key in _PANS:
            across, down = _PANS[key]
            self._drawing.look(window.translated(across * window.width() / 8, down * window.height() / 8))
        elif key in _ZOOMS:
            self._zoom_box.scaleBy([_ZOOMS[key] if zooms else 1.0 for zooms in self._drawing.zooms])
            self._zoom_box.lead()
        elif key == Qt.Key.Key_0:
            self._drawing.fit()
        else:
            event.ignore()
