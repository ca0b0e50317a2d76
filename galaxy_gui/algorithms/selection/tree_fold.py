"""C4.5's answers for one fold with any subset of the inputs, read straight off the builder's arrays."""

import numpy as np

from galaxy_gui.algorithms.classify.trees.builder import COLLAPSE_SLACK, pruning_at
from galaxy_gui.algorithms.classify.trees.c45 import C45
from galaxy_gui.algorithms.classify.trees.induction import Induction, TreeSettings
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE, RankedTable
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.dataset import Dataset


class TreeFold:
    def __init__(self, learner: C45, data: Dataset, train: Rows, test: Rows) -> None:
        options = learner.values()
        self._prior, self._test = float(options.pop("laplace")), test
        self._recipe = recipe = TreeSettings(by_ratio=True, **options)
        self._builder = Induction(recipe, data.take(np.sort(train))).builder
        self._table, self._scratch = self._builder.table, self._builder.scratch
        self._pruning = pruning_at(recipe.confidence, recipe.subtree_raising)
        self._root, self._columns = self._builder.nodes.copy(), self._table.columns.copy()
        self.ranks = self._table.ranks

    def answers(self, places: Rows, ranks: Array) -> Rows:
        """`ranks` are the lines of `self.ranks` at these places."""
        builder, whole, columns = self._builder, self._table, self._columns[: len(places)]
        slots = _start(whole.columns, places, columns, self._root, builder.buffers.nodes, builder.buffers.state)
        builder.table = RankedTable(ranks, whole.classes, columns, whole.values, whole.seen)
        builder.scratch = self._scratch._replace(lists=self._scratch.lists[:slots])
        builder.grow()
        if self._recipe.collapse:
            _collapse(builder.nodes, COLLAPSE_SLACK)
        if self._recipe.pruning == "error-based":
            builder.prune_by_estimate(self._pruning)
        return _answers(builder.nodes, builder.buffers.counts, ranks, columns, self._test, self._prior)


@kernel
def _start(every: Array, places: Rows, columns: Array, root: Array, nodes: Array, states: Array) -> int:
    """Pick the columns, and empty the tree. Gives the number of columns that keep sorted lists."""
    slots, is_any_averaged, state = 0, False, states[0]
    for at in range(len(places)):
        columns[at] = every[places[at]]
        is_any_averaged |= columns[at].averaged
    for at in range(len(places)):
        column = columns[at]
        column.averaged |= not is_any_averaged
        if column.slot != NONE:
            column.slot, slots = slots, slots + 1
    nodes[0] = root[0]
    state.nodes, state.decisions, state.list_start = 1, 0, 0
    return slots


@kernel
def _collapse(nodes: Array, slack: float) -> None:
    """As `Builder.collapse`, without the record of its decisions."""
    as_tree = np.zeros(len(nodes))
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        if node.column == NONE:
            as_tree[index] = node.errors
        elif as_tree[index] >= node.errors - slack:
            node.column = NONE
        if index:
            as_tree[node.parent] += as_tree[index]


@kernel
def _answers(nodes: Array, counts: Floats, ranks: Array, columns: Array, rows: Rows, prior: float) -> Rows:
    """A row with a missing value takes every branch, and one whose branch has no node ends at the test."""
    answers, scores = np.zeros(len(rows), np.int64), np.empty(counts.shape[1])
    waiting, parts = np.empty(len(nodes), np.int64), np.empty(len(nodes))
    for at in range(len(rows)):
        for code in range(len(scores)):
            scores[code] = 0.0
        waiting[0], parts[0], depth = 0, 1.0, 1
        while depth:
            depth -= 1
            index, part, before = waiting[depth], parts[depth], depth
            node = nodes[index]
            if node.column != NONE:
                column, rank, child = columns[node.column], np.int64(ranks[node.column, rows[at]]), node.child
                is_above = rank > node.cut if column.numeric else rank != node.cut
                branch, is_missing = np.int64(is_above) if column.two_way else rank, rank == column.distinct
                while child != NONE:
                    if is_missing or nodes[child].branch == branch:
                        waiting[depth] = child
                        parts[depth] = part * nodes[child].weight / node.weight if is_missing else part
                        depth += 1
                    child = nodes[child].sibling
            if depth == before:
                for code in range(len(scores)):
                    scores[code] += part * (counts[index, code] + prior) / (node.weight + prior * len(scores))
        for code in range(len(scores)):
            if scores[code] > scores[answers[at]] + 1e-14:
                answers[at] = code
    return answers
