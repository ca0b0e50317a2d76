"""Plain descriptions of what to show. Charts and reports go by a view's type, never by an algorithm's name."""

from galaxy_gui.core.views.base import OnDemand, Selection, View
from galaxy_gui.core.views.diagrams import DendrogramView, GraphView, NetworkView, TreeView
from galaxy_gui.core.views.pages import Choice, Page
from galaxy_gui.core.views.plots import (
    Axis,
    Bars,
    Guide,
    HeatmapView,
    Layer,
    Line,
    PlotGrid,
    PlotView,
    Points,
    Regions,
    Threshold,
)
from galaxy_gui.core.views.tables import Column, Figure, RowsView, TableView, TextView
from galaxy_gui.core.views.working import Step, Working

__all__ = [
    "Axis",
    "Bars",
    "Choice",
    "Column",
    "DendrogramView",
    "Figure",
    "GraphView",
    "Guide",
    "HeatmapView",
    "Layer",
    "Line",
    "NetworkView",
    "OnDemand",
    "Page",
    "PlotGrid",
    "PlotView",
    "Points",
    "Regions",
    "RowsView",
    "Selection",
    "Step",
    "TableView",
    "TextView",
    "Threshold",
    "TreeView",
    "View",
    "Working",
]
