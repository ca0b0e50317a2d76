"""Checks on an estimator from a file. scikit-learn's compiled code follows indices without looking at them."""

from typing import Any

import numpy as np

from galaxy_gui.core.arrays import Array

MAX_DEGREE = 10


def vet(live: Any, width: int) -> None:
    """Raise ValueError unless it is of a kind that Galaxy fits, and safe to ask about rows of this width."""
    from sklearn import ensemble, linear_model, svm, tree

    _require(live.n_features_in_ == width)
    kind = type(live)
    if kind is tree.DecisionTreeRegressor:
        _vet_tree(live, width)
    elif kind in (ensemble.RandomForestClassifier, ensemble.RandomForestRegressor):
        _require(live.n_jobs is None)
        for member in live.estimators_:
            _vet_tree(member, width)
    elif kind in (ensemble.HistGradientBoostingClassifier, ensemble.HistGradientBoostingRegressor):
        _require(live._preprocessor is None and not getattr(live, "_in_fit", False))
        for nodes in (predictor.nodes for stage in live._predictors for predictor in stage):
            _require(not nodes["is_categorical"].any())
            _vet_nodes(nodes["is_leaf"] == 0, nodes["left"], nodes["right"], nodes["feature_idx"], width)
    elif kind in (svm.SVC, svm.SVR):
        _vet_svm(live, width)
    else:
        _require(kind is linear_model.LogisticRegression)


def _vet_tree(live: Any, width: int) -> None:
    from sklearn import tree

    nodes = live.tree_
    _require(type(live) in (tree.DecisionTreeClassifier, tree.DecisionTreeRegressor))
    _require(type(nodes) is tree._tree.Tree and nodes.node_count == nodes.capacity)
    _vet_nodes(nodes.children_left != -1, nodes.children_left, nodes.children_right, nodes.feature, width)


def _vet_nodes(is_inner: Array, left: Array, right: Array, columns: Array, width: int) -> None:
    """Children come after their parents, so every path ends."""
    inner, count = np.flatnonzero(is_inner), len(is_inner)
    _require(count > 0 and ((columns[inner] >= 0) & (columns[inner] < width)).all())
    _require(all(((side[inner] > inner) & (side[inner] < count)).all() for side in (left, right)))


def _vet_svm(live: Any, width: int) -> None:
    vectors, classes = len(live.support_), len(live._n_support)
    _require(live.kernel in ("linear", "poly", "rbf") and 1 <= live.degree <= MAX_DEGREE)
    _require(live.support_vectors_.shape == (vectors, width) and live.dual_coef_.shape == (classes - 1, vectors))
    _require(live.intercept_.shape == (classes * (classes - 1) // 2,) and (live._n_support >= 0).all())
    _require(live.n_support_.sum() == vectors)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("an unsound estimator")
