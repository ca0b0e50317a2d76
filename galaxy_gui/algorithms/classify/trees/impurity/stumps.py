"""Stumps on rows that are sorted once, however often boosting changes their weights or their class."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.quicksort import quicksort
from galaxy_gui.algorithms.classify.trees.impurity.layout import (
    KNOWN,
    LEFT,
    OWN_BRANCH,
    SQUARES,
    SUM,
    UNKNOWN,
    WEIGHT,
    Scoring,
    midpoint,
)
from galaxy_gui.algorithms.classify.trees.impurity.scoring import (
    NO_TEST,
    ROUNDING,
    count_known,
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
from galaxy_gui.core.data.arrays import Array, Floats, Record, Rows, record_type
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.jobs import checkpoint, stop_flag
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.spans import flag, int64, span, spans

# A class within these bounds is summed as it is.
_LEAST_DEVIATION, _GREATEST_DEVIATION, _GREATEST_OFFSET = 1e-2, 1e100, 1e5
# The four nodes' parents, branches, attributes, branches for missing values and labels. One label precedes the rest.
_OF_CUT, _OF_LABEL = (
    np.array([[NONE, 0, 0, 0], [NONE, *sides, THIRD_BRANCH], [NONE] * 4, [THIRD_BRANCH, *[NONE] * 3], [NONE] * 4], "i4")
    for sides in ((0, 1), (1, 0))
)


# A stump's test, and the centre and the unit in which its numeric class is summed.
_TEST = record_type(column="i8", label="i8", gain="f8", threshold="f8", centre="f8", scale="f8")


class SortedRows(NamedTuple):
    """The rows as entries: in their own order, and in that of each of a ranked table's columns.

    Columns often part the rows alike, and rounding then picks among them. So, as in WEKA, each column of numbers is
    sorted from the order that the last one left, and its totals are summed in that earlier order.
    """

    rows: Rows
    entries: Rows
    columns: Array
    values: Floats


class StumpGrower:
    """Room for `count` stumps on the rows of `data`, each of which has a class. `grow` takes its `arrays`."""

    def __init__(self, data: Dataset, count: int = 1) -> None:
        self._schema, classes = data.schema, len(data.schema.target.labels)
        (ranked, lines), size = ranked_rows(data), len(data)
        rows = np.arange(size) | (data.target.astype(np.int64) << CLASS_SHIFT if classes else 0)
        self._columns = columns = ranked.columns
        memory.require(8 * len(columns) * size + 32 * count * (classes + 8 + len(data.schema)))
        entries = np.empty((len(columns), size), np.int64)
        order, spare = rows, (np.empty_like(rows), np.empty((2, size), np.uint32))
        for own, ranks, is_numeric in zip(entries, ranked.ranks, columns["numeric"].tolist(), strict=True):
            checkpoint()
            keys = ranks[lines[order & PLACE_MASK]]
            own[:] = keys.astype(np.int64) << RANK_SHIFT | order
            if is_numeric:
                quicksort(own, RANK_SHIFT, *spare, stop_flag())
                order = own & (1 << RANK_SHIFT) - 1
            else:
                own[:] = own[keys.argsort(kind="stable")]
        ways = min(int(columns["distinct"][~columns["numeric"]].max(initial=0)), size) + 2
        room = Scoring.room(np.empty(size), np.empty(size), classes, ways, np.empty(0))
        # Tallies are the root's and then each branch's.
        self._tests, self._tallies = np.zeros(count, _TEST), np.zeros((count, 4, classes or 3))
        self.arrays = SortedRows(rows, entries, columns, ranked.values), room, self._tests, self._tallies

    def stumps(self, count: int) -> Iterator[tuple[Tree, Floats]]:
        """The first so many, each with what the schema's attributes gain in it."""
        schema, tests, tallies = self._schema, self._tests[:count], self._tallies[:count]
        columns, stumps = tests["column"], np.arange(count)
        counts, means = tallies, None
        if not schema.has_classes:
            counts, (centres, scales) = (
                tallies[..., WEIGHT:],
                (tests[name][:, None, None] for name in ("centre", "scale")),
            )
            means = centres + scales * (tallies[..., SUM, None] / np.where(counts, counts, 1))
        # The last entry of these is for NONE.
        is_cut, tested = np.append(self._columns["numeric"], True)[columns], np.array([*schema.inputs, NONE])[columns]
        nodes, thresholds = np.where(is_cut[:, None, None], _OF_CUT, _OF_LABEL), np.full((count, 4), np.nan)
        nodes[:, 2, 0], nodes[:, 4, 0], nodes[columns == NONE, 3, 0] = tested, tests["label"], NONE
        thresholds[:, 0], gains = tests["threshold"], np.zeros((count, len(schema)))
        gains[stumps, tested] = tests["gain"].clip(0)
        is_used = counts.any(axis=2)
        parents, branches, attributes, missing, labels = nodes.transpose(1, 0, 2)[:, is_used].copy()
        thresholds, counts = thresholds[is_used], counts[is_used]
        means, ends = None if means is None else means[is_used], is_used.sum(axis=1).cumsum().tolist()
        for stump, own in enumerate(map(slice, [0, *ends], ends)):
            subsets = {} if is_cut[stump] else single_labels(labels[own], len(schema[int(tested[stump])].labels))
            arrays = parents[own], branches[own], attributes[own], thresholds[own], counts[own]
            tree = Tree(*arrays, None if means is None else means[own], missing[own], **subsets)
            yield tree.grown_on(schema), gains[stump]


@kernel
def grow(
    table: SortedRows, room: Scoring, tests: Array, tallies: Floats, stump: int, targets: Floats, weights: Floats,
    answers: Floats, stop: Array,
) -> None:  # fmt: skip
    """Grow the stump with this number, and fill in its `answers` for the rows. `targets` are for a numeric class."""
    rows, entries, test, nodes, count = table.rows, table.entries, tests[stump], tallies[stump], 0
    test.centre, test.scale = _scaling(targets, weights) if room.is_numeric else (0.0, 1.0)
    for row in range(len(rows)):
        room.weights[row], room.targets[row] = weights[row], (targets[row] - test.centre) / test.scale
        count += weights[row] > 0
    if count < len(rows):
        rows, entries = np.empty(count, np.int64), np.empty((len(entries), count), np.int64)
        _keep_weighted(table.rows, weights, rows)
        for column in range(len(entries)):
            _keep_weighted(table.entries[column], weights, entries[column])
    column, test.gain, label, threshold = _best_test(rows, entries, table.columns, table.values, room, nodes, stop)
    is_cut = column != NONE and table.columns[column].numeric
    test.column, test.label, test.threshold = column, label, threshold if is_cut else np.nan
    root = _answer(room, test, nodes[0], np.nan)
    first, second, third = (
        _answer(room, test, nodes[1], root),
        _answer(room, test, nodes[2], root),
        _answer(room, test, nodes[3], root),
    )
    for row in range(len(answers) if column == NONE else 0):
        answers[row] = root
    if column != NONE:
        own = table.columns[column]
        for entry in table.entries[column]:
            rank = entry >> RANK_SHIFT
            if rank == own.distinct:
                answers[entry & PLACE_MASK] = third
            else:
                is_second = table.values[own.offset + rank] > threshold if is_cut else rank != label
                answers[entry & PLACE_MASK] = second if is_second else first


@kernel
def _scaling(targets: Floats, weights: Floats) -> tuple[float, float]:
    """As `class_scaling`. The sums run on -1 to 1, where squares stay in range."""
    reach = total = mean = spread = 0.0
    for row in range(len(weights)):
        reach, total = max(reach, abs(targets[row])), total + weights[row]
        mean += weights[row] * targets[row]
    for row in range(len(weights)):
        spread += weights[row] * ((targets[row] - mean / total) / reach) ** 2
    mean, deviation = mean / total, reach * math.sqrt(spread / total)
    if _LEAST_DEVIATION < deviation < _GREATEST_DEVIATION and abs(mean) < _GREATEST_OFFSET * deviation:
        return 0.0, 1.0
    return mean, deviation if deviation > 0 else 1.0


@kernel
def _keep_weighted(entries: Rows, weights: Floats, kept: Rows) -> None:
    count = 0
    for entry in entries:
        if weights[entry & PLACE_MASK] > 0:
            kept[count], count = entry, count + 1


@kernel
def _answer(room: Scoring, test: Record, tally: Floats, otherwise: float) -> float:
    """A node's mean or class, as the model will give it, if the node has any weight."""
    if room.is_numeric:
        return test.centre + test.scale * (tally[SUM] / tally[WEIGHT]) if tally[WEIGHT] else otherwise
    total, best = 0.0, 0
    for weight in tally:
        total += weight
    for label in range(len(tally)):
        best = label if np.rint(tally[label] / total * 1e14) > np.rint(tally[best] / total * 1e14) else best
    return best if total else otherwise


@kernel
def _best_test(
    rows: Rows, entries: Rows, columns: Array, values: Floats, scoring: Scoring, tallies: Floats,
    stop: Array,
) -> tuple[int, float, int, float]:  # fmt: skip
    """The column or NONE, its gain, and its label or threshold. The sums of its nodes are left in `tallies`.

    It goes by the impurity that is left, as a difference from the root's would round some unequal ones to the same.
    """
    room, nodes, count, width, one = spans(scoring), span(tallies.reshape(-1)), len(rows), tallies.shape[1], int64(1)
    tally_rows(room, room.sums, width, span(rows), count)
    total, most, is_pure = weight_of(room, room.sums, width), 0.0, True
    for place in range(width):
        nodes[place], most = room.sums[place], max(most, room.sums[place])
    for index in range(count * room.is_numeric):
        is_pure &= room.targets[rows[index] & PLACE_MASK] == room.targets[rows[0] & PLACE_MASK]
    if is_pure if room.is_numeric else total - most < TOLERANCE * min(total, 1.0):
        return NONE, 0.0, NONE, 0.0
    unit, error = (1.0, ROUNDING * room.sums[SQUARES]) if room.is_numeric else (total * LN2, ROUNDING * total)
    chosen, least, cut, known_tally = NONE, math.inf, (NONE, NONE), room.sums[KNOWN * width :]
    order, is_missing, branches = span(rows), np.zeros(len(scoring.weights), np.uint8), np.empty(2 * width)
    for column in range(len(entries)):
        own, size, high, before = span(entries)[column], columns[column].distinct, NONE, order
        order = own if columns[column].numeric else order
        if stop[0] or own[0] >> RANK_SHIFT == own[count - 1] >> RANK_SHIFT:
            continue
        if columns[column].numeric:
            known = count_known(room, own, count, width, size)
            if known < count:
                tally_rows(room, known_tally, width, own, known)
            gain = scan(room, own, known, width, NO_TEST, flag(False))
            if not gain > NO_TEST or impurity(room, known_tally, 2 * one, width) - (gain + error) / unit > least:
                continue
            _tally_in_order(room, width, before, count, own[known:], count - known, span(is_missing))
            left, low, high = settle(room, own, known, width, int64(OWN_BRANCH), gain - error)
        else:
            left, low = _best_label(room, tally_runs(room, width, own, count), width, size)
        if left < least:
            chosen, least, cut = column, left, (low, high)
            for place in range(2 * width):
                branches[place] = room.table[place]
            for place in range(width):
                nodes[3 * width + place] = room.sums[UNKNOWN * width + place]
    if chosen == NONE:
        return NONE, 0.0, NONE, 0.0
    # The branches are tallied in the order of the rows.
    (low, high), test, own, taken = cut, columns[chosen], span(entries)[chosen], room.gains
    for index in range(count):
        rank = own[index] >> RANK_SHIFT
        is_second = rank > low if test.numeric else rank != low
        taken[own[index] & PLACE_MASK] = 1 + (THIRD_BRANCH if rank == test.distinct else is_second)
    for row in rows:
        if taken[row & PLACE_MASK] <= 2:
            add_row(room, nodes[int(taken[row & PLACE_MASK]) * width :], row, 1.0)
    for side in range(2 * room.is_numeric):
        # WEKA's means come from the search's running sums, which hold only rounding errors for a very light branch.
        node, found = 1 + side, side * width
        if tallies[node, WEIGHT] > ROUNDING * total:
            tallies[node, SUM], tallies[node, WEIGHT] = branches[found + SUM], branches[found + WEIGHT]
    gain = (impurity(room, nodes, one, width) - least) * (1.0 if room.is_numeric else total)
    threshold = midpoint(values[test.offset + low], values[test.offset + high], flag(False)) if test.numeric else 0.0
    return chosen, gain, low, threshold


@kernel
def _tally_in_order(
    room: Scoring, width: int, entries: Rows, count: int, missing: Rows, gaps: int, is_missing: Array
) -> None:
    """Fill the tallies KNOWN and UNKNOWN, which has the rows of the `missing` entries. `is_missing` is all 0."""
    known = room.sums[KNOWN * width :]
    if not gaps:
        tally_rows(room, known, width, entries, count)
        return
    for place in range(2 * width):
        known[place] = 0.0
    for index in range(gaps):
        is_missing[missing[index] & PLACE_MASK] = 1
    for index in range(count):
        add_row(room, known[is_missing[entries[index] & PLACE_MASK] * width :], entries[index], 1.0)
        is_missing[entries[index] & PLACE_MASK] = 0


@kernel
def _best_label(room: Scoring, ways: int, width: int, size: int) -> tuple[float, int]:
    """The least impurity left by one of the labels in `table` against the rest, and that label.

    Its two branches are left in `table`, and the rows without a label in the tally UNKNOWN.
    """
    table, known, left = room.table, room.sums[KNOWN * width :], room.sums[LEFT * width :]
    has_gaps, least, best = room.labels[ways - 1] == size, math.inf, 0
    ways -= has_gaps
    for place in range(width):
        known[place] = 0.0
        known[width + place] = left[2 * width + place] = table[ways * width + place] if has_gaps else 0.0
        for way in range(ways):
            known[place] += table[way * width + place]
    for way in range(ways):
        for place in range(width):
            left[place], left[width + place] = table[way * width + place], known[place] - table[way * width + place]
        rest = impurity(room, left, int64(3), width)
        if rest < least:
            least, best = rest, way
    for place in range(width):
        own = table[best * width + place]
        table[place], table[width + place] = own, known[place] - own
    return least, room.labels[best]
