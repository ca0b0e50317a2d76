"""C4.5's answers in a cross-validation with any subset of the inputs, in one call that makes no models."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.trees.builder import Builder, pruning_at
from galaxy_gui.algorithms.classify.trees.induction import TreeSettings
from galaxy_gui.algorithms.classify.trees.kernels.growing import grow
from galaxy_gui.algorithms.classify.trees.kernels.layout import (
    COLUMN,
    DONE,
    NONE,
    Criteria,
    Pruning,
    RankedTable,
    SplitScratch,
    TreeBuffers,
    branch_of,
)
from galaxy_gui.algorithms.classify.trees.kernels.pruning import collapse, prune
from galaxy_gui.algorithms.classify.trees.training import training
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.dataset import Dataset

_NO_PAUSE = 2**62


class TreeFolds(NamedTuple):
    """Fold f tests `tested[bounds[f] : bounds[f + 1]]`, and has its own line of `trains`, `columns` and `seen`."""

    tested: Rows
    bounds: Rows
    trains: Array
    columns: Array
    seen: Array

    @classmethod
    def of(cls, data: Dataset, folds: Sequence[tuple[Rows, Rows]], binary: bool) -> "TreeFolds":
        trains, tables = np.zeros((len(folds), len(data)), bool), []
        for line, (train, _) in zip(trains, folds, strict=True):
            line[train] = True
            tables.append(training(data.take(np.sort(train)), binary).table)
        tests = [test for _, test in folds]
        columns, seen = np.empty((len(folds), len(tables[0].columns)), COLUMN), [table.seen for table in tables]
        for line, table in zip(columns, tables, strict=True):
            line[:] = table.columns
        return cls(np.concatenate(tests), np.cumsum([0, *map(len, tests)]), trains, columns, np.array(seen))


class FoldBuilder(Builder):
    """Room for one tree at a time, on any of the data's rows and inputs."""

    def __init__(self, data: Dataset, recipe: TreeSettings, prior: float) -> None:
        whole = training(data, recipe.binary)
        super().__init__(data.schema, whole, recipe.criteria, whole.rows, whole.weights)
        pruning = pruning_at(recipe.confidence, recipe.subtree_raising)
        self._settings = self.criteria, pruning, recipe.collapse, recipe.pruning != "none", prior, self.most_branches
        self._root = self.nodes.copy()

    def answers(self, folds: TreeFolds, places: Rows) -> Rows:
        """For `folds.tested`. If the trees run out of room, they get more and start again."""
        answers, table = np.empty(len(folds.tested), np.int64), self.table
        table = table._replace(ranks=table.ranks[places], columns=table.columns[places])
        slots = np.count_nonzero(table.columns["slot"] != NONE)
        given = folds, places, table, self.weights, self.scratch._replace(lists=self.scratch.lists[:slots]), self._root
        self._run(lambda: _cross_validate(*given, self.buffers, self._decisions, *self._settings, answers))
        return answers


@kernel
def _cross_validate(
    folds: TreeFolds, places: Rows, whole: RankedTable, weights: Floats, scratch: SplitScratch, root: Array,
    buffers: TreeBuffers, decisions: Array, criteria: Criteria, pruning: Pruning, collapses: bool, prunes: bool,
    prior: float, most_branches: int, answers: Rows,
) -> int:  # fmt: skip
    state = buffers.state[0]
    for fold in range(len(folds.trains)):
        _pick_columns(folds.columns[fold], places, whole.columns)
        table = RankedTable(whole.ranks, whole.classes, whole.columns, whole.values, folds.seen[fold])
        buffers.nodes[0] = root[0]
        state.nodes, state.decisions, state.list_start = 1, 0, 0
        _put_at_root(folds.trains[fold], weights, buffers)
        status = grow(table, buffers, scratch, criteria, most_branches)
        if collapses and not status:
            collapse(buffers.nodes[: state.nodes], decisions)
        if prunes and not status:
            _put_at_root(folds.trains[fold], weights, buffers)
            status = prune(table, buffers, decisions, pruning, most_branches)
        if status:
            return status
        first, last = folds.bounds[fold], folds.bounds[fold + 1]
        _answer(
            buffers.nodes[: state.nodes], buffers.counts, table, folds.tested[first:last], prior, answers[first:last]
        )
    return DONE


@kernel
def _pick_columns(every: Array, places: Rows, columns: Array) -> None:
    slots, is_any_averaged = 0, False
    for at in range(len(places)):
        columns[at] = every[places[at]]
        is_any_averaged |= columns[at].averaged
    for at in range(len(places)):
        column = columns[at]
        column.averaged |= not is_any_averaged
        if column.slot != NONE:
            column.slot, slots = slots, slots + 1


@kernel
def _put_at_root(trains: Array, weights: Floats, buffers: TreeBuffers) -> None:
    count, task, state = 0, buffers.tasks[0], buffers.state[0]
    for row in range(len(trains)):
        buffers.rows[count], buffers.weights[count] = row, weights[row]
        count += trains[row]
    task.node, task.branch, task.stage, task.share = 0, NONE, 0, 1.0
    task.first, task.begin, task.end, task.unknown, task.last, task.top = 0, 0, count, count, count, count + 1
    state.tasks, state.finished, state.budget = 1, 0.0, _NO_PAUSE


@kernel
def _answer(nodes: Array, counts: Floats, table: RankedTable, rows: Rows, prior: float, answers: Rows) -> None:
    """A row with a missing value takes every branch, and one whose branch has no node ends at the test."""
    ranks, columns, scores = table.ranks, table.columns, np.empty(counts.shape[1])
    waiting, parts = np.empty(len(nodes), np.int64), np.empty(len(nodes))
    for at in range(len(rows)):
        for code in range(len(scores)):
            scores[code] = 0.0
        waiting[0], parts[0], depth, answers[at] = 0, 1.0, 1, 0
        while depth:
            depth -= 1
            index, part, before = waiting[depth], parts[depth], depth
            node = nodes[index]
            if node.column != NONE:
                column, rank, child = columns[node.column], int(ranks[node.column, rows[at]]), node.child
                branch, is_missing = branch_of(column, node.cut, rank), rank == column.distinct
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
