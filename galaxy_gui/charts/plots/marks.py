"""What a plot asks of each of its layers."""

from collections.abc import Iterator
from typing import Any, Literal

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from galaxy_gui.charts.csv_table import Block, axis_column, block_of
from galaxy_gui.charts.legend import LegendItem
from galaxy_gui.charts.plots.axes import Axes
from galaxy_gui.charts.primitives import ColourScale
from galaxy_gui.charts.registry import Registry
from galaxy_gui.charts.theme import Theme
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.views import PlotView, Selection

# How many pixels from a mark the pointer still counts as on it.
REACH = 9


class Marks:
    """Draws one type of layer, and gives its legend, tooltips and CSV rows.

    A subclass goes in a file of its own in `layers`, under `@MARKS.register(TheLayer)`. It must have `paint` and
    `csv_blocks`, and nearly always has `extent` and `legend_items`.
    """

    # Marks of a higher level are painted over the others, and asked first about the pointer.
    level = 0
    # How many pixels a mark on the very edge may reach past the axes, so that it is drawn whole.
    overhang = 0
    # A backdrop fills the axes, so its plot is never empty.
    is_backdrop = False
    # Scatter plots side by side can share their axes as a matrix.
    is_scatter = False

    def __init__(self, layer: Any, view: PlotView) -> None:
        self.layer, self.view = layer, view

    def extent(self) -> tuple[list[Array], list[Array]]:
        """The values that the x axis and the y axis must hold."""
        return [], []

    def length_axis(self) -> Literal["x", "y"] | None:
        """The axis along which the marks are lengths, as bars are. It starts at zero, and alone has grid lines."""
        return None

    def has_whole_x(self) -> bool:
        """Whether the x axis should have ticks only at whole numbers."""
        return False

    def colour_scale(self) -> ColourScale | None:
        """The colour scale of the marks' values, for a backdrop to share."""
        return None

    def csv_blocks(self) -> Iterator[Block]:
        """The layer's numbers, usually made by `series`."""
        raise NotImplementedError

    def series(self, name: str, x: Array, y: Array, *more: tuple[str, Any]) -> Block:
        """CSV rows under the plot's own headings. `more` has a heading and values for each further column."""
        return block_of((tr("Series"), name), axis_column(self.view.x, x, "x"), axis_column(self.view.y, y, "y"), *more)

    def same_type(self) -> list[Any]:
        """The plot's layers of this type, this one among them."""
        return [layer for layer in self.view.layers if type(layer) is type(self.layer)]

    def legend_items(self, theme: Theme) -> list[LegendItem]:
        """What the legend lists."""
        return []

    def remarks(self) -> list[str]:
        """For the end of the legend."""
        return []

    def paint(self, painter: QPainter, axes: Axes, theme: Theme) -> None:
        raise NotImplementedError

    def nearest(self, at: QPointF, axes: Axes) -> tuple[float, str] | None:
        """The distance to the mark under the pointer, and its tooltip."""
        return None

    def can_pick(self) -> bool:
        """Whether a click on a mark shows rows."""
        return False

    def can_pick_box(self) -> bool:
        """Whether dragging a box over marks shows rows."""
        return False

    def pick_box(self, box: QRectF, axes: Axes) -> Array:
        """Highlights the marks in a box, and gives their rows."""
        raise NotImplementedError

    def unpick(self) -> None:
        """Ends the highlight of `pick_box`."""

    def pick(self, at: QPointF, axes: Axes) -> Selection | None:
        """Highlights the mark under the pointer, and gives its rows."""
        return None

    def pick_next(self, step: int, axes: Axes) -> Selection | None:
        """The mark after the picked one, or for a `step` of -1 the one before."""
        return None


class LaneMarks(Marks):
    """Marks that each have a lane, as bars and boxes do. Their layer has `centres`, and may have `select`."""

    level = 1
    picked: int | None = None

    def lane_at(self, at: QPointF, axes: Axes) -> int | None:
        """Anywhere along a lane counts, so that short marks can be reached."""
        raise NotImplementedError

    def can_pick(self) -> bool:
        return self.layer.select is not None

    def pick(self, at: QPointF, axes: Axes) -> Selection | None:
        return self._pick(self.lane_at(at, axes))

    def pick_next(self, step: int, axes: Axes) -> Selection | None:
        if not (count := len(self.layer.centres)):
            return None
        return self._pick(0 if self.picked is None else min(max(self.picked + step, 0), count - 1))

    def _pick(self, lane: int | None) -> Selection | None:
        self.picked = lane if self.can_pick() else None
        return None if self.picked is None else self.layer.select(lane)


# By the type of layer that each draws.
MARKS = Registry[Marks]("galaxy_gui.charts.plots.layers")


def marks_of(view: PlotView) -> list[Marks]:
    return [MARKS.by_type[type(layer)](layer, view) for layer in view.layers]


def points_selection(row_ids: Array) -> Selection:
    return Selection(tr_n("{n} selected point", "{n} selected points", len(row_ids)), row_ids)


def named_value(name: str, value: str) -> str:
    return f"{name}: {value}" if name else value
