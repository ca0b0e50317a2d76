"""Runs the kernels: gives them room, reports their progress, and reads the tree off their arrays."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels import layout
from galaxy_gui.algorithms.classify.trees.kernels.covering import cover
from galaxy_gui.algorithms.classify.trees.kernels.growing import grow
from galaxy_gui.algorithms.classify.trees.kernels.layout import (
    NONE,
    TOLERANCE,
    Criteria,
    Pruning,
    SplitScratch,
    TreeBuffers,
)
from galaxy_gui.algorithms.classify.trees.kernels.pruning import prune, sum_errors
from galaxy_gui.algorithms.classify.trees.kernels.scoring import SUMS
from galaxy_gui.algorithms.classify.trees.training import Training, input_positions
from galaxy_gui.algorithms.classify.trees.traversal import preorder
from galaxy_gui.algorithms.classify.trees.tree import Tree, single_labels
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint, stop_flag
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.schema import Schema

MAX_COUNTS = 1 << 28
_NODE_BYTES = 64
_CELLS_BETWEEN_PAUSES = 10_000_000
_TABLE_CELLS = 1 << 19
# To save memory, the topmost nodes of data larger than this keep no sorted lists.
_LISTED_CELLS = 4_000_000
_MOST_LISTED_CELLS = 16_000_000
_ROOT = np.zeros(1, layout.NODE)
_ROOT[["parent", "branch", "child", "sibling", "column"]] = NONE


def pruning_at(confidence: float, raising: bool) -> Pruning:
    return Pruning(confidence, -NormalDist().inv_cdf(confidence), raising)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A tree, with the builder's number for each of its nodes and for the node where each test was chosen."""

    tree: Tree
    numbers: Rows
    sources: Rows


class Builder:
    """One tree in the making, on these rows of the training set."""

    def __init__(self, schema: Schema, training: Training, criteria: Criteria, rows: Array, weights: Floats) -> None:
        self.schema, self.table, self.criteria = schema, training.table, criteria
        self.rows, self.weights = rows, weights
        columns, count, classes = self.table.columns, len(rows), len(schema.target.labels)
        self.most_branches = int(min(columns["distinct"][~columns["numeric"]].max(initial=2), count))
        room, nodes, slots = 2 * count + 64, 1024, int(columns["slot"].max(initial=NONE)) + 1
        most_listed = min(count, max(count // 4, _LISTED_CELLS // max(slots, 1)), _MOST_LISTED_CELLS // max(slots, 1))
        self.buffers = TreeBuffers(
            rows=np.empty(room, np.uint32),
            weights=np.empty(room),
            tasks=np.empty(nodes, layout.TASK),
            nodes=np.empty(nodes, layout.NODE),
            counts=np.empty((nodes, classes)),
            state=np.zeros(1, layout.STATE),
            entries=np.empty(count + 1, np.int64),
            spare=np.empty(count, np.int64),
            spare_weights=np.empty(count),
            digits=np.empty(1 << layout.RADIX_BITS, np.uint32),
            stop=stop_flag(),
        )
        self.scratch = SplitScratch(
            candidates=np.zeros(len(columns), layout.CANDIDATE),
            lists=np.empty((slots, layout.LIST_ROOM * most_listed), np.int64),
            member=np.zeros(len(self.table.classes), np.uint8),
            row_weights=np.empty(len(self.table.classes)),
            cells=np.empty(min(8 * count + 64, _TABLE_CELLS)),
            kinds=np.empty(count, np.uint16),
            present=np.empty(classes + 1, np.uint16),
            sums=np.empty((SUMS, classes + 1)),
            tallies=np.empty((2, classes), np.uint64),
            xlogx=training.xlogx,
        )
        self.state = self.buffers.state[0]
        self._decisions = np.empty(nodes, layout.DECISION)
        self.buffers.nodes[:1] = _ROOT
        self.state["nodes"] = 1

    @property
    def nodes(self) -> Array:
        return self.buffers.nodes[: self.state["nodes"]]

    def grow(self, root_only: bool = False) -> None:
        """Growing the root alone leaves its candidates in the scratch."""
        self._run(lambda: grow(self.table, self.buffers, self.scratch, self.criteria, self.most_branches), root_only)

    def cover(self, pruning: Pruning, prunes: bool) -> None:
        """Find PART's rules, in place of a tree."""
        self._run(
            lambda: cover(self.table, self.buffers, self.scratch, self.criteria, pruning, prunes, self.most_branches)
        )

    def collapse(self) -> Array:
        """Make a leaf of each subtree that is no better on the training rows. Like the pruners, gives its decisions."""
        as_leaf = self.nodes["errors"].copy()
        as_tree = np.where(self.nodes["column"] == NONE, as_leaf, 0.0)
        sum_errors(self.nodes["parent"].copy(), as_leaf, as_tree, False)
        decisions = self._cut_back(as_tree >= as_leaf - layout.COLLAPSE_SLACK, layout.COLLAPSED, as_leaf, as_tree)
        return decisions[decisions["verdict"] != layout.KEPT]

    def prune_by_estimate(self, pruning: Pruning) -> Array:
        self.scratch = self.scratch._replace(lists=np.empty((0, 0), np.int64))
        self._run(lambda: prune(self.table, self.buffers, self._decisions, pruning, self.most_branches))
        return self._decisions[: self.state["decisions"]]

    def prune_against(self, held_out: Dataset) -> Array:
        grown = self.snapshot()
        as_leaf, as_tree = np.empty((2, len(self.nodes)))
        as_leaf[grown.numbers], as_tree[grown.numbers] = grown.tree.router.mistakes(held_out, grown.tree.answers)
        sum_errors(self.nodes["parent"].copy(), as_leaf, as_tree, True)
        return self._cut_back(as_leaf < as_tree + TOLERANCE, layout.PRUNED, as_leaf, as_tree)

    def _cut_back(self, needless: Array, verdict: int, as_leaf: Floats, as_tree: Floats) -> Array:
        nodes = self.nodes
        tests = np.flatnonzero(nodes["column"] != NONE)[::-1]
        decisions = np.empty(len(tests), layout.DECISION)
        decisions["node"] = decisions["source"] = tests
        decisions["verdict"] = np.where(needless[tests], verdict, layout.KEPT)
        decisions["weight"], decisions["errors"] = nodes["weight"][tests], nodes["errors"][tests]
        decisions["leaf"], decisions["tree"], decisions["branch"] = as_leaf[tests], as_tree[tests], np.inf
        nodes["column"][needless] = NONE
        return decisions

    def snapshot(self) -> Snapshot:
        nodes = self.nodes
        order, parents = preorder(nodes["parent"], nodes["branch"], nodes["column"] != NONE)
        attributes, thresholds = self.tests(nodes["column"][order], nodes["cut"][order])
        tree = Tree(parents, nodes["branch"][order], attributes, thresholds, self.buffers.counts[order])
        columns = self.table.columns
        is_label = np.append(columns["two_way"] & ~columns["numeric"], False)[nodes["column"][order]]
        if is_label.any():
            labels = np.where(is_label, nodes["cut"][order], NONE)
            # In a `Tree`, it is branch 1 that takes a subset.
            branches = np.where(np.append(is_label, False)[parents], 1 - tree.branches, tree.branches)
            tree = replace(tree, branches=branches, **single_labels(labels, int(labels.max()) + 1))
        return Snapshot(tree, order, nodes["source"][order])

    def rules(self) -> Tree:
        """Those that `cover` found, each as a tree of one path."""
        nodes = self.nodes
        starts_rule = np.append(True, nodes["column"][:-1] == NONE)
        parents = np.where(starts_rule, NONE, np.arange(len(nodes)) - 1).astype(np.int32)
        tests = self.tests(nodes["column"], nodes["cut"])
        return Tree(parents, nodes["branch"].copy(), *tests, self.buffers.counts[: len(nodes)].copy())

    def tests(self, columns: Array, cuts: Array) -> tuple[Array, Floats]:
        """Columns and ranks as the schema's attributes and their values. A test by label has no threshold."""
        attributes = np.append(self.schema.derived(input_positions), NONE)[columns].astype(np.int32)
        numeric = np.append(self.table.columns["numeric"], False)[columns]
        thresholds = np.full(len(columns), np.nan)
        thresholds[numeric] = self.table.values[self.table.columns["offset"][columns[numeric]] + cuts[numeric]]
        return attributes, thresholds

    def tiny_attributes(self) -> tuple[int, ...]:
        """Those with values so close that six decimals would not tell their thresholds apart."""
        tiny = self.table.columns["numeric"] & (self.table.columns["gap"] == 0)
        return tuple(self.schema.derived(input_positions)[tiny].tolist())

    def _run(self, step: Callable[[], int], one_step: bool = False) -> None:
        """Put the rows at the root, and call a kernel until it is done."""
        count, total = len(self.rows), self.weights.sum()
        self.buffers.rows[:count], self.buffers.weights[:count] = self.rows, self.weights
        self.buffers.tasks[0] = (0, NONE, 0, count, 0, count, count, count + 1, 0, 1.0)
        self.state["tasks"], self.state["finished"] = 1, 0.0
        self.state["budget"] = 1 if one_step else _CELLS_BETWEEN_PAUSES
        while status := step():
            checkpoint(min(float(self.state["finished"] / total), 1.0))
            if status == layout.MORE_ROWS:
                self.buffers = self.buffers._replace(
                    rows=_doubled(self.buffers.rows), weights=_doubled(self.buffers.weights)
                )
            elif status == layout.MORE_NODES:
                self._make_room_for_nodes()
            elif one_step:
                return
            else:
                self.state["budget"] = _CELLS_BETWEEN_PAUSES
        checkpoint()

    def _make_room_for_nodes(self) -> None:
        buffers = self.buffers
        check_room(*buffers.counts.shape)
        self.buffers = buffers._replace(
            tasks=_doubled(buffers.tasks), nodes=_doubled(buffers.nodes), counts=_doubled(buffers.counts)
        )
        self._decisions = _doubled(self._decisions)


def check_room(nodes: int, classes: int) -> None:
    """Refuse a tree that needs room for twice this many nodes, if that is too much."""
    if 2 * nodes * classes > MAX_COUNTS:
        message = tr(
            "The tree has passed {nodes} nodes, which is too many with {classes} classes. "
            "Ask for more rows in each leaf, or take a sample.",
            nodes=nodes,
            classes=classes,
        )
        raise LimitError(message)
    memory.require(2 * nodes * (8 * classes + _NODE_BYTES))


def _doubled(array: Array) -> Array:
    longer = np.empty((2 * len(array), *array.shape[1:]), array.dtype)
    # As bytes, since numpy copies records a field at a time.
    longer[: len(array)].view(np.uint8)[:] = array.view(np.uint8)
    return longer
