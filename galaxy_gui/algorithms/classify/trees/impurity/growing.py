"""Growing one tree, depth first. The rows of the nodes that wait lie on a stack, with the next node's on top."""

import numpy as np

from galaxy_gui.algorithms.classify.trees.impurity.layout import (
    BRANCH,
    COLUMN,
    HIGH,
    IN_PARTS,
    LOW,
    MISSING,
    NO_ROOM,
    PARENT,
    SQUARES,
    STOPPED,
    SUM,
    WEIGHT,
    Growth,
    Node,
    Rules,
    Sample,
    borrowed,
)
from galaxy_gui.algorithms.classify.trees.impurity.scoring import NO_TEST, WHOLE, score
from galaxy_gui.algorithms.classify.trees.impurity.sorting import sorted_entries
from galaxy_gui.algorithms.classify.trees.impurity.tallies import (
    copy_tally,
    impurity,
    squared_error,
    tally_rows,
    weight_of,
)
from galaxy_gui.algorithms.classify.trees.kernels.layout import (
    CLASS_SHIFT,
    NONE,
    PLACE_MASK,
    TOLERANCE,
    Record,
)
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.sampling.java_random import next_int


@kernel
def grow(sample: Sample, node: Node, growth: Growth, rules: Rules, count: int) -> int:
    """Grow from the first `count` rows on the stack. Gives the number of nodes, which are in the order of the text."""
    sample, node, growth = borrowed(sample), borrowed(node), borrowed(growth)
    root, is_numeric = growth.pending[0], not sample.classes
    root.begin, root.end, root.parent, root.branch, root.depth = 0, count, NONE, NONE, 0
    root.share, waiting, grown, least_variance = 1.0, 1, 0, 0.0
    while waiting:
        waiting -= 1
        task, tally, line = growth.pending[waiting], growth.tallies[grown], growth.nodes[grown]
        line[PARENT], line[BRANCH], line[COLUMN], line[MISSING] = task.parent, task.branch, NONE, NONE
        width, is_whole, is_pure = _load(sample, node, growth, task, tally)
        growth.node_shares[grown], grown = task.share, grown + 1
        if rules.missing != IN_PARTS or not task.depth:
            task.weight = weight_of(tally, len(tally), is_numeric)
        if is_numeric:
            variance = squared_error(tally[SUM], tally[SQUARES], tally[WEIGHT]) / task.weight
            least_variance = least_variance if task.depth else rules.min_variance * variance
            is_pure |= rules.min_variance > 0 and variance < least_variance
        if is_pure or task.weight < 2 * rules.min_leaf or task.depth >= rules.max_depth:
            continue
        column, test = _choose(sample, node, growth, rules, task, width, is_whole), node.tests[1]
        if node.stop[0]:
            return STOPPED
        if column == NONE:
            continue
        line[COLUMN], line[LOW], line[HIGH], line[MISSING] = column, test.low, test.high, test.side
        if grown + waiting + test.ways > len(growth.nodes):
            return NO_ROOM
        waiting = _branch_out(sample, node, growth, rules, column, grown - 1, waiting)
        if waiting == NO_ROOM:
            return NO_ROOM
    return grown


@kernel(inline="always")
def _load(sample: Sample, node: Node, growth: Growth, task: Record, tally: Floats) -> tuple[int, bool, bool]:
    """Take a node's rows off the stack and tally them. Gives the width of its tallies, and if it is whole and pure."""
    rows, weights = growth.rows[task.begin : task.end], growth.weights[task.begin : task.end]
    is_whole, whole = True, node.sums[WHOLE]
    for index in range(len(rows)):
        node.rows[index], node.lines[index], node.weights[index] = (
            rows[index],
            sample.lines[rows[index]],
            weights[index],
        )
        is_whole &= weights[index] == np.floor(weights[index])
    if not sample.classes:
        is_pure = True
        for index in range(len(rows)):
            node.targets[index], node.order[index] = sample.targets[rows[index]], index
            is_pure &= node.targets[index] == node.targets[0]
        tally_rows(tally, len(tally), node.order[: len(rows)], node.weights, node.targets)
        copy_tally(tally, whole, len(tally))
        return len(tally), False, is_pure
    for label in range(len(tally)):
        tally[label] = 0.0
    for index in range(len(rows)):
        own = node.kinds[index] = np.uint16(sample.targets[rows[index]])
        tally[own] += weights[index]
    width, total, most = 0, 0.0, 0.0
    for label in range(len(tally)):
        node.kind_of_class[label], whole[width] = width, tally[label]
        width, total, most = width + (tally[label] > 0), total + tally[label], max(most, tally[label])
    for index in range(len(rows)):
        kind = node.kinds[index] = node.kind_of_class[node.kinds[index]]
        node.order[index] = np.int64(kind) << CLASS_SHIFT | index
    return (
        width,
        is_whole and total < len(sample.xlnx),
        total - most < TOLERANCE * min(total, 1.0),
    )


@kernel(inline="always")
def _choose(sample: Sample, node: Node, growth: Growth, rules: Rules, task: Record, width: int, is_whole: bool) -> int:
    """The column with the best test, which is left in `node.tests[1]`; or NONE.

    Columns are drawn until enough are tried and one of them gains something.
    """
    columns, is_numeric, in_parts = growth.columns, not sample.classes, rules.missing == IN_PARTS
    before = impurity(node.sums[WHOLE : WHOLE + 1], width, is_numeric, sample.xlnx)
    enough, best, chosen, test = TOLERANCE if in_parts else NO_TEST, NO_TEST, NONE, node.tests[1]
    for turn in range(len(columns)):
        column = turn
        if node.stop[0] or (0 < rules.tried <= turn and best > enough):
            break
        if rules.tried:
            last = len(columns) - 1 - turn
            drawn = next_int(growth.random, last + 1)
            column = columns[drawn]
            columns[drawn], columns[last] = columns[last], column
        entries, weights = sorted_entries(sample, node, column, task.end - task.begin, width, rules.order)
        gain = score(sample, node, rules, column, entries, weights, width, is_whole, before, best)
        if gain > best or (gain == best and column < chosen and not rules.random_ties):
            best, chosen, node.tests[1] = gain, column, node.tests[0]
            for way in range(test.ways * in_parts):
                growth.labels[way], growth.shares[way] = node.labels[way], node.costs[way]
                growth.branch_weights[way] = weight_of(node.table[way], width, is_numeric)
    if not best > enough:
        return NONE
    if in_parts and not rules.tried:
        large = 0
        for way in range(test.ways):
            large += growth.branch_weights[way] >= rules.min_leaf
        if large < 2:
            return NONE
    growth.gains[chosen, 0] += best if is_numeric else best * task.weight
    growth.gains[chosen, 1] += best
    for way in range(0 if in_parts else test.ways):
        # The one label comes before the rest.
        growth.labels[way] = way if sample.numeric[chosen] else 1 - way
    return chosen


@kernel(inline="always")
def _branch_out(
    sample: Sample, node: Node, growth: Growth, rules: Rules, column: int, parent: int, waiting: int
) -> int:
    """Put each branch's rows on the stack, in their present order. Gives the number of nodes that then wait."""
    task, test, ends, ways = growth.pending[waiting], node.tests[1], growth.ends, node.spare
    count, top, depth = task.end - task.begin, task.begin, task.depth + 1
    ranks, size, is_cut, low = sample.ranks[column], sample.sizes[column], sample.numeric[column], test.low
    # The way of a missing value. The one after the last stands for all.
    side = test.ways if rules.missing == IN_PARTS else growth.labels[max(test.side, 0)]
    for way in range(test.ways + 1):
        ends[way] = 0
    for way in range(test.ways * (rules.missing == IN_PARTS and not is_cut)):
        growth.ways_of_labels[growth.labels[way]] = way
    for index in range(count):
        rank = np.int64(ranks[node.lines[node.order[index] & PLACE_MASK]])
        if is_cut:
            taken = np.int64(rank > low)
        else:
            taken = growth.ways_of_labels[rank] if rules.missing == IN_PARTS else np.int64(rank != low)
        ways[index] = side if rank == size else taken
        ends[np.uint32(ways[index])] += 1
    for way in range(test.ways - 1, -1, -1):
        length = ends[way] + (ends[test.ways] if ends[test.ways] and growth.shares[way] > 0 else 0)
        child, ends[way] = growth.pending[waiting], top
        child.begin, child.end, child.parent, child.depth = top, top + length, parent, depth
        child.branch, child.weight, child.share = growth.labels[way], growth.branch_weights[way], growth.shares[way]
        top, waiting = top + length, waiting + (length > 0)
    rows, weights = growth.rows, growth.weights
    if top > len(rows):
        return NO_ROOM
    for index in range(count):
        place, own = node.order[index] & PLACE_MASK, np.uint32(ways[index])
        if own < test.ways:
            _push(rows, weights, ends, own, node.rows[place], node.weights[place])
            continue
        for each in range(test.ways):
            if growth.shares[each] > 0:
                _push(rows, weights, ends, np.uint32(each), node.rows[place], node.weights[place] * growth.shares[each])
    return waiting


@kernel(forceinline=True)
def _push(rows: Array, weights: Floats, ends: Rows, way: np.uint32, row: int, weight: float) -> None:
    rows[np.uint64(ends[way])], weights[np.uint64(ends[way])] = row, weight
    ends[way] += 1
