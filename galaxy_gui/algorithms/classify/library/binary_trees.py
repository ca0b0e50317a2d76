"""Trees as libraries give them, on the columns of an encoding, made into a `Tree` on the attributes themselves."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.library.model import LARGEST_CELL, Coding
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.classify.trees.traversal import preorder
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.algorithms.encoding import NUMBER, Encoding
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Rows


class BinaryTree(NamedTuple):
    """One entry a node, the root first. Values up to a cut go left. A leaf's children are negative.

    `values` is indexed [node, class or number].
    """

    left: Array
    right: Array
    columns: Array
    cuts: Floats
    missing_left: Array
    weights: Array
    values: Floats


def read_cart(estimator: Any) -> tuple[BinaryTree, Floats]:
    """A tree that scikit-learn fitted, and how much the tests of each column lessened its impurity."""
    nodes = estimator.tree_
    left, right, weights = nodes.children_left, nodes.children_right, nodes.weighted_n_node_samples
    tests, impurity = np.flatnonzero(left >= 0), nodes.impurity * weights
    gains = impurity[tests] - impurity[left[tests]] - impurity[right[tests]]
    tree = BinaryTree(left, right, nodes.feature, nodes.threshold, nodes.missing_go_to_left, weights, nodes.value[:, 0])
    return tree, np.bincount(nodes.feature[tests], gains, estimator.n_features_in_).astype(np.float64)


def attribute_gains(gains: Floats, coding: Coding) -> Floats:
    """From the gain of each column."""
    return np.bincount(coding.encoding.sources, gains, len(coding.schema)).astype(np.float64)


def cart_trees(members: Sequence[BinaryTree], coding: Coding) -> Tree:
    """From trees that read float32, and answer with a mean or with the shares of whole numbers of rows."""
    nodes, roots = _joined(members)
    tree, order = _converted(nodes, roots, coding.encoding, single_precision=True)
    values = nodes.values.take(order, axis=0)
    if not len(coding.classes):
        return replace(tree, values=coding.mean + coding.scale * values)
    values *= tree.counts
    counts = np.rint(values, out=values)
    if len(coding.classes) < len(coding.schema.target.labels):
        counts = np.zeros((len(tree), len(coding.schema.target.labels)))
        counts[:, coding.classes] = values
    return replace(tree, counts=counts)


def boosted_trees(members: Sequence[BinaryTree], coding: Coding) -> Tree:
    """From trees that read float64, and whose answers are summed."""
    return summed_trees(*_joined(members), coding, single_precision=False)[0]


def summed_trees(nodes: BinaryTree, roots: Rows, coding: Coding, single_precision: bool) -> tuple[Tree, Rows]:
    """From the nodes of several trees whose answers are summed. Also each of the new nodes' place among `nodes`."""
    tree, order = _converted(nodes, roots, coding.encoding, single_precision)
    values = nodes.values.take(order, axis=0) * coding.scale
    values[: len(tree.member(0))] += coding.mean
    return replace(tree, values=values), order


def _joined(members: Sequence[BinaryTree]) -> tuple[BinaryTree, Rows]:
    """The nodes of all the members, and their roots."""
    nodes = BinaryTree(*map(np.concatenate, zip(*members, strict=True)))
    sizes = np.array([len(member.left) for member in members])
    roots = np.cumsum(sizes) - sizes
    offsets = np.repeat(roots, sizes) * (nodes.left >= 0)
    return nodes._replace(left=nodes.left + offsets, right=nodes.right + offsets), roots


def _converted(nodes: BinaryTree, roots: Rows, encoding: Encoding, single_precision: bool) -> tuple[Tree, Rows]:
    """The tests and weights of the trees, and each of the new nodes' place among `nodes`."""
    is_test = nodes.left >= 0
    tests = np.flatnonzero(is_test)
    parents, branches = np.full(len(is_test), NONE), np.full(len(is_test), NONE, np.int32)
    for branch, side in enumerate((nodes.left, nodes.right)):
        parents[side[tests]], branches[side[tests]] = tests, branch
    if not np.array_equal(np.flatnonzero(parents == NONE), np.sort(roots)) or (nodes.columns[tests] < 0).any():
        raise ValueError("nodes that do not make trees")
    order, parents = preorder(parents, branches, is_test, roots)

    is_test, cuts = is_test[order], nodes.cuts[order].astype(np.float64)
    columns = np.where(is_test, nodes.columns[order], 0)
    is_number = is_test & (encoding.codes[columns] == NUMBER)
    thresholds, numbers = np.full(len(order), np.nan), columns[is_number]
    scaling = encoding.centres[numbers], encoding.scales[numbers]
    thresholds[is_number] = _thresholds(cuts[is_number], *scaling, single_precision)
    # Subset c has the label of column c. The last is empty, for tests that only set missing values apart.
    subsets = np.where(cuts < 1, columns, len(encoding))
    tree = Tree(
        parents,
        branches[order],
        np.where(is_test, encoding.sources[columns], NONE).astype(np.int32),
        thresholds,
        nodes.weights[order, np.newaxis].astype(np.float64),
        missing=np.where(is_test, nodes.missing_left[order] == 0, NONE).astype(np.int32),
        subsets=np.where(is_test & ~is_number, subsets, NONE).astype(np.int32),
        subset_starts=np.arange(len(encoding) + 2, dtype=np.int32).clip(max=len(encoding)),
        subset_labels=encoding.codes.astype(np.int32),
    )
    return tree, order


def _thresholds(cuts: Floats, centres: Floats, scales: Floats, single_precision: bool) -> Floats:
    """The greatest value of each attribute that the library would send left, to the last bit."""
    edges = cuts.clip(-LARGEST_CELL, LARGEST_CELL)
    if single_precision:
        lower = edges.astype(np.float32)
        lower = np.where(lower > edges, np.nextafter(lower, -np.inf), lower)
        edges = (lower.astype(np.float64) + np.nextafter(lower, np.inf)) / 2
    with np.errstate(over="ignore"):
        thresholds = 2 * (edges * (scales / 2) + centres / 2)
    _refine(thresholds, cuts, centres, scales, single_precision)
    return np.where(cuts >= LARGEST_CELL, np.inf, thresholds)


@kernel
def _refine(thresholds: Floats, cuts: Floats, centres: Floats, scales: Floats, single_precision: bool) -> None:
    """Bisect away the rounding errors of each threshold."""
    for test in range(len(cuts)):
        slack = 1e-15 * abs(thresholds[test]) + 1e-15 * abs(centres[test])
        low, high = thresholds[test] - slack, thresholds[test] + slack
        for _ in range(64):
            middle = low / 2 + high / 2
            if not low < middle < high:
                break
            cell = (middle / 2 - centres[test] / 2) / (scales[test] / 2)
            if (np.float64(np.float32(cell)) if single_precision else cell) <= cuts[test]:
                low = middle
            else:
                high = middle
        if np.isfinite(low):
            thresholds[test] = low
