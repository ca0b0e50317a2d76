from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from scipy.cluster.hierarchy import fcluster

from galaxy_gui.charts.diagrams.graph import RULE
from tests.charts import samples


def unit(user, layer, place):
    column = user.drawing.columns[layer]
    return QPointF(column.x, column.y[place])


def test_a_neuron_tells_its_weights_and_its_output_for_a_row(use):
    view = replace(
        samples.network((2, 1)),
        weights=(np.array([[1, -3.0]]),),
        biases=(np.array([2.0]),),
        activate=lambda row: (np.array([8, -2.0]), np.array([row + 0.5])),
    )
    user = use(view)
    user.chart.controls().number.setValue(4)
    user.look()
    assert user.drawing.tip((unit(user, 0, 0) + unit(user, 1, 0)) / 2) == "input 1 → class 1\nWeight: 1"
    assert user.drawing.tip(unit(user, 1, 0)) == "class 1\nOutput: 3.5\nBias: 2\ninput 2 → -3\ninput 1 → 1"


def test_a_wide_layer_shows_its_strongest_units_and_all_when_zoomed(use):
    view = samples.network((80, 5, 2))
    user = use(view)
    column = user.drawing.columns[0]
    assert np.diff(column.y).min() >= 13
    strongest = np.argsort(-np.abs(view.weights[0]).sum(axis=0))[: len(column.units)]
    assert set(column.units) == set(strongest)
    user.wheel(QPointF(300, 200), 5)
    user.chart.set_view(samples.network((80, 5, 2), seed=1))
    user.look()
    assert len(user.drawing.columns[0].units) == 80


@pytest.mark.parametrize("rows", [40, 1500])
def test_a_dragged_cut_gives_scipys_clusters(use, rows):
    view = samples.dendrogram(rows)
    user, height = use(view), view.merges[-5:-3, 2].mean()
    user.drag(QPointF(300, user.drawing.cut_y()), QPointF(300, user.point(0, height).y()))
    expected = fcluster(view.merges, user.drawing.cut, "distance").tolist()
    in_order = list(dict.fromkeys(expected))
    assert user.changed == [len(in_order)] != [3]
    assert [user.drawing.cluster_of(row) for row in range(rows)] == [in_order.index(label) for label in expected]
    user.press("Up")
    assert user.changed[1:] == [len(in_order) - 1]


def test_a_branch_selects_its_rows(use):
    merges = np.array([[0, 2, 1, 2], [1, 3, 4, 3.0]])
    user = use(replace(samples.dendrogram(), merges=merges, cut=3, row_ids=np.array([10, 11, 12])))
    user.click(user.point(1.5, 1))
    assert user.selected[0].row_ids.tolist() == [10, 12]


@pytest.mark.parametrize("wanted", [0, 120])
def test_no_item_or_rule_covers_another(use, wanted):
    user = use(samples.graph(200, samples.AWKWARD + samples.names("item", 40)))
    user.chart.controls().rules.setValue(wanted)
    user.look()
    assert user.drawing.shown == wanted or (user.drawing.scale == 1 and user.drawing.shown > 5)
    assert not any(one.intersects(other) for one, other in combinations(user.drawing.boxes.values(), 2))


def test_a_rule_shows_its_text_and_its_rows(use):
    user = use(samples.graph(8))
    at = user.drawing.to_pixels().map(user.drawing.boxes[RULE, 5].center())
    assert user.drawing.tip(at) == "rule 5"
    user.click(at)
    assert user.selected[0].row_ids.tolist() == [5]
    user.chart.resize(690, 170)
    user.look()
    assert user.drawing.window.contains(user.drawing.boxes[RULE, 5])
