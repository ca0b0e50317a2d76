"""Charts as files and pictures, with no window and no display. Any thread may call these functions."""

import os
from typing import Literal

from galaxy_gui.charts import saving
from galaxy_gui.charts.application import application
from galaxy_gui.charts.catalog import make_drawing
from galaxy_gui.charts.drawing import Drawing
from galaxy_gui.charts.theme import LIGHT
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import View


def on_paper(view: View, in_report: bool = False) -> Drawing:
    """A view's drawing, laid out for export. One `in_report` stays legible on a page."""
    application()
    drawing = make_drawing(view, LIGHT, on_paper=True)
    drawing.in_report = in_report
    return drawing


def export_view(view: View, path: str | os.PathLike[str]) -> None:
    """Save a chart as a picture, or its numbers as a table. A tree is drawn whole.

    Args:
        view: A chart, as a result's `view` method gives it.
        path: Where to write. It ends in .png, .svg, .pdf or .csv, or for a tree .dot.

    Example:
        >>> result = gx.evaluate(gx.sample("iris"), "c45")
        >>> gx.export_view(result.view("tree"), "tree.pdf")
    """
    saving.save(on_paper(view), path)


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
