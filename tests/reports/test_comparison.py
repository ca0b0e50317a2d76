"""Runs side by side."""

import pytest

from galaxy_gui.registry import parse
from galaxy_gui.reports.comparison import distinguishing_names


@pytest.mark.parametrize(
    ("specs", "names"),
    [
        (["c45 min_leaf=5", "knn"], ["c45 min_leaf=5", "knn"]),
        (["knn k=1 normalize=false", "knn k=3 normalize=false"], ["knn k=1", "knn k=3"]),
        (["kmeans seed=2", "kmeans seed=2 centres=1;2"], ["kmeans", "kmeans centres=1;2"]),
        (["kmeans k=2 ignore=a", "kmeans k=4"], ["kmeans k=2 ignore=a", "kmeans k=4"]),
    ],
)
def test_names_have_the_options_that_differ_and_no_empty_lists(specs, names):
    assert distinguishing_names([parse(spec) for spec in specs]) == names
