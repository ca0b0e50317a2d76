import gc
import warnings
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QApplication

from galaxy_gui.charts.canvas import tooltip_markup
from galaxy_gui.charts.catalog import is_chart, make_chart
from galaxy_gui.charts.csv_table import csv_table
from galaxy_gui.charts.drawing import DRAWINGS
from galaxy_gui.charts.export import on_paper, svg_text
from galaxy_gui.charts.theme import DARK, LIGHT
from galaxy_gui.core.views import Axis, Bars, Guide, Line, Points, Regions, TextView
from tests.charts import samples

NUMBERS = {
    "none": [],
    "one": [3],
    "zeros": [0, 0, 0],
    "missing": [np.nan] * 3,
    "infinite": [-np.inf, 1, 2, np.nan, np.inf],
    "tiny": [1e-12, 2e-12, 3e-12],
    "offset": [1e9 + 0.1, 1e9 + 0.2],
    "huge": [-1e308, 1e12, 1e308],
}


def every_layer(values, **axis):
    layers = (
        Line(x=values, y=values, markers=True, band=(values, values)),
        Points(x=values, y=values, shades=values, row_ids=np.arange(len(values))),
        Bars(centres=values, heights=values[None], errors=np.zeros(len(values))),
        *(Guide(x=value, y=value) for value in values[:1]),
    )
    return samples.plot(*layers, x=Axis("x", **axis), y=Axis("y", **axis))


def odd_views():
    for name, listed in NUMBERS.items():
        values = np.array(listed, float)
        square = np.tile(values, (len(values), 1))
        yield f"plot-{name}", every_layer(values)
        yield f"log-{name}", every_layer(values, logarithmic=True)
        yield f"dates-{name}", every_layer(values, dates=True)
        yield f"regions-{name}", samples.plot(Regions(values=square), x=Axis("x", (1, 1)), y=Axis("y", (0, 1)))
        for shading in ("confusion", "diverging"):
            yield (
                f"{shading}-{name}",
                replace(samples.heatmap(1), rows=Axis(""), columns=Axis(""), values=square, shading=shading),
            )
        yield f"network-{name}", replace(samples.network((len(values), 1)), weights=(values[None],), activate=None)
        yield f"graph-{name}", replace(samples.graph(len(values)), sizes=values, shades=values)
    yield "no-layers", samples.plot(title="")
    yield "no-plots", samples.grid(0)
    yield "leaf", samples.tree_of([-1], empty=0)
    yield "empty-leaf", samples.tree_of([-1], empty=1)
    yield "regression", samples.tree(9, classes=0)
    for rows in (0, 1):
        yield f"{rows}-leaves", replace(samples.dendrogram(), merges=np.zeros((0, 4)), row_ids=np.arange(rows), cut=0)


ODD = dict(odd_views())


def poke(user):
    for x, y in ((0.1, 0.3), (0.5, 0.5), (0.52, 0.2), (0.9, 0.85)):
        at = QPointF(x * user.chart.width(), y * user.chart.height())
        user.drawing.tip(at), user.drawing.cursor(at)
        user.click(at)
    user.press("Down", "Right", "Return", "Space", "Plus", "Escape", "0")


@pytest.mark.parametrize("name", ODD)
def test_odd_values_are_drawn_without_complaint(use, name):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore" if name.endswith("huge") else "error", RuntimeWarning)
        poke(use(ODD[name], size=(400, 260)))
        drawn = svg_text(ODD[name])
        csv_table(ODD[name], on_paper(ODD[name]).csv_blocks())
    assert not any(f"{before}{word}" in drawn for before in '",ML(' for word in ("nan", "inf", "-inf"))


def test_a_plot_of_nothing_says_so(qapp):
    assert "No values to show" in svg_text(samples.plot(Points(x=np.ones(2), y=np.full(2, np.nan))))


@pytest.mark.parametrize("kind", samples.EVERY_KIND)
def test_every_chart_takes_a_theme_a_small_pane_and_a_new_view(use, kind):
    view = samples.EVERY_KIND[kind]()
    user = use(view, size=(240, 170))
    poke(user)
    user.chart.set_theme(DARK)
    user.chart.set_view(replace(view, title="Another"))
    assert user.look().pixelColor(1, 1).name() == DARK.surface
    assert user.chart.accessibleName() == "Another"
    controls = user.chart.controls()
    assert controls is None or controls.sizeHint().width() <= 460


@pytest.mark.parametrize("kind", ["tree", "grid", "network"])
def test_a_deleted_chart_leaves_no_widget(qapp, kind):
    def widgets():
        for _ in range(2):
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return set(QApplication.allWidgets())

    gc.collect()
    before, chart = widgets(), make_chart(samples.EVERY_KIND[kind](), LIGHT)
    chart.controls(), chart.grab()
    chart.deleteLater()
    assert widgets() <= before


def test_tooltips_are_not_markup(qapp):
    document = QTextDocument()
    document.setHtml(tooltip_markup("<0\n<b>a&b</b>  &amp;"))
    assert document.toPlainText() == "<0\n<b>a&b</b>  &amp;"


def test_every_type_of_chart_has_a_sample():
    assert {type(make()) for make in samples.EVERY_KIND.values()} == set(DRAWINGS.by_type)


def test_text_is_no_chart():
    assert is_chart(samples.roc())
    assert not is_chart(TextView(key="text", title="Text", text=""))


@pytest.mark.parametrize("kind", samples.EVERY_KIND)
def test_a_chart_looks_as_before_once_the_pointer_has_left(use, kind):
    user = use(samples.EVERY_KIND[kind]())
    before = user.look()
    for x, y in np.random.default_rng(0).random((40, 2)):
        user.hover(QPointF(x * user.chart.width(), y * user.chart.height()))
    QApplication.sendEvent(user.chart.canvas, QEvent(QEvent.Type.Leave))
    assert user.look() == before
