"""Charts as files and pictures, with no window and no display. Any thread may call these functions."""

import os
from typing import Literal

from galaxy_gui.charts import saving
from galaxy_gui.charts.application import application
from galaxy_gui.charts.catalog import make_drawing
from galaxy_gui.charts.drawing import Drawing
from galaxy_gui.charts.style import PLAIN, ChartStyle
from galaxy_gui.charts.theme import LIGHT
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import View


def on_paper(view: View, in_report: bool = False, style: ChartStyle = PLAIN) -> Drawing:
    """A view's drawing, laid out for export. One `in_report` stays legible on a page."""
    application()
    drawing = make_drawing(style.reworded(view), LIGHT, on_paper=True)
    drawing.in_report, drawing.style = in_report, style
    return drawing


def export_view(
    view: View,
    path: str | os.PathLike[str],
    *,
    title: str | None = None,
    caption: str | None = None,
    x_title: str | None = None,
    y_title: str | None = None,
    width_mm: float | None = None,
    height_mm: float | None = None,
    font_pt: float | None = None,
    greyscale: bool = False,
) -> None:
    """Save a chart as a picture, or its numbers as a table.

    A tree is drawn whole, unless it must fold to fit both the size and the font that are given.

    Args:
        view: A chart, as a result's `view` method gives it.
        path: Where to write. It ends in .png, .svg, .pdf or .csv, or for a tree .dot.
        title: In place of the chart's own. An empty text leaves it out.
        caption: The same, for the words under the chart.
        x_title: The same, for the level axis.
        y_title: The same, for the upright axis.
        width_mm: The width on paper.
        height_mm: The height on paper. By default it suits the width.
        font_pt: The size of all text but titles, which are a little larger.
        greyscale: Use no colour. Lines then differ by dash and marker, points by shape, and bars by grey and hatching.

    Example:
        >>> result = gx.evaluate(gx.sample("iris"), "c45")
        >>> gx.export_view(result.view("tree"), "tree.pdf")
        >>> gx.export_view(result.view("roc"), "roc.svg", title="Figure 3", width_mm=80, font_pt=8, greyscale=True)
    """
    style = ChartStyle(
        title=title,
        caption=caption,
        x_title=x_title,
        y_title=y_title,
        width_mm=width_mm,
        height_mm=height_mm,
        font_pt=font_pt,
        greyscale=greyscale,
    )
    saving.save(on_paper(view, style=style), path)


def image_bytes(view: View, format: Literal["svg", "png"] = "svg") -> bytes:
    """A chart as a picture in memory. A large tree is folded to what stays legible on a page.

    Args:
        view: A chart, as a result's `view` method gives it.
        format: "svg" or "png".

    Returns:
        The content of an SVG or PNG file.

    Example:
        >>> result = gx.evaluate(gx.sample("iris"), "c45")
        >>> gx.image_bytes(result.view("tree"), "png")[1:4]
        b'PNG'
    """
    if format not in ("svg", "png"):
        raise GalaxyError(tr("Cannot draw a chart as “{format}”. Choose svg or png.", format=format))
    return saving.file_content(on_paper(view, in_report=True), f".{format}")


def svg_text(view: View) -> str:
    """A chart as SVG markup for a report."""
    return image_bytes(view).decode()
