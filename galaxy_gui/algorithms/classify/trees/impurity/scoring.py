"""One column's best test at a node, and its gain."""

import math

import numpy as np

from galaxy_gui.algorithms.classify.trees.impurity.layout import (
    ANY_ORDER,
    BETTER_SIDE,
    IN_PARTS,
    OWN_BRANCH,
    SQUARES,
    SUM,
    WEIGHT,
    Node,
    Rules,
    Sample,
)
from galaxy_gui.algorithms.classify.trees.impurity.tallies import (
    LN2,
    add_row,
    copy_tally,
    impurity,
    pool,
    squared_error,
    tally_rows,
    weight_of,
    xlnx,
)
from galaxy_gui.algorithms.classify.trees.kernels.layout import (
    CLASS_MASK,
    CLASS_SHIFT,
    NONE,
    PLACE_MASK,
    RANK_SHIFT,
    Record,
)
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Floats, Rows

# The lines of `Node.sums`: the tallies of the whole node, of the rows that have a value, and of three branches.
SUMS = 6
WHOLE, KNOWN, _LEFT, _RIGHT, MISSING, _TERMS = range(SUMS)
NO_TEST = -math.inf
_ROUNDING = 1e-10
# Long runs of one label are crossed in steps of this many entries.
_STRIDE = 32
# Added to the cost of a cut that is not allowed, or is. That takes no jump for the processor to guess.
_BARS = np.array([math.inf, 0.0])


@kernel(inline="always")
def score(
    sample: Sample, node: Node, rules: Rules, column: int, entries: Rows, weights: Floats, width: int, is_whole: bool,
    before: float, to_beat: float,
) -> float:  # fmt: skip
    """The fall from the impurity `before`, if not less than `to_beat`. The test itself is left in `node.tests[0]`.

    A node `is_whole` if all its weights are whole numbers.
    """
    sums, targets, test, table = node.sums, node.targets, node.tests[0], sample.xlnx
    is_numeric, known = len(targets) > 0, count_known(entries, sample.sizes[column])
    has_missing = known < len(entries)
    if (
        entries[0] >> RANK_SHIFT
        == entries[max(known - (rules.missing == IN_PARTS or not has_missing), 0)] >> RANK_SHIFT
    ):
        return NO_TEST
    test.side, test.ways, test.high = NONE, 2, NONE
    if not sample.numeric[column] and rules.missing != IN_PARTS:
        return before - one_label(entries, known, weights, targets, sums, width, rules, table, test)

    if not sample.numeric[column]:
        test.ways = _by_label(entries[:known], weights, targets, node.table, width, node.labels)
        pool(node.table[: test.ways], width, sums[KNOWN])
    else:
        if rules.missing == BETTER_SIDE or (rules.order == ANY_ORDER and not has_missing):
            copy_tally(sums[WHOLE], sums[KNOWN], width)
        else:
            tally_rows(sums[KNOWN], width, entries[:known], weights, targets)
        weight = weight_of(sums[KNOWN], width, is_numeric)
        unit, lookup = 1.0 if is_numeric else weight * LN2, table if is_whole else table[:0]
        if rules.missing == BETTER_SIDE:
            cost = _sided_cut(entries, known, weights, targets, sums, width, rules.min_leaf, lookup, node.costs,
                              node.spare, test)  # fmt: skip
            return before - cost / unit
        cost = scan(entries[:known], weights, targets, sums, width, 0.0, lookup, node.costs)
        near = cost + rounding(sums[KNOWN], weight, is_numeric)
        if cost == math.inf or (not has_missing and before - (2 * cost - near) / unit < to_beat):
            return NO_TEST
        settle(entries[:known], weights, targets, sums, width, rules, table, node.costs, near, node.table, test)
        node.labels[0], node.labels[1] = 0, 1
    return _gain_in_parts(entries[known:], weights, targets, sums, width, table, node.table[: test.ways], node.costs)


@kernel(forceinline=True)
def count_known(entries: Rows, missing_rank: int) -> int:
    known = len(entries)
    while known and entries[known - 1] >> RANK_SHIFT == missing_rank:
        known -= 1
    return known


@kernel(forceinline=True)
def rounding(tally: Floats, weight: float, is_numeric: bool) -> float:
    """More than the errors in the costs that `scan` gives for these rows."""
    return _ROUNDING * (float(tally[SQUARES]) if is_numeric else weight)


@kernel
def scan(
    entries: Rows, weights: Floats, targets: Floats, sums: Floats, width: int, least: float, lookup: Floats,
    costs: Floats,
) -> float:  # fmt: skip
    """Put in `costs`, roughly, the impurity left by a cut before each entry: a sum over rows, in nats or squares.

    Gives the lowest, which is infinite if no cut is allowed. The `lookup` is empty unless all weights are whole.
    """
    known, left, terms = sums[KNOWN], sums[_LEFT], sums[_TERMS]
    rest, moved, previous = weight_of(known, width, len(targets) > 0), 0.0, entries[0] >> RANK_SHIFT
    within = 0.0
    if len(targets):
        right, squares = known[SUM], known[SQUARES]
        for index in range(len(entries)):
            entry = entries[index]
            cost = squared_error(within, squares, moved) + squared_error(right, 0.0, rest)
            costs[index] = cost + _BARS[(entry >> RANK_SHIFT != previous) & (min(moved, rest) >= least) & 1]
            previous, weight = entry >> RANK_SHIFT, weights[entry & PLACE_MASK]
            amount = targets[entry & PLACE_MASK] * weight
            within, right, moved, rest = within + amount, right - amount, moved + weight, rest - weight
        return _least(costs[: len(entries)])
    for kind in range(width):
        left[kind], terms[kind] = 0.0, xlnx(known[kind], lookup)
        within += terms[kind]
    if len(lookup):
        low, high, fewest = np.uint32(0), np.uint32(rest), np.uint32(math.ceil(least))
        for index in range(len(entries)):
            entry = entries[index]
            rank, kind, weight = entry >> RANK_SHIFT, entry >> CLASS_SHIFT & CLASS_MASK, weights[entry & PLACE_MASK]
            bar = _BARS[(rank != previous) & (min(low, high) >= fewest) & 1]
            costs[index] = lookup[low] + lookup[high] - within + bar
            previous, crossed, whole = rank, left[kind] + weight, np.uint32(weight)
            term = lookup[np.uint32(crossed)] + lookup[np.uint32(known[kind] - crossed)]
            low, high, within = np.uint32(low + whole), np.uint32(high - whole), within + (term - terms[kind])
            left[kind], terms[kind] = crossed, term
        return _least(costs[: len(entries)])
    for index in range(len(entries)):
        entry = entries[index]
        rank, kind, weight = entry >> RANK_SHIFT, entry >> CLASS_SHIFT & CLASS_MASK, weights[entry & PLACE_MASK]
        allowed = (rank != previous) & (min(moved, rest) >= least)
        costs[index] = xlnx(moved, lookup) + xlnx(rest, lookup) - within if allowed else math.inf
        previous, moved, rest, left[kind] = rank, moved + weight, rest - weight, left[kind] + weight
        # Within a run of one class and one value, no cut needs its term.
        if index + 1 < len(entries) and entries[index + 1] >> CLASS_SHIFT != entry >> CLASS_SHIFT:
            term = xlnx(left[kind], lookup) + xlnx(known[kind] - left[kind], lookup)
            within, terms[kind] = within + (term - terms[kind]), term
    return _least(costs[: len(entries)])


@kernel(forceinline=True)
def _least(costs: Floats) -> float:
    even = odd = costs[len(costs) - 1]
    for pair in range(len(costs) // 2):
        even, odd = min(even, costs[np.uint32(2 * pair)]), min(odd, costs[np.uint32(2 * pair + 1)])
    return float(min(even, odd))


@kernel(forceinline=True)
def _place_of(cost: float, costs: Floats) -> int:
    """Of the first cut that has this cost."""
    place = 1
    while costs[np.uint32(place)] > cost:
        place += 1
    return place


@kernel
def _sided_cut(
    entries: Rows, known: int, weights: Floats, targets: Floats, sums: Floats, width: int, least: float,
    lookup: Floats, costs: Floats, turned: Rows, test: Record,
) -> float:  # fmt: skip
    """The cost of the best cut with the missing values above it or below."""
    count = len(entries)
    cost = scan(entries, weights, targets, sums, width, least, lookup, costs)
    place = _place_of(cost, costs)
    test.low, test.high = entries[place - 1] >> RANK_SHIFT, entries[place] >> RANK_SHIFT
    test.side = 1 if known < count else NONE
    if known == count:
        return cost
    for index in range(count - known):
        # With the lowest rank, so that no cut falls after them.
        turned[index] = entries[known + index] - (
            (entries[known] >> RANK_SHIFT) - (entries[0] >> RANK_SHIFT) << RANK_SHIFT
        )
    for index in range(known):
        turned[count - known + index] = entries[index]
    other = scan(turned[:count], weights, targets, sums, width, least, lookup, costs)
    if other < cost:
        place = _place_of(other, costs)
        test.low, test.high, test.side = turned[place - 1] >> RANK_SHIFT, turned[place] >> RANK_SHIFT, 0
    return min(cost, other)


@kernel
def settle(
    entries: Rows, weights: Floats, targets: Floats, sums: Floats, width: int, rules: Rules, table: Floats,
    costs: Floats, near: float, branches: Floats, test: Record,
) -> float:  # fmt: skip
    """Work out exactly the cuts that cost no more than `near`. Gives the first best's impurity, and its `branches`."""
    is_numeric, left, right, last = len(targets) > 0, sums[_LEFT], sums[_RIGHT], len(entries) - 1
    compared, before, best, after = sums[_LEFT : MISSING + 1], 0.0, NO_TEST, 0.0
    if rules.missing == IN_PARTS:
        compared, before = compared[:2], impurity(sums[KNOWN:_LEFT], width, is_numeric, table)
    for place in range(width):
        left[place], right[place] = 0.0, sums[KNOWN, place]
    while costs[last] > near:
        last -= 1
    for index in range(last + 1):
        if costs[index] <= near:
            remaining = impurity(compared, width, is_numeric, table)
            if before - remaining > best:
                best, after = before - remaining, remaining
                test.low, test.high = entries[index - 1] >> RANK_SHIFT, entries[index] >> RANK_SHIFT
                copy_tally(left, branches[0], width)
                copy_tally(right, branches[1], width)
        entry = entries[index]
        weight = weights[entry & PLACE_MASK]
        place = WEIGHT if is_numeric else entry >> CLASS_SHIFT & CLASS_MASK
        left[place], right[place] = left[place] + weight, right[place] - weight
        if is_numeric:
            amount = weight * targets[entry & PLACE_MASK]
            square = amount * targets[entry & PLACE_MASK]
            left[SUM], right[SUM] = left[SUM] + amount, right[SUM] - amount
            left[SQUARES], right[SQUARES] = left[SQUARES] + square, right[SQUARES] - square
    return after


@kernel(forceinline=True)
def _end_of_label(entries: Rows, start: int) -> int:
    end, rank = start + 1, entries[start] >> RANK_SHIFT
    while end + _STRIDE < len(entries) and entries[end + _STRIDE] >> RANK_SHIFT == rank:
        end += _STRIDE
    while end < len(entries) and entries[end] >> RANK_SHIFT == rank:
        end += 1
    return end


@kernel
def _by_label(entries: Rows, weights: Floats, targets: Floats, branches: Floats, width: int, labels: Rows) -> int:
    """Tally a branch for each label that some row has, and give their number."""
    ways = start = 0
    while start < len(entries):
        end = _end_of_label(entries, start)
        tally_rows(branches[ways], width, entries[start:end], weights, targets)
        labels[ways], ways, start = entries[start] >> RANK_SHIFT, ways + 1, end
    return ways


@kernel
def one_label(
    entries: Rows, known: int, weights: Floats, targets: Floats, sums: Floats, width: int, rules: Rules, table: Floats,
    test: Record,
) -> float:  # fmt: skip
    """The least impurity left by one label against the rest. Without a branch of its own, missing is a label."""
    is_numeric, is_apart = len(targets) > 0, rules.missing == OWN_BRANCH
    labelled = entries[:known] if is_apart else entries
    tally_rows(sums[MISSING], width, entries[len(labelled) :], weights, targets)
    lowest, start = math.inf, 0
    while start < len(labelled):
        end = _end_of_label(labelled, start)
        tally_rows(sums[_LEFT], width, labelled[start:end], weights, targets)
        for place in range(width):
            sums[_RIGHT, place] = sums[WHOLE, place] - sums[MISSING, place] - sums[_LEFT, place]
        own, rest = weight_of(sums[_LEFT], width, is_numeric), weight_of(sums[_RIGHT], width, is_numeric)
        after = impurity(sums[_LEFT : MISSING + is_apart], width, is_numeric, table)
        if after < lowest and (is_apart or min(own, rest) >= rules.min_leaf):
            lowest, test.low = after, labelled[start] >> RANK_SHIFT
            test.side = start >= known if known < len(entries) else NONE
        # Of two labels, the second would only mirror the first.
        if not start and end < len(labelled) and labelled[end] >> RANK_SHIFT == labelled[-1] >> RANK_SHIFT:
            break
        start = end
    return lowest


@kernel
def _gain_in_parts(
    missing: Rows, weights: Floats, targets: Floats, sums: Floats, width: int, table: Floats, branches: Floats,
    shares: Floats,
) -> float:  # fmt: skip
    """Deal the `missing` rows among the branches, by the `shares` that these have of the rest, and give the gain."""
    is_numeric, total = len(targets) > 0, 0.0
    for branch in range(len(branches)):
        shares[branch] = weight_of(branches[branch], width, is_numeric)
        total += shares[branch]
    for branch in range(len(branches)):
        shares[branch] /= total
        for index in range(len(missing)):
            add_row(branches[branch], missing[index], weights, targets, shares[branch])
    if is_numeric:
        for index in range(len(missing)):
            add_row(sums[KNOWN], missing[index], weights, targets, 1.0)
    else:
        pool(branches, width, sums[KNOWN])
    return impurity(sums[KNOWN:_LEFT], width, is_numeric, table) - impurity(branches, width, is_numeric, table)
