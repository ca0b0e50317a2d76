"""How long large charts hold the window: to their first paint, and for each repaint while they are panned."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtCore import QCoreApplication

from benchmarks.harness import Case, Job, Peer, Timed
from galaxy_gui.charts.catalog import make_chart
from galaxy_gui.charts.chart import Chart
from galaxy_gui.charts.export import application
from galaxy_gui.charts.theme import LIGHT
from galaxy_gui.charts.tree.drawing import TreeDrawing
from galaxy_gui.core.views import View
from tests.charts import samples

_PANE = (690, 440)
_FIRST_PAINT, _REPAINT = 0.1, 0.05
_STEPS = 10
_VIEWS: dict[str, Callable[[], View]] = {
    "tree of 10,000 nodes": partial(samples.tree, 10_000),
    "tree with a 5,000-way split": partial(samples.tree_of, [-1] + [0] * 5000),
    "1,000,000 points": lambda: samples.plot(samples.clouds(1_000_000, 5)),
    "line of 1,000,000 points": partial(samples.walk, 1_000_000),
    "confusion matrix of 1,000 classes": partial(samples.heatmap, 1000),
    "5,000 histograms": partial(samples.grid, 5000),
    "network of 5,000 inputs": partial(samples.network, (5000, 100, 10)),
    "dendrogram of 20,000 rows": partial(samples.dendrogram, 20_000, method="single"),
    "diagram of 300 rules": partial(samples.graph, 300),
}


def cases() -> Iterator[Case]:
    for name, make in _VIEWS.items():
        yield Case(f"First paint, {name}", partial(_first_paint, make), _FIRST_PAINT)
        yield Case(f"Pan, {name}", partial(_pan, make), _REPAINT)
    yield Case("Next view in live training, network 61-31-2", _live_network, _REPAINT)


def _shown(view: View) -> Chart:
    application()
    chart = make_chart(view, LIGHT)
    chart.resize(*_PANE)
    chart.grab()
    return chart


def _first_paint(make: Callable[[], View]) -> tuple[Job, Sequence[Peer]]:
    return partial(_shown, make()), ()


def _pan(make: Callable[[], View]) -> tuple[Job, Sequence[Peer]]:
    """Zoomed in a little, so that nearly everything is still in view. A tree is unfolded first."""
    chart = _shown(make())
    drawing = chart.drawing
    if isinstance(drawing, TreeDrawing):
        drawing.set_depth(drawing.outline.depth)
        while not drawing.is_complete:
            QCoreApplication.processEvents()
        chart.grab()
    across, down = drawing.window.width() / 10, drawing.window.height() / 10
    window = drawing.window.adjusted(across, down, -across, -down)

    def pan() -> Timed:
        start = time.perf_counter()
        for step in range(_STEPS):
            drawing.look(window.translated(across * step / _STEPS, down * step / _STEPS))
            chart.grab()
        return Timed((time.perf_counter() - start) / _STEPS)

    return pan, ()


def _live_network() -> tuple[Job, Sequence[Peer]]:
    view = samples.network((61, 31, 2))
    chart = _shown(view)

    def update() -> None:
        chart.set_view(view)
        chart.grab()

    return update, ()
