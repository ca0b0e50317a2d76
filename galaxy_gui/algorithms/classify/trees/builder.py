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
    Criteria,
    Pruning,
    SplitScratch,
    TreeBuffers,
)
from galaxy_gui.algorithms.classify.trees.kernels.pruning import collapse, prune, prune_against
from galaxy_gui.algorithms.classify.trees.kernels.routing import list_nodes
from galaxy_gui.algorithms.classify.trees.kernels.scoring import SUMS
from galaxy_gui.algorithms.classify.trees.training import Training, input_positions, tested_attributes
from galaxy_gui.algorithms.classify.trees.tree import Tree, single_labels
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows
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
            tallies=np.empty((2, classes), np.int64),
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
        return self._decisions[: collapse(self.nodes, self._decisions)].copy()

    def prune_by_estimate(self, pruning: Pruning) -> Array:
        self.scratch = self.scratch._replace(lists=np.empty((0, 0), np.int64))
        self._run(lambda: prune(self.table, self.buffers, self._decisions, pruning, self.most_branches))
        return self._decisions[: self.state["decisions"]]

    def prune_against(self, held_out: Dataset) -> Array:
        grown = self.snapshot()
        as_leaf, as_tree = np.empty((2, len(self.nodes)))
        as_leaf[grown.numbers], as_tree[grown.numbers] = grown.tree.router.mistakes(held_out, grown.tree.answers)
        return self._decisions[: prune_against(self.nodes, as_leaf, as_tree, self._decisions)]

    def snapshot(self) -> Snapshot:
        nodes, order = np.empty_like(self.nodes), np.empty(len(self.nodes), np.int64)
        count = list_nodes(self.nodes, nodes, order)
        nodes, order, columns = nodes[:count], order[:count], self.table.columns
        tree = self._tree(nodes, nodes["parent"].copy(), self.buffers.counts.take(order, axis=0))
        by_label = columns["two_way"] > columns["numeric"]
        if by_label.any() and (is_label := np.append(by_label, False)[nodes["column"]]).any():
            labels = np.where(is_label, nodes["cut"], NONE)
            # In a `Tree`, it is branch 1 that takes a subset.
            branches = np.where(np.append(is_label, False)[tree.parents], 1 - tree.branches, tree.branches)
            tree = replace(tree, branches=branches, **single_labels(labels, int(labels.max()) + 1))
        return Snapshot(tree, order, nodes["source"])

    def rules(self) -> Tree:
        """Those that `cover` found, each as a tree of one path."""
        nodes = self.nodes
        starts_rule = np.append(True, nodes["column"][:-1] == NONE)
        parents = np.where(starts_rule, NONE, np.arange(len(nodes)) - 1).astype(np.int32)
        return self._tree(nodes, parents, self.buffers.counts[: len(nodes)].copy())

    def _tree(self, nodes: Array, parents: Codes, counts: Floats) -> Tree:
        """With the schema's attributes and values in place of columns and ranks. A test by label has no threshold."""
        attributes, thresholds = self.schema.derived(tested_attributes)[nodes["column"]], np.full(len(nodes), np.nan)
        cuts = ((attributes != NONE) > self.schema.coded[attributes]).nonzero()[0]
        thresholds[cuts] = self.table.values[self.table.columns["offset"][nodes["column"][cuts]] + nodes["cut"][cuts]]
        return Tree(parents, nodes["branch"].copy(), attributes, thresholds, counts)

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
