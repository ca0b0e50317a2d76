"""Stumps on rows that are sorted once, however often boosting changes their weights or their class."""

import math

import numpy as np

from galaxy_gui.algorithms.classify.trees.impurity.grower import class_scaling
from galaxy_gui.algorithms.classify.trees.impurity.layout import (
    KNOWN,
    OWN_BRANCH,
    SQUARES,
    SUM,
    WEIGHT,
    Rules,
    Scoring,
    midpoint,
)
from galaxy_gui.algorithms.classify.trees.impurity.scoring import (
    NO_TEST,
    ROUNDING,
    count_known,
    one_label,
    scan,
    settle,
)
from galaxy_gui.algorithms.classify.trees.impurity.tallies import (
    LN2,
    add_row,
    impurity,
    tally_rows,
    tally_runs,
    weight_of,
)
from galaxy_gui.algorithms.classify.trees.kernels.layout import (
    CLASS_SHIFT,
    NONE,
    PLACE_MASK,
    RANK_SHIFT,
    THIRD_BRANCH,
    TOLERANCE,
)
from galaxy_gui.algorithms.classify.trees.training import ranked_rows
from galaxy_gui.algorithms.classify.trees.tree import Tree, single_labels
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.jobs import checkpoint, stop_flag
from galaxy_gui.core.pointers import after, pointer, pointers
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import column_blocks

_RULES = Rules(OWN_BRANCH)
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
        labels = self._ranked.columns["distinct"][~self._ranked.columns["numeric"]]
        self._ways = min(int(labels.max(initial=0)), len(data)) + 2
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
        room = Scoring.room(np.array(weights, np.float64), numbers, self._classes, self._ways, np.empty(0))
        # The root's and then each branch's.
        tallies = np.zeros((4, self._classes or 3))
        column, gain, low, threshold = _best_test(
            rows, entries, columns, self._ranked.values, room, _RULES, tallies, stop_flag()
        )
        checkpoint()
        gains, sizes = np.zeros(len(self._schema)), tallies[:, WEIGHT] if len(numbers) else tallies.sum(axis=1)
        nodes, thresholds, subsets = sizes.nonzero()[0], np.full(4, np.nan), {}
        is_cut = column == NONE or self._is_numeric[column]
        parents, branches, attributes, missing, labels = (_OF_CUT if is_cut else _OF_LABEL).take(nodes, axis=1)
        if column == NONE:
            missing[0] = NONE
        else:
            attribute = self._schema.inputs[column]
            attributes[0], gains[attribute] = attribute, max(gain, 0)
            if is_cut:
                thresholds[0] = threshold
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
    rows: Rows, entries: Rows, columns: Array, values: Floats, scoring: Scoring, rules: Rules, tallies: Floats,
    stop: Array,
) -> tuple[int, float, int, float]:  # fmt: skip
    """The column or NONE, its gain, and its label or threshold. The sums of its nodes are left in `tallies`.

    It goes by the impurity that is left, as a difference from the root's would round some unequal ones to the same.
    """
    room, nodes, count, width, one = pointers(scoring), pointer(tallies), len(rows), tallies.shape[1], np.int64(1)
    tally_rows(room, room.sums, width, pointer(rows), count)
    total, most, is_pure = weight_of(room, room.sums, width), 0.0, True
    for place in range(width):
        nodes[place], most = room.sums[place], max(most, room.sums[place])
    for index in range(count * room.is_numeric):
        is_pure &= room.targets[rows[index] & PLACE_MASK] == room.targets[rows[0] & PLACE_MASK]
    if is_pure if room.is_numeric else total - most < TOLERANCE * min(total, 1.0):
        return NONE, 0.0, NONE, 0.0
    unit, error = (1.0, ROUNDING * room.sums[SQUARES]) if room.is_numeric else (total * LN2, ROUNDING * total)
    chosen, least, cut, known_tally = NONE, math.inf, (NONE, NONE), after(room.sums, KNOWN * width)
    for column in range(len(entries)):
        own, size, high = after(pointer(entries), column * count), columns[column].distinct, NONE
        if stop[0] or own[0] >> RANK_SHIFT == own[count - 1] >> RANK_SHIFT:
            continue
        if columns[column].numeric:
            known = count_known(room, own, count, width, size)
            if known < count:
                tally_rows(room, known_tally, width, own, known)
            gain = scan(room, own, known, width, NO_TEST, np.bool_(False))
            if not gain > NO_TEST or impurity(room, known_tally, 2 * one, width) - (gain + error) / unit > least:
                continue
            left, low, high = settle(room, own, known, width, rules.missing, gain - error)
        else:
            left, low = one_label(room, rules, tally_runs(room, width, own, count), width, size)
        if left < least:
            chosen, least, cut = column, left, (low, high)
    if chosen == NONE:
        return NONE, 0.0, NONE, 0.0
    # The branches are tallied in the order of the rows.
    (low, high), test, own, taken = cut, columns[chosen], after(pointer(entries), chosen * count), room.gains
    for index in range(count):
        rank = own[index] >> RANK_SHIFT
        is_second = rank > low if test.numeric else rank != low
        taken[own[index] & PLACE_MASK] = 1 + (THIRD_BRANCH if rank == test.distinct else is_second)
    for row in rows:
        add_row(room, after(nodes, int(taken[row & PLACE_MASK]) * width), row, 1.0)
    gain = (impurity(room, nodes, one, width) - least) * (1.0 if room.is_numeric else total)
    threshold = (
        midpoint(values[test.offset + low], values[test.offset + high], np.bool_(False)) if test.numeric else 0.0
    )
    return chosen, gain, low, threshold
