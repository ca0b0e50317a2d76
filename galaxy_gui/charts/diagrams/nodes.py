"""What the diagrams of linked nodes share: a node lights up under the pointer, and is picked by a click or the keys."""

from typing import Generic, TypeVar

from PySide6.QtCore import QPointF, Qt

from galaxy_gui.charts.zoomable import ZoomableDrawing

Node = TypeVar("Node")


class NodeDrawing(ZoomableDrawing, Generic[Node]):
    """A click picks a node, and then does what Enter does."""

    picked: Node | None = None
    hovered: Node | None = None

    def node_at(self, at: QPointF) -> Node | None:
        raise NotImplementedError

    def tooltip(self, node: Node) -> str:
        raise NotImplementedError

    def leave(self) -> None:
        self.hovered = None
        self.redrawn.emit()

    def hover(self, at: QPointF) -> str:
        if (node := self.node_at(at)) != self.hovered:
            self.hovered = node
            self.redrawn.emit()
        return "" if node is None else self.tooltip(node)

    def cursor(self, at: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.ArrowCursor if self.node_at(at) is None else Qt.CursorShape.PointingHandCursor

    def click(self, at: QPointF, double: bool) -> None:
        if jump := self.grab(at):
            jump(at, True)
            return
        super().click(at, double)
        self.picked = self.node_at(at)
        self.press(Qt.Key.Key_Return)
