"""Stumps on rows that are sorted once, however often boosting changes their weights or their class."""

import math

import numpy as np

from galaxy_gui.algorithms.classify.trees.impurity import layout
from galaxy_gui.algorithms.classify.trees.impurity.grower import class_scaling, midpoints
from galaxy_gui.algorithms.classify.trees.impurity.layout import OWN_BRANCH, SUM, WEIGHT, Rules
from galaxy_gui.algorithms.classify.trees.impurity.scoring import (
    KNOWN,
    MISSING,
    SUMS,
    WHOLE,
    count_known,
    one_label,
    rounding,
    scan,
    settle,
)
from galaxy_gui.algorithms.classify.trees.impurity.tallies import (
    LN2,
    add_row,
    copy_tally,
    impurity,
    tally_rows,
    weight_of,
)
from galaxy_gui.algorithms.classify.trees.kernels.layout import (
    CLASS_SHIFT,
    NONE,
    PLACE_MASK,
    RANK_SHIFT,
    THIRD_BRANCH,
    TOLERANCE,
    Record,
)
from galaxy_gui.algorithms.classify.trees.training import ranked_rows
from galaxy_gui.algorithms.classify.trees.tree import Tree, single_labels
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Rows, frozen
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.jobs import checkpoint, stop_flag
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import column_blocks

_RULES = Rules(0, 1, 0.0, 0.0, OWN_BRANCH, layout.ANY_ORDER, False)
# The four nodes' parents, branches, attributes, branches for missing values and labels. One label precedes the rest.
_OF_CUT, _OF_LABEL = (
    np.array([[NONE, 0, 0, 0], [NONE, *sides, THIRD_BRANCH], [NONE] * 4, [THIRD_BRANCH, *[NONE] * 3], [NONE] * 4], "i4")
    for sides in ((0, 1), (1, 0))
)


class StumpGrower:
    """Grows stumps on the rows of `data`, each of which has a class."""

    def __init__(self, data: Dataset) -> None:
        self._schema, self._classes = data.schema, len(data.schema.target.labels)
        self._ranked, lines = ranked_rows(data)
        self._rows = np.arange(len(data)) | (data.target.astype(np.int64) << CLASS_SHIFT if self._classes else 0)
        ranks, self._is_numeric = self._ranked.ranks, self._ranked.columns["numeric"].tolist()
        memory.require(8 * len(ranks) * len(data))
        self._entries = np.empty((len(ranks), len(data)), np.int64)
        for some in column_blocks(np.arange(len(ranks)), len(data)):
            checkpoint()
            self._entries[some] = np.sort(ranks[some].take(lines, 1).astype(np.int64) << RANK_SHIFT | self._rows)

    def grow(self, targets: Array, weights: Floats) -> tuple[Tree, Floats]:
        """A stump, and what each of the schema's attributes gains in it. Only numeric `targets` may be new ones."""
        rows, entries, columns = self._rows, self._entries, self._ranked.columns
        if not weights.all():
            rows = rows[weights > 0]
            entries = entries[weights[entries & PLACE_MASK] > 0].reshape(len(entries), len(rows))
        centre, scale = (0.0, 1.0) if self._classes else class_scaling(targets, weights)
        numbers = np.empty(0) if self._classes else (targets - centre) / scale
        width, weights = self._classes or 3, frozen(weights, np.float64)
        # The root's and then each branch's.
        tallies, tests = np.zeros((4, width)), np.zeros(2, layout.TEST)
        room = np.empty((SUMS, width)), np.empty(len(weights)), np.empty((2, width))
        column, gain = _best_test(rows, entries, columns, weights, numbers, _RULES, *room, tests, tallies, stop_flag())
        checkpoint()
        gains, sizes = np.zeros(len(self._schema)), tallies[:, WEIGHT] if len(numbers) else tallies.sum(axis=1)
        nodes, thresholds, subsets = sizes.nonzero()[0], np.full(4, np.nan), {}
        is_cut = column == NONE or self._is_numeric[column]
        parents, branches, attributes, missing, labels = (_OF_CUT if is_cut else _OF_LABEL).take(nodes, axis=1)
        if column == NONE:
            missing[0] = NONE
        else:
            (low, high, *_), attribute = tests[1].item(), self._schema.inputs[column]
            attributes[0], gains[attribute] = attribute, max(gain, 0)
            if is_cut:
                values = self._ranked.values[columns["offset"][column] :]
                thresholds[0] = midpoints(values[low], values[high], is_strict=False)
            else:
                labels[0] = low
                subsets = single_labels(labels, int(columns["distinct"][column]))
        counts, means = tallies.take(nodes, axis=0), None
        if not self._classes:
            counts, means = counts[:, WEIGHT:].copy(), centre + scale * (counts[:, SUM, None] / counts[:, WEIGHT:])
        tree = Tree(parents, branches, attributes, thresholds[: len(nodes)], counts, means, missing, **subsets)
        return tree.grown_on(self._schema), gains


@kernel
def _best_test(
    rows: Rows, entries: Rows, columns: Array, weights: Floats, targets: Floats, rules: Rules, sums: Floats,
    costs: Floats, branches: Floats, tests: Array, tallies: Floats, stop: Array,
) -> tuple[int, float]:  # fmt: skip
    """The column, or NONE, and its gain. The test is left in `tests[1]`, and its nodes' sums in `tallies`.

    It goes by the impurity that is left, as a difference from the root's would round some unequal ones to the same.
    """
    is_numeric, width, no_table, test, best = len(targets) > 0, tallies.shape[1], costs[:0], tests[0], tests[1]
    tally_rows(tallies[0], width, rows, weights, targets)
    copy_tally(tallies[0], sums[WHOLE], width)
    if _is_pure(rows, targets, tallies[0]):
        return NONE, 0.0
    chosen, least = NONE, math.inf
    for column in range(len(entries)):
        own = entries[column]
        known = count_known(own, columns[column].distinct)
        if stop[0] or own[0] >> RANK_SHIFT == own[-1] >> RANK_SHIFT:
            continue
        if columns[column].numeric:
            if known == len(own):
                copy_tally(sums[WHOLE], sums[KNOWN], width)
            else:
                tally_rows(sums[KNOWN], width, own[:known], weights, targets)
            weight = weight_of(sums[KNOWN], width, is_numeric)
            cost = scan(own[:known], weights, targets, sums, width, 0.0, no_table, costs)
            error = rounding(sums[KNOWN], weight, is_numeric)
            if cost == math.inf or (known == len(own) and (cost - error) / (1 if is_numeric else weight * LN2) > least):
                continue
            tally_rows(sums[MISSING], width, own[known:], weights, targets)
            near = cost + error
            left = settle(own[:known], weights, targets, sums, width, rules, no_table, costs, near, branches, test)
        else:
            left = one_label(own, known, weights, targets, sums, width, rules, no_table, test)
        if left < least:
            chosen, least, best.low, best.high = column, left, test.low, test.high
    if chosen == NONE:
        return NONE, 0.0
    _tally_branches(rows, entries[chosen], columns[chosen], best.low, weights, targets, costs, tallies)
    gain = impurity(tallies[:1], width, is_numeric, no_table) - least
    return chosen, gain if is_numeric else gain * weight_of(tallies[0], width, is_numeric)


@kernel
def _is_pure(rows: Rows, targets: Floats, tally: Floats) -> bool:
    if len(targets):
        is_pure = True
        for row in rows:
            is_pure &= targets[row] == targets[rows[0]]
        return is_pure
    total = most = 0.0
    for weight in tally:
        total, most = total + weight, max(most, weight)
    return total - most < TOLERANCE * min(total, 1.0)


@kernel
def _tally_branches(
    rows: Rows, entries: Rows, column: Record, low: int, weights: Floats, targets: Floats, nodes: Floats,
    tallies: Floats,
) -> None:  # fmt: skip
    """In the order of the rows. `nodes` is room for each one's."""
    for entry in entries:
        rank = entry >> RANK_SHIFT
        is_second = rank > low if column.numeric else rank != low
        nodes[entry & PLACE_MASK] = 1 + (THIRD_BRANCH if rank == column.distinct else is_second)
    for row in rows:
        add_row(tallies[int(nodes[row & PLACE_MASK])], row, weights, targets, 1.0)
