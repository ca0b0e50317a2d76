import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from galaxy_gui.charts.catalog import make_chart
from galaxy_gui.charts.theme import LIGHT

LEFT = Qt.MouseButton.LeftButton


class User:
    """Shows a chart, works it with the mouse and keys, and keeps what it signals."""

    def __init__(self, qtbot, view, size=(690, 440), theme=LIGHT):
        self.qtbot, self.chart = qtbot, make_chart(view, theme)
        self.drawing, self.surface = self.chart.drawing, self.chart.canvas.viewport()
        self.selected, self.explained, self.changed = [], [], []
        for name in ("selected", "explained", "changed"):
            getattr(self.chart, name).connect(getattr(self, name).append)
        qtbot.addWidget(self.chart)
        self.chart.resize(*size)
        self.chart.show()
        self.look()

    def look(self):
        return self.chart.grab().toImage()

    def hover(self, at):
        held = (Qt.MouseButton.NoButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(self.surface, QMouseEvent(QEvent.Type.MouseMove, at, at, *held))
        self.look()

    def click(self, at):
        self.qtbot.mouseClick(self.surface, LEFT, pos=at.toPoint())
        self.look()

    def double_click(self, at):
        self.click(at)
        self.qtbot.mouseDClick(self.surface, LEFT, pos=at.toPoint())
        self.qtbot.mouseRelease(self.surface, LEFT, pos=at.toPoint())
        self.look()

    def drag(self, start, end, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.mousePress(self.surface, LEFT, modifier, start.toPoint())
        for at in ((start + end) / 2, end):
            # pyqtgraph drops moves that come less than 10 ms apart.
            self.qtbot.wait(15)
            self.qtbot.mouseMove(self.surface, at.toPoint())
        self.qtbot.mouseRelease(self.surface, LEFT, modifier, end.toPoint())
        self.look()

    def wheel(self, at, notches):
        plain = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
        everywhere = QPointF(self.surface.mapToGlobal(at.toPoint()))
        QApplication.sendEvent(self.surface, QWheelEvent(at, everywhere, QPoint(), QPoint(0, 120 * notches), *plain))
        self.look()

    def press(self, *keys):
        for key in keys:
            self.qtbot.keyClick(self.chart.canvas, getattr(Qt.Key, f"Key_{key}"))
            self.look()

    def point(self, x, y):
        """Where a plot shows these values."""
        return QPointF(float(self.drawing.axes.x_pixels(x)), float(self.drawing.axes.y_pixels(y)))


@pytest.fixture
def use(qtbot):
    return lambda view, **details: User(qtbot, view, **details)
