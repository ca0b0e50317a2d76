"""What all charts share: a title, legend and caption around a body that can be zoomed.

A drawing needs no widget. It paints on any QPainter, so the screen and every export show the same thing.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple, Self

from PySide6.QtCore import QMarginsF, QObject, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QTransform

from galaxy_gui.charts.csv_table import Block
from galaxy_gui.charts.legend import ROW, Legend, LegendItem
from galaxy_gui.charts.primitives import clipped
from galaxy_gui.charts.registry import Registry
from galaxy_gui.charts.style import PLAIN, ChartStyle
from galaxy_gui.charts.text import BODY, LEFT, SMALL, TITLE
from galaxy_gui.charts.theme import LIGHT, Theme

# Takes the pointer's position, and whether the button has been let go.
Drag = Callable[[QPointF, bool], None]
WHOLE = QRectF(0, 0, 1, 1)
_MARGINS = QMarginsF(14, 10, 14, 8)
_TITLE_ROW = 22
# On a wider page, a legend at the far end of the title's row would be missed.
_WIDEST_ROW = 1900
NARROWEST_LEGEND = 170
_MOST_TRIES = 6
_MOST_NAMES_IN_TIP = 100


def mapping(source: QRectF, target: QRectF) -> QTransform:
    across, down = target.width() / source.width(), target.height() / source.height()
    return QTransform(across, 0, 0, down, target.x() - across * source.x(), target.y() - down * source.y())


class TextFormat(NamedTuple):
    """A file format that only one type of view has."""

    label: str
    write: Callable[[], str]


class Drawing(QObject):
    """Paints and exports one type of view.

    `window` is the part of the drawing's own plane that fills `area`, which is in pixels.
    """

    selected = Signal(object)
    explained = Signal(object)
    changed = Signal(object)
    redrawn = Signal()

    zooms = (True, True)
    narrowest = 1e-6
    # Shrunk to fit a report's page, a large chart must still be legible.
    in_report = False
    style = PLAIN
    # How much larger than their own size the marks and their text are drawn.
    scale = 1.0

    def __init__(self, view: Any, theme: Theme, on_paper: bool = False) -> None:
        super().__init__()
        self.view, self.theme, self.on_paper = view, theme, on_paper
        self.window, self.area, self.body = QRectF(WHOLE), QRectF(WHOLE), QRectF()
        self._page = QRectF()
        self.prepare()

    def prepare(self) -> None:
        """Work out what depends on the view alone."""

    def csv_blocks(self) -> Iterator[Block]:
        """The numbers behind the chart, whatever is folded or zoomed."""
        raise NotImplementedError

    def text_formats(self) -> dict[str, TextFormat]:
        """By extension."""
        return {}

    def legend_items(self) -> Sequence[LegendItem]:
        return ()

    def arrange(self) -> None:
        """Lay the marks out in `body`, and set `area`."""
        self.area = QRectF(self.body)

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    def hover(self, at: QPointF) -> str:
        """The tooltip, as plain text."""
        return ""

    def leave(self) -> None:
        """The pointer has left the chart."""

    def cursor(self, at: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.ArrowCursor

    def click(self, at: QPointF, double: bool) -> None:
        if double:
            self.fit()

    def grab(self, at: QPointF) -> Drag | None:
        """What a drag from here does, unless it pans."""
        return None

    def press(self, key: int) -> bool:
        """Whether the key meant something."""
        return False

    def scroll(self, pixels: float) -> bool:
        """Whether the wheel scrolls, instead of zooming."""
        return False

    def paper_body(self) -> QSizeF:
        """The room that the marks need in an export."""
        return QSizeF(732, 440)

    def paper_height(self, room: QSizeF) -> float:
        """The height that the marks need in an export of a given width. The room's own height may be infinite."""
        natural = self.paper_body()
        return natural.height() * max(room.width() / natural.width(), 0.75)

    def is_cut_off(self) -> bool:
        """Whether marks lie outside the body, where a screen would scroll to them."""
        return False

    def spare_width(self) -> float:
        """How much of the body's width the marks have no use for."""
        return 0.0

    def take_state(self, shown: Self) -> None:
        """Copy what the user has set on screen, for an export."""
        self.window = QRectF(shown.window)

    def set_view(self, view: Any) -> None:
        self.view = view
        self.prepare()
        self.refresh()

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.refresh()

    def fit(self) -> None:
        self.look(WHOLE)

    def look(self, window: QRectF) -> None:
        """Show this window, or the nearest one that stays on the marks."""
        width, height = (1.0 if side > 1 - 1e-9 else side for side in (window.width(), window.height()))
        if min(width, height) < self.narrowest:
            return
        self.window = QRectF(min(max(window.x(), 0), 1 - width), min(max(window.y(), 0), 1 - height), width, height)
        self.refresh()

    def refresh(self) -> None:
        """Lay out and paint again."""
        self._page = QRectF()
        self.redrawn.emit()

    def to_pixels(self) -> QTransform:
        return mapping(self.window, self.area)

    def to_plane(self, at: QPointF) -> QPointF:
        return mapping(self.area, self.window).map(at)

    def for_paper(self, style: ChartStyle = PLAIN) -> Self:
        copy = type(self)(style.reworded(self.view), LIGHT, on_paper=True)
        copy.style = style
        copy.take_state(self)
        return copy

    def paper_size(self, width: float | None = None, height: float | None = None) -> QSizeF:
        """The page that holds the chart. Either side may be given."""
        body = self.paper_body()
        heading = min(TITLE.width(self.view.title) + 1, 732)
        size = QSizeF(max(body.width(), heading, 420), body.height() + _TITLE_ROW + 6).grownBy(_MARGINS)
        if width or height:
            size = QSizeF(width or size.width(), height or size.height())
            self._frame(QRectF(QPointF(), size))
            room = QSizeF(size.shrunkBy(_MARGINS).width(), self.body.height() if height else math.inf)
            body.setHeight(self.paper_height(room))
        if height:
            return size
        # The frame's own height shows only once it is laid out.
        for _ in range(_MOST_TRIES):
            self._frame(QRectF(QPointF(), size))
            size.setHeight(size.height() + body.height() - self.body.height())
        return size

    def place(self, page: QRectF) -> None:
        if page != self._page:
            self._frame(page)
            self.arrange()
            self._page = QRectF(page)

    def _frame(self, page: QRectF) -> None:
        inside = page.marginsRemoved(_MARGINS)
        left, width = inside.left(), max(inside.width(), 40.0)
        self._title = TITLE.wrap(self.view.title, width, 4 if self.on_paper else 1)
        self._title_box = QRectF(left, inside.top(), width, _TITLE_ROW * len(self._title))
        self._caption = SMALL.wrap(
            self.view.caption, width, 12 if self.on_paper else 2 + (page.height() > 400), is_prose=True
        )
        caption_height = SMALL.height * len(self._caption)
        self._caption_box = QRectF(left, inside.bottom() - caption_height, width, caption_height)
        top, bottom = self._title_box.bottom(), self._caption_box.top() - 4 * bool(self._caption)
        self.body = QRectF(left, top + 6, width, max(bottom - top - 6, 40.0))
        self._place_legend()

    def _place_legend(self) -> None:
        """On the title's row if it fits; else beside a body that leaves room there, or in rows above it."""
        keys, body = self.legend_items(), self.body
        self._legend = legend = Legend(keys, body.width(), 40 if self.on_paper else 2 + int(body.height() // 560))
        self._legend_box = QRectF(body.left(), body.top() - 4, legend.width, legend.height)
        beside = self.spare_width()
        fits_beside = TITLE.widest(self._title) + 28 + legend.width <= body.width() < _WIDEST_ROW
        if self._title and legend.height < _TITLE_ROW and fits_beside:
            self._legend_box.moveTopRight(self._title_box.topRight() + QPointF(0, 2))
        elif beside >= NARROWEST_LEGEND:
            self._legend = legend = Legend(keys, beside, int(body.height() // ROW), in_columns=True)
            self._legend_box = QRectF(body.right() - beside, body.top() + 4, legend.width, legend.height)
            self._legend_box.translate((beside - legend.width) / 4, 0)
            body.setRight(self._legend_box.left() - 12)
        elif keys:
            body.setTop(min(self._legend_box.bottom() + 6, body.bottom() - 40))

    def render(self, painter: QPainter, page: QRectF) -> None:
        self.place(page)
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        painter.fillRect(page, QColor(self.theme.surface))
        TITLE.draw_lines(painter, self._title_box, self._title, self.theme.text, LEFT)
        self._legend.paint(painter, self._legend_box.topLeft(), self.theme)
        SMALL.draw_lines(painter, self._caption_box, self._caption, self.theme.muted, LEFT)
        # On paper everything fits, and Qt's SVG writer never comes back from a clip inside a clip.
        bounds = self.body.adjusted(-_MARGINS.left(), -4, _MARGINS.right(), 3)
        with nullcontext() if self.on_paper else clipped(painter, bounds):
            self.paint(painter)

    def paint_notice(self, painter: QPainter, text: str) -> None:
        BODY.draw_lines(painter, self.area, BODY.wrap(text, max(self.area.width() - 12, 40), 2), self.theme.muted)

    def tip(self, at: QPointF) -> str:
        """Words that the frame had to cut short are shown whole."""
        if self._legend_box.contains(at):
            hidden = self._legend.hidden
            return ", ".join(hidden[:_MOST_NAMES_IN_TIP]) + ("…" if len(hidden) > _MOST_NAMES_IN_TIP else "")
        for box, lines, whole in (
            (self._title_box, self._title, self.view.title),
            (self._caption_box, self._caption, self.view.caption),
        ):
            if box.contains(at) and "…" in lines[-1]:
                return str(whole)
        return self.hover(at)


VIEW_PACKAGES = ("galaxy_gui.charts.plots", "galaxy_gui.charts.tree", "galaxy_gui.charts.diagrams")
# By the type of view that each shows.
DRAWINGS = Registry[Drawing](*VIEW_PACKAGES)
