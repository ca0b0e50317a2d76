"""The tree structure, on trees that are built by hand."""

from dataclasses import replace

import numpy as np
import pytest

from galaxy_gui.algorithms.classify.trees.ensemble import OneTreeModel
from galaxy_gui.algorithms.classify.trees.tree import Tree
from tests.algorithms.classify.reading import board
from tests.helpers import table

DATA = table(c=["a", "b", "c", "d", None, "b"], x=[1, 1, 5, 5, 1, None], y=[0] * 6)
# c in {b, d}, where missing labels go too, leads to a test of x, which shares out its missing values.
TREE = Tree(
    parents=np.array([-1, 0, 0, 2, 2]),
    branches=np.array([-1, 0, 1, 0, 1]),
    attributes=np.array([0, -1, 1, -1, -1]),
    thresholds=np.array([np.nan, np.nan, 2, np.nan, np.nan]),
    counts=np.array([[10.0], [6], [4], [3], [1]]),
    values=np.array([[15.0], [10], [25], [20], [40]]),
    missing=np.array([1, -1, -1, -1, -1]),
    subsets=np.array([0, -1, -1, -1, -1]),
    subset_starts=np.array([0, 2]),
    subset_labels=np.array([1, 3]),
)
ANSWERS = np.array([10, 20, 10, 40, 20, 25])


def model_of(tree):
    return OneTreeModel(schema=DATA.schema, title="Tree", trees=tree, gains=np.zeros(3))


def test_subsets_and_both_ways_with_missing_values():
    model = model_of(TREE)
    assert model.scores(DATA).tolist() == ANSWERS.tolist()
    assert "c ∉ {b, d}: 10 (6)\nc ∈ {b, d}\n|   x <= 2: 20 (3)\n|   x > 2: 40 (1)" in model.text()
    assert model.views(DATA)[0].select(3).row_ids.tolist() == [1, 4, 5]
    assert "0.75 × 20 + 0.25 × 40 = 25" in board(model.explain_row(DATA.take([5])))
    assert "A missing value takes the branch" in board(model.explain_row(DATA.take([4])))


def test_joined_trees_answer_together_or_in_turn_and_come_apart_again():
    trees = Tree.joined([replace(TREE, values=TREE.values * factor) for factor in (1, 2, 4, 9)])
    trees.check(DATA.schema)
    assert trees.scores(DATA)[:, 0].tolist() == (4 * ANSWERS).tolist()
    assert trees.sums(DATA, 2).tolist() == np.outer(ANSWERS, [5, 11]).tolist()
    assert model_of(trees.member(3)).scores(DATA).tolist() == (9 * ANSWERS).tolist()


def test_an_empty_branch_answers_as_its_parent():
    by_label = replace(TREE, subsets=None, subset_starts=None, subset_labels=None, missing=None)
    assert model_of(by_label).scores(DATA)[:4].tolist() == [10, 20, 15, 15]
    assert "c = c: 15 (0)\nc = d: 15 (0)" in model_of(by_label).text()


@pytest.mark.parametrize(
    "damage",
    [
        {"parents": [-1, 0, 3, 2, 2]},
        {"parents": [-1, 0, -1, 0, 2]},
        {"parents": [0, 0, 0, 2, 2]},
        {"parents": [-1, 0, 0, 2, 2.5]},
        {"branches": [-1, 0, 2, 0, 1]},
        {"attributes": [0, -1, 3, -1, -1]},
        {"thresholds": [np.nan] * 5},
        {"missing": [3, -1, -1, -1, -1]},
        {"subsets": [1, -1, -1, -1, -1]},
        {"subset_starts": [0, 3]},
        {"subset_starts": [-1, 2]},
        {"values": [[1.0]] * 4},
        {"counts": [[1.0]] * 4},
    ],
    ids=str,
)
def test_arrays_that_would_lead_a_kernel_astray_are_refused(damage):
    with pytest.raises(ValueError, match="do not make a tree"):
        model_of(replace(TREE, **{name: np.array(values) for name, values in damage.items()}))
