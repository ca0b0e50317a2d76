"""Charts: how long large ones hold the window, and how long their views and exports take beside other tools'."""

import json
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QCoreApplication

import galaxy_gui as gx
from benchmarks import shaped
from benchmarks.harness import Case, Job, Peer, Timed, Unavailable
from benchmarks.inputs import GENERATED
from galaxy_gui.api.evaluation import Evaluation
from galaxy_gui.charts.catalog import make_chart
from galaxy_gui.charts.chart import Chart
from galaxy_gui.charts.export import application, export_view
from galaxy_gui.charts.theme import LIGHT
from galaxy_gui.charts.tree.drawing import TreeDrawing
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.views import View
from galaxy_gui.reports.data import data_view
from galaxy_gui.reports.data.summary import Counts, statistics
from tests.charts import samples

Built = tuple[Job, Sequence[Peer]]
_MILLION = 1_000_000
# The size and sharpness of Galaxy's own exports.
_INCHES, _DOTS_PER_INCH = (7.9, 5.0), 240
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
    large, wide, gappy = (
        partial(shaped.plain, _MILLION, 10),
        partial(shaped.plain, 200, 5000),
        partial(shaped.gappy, 200_000),
    )
    yield Case("Build the four curves of 3 classes, 1,000,000 rows", partial(_curves, large))
    for name, data in {"1,000,000 rows": large, "5,000 columns": wide}.items():
        yield Case(f"Build the histograms, {name}", partial(_histograms, data))
        yield Case(f"Count missing and distinct values, {name}", partial(_counts, data))
    yield Case("Build an attribute's statistics, 1,000,000 rows", partial(_statistics, large))
    for name, data in {"1,000,000 rows": large, "200,000 rows with 30% missing": gappy}.items():
        yield Case(f"Build the correlations, {name}", partial(_correlations, data))
    pictures = {
        "150 points": (lambda: data_view(shaped.plain(150), "scatter"), _plot_points, ("png", "svg", "pdf")),
        "1,000,000 points": (lambda: data_view(large(), "scatter"), _plot_points, ("png", "svg", "pdf")),
        "ROC curves of 1,000,000 rows": (lambda: _tested(large).view("roc"), _plot_lines, ("svg",)),
        "confusion matrix of 100 classes": (_confusion_of_100, _plot_cells, ("pdf",)),
        "11 histograms": (lambda: data_view(large(), "histograms"), _plot_bars, ("png",)),
    }
    for name, (view, plot, extensions) in pictures.items():
        for extension in extensions:
            yield Case(f"Export as {extension.upper()}, {name}", partial(_picture, view, plot, extension))
    yield Case("Export as CSV, 200,000 points", partial(_numbers, partial(shaped.plain, 200_000, 2)))
    yield Case("Export as SVG, tree of 1,000 nodes", _whole_tree)
    for extension in ("html", "pdf"):
        yield Case(f"Report as {extension.upper()}, 1,000,000 rows", partial(_report, large, extension), 1.0)
    yield Case("Text and JSON of a run, 5,000 columns", partial(_text, wide), 1.0)


def _shown(view: View) -> Chart:
    application()
    chart = make_chart(view, LIGHT)
    chart.resize(*_PANE)
    chart.grab()
    return chart


def _first_paint(make: Callable[[], View]) -> Built:
    return partial(_shown, make()), ()


def _pan(make: Callable[[], View]) -> Built:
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


def _live_network() -> Built:
    view = samples.network((61, 31, 2))
    chart = _shown(view)

    def update() -> None:
        chart.set_view(view)
        chart.grab()

    return update, ()


@cache
def _tested(data: Callable[[], Dataset]) -> Evaluation:
    return gx.evaluate(data(), "naive-bayes", test="train")


def _curves(data: Callable[[], Dataset]) -> Built:
    from sklearn.metrics import precision_recall_curve, roc_curve

    result = _tested(data)
    page, made = next(page for page in result.pages() if page.key == "curves"), result.predictions

    def two_kinds() -> object:
        return [
            curve(made.actual == c, made.scores[:, c])
            for c in range(3)
            for curve in (roc_curve, precision_recall_curve)
        ]

    return page.views, [Peer("scikit-learn's ROC and precision-recall", two_kinds)]


def _histograms(make: Callable[[], Dataset]) -> Built:
    data = make()
    classes = [np.flatnonzero(data.target == code) for code in range(3)]

    def by_class() -> object:
        ranges = [(column, (column.min(), column.max())) for column in data.columns]
        return [np.histogram(column[rows], 20, ends) for column, ends in ranges for rows in classes]

    return partial(data_view, data, "histograms"), [Peer("numpy", by_class)]


def _counts(make: Callable[[], Dataset]) -> Built:
    data, frame = make(), make().to_pandas()
    peer = Peer("pandas", lambda: (frame.isna().mean(), frame.nunique()))
    return partial(Counts.of, data, Counts.unknown(data.schema)), [peer]


def _statistics(make: Callable[[], Dataset]) -> Built:
    column = pd.Series(make().column("x0"))
    return partial(statistics, make(), "x0"), [Peer("pandas", lambda: (column.describe(), column.nunique()))]


def _correlations(make: Callable[[], Dataset]) -> Built:
    frame = make().to_pandas().select_dtypes("number")
    return partial(data_view, make(), "correlations"), [Peer("pandas", frame.corr)]


def _file(extension: str) -> Path:
    GENERATED.mkdir(exist_ok=True)
    return GENERATED / f"export.{extension}"


def _confusion_of_100() -> View:
    return _tested(partial(shaped.many_classes, 20_000)).view("confusion")


def _picture(make: Callable[[], View], plot: Callable[[Any, Any], None], extension: str) -> Built:
    view = make()

    def with_matplotlib() -> None:
        from matplotlib.figure import Figure

        figure = Figure(_INCHES, _DOTS_PER_INCH)
        plot(figure, view)
        figure.suptitle(view.title)
        figure.savefig(_file(extension))

    return partial(export_view, view, _file(extension)), [Peer("matplotlib", with_matplotlib)]


def _plot_points(figure: Any, view: Any) -> None:
    """Markers on a line are its quickest scatter plot."""
    axes, points = figure.add_subplot(xlabel=view.x.title, ylabel=view.y.title), view.layers[0]
    is_crowd = len(points.x) > 10_000
    for code, name in enumerate(points.group_names):
        x, y = points.x[points.groups == code], points.y[points.groups == code]
        axes.plot(x, y, "o", markersize=1.5 if is_crowd else 5, markeredgewidth=0, label=name, rasterized=is_crowd)
    axes.legend(loc="upper right")


def _plot_lines(figure: Any, view: Any) -> None:
    axes = figure.add_subplot(xlabel=view.x.title, ylabel=view.y.title)
    for line in view.layers:
        axes.plot(line.x, line.y, label=line.name)
    axes.legend(loc="lower right")


def _plot_cells(figure: Any, view: Any) -> None:
    """With a name on every row and column, at the size that this takes."""
    figure.set_size_inches(19, 17)
    figure.set_dpi(200)
    axes, places = figure.add_subplot(), range(len(view.values))
    axes.imshow(view.values, interpolation="none", aspect="auto")
    axes.set_xticks(places, view.columns.labels, rotation=90)
    axes.set_yticks(places, view.rows.labels)


def _plot_bars(figure: Any, view: Any) -> None:
    for axes, plot in zip(figure.subplots(3, 4).flat, view.plots, strict=False):
        bars = plot.layers[0]
        edges = np.append(bars.centres - bars.width / 2, bars.centres[-1] + bars.width / 2)
        for tops in bars.heights.cumsum(axis=0)[::-1]:
            axes.stairs(tops, edges, fill=True)
        axes.set_title(plot.title)


def _numbers(make: Callable[[], Dataset]) -> Built:
    frame = make().to_pandas()[["x0", "x1", "class"]]
    peer = Peer("pandas", partial(frame.to_csv, _file("csv"), index=False))
    return partial(export_view, data_view(make(), "scatter"), _file("csv")), [peer]


def _whole_tree() -> Built:
    view = samples.tree(1000)
    export_view(view, _file("dot"))

    def with_graphviz() -> None:
        if not shutil.which("dot"):
            raise Unavailable("no Graphviz")
        subprocess.run(["dot", "-Tsvg", _file("dot"), "-o", _file("svg")], check=True)

    return partial(export_view, view, _file("svg")), [Peer("Graphviz", with_graphviz)]


def _report(data: Callable[[], Dataset], extension: str) -> Built:
    return partial(gx.report, _tested(data), _file(extension)), ()


def _text(data: Callable[[], Dataset]) -> Built:
    result = _tested(data)
    return lambda: (result.text(), json.dumps(result.to_dict())), ()
