"""Charts as files and pictures, with no window and no display."""

import os
from functools import cache

from PySide6.QtWidgets import QApplication

from galaxy_gui.charts import saving
from galaxy_gui.charts.catalog import make_drawing
from galaxy_gui.charts.drawing import Drawing
from galaxy_gui.charts.theme import LIGHT
from galaxy_gui.core.views import View


@cache
def application() -> object:
    """Fonts need an application, and the cache keeps it alive."""
    return QApplication.instance() or QApplication(["galaxy", "-platform", "offscreen"])


def on_paper(view: View, in_report: bool = False) -> Drawing:
    application()
    drawing = make_drawing(view, LIGHT, on_paper=True)
    drawing.in_report = in_report
    return drawing


def export_view(view: View, path: str | os.PathLike[str]) -> None:
    """The extension chooses the format. A tree is drawn whole."""
    saving.save(on_paper(view), path)


def svg_text(view: View) -> str:
    """For a report: a tree is folded to what stays legible on a page."""
    return saving.to_svg(on_paper(view, in_report=True)).decode()
