"""The drawing of a Bayesian network."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from galaxy_gui.charts.catalog import make_drawing
from galaxy_gui.charts.diagrams.grid_layout import grid_places
from galaxy_gui.charts.text import LEGIBLE
from galaxy_gui.charts.theme import LIGHT
from tests.charts import samples


@pytest.mark.parametrize("count", [0, 1, 8, 60])
def test_nodes_are_legible_and_apart_and_a_click_asks_for_a_table(qapp, count):
    drawing, asked = make_drawing(samples.bayes_net(count), LIGHT), []
    drawing.explained.connect(asked.append)
    drawing.place(QRectF(0, 0, 720, 560))
    assert drawing.scale >= LEGIBLE - 1e-9
    assert not any(one.intersects(other) for one, other in combinations(drawing.boxes, 2))
    drawing.click(drawing.to_pixels().map(drawing.boxes[count // 2].center()), False)
    assert asked == [count // 2]


def test_a_shuffled_chain_is_laid_out_with_short_links():
    order = np.random.default_rng(1).permutation(60)
    cells = grid_places(60, list(pairwise(order)), 1.0)
    assert (abs(np.diff(cells[order], axis=0)).max(axis=1) == 1).mean() > 0.9
