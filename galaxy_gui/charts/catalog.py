"""Which drawing shows which type of view."""

from PySide6.QtWidgets import QWidget

from galaxy_gui.charts.chart import Chart, MakeControls
from galaxy_gui.charts.dendrogram import DendrogramControls, DendrogramDrawing
from galaxy_gui.charts.drawing import Drawing
from galaxy_gui.charts.graph import GraphControls, GraphDrawing
from galaxy_gui.charts.network import NetworkControls, NetworkDrawing
from galaxy_gui.charts.plots.grid import GridDrawing
from galaxy_gui.charts.plots.heatmap import HeatmapDrawing
from galaxy_gui.charts.plots.plot import PlotDrawing
from galaxy_gui.charts.theme import Theme
from galaxy_gui.charts.tree.controls import TreeControls
from galaxy_gui.charts.tree.drawing import TreeDrawing
from galaxy_gui.core import views
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import tr

_DRAWINGS: dict[type[views.View], type[Drawing]] = {
    views.PlotView: PlotDrawing,
    views.HeatmapView: HeatmapDrawing,
    views.PlotGrid: GridDrawing,
    views.TreeView: TreeDrawing,
    views.NetworkView: NetworkDrawing,
    views.DendrogramView: DendrogramDrawing,
    views.GraphView: GraphDrawing,
}
_CONTROLS: dict[type[views.View], MakeControls] = {
    views.TreeView: TreeControls,
    views.NetworkView: NetworkControls,
    views.DendrogramView: DendrogramControls,
    views.GraphView: GraphControls,
}


def is_chart(view: views.View) -> bool:
    return type(view) in _DRAWINGS


def make_drawing(view: views.View, theme: Theme, on_paper: bool = False) -> Drawing:
    if not is_chart(view):
        raise GalaxyError(tr("“{title}” is not a chart.", title=view.title))
    return _DRAWINGS[type(view)](view, theme, on_paper)


def make_chart(view: views.View, theme: Theme, parent: QWidget | None = None) -> Chart:
    return Chart(make_drawing(view, theme), _CONTROLS.get(type(view)), parent)
