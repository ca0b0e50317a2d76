"""The stored types that changed after version 1.

Its library models held a scikit-learn 1.9 estimator as a skops file, and its rule lists had arrays of their own.
"""

from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify.library.binary_trees import BinaryTree, attribute_gains, boosted_trees, cart_trees
from galaxy_gui.algorithms.classify.library.logistic_model import LogisticModel
from galaxy_gui.algorithms.classify.library.model import Coding, ConstantModel
from galaxy_gui.algorithms.classify.library.svm_model import SvmModel
from galaxy_gui.algorithms.classify.trees.ensemble import BoostedTrees, Forest, OneTreeModel
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.classify.trees.rule_list import RuleList
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.api.migrations.skops_data import read_skops
from galaxy_gui.core.data.arrays import frozen
from galaxy_gui.core.learner import Model
from galaxy_gui.formats.archive.values import Migrations


def _library_model(old: dict[str, Any]) -> Model:
    schema, fitted, classes = old["schema"], old["estimator"], old["classes"]
    if fitted is None:
        return ConstantModel(schema=schema, notes=old["notes"], title=old["title"], answer=old["constant"])
    old["encoding"].check(schema)
    coding = Coding(schema, old["encoding"], classes, 0.0 if len(classes) else float(old["constant"][0]), old["scale"])
    shared = {"schema": schema, "notes": old["notes"], "encoding": coding.encoding}
    if "coef_" in fitted:
        weights, intercepts = frozen(fitted["coef_"].T, np.float64), frozen(fitted["intercept_"], np.float64)
        return LogisticModel(**shared, classes=classes, weights=weights, intercepts=intercepts)
    if "support_vectors_" in fitted:
        return SvmModel(
            **shared,
            classes=classes,
            kernel="polynomial" if fitted["kernel"] == "poly" else fitted["kernel"],
            gamma=float(fitted["_gamma"]),
            degree=int(fitted["degree"]),
            vectors=frozen(fitted["support_vectors_"], np.float64),
            sizes=frozen(fitted["_n_support"], np.int64),
            coefficients=frozen(fitted["dual_coef_"], np.float64),
            intercepts=frozen(fitted["intercept_"], np.float64),
            mean=coding.mean,
            scale=coding.scale,
        )
    shared |= {"title": old["title"], "gains": attribute_gains(old["importances"], coding)}
    if "_predictors" in fitted:
        return BoostedTrees(**shared, classes=classes, trees=boosted_trees(_boosted_members(fitted), coding))
    if "tree_" in fitted:
        return OneTreeModel(**shared, trees=cart_trees([_cart(fitted)], coding))
    return Forest(**shared, trees=cart_trees([_cart(member) for member in fitted["estimators_"]], coding))


def _cart(fitted: dict[str, Any]) -> BinaryTree:
    names = ("left_child", "right_child", "feature", "threshold", "missing_go_to_left", "weighted_n_node_samples")
    return BinaryTree._make([*(fitted["tree_"]["nodes"][name] for name in names), fitted["tree_"]["values"][:, 0]])


def _boosted_members(fitted: dict[str, Any]) -> list[BinaryTree]:
    """The starting scores go into the first round's trees. Only the leaves had been scaled by the learning rate."""
    members = []
    for number, trees in enumerate(fitted["_predictors"]):
        for tree, start in zip(trees, fitted["_baseline_prediction"].ravel(), strict=True):
            nodes, is_leaf = tree["nodes"], tree["nodes"]["is_leaf"] != 0
            left, right = (np.where(is_leaf, NONE, nodes[side].astype(np.int64)) for side in ("left", "right"))
            values = nodes["value"] * np.where(is_leaf, 1, fitted["learning_rate"]) + (0 if number else start)
            tests = nodes["feature_idx"], nodes["num_threshold"], nodes["missing_go_to_left"]
            members.append(BinaryTree(left, right, *tests, nodes["count"], values[:, np.newaxis]))
    return members


def _rule_list(old: dict[str, Any]) -> RuleList:
    """Of a condition, only the share of rows that met it was kept. So it gets its leaf's counts, scaled by that."""
    starts, counts = old["starts"], old["counts"]
    leaves = starts[1:] + np.arange(len(counts))
    is_test = np.ones(len(old["shares"]) + len(counts), bool)
    is_test[leaves] = False
    tests, count = np.flatnonzero(is_test), len(is_test)
    parents, branches, attributes = (np.full(count, NONE, np.int32) for _ in range(3))
    thresholds, all_counts = np.full(count, np.nan), np.empty((count, counts.shape[1]))
    parents[tests + 1], branches[tests + 1] = tests, old["branches"]
    attributes[tests], thresholds[tests], all_counts[leaves] = old["attributes"], old["thresholds"], counts
    for test, share in zip(tests[::-1], old["shares"][::-1], strict=True):
        all_counts[test] = all_counts[test + 1] / share
    rules = Tree(parents, branches, attributes, thresholds, all_counts)
    return RuleList(schema=old["schema"], notes=old["notes"], rules=rules, tiny=old["tiny"])


MIGRATIONS: Migrations = {
    "library-estimator": lambda old: read_skops(old["packed"].tobytes()),
    "library-model": _library_model,
    "logistic": _library_model,
    "regression-tree": _library_model,
    "rule-list": _rule_list,
}
