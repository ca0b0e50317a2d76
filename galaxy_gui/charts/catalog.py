"""Which drawing shows which type of view."""

from PySide6.QtWidgets import QWidget

from galaxy_gui.charts.chart import Chart
from galaxy_gui.charts.drawing import DRAWINGS, Drawing
from galaxy_gui.charts.theme import Theme
from galaxy_gui.core import views
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import tr


def is_chart(view: views.View) -> bool:
    return type(view) in DRAWINGS.by_type


def make_drawing(view: views.View, theme: Theme, on_paper: bool = False) -> Drawing:
    if not is_chart(view):
        raise GalaxyError(tr("“{title}” is not a chart.", title=view.title))
    return DRAWINGS.by_type[type(view)](view, theme, on_paper)


def make_chart(view: views.View, theme: Theme, parent: QWidget | None = None) -> Chart:
    return Chart(make_drawing(view, theme), parent)
