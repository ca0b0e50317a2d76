"""The widget that shows one view."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from galaxy_gui.charts import saving
from galaxy_gui.charts.canvas import Canvas
from galaxy_gui.charts.controls import CONTROLS
from galaxy_gui.charts.drawing import Drawing
from galaxy_gui.charts.theme import Theme
from galaxy_gui.core.views import View


class Chart(QWidget):
    """`selected` gives a Selection, `explained` a tree node's index, `changed` a dendrogram's number of clusters."""

    selected = Signal(object)
    explained = Signal(object)
    changed = Signal(object)

    def __init__(self, drawing: Drawing, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.drawing = drawing
        self.canvas = Canvas(drawing, self)
        self._make_controls: Callable[[Any], QWidget] | None = CONTROLS.by_type.get(type(drawing))
        self._controls: QWidget | None = None
        drawing.setParent(self)
        drawing.selected.connect(self.selected)
        drawing.explained.connect(self.explained)
        drawing.changed.connect(self.changed)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.canvas)
        self.setFocusProxy(self.canvas)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._describe()

    @property
    def view(self) -> View:
        view: View = self.drawing.view
        return view

    def set_view(self, view: View) -> None:
        """Show another view of the same type, keeping the zoom."""
        self.drawing.set_view(view)
        self._describe()

    def _describe(self) -> None:
        for widget in (self, self.canvas):
            widget.setAccessibleName(self.view.title)
            widget.setAccessibleDescription(self.view.caption)

    def set_theme(self, theme: Theme) -> None:
        self.drawing.set_theme(theme)

    def fit(self) -> None:
        self.drawing.fit()

    def controls(self) -> QWidget | None:
        """The chart's own controls, for the caller to place. They are deleted with the chart."""
        if self._controls is None and self._make_controls:
            self._controls = self._make_controls(self.drawing)
            self.destroyed.connect(self._controls.deleteLater)
        return self._controls

    def laid_out(self) -> Drawing:
        """The drawing as the user has it, for exports to copy."""
        self.drawing.place(self.canvas.rect().toRectF())
        return self.drawing

    def image_job(self) -> Callable[[], QImage]:
        """Like `export_job`, for the clipboard."""
        return partial(saving.to_image, self.laid_out().for_paper())

    def export(self, path: str | os.PathLike[str]) -> None:
        self.export_job(path)()

    def export_job(self, path: str | os.PathLike[str]) -> Callable[[], None]:
        """The export of the chart as it is now, to run on any thread: a large one takes seconds."""
        return partial(saving.save, self.laid_out().for_paper(), path)

    def sizeHint(self) -> QSize:
        return QSize(640, 400)

    def minimumSizeHint(self) -> QSize:
        return QSize(240, 170)
