"""A forest's trees, grown and asked through scikit-learn's compiled parts.

The library checks its arguments again for every tree, which on a small table takes ten times as long as the tree,
and holds the GIL. These give the very same trees and answers.
"""

from copy import copy
from typing import Any

import numpy as np

from galaxy_gui.core.arrays import Array, Floats

_NO_LIMIT = np.iinfo(np.int32).max


def tree_seeds(random: np.random.RandomState, count: int) -> Array:
    """The next ones, drawn as the library draws them."""
    return random.randint(np.iinfo(np.int32).max, size=count)


def grow_on(forest: Any, count: int, rows: Array, wanted: Array, weights: Floats | None) -> None:
    """Add trees to a forest that was just fitted to these rows. Its `random_state` must be a generator."""
    from sklearn.ensemble._forest import _generate_sample_indices
    from sklearn.tree._criterion import MSE, Gini
    from sklearn.tree._splitter import BestSplitter
    from sklearn.tree._tree import DepthFirstTreeBuilder, Tree

    first, random = forest.estimators_[0], np.random.RandomState()
    targets, gappy = wanted.astype(np.float64)[:, np.newaxis], first._compute_missing_values_in_feature_mask(rows)
    classes, min_leaf, depth = first.tree_.n_classes, first.min_samples_leaf, first.max_depth or _NO_LIMIT
    criterion = Gini(1, classes) if hasattr(forest, "classes_") else MSE(1, len(rows))
    for seed in tree_seeds(forest.random_state, count).tolist():
        member = copy(first)
        member.random_state, member.tree_ = seed, Tree(rows.shape[1], classes, 1)
        random.seed(seed)
        drawn = _generate_sample_indices(random, len(rows), forest._n_samples_bootstrap, weights)
        random.seed(seed)
        splitter = BestSplitter(criterion, first.max_features_, min_leaf, 0.0, random, None)
        builder = DepthFirstTreeBuilder(splitter, 2 * min_leaf, min_leaf, 0.0, depth, 0.0)
        builder.build(member.tree_, rows, targets, np.bincount(drawn, minlength=len(rows)).astype(np.float64), gappy)
        forest.estimators_.append(member)


def mean_answers(forest: Any, rows: Array) -> Floats:
    """Indexed [row, class], or one column of numbers."""
    rows = rows.astype(np.float32, copy=False)
    return np.divide(sum(member.tree_.predict(rows) for member in forest.estimators_), len(forest.estimators_))
