"""Plain descriptions of what to show. Charts and reports go by a view's type, never by an algorithm's name.

A model's `views` method returns them. Each takes a `key` and a `title`, and its text is plain text.

Attributes:
    TableView: A table of `Column`s.
    TextView: Text for a font of fixed width.
    PlotView: Two `Axis` objects, with layers such as `Line`, `Points` and `Bars`.
    HeatmapView: A matrix, shaded.
    TreeView: A decision tree.
    Working: A calculation, step by step.

Example:
    >>> import numpy as np
    >>> line = gx.views.Line(x=np.arange(4.0), y=np.arange(4.0) ** 2)
    >>> axes = {"x": gx.views.Axis("x"), "y": gx.views.Axis("x squared")}
    >>> gx.export_view(gx.views.PlotView(key="squares", title="Squares", layers=(line,), **axes), "squares.svg")
"""

from galaxy_gui.core.views.base import OnDemand, Selection, View
from galaxy_gui.core.views.diagrams import BayesNetView, DendrogramView, GraphView, NetworkView, TreeView
from galaxy_gui.core.views.pages import Choice, Page
from galaxy_gui.core.views.plots import (
    Axis,
    Bars,
    Boxes,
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
from galaxy_gui.core.views.tables import Column, Metric, RowsView, TableView, TextView
from galaxy_gui.core.views.waterfall import Waterfall
from galaxy_gui.core.views.working import Working, WorkingStep

__all__ = [
    "Axis",
    "Bars",
    "BayesNetView",
    "Boxes",
    "Choice",
    "Column",
    "DendrogramView",
    "GraphView",
    "Guide",
    "HeatmapView",
    "Layer",
    "Line",
    "Metric",
    "NetworkView",
    "OnDemand",
    "Page",
    "PlotGrid",
    "PlotView",
    "Points",
    "Regions",
    "RowsView",
    "Selection",
    "TableView",
    "TextView",
    "Threshold",
    "TreeView",
    "View",
    "Waterfall",
    "Working",
    "WorkingStep",
]
