"""One column's best test at a node, and its gain."""

import math

import numpy as np

from galaxy_gui.algorithms.classify.trees.impurity.layout import (
    IN_PARTS,
    KNOWN,
    LEFT,
    OWN_BRANCH,
    RIGHT,
    SQUARES,
    SUM,
    TERMS,
    THIRD,
    UNKNOWN,
    WEIGHT,
    WHOLE,
    Rules,
    Scoring,
)
from galaxy_gui.algorithms.classify.trees.impurity.tallies import add_row, impurity, tally_rows, weight_of
from galaxy_gui.algorithms.classify.trees.impurity.vectors import xlnx_pairs
from galaxy_gui.algorithms.classify.trees.kernels.layout import CLASS_MASK, CLASS_SHIFT, NONE, PLACE_MASK, RANK_SHIFT
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.spans import int64, plain_loops, span

NO_TEST = -math.inf
# As a share of a node's weight or summed squares, this is more than the errors in the gains that `scan` gives.
ROUNDING = 1e-9
# Added to the gain of a cut that is not allowed, or is. That takes no jump for the processor to guess.
_BARS = np.array([NO_TEST, 0.0])


@kernel
def count_known(room: Scoring, entries: Rows, count: int, width: int, size: int) -> int:
    """How many of the sorted entries have a value. Tallies the rest, and roughly these, and empties LEFT."""
    plain_loops()
    sums, known = room.sums, count
    while known and entries[known - 1] >> RANK_SHIFT == size:
        known -= 1
    tally_rows(room, sums[UNKNOWN * width :], width, entries[known:], count - known)
    for place in range(width):
        sums[KNOWN * width + place] = sums[WHOLE * width + place] - sums[UNKNOWN * width + place]
        sums[LEFT * width + place] = 0.0
    return known


@kernel
def scan(room: Scoring, entries: Rows, count: int, width: int, least: float, is_whole: bool) -> float:
    """Put in `gains`, roughly, what a cut before each entry gains: a sum over rows, in nats or squares. Gives the most.

    The cut parts the rows of the tally KNOWN, of which those in LEFT come before the entries, and leaves at least the
    weight `least` on each side. A node `is_whole` if all its weights are whole numbers.
    """
    plain_loops()
    known, left, terms = (
        room.sums[KNOWN * width :],
        room.sums[LEFT * width :],
        room.sums[TERMS * width :],
    )
    weights, gains, bars, previous, best = room.weights, room.gains, span(_BARS), entries[0] >> RANK_SHIFT, NO_TEST
    if room.is_numeric:
        total, moved, mean = known[WEIGHT], left[WEIGHT], known[SUM] / known[WEIGHT]
        excess, tiny = left[SUM] - mean * moved, 1e-15 * total
        for index in range(count):
            rank, place, rest = entries[index] >> RANK_SHIFT, entries[index] & PLACE_MASK, total - moved
            bar = bars[int64((rank != previous) & (moved >= least) & (rest >= least))]
            gain = gains[index] = excess * excess / (abs(moved * rest) / total + tiny) + bar
            previous, moved, best = rank, moved + weights[place], gain if gain > best else best
            excess += weights[place] * (room.targets[place] - mean)
        return best
    within = moved = total = 0.0
    if not is_whole:
        for kind in range(width):
            terms[kind], both = xlnx_pairs(left[kind], known[kind] - left[kind], known[kind], 0.0)
            within, moved, total = within + terms[kind] - both, moved + left[kind], total + known[kind]
        within += xlnx_pairs(total, 0.0, 0.0, 0.0)[0]
        for index in range(count):
            rank, kind, rest = entries[index] >> RANK_SHIFT, entries[index] >> CLASS_SHIFT & CLASS_MASK, total - moved
            weight = weights[entries[index] & PLACE_MASK]
            crossed = left[kind] = left[kind] + weight
            sides, term = xlnx_pairs(moved, rest, crossed, known[kind] - crossed)
            gain = gains[index] = within - sides + bars[int64(rank != previous)]
            previous, moved, best = rank, moved + weight, gain if gain > best else best
            within, terms[kind] = within + (term - terms[kind]), term
        return best
    xlnx, counts, low, whole = room.xlnx, room.counts, 0, 0
    for kind in range(width):
        passed, own = counts[2 * kind], counts[2 * kind + 1] = int(left[kind]), int(known[kind])
        terms[kind] = xlnx[passed] + xlnx[own - passed]
        within, low, whole = within + terms[kind] - xlnx[own], low + passed, whole + own
    within, fewest = within + xlnx[whole], math.ceil(least if least > 0 else 0.0)
    for index in range(count):
        entry = entries[index]
        rank, kind, step = entry >> RANK_SHIFT, entry >> CLASS_SHIFT & CLASS_MASK, int(weights[entry & PLACE_MASK])
        bar = bars[int64((rank != previous) & (min(low, whole - low) >= fewest))]
        gain = gains[index] = within + (bar - xlnx[low] - xlnx[whole - low])
        passed = counts[2 * kind] = counts[2 * kind] + step
        term = xlnx[passed] + xlnx[counts[2 * kind + 1] - passed]
        previous, low, best = rank, low + step, gain if gain > best else best
        within, terms[kind] = within + (term - terms[kind]), term
    return best


@kernel
def sided_cut(
    room: Scoring, entries: Rows, count: int, known: int, width: int, least: float, is_whole: bool, to_beat: float
) -> tuple[float, int, int, int]:
    """The best cut with the missing values above it or below, if it gains more than `to_beat`.

    Gives its gain, the ranks beside it, and the side for missing values.
    """
    plain_loops()
    sums, best, low, high, chosen = room.sums, NO_TEST, NONE, NONE, NONE
    for below in range(1 + (known < count)):
        for place in range(width):
            sums[KNOWN * width + place] = sums[WHOLE * width + place]
            sums[LEFT * width + place] = below * sums[UNKNOWN * width + place]
        gain = scan(room, entries, min(known + 1 - below, count), width, least, is_whole)
        if gain > max(best, to_beat):
            best, (low, high) = gain, ranks_beside(room, entries, gain)
            chosen = 1 - below if known < count else NONE
    return best, low, high, chosen


@kernel
def ranks_beside(room: Scoring, entries: Rows, gain: float) -> tuple[int, int]:
    """The ranks on both sides of the first cut that has this gain."""
    place = 1
    while room.gains[place] < gain:
        place += 1
    return entries[place - 1] >> RANK_SHIFT, entries[place] >> RANK_SHIFT


@kernel
def settle(room: Scoring, entries: Rows, count: int, width: int, missing: int, near: float) -> tuple[float, int, int]:
    """Work out exactly the cuts of the tally KNOWN that gain `near` or more.

    Gives the impurity that the first best leaves, and the ranks beside it. Its branches are left in `table`.
    """
    plain_loops()
    known, left, right = (
        room.sums[KNOWN * width :],
        room.sums[LEFT * width :],
        room.sums[RIGHT * width :],
    )
    before = impurity(room, known, int64(1), width) if missing == IN_PARTS else 0.0
    best, least, chosen = NO_TEST, 0.0, 1
    for place in range(width):
        left[place], right[place], left[2 * width + place] = 0.0, known[place], known[width + place]
    while room.gains[count - 1] < near:
        count -= 1
    for index in range(count):
        if room.gains[index] >= near:
            remaining = impurity(room, left, 2 + (missing == OWN_BRANCH), width)
            if before - remaining > best:
                best, least, chosen = before - remaining, remaining, index
                for place in range(2 * width):
                    room.table[place] = left[place]
        entry = entries[index]
        weight = room.weights[entry & PLACE_MASK]
        place = WEIGHT if room.is_numeric else entry >> CLASS_SHIFT & CLASS_MASK
        left[place], right[place] = left[place] + weight, right[place] - weight
        if room.is_numeric:
            amount = weight * room.targets[entry & PLACE_MASK]
            square = amount * room.targets[entry & PLACE_MASK]
            left[SUM], right[SUM] = left[SUM] + amount, right[SUM] - amount
            left[SQUARES], right[SQUARES] = left[SQUARES] + square, right[SQUARES] - square
    return least, entries[chosen - 1] >> RANK_SHIFT, entries[chosen] >> RANK_SHIFT


@kernel
def one_label(room: Scoring, rules: Rules, ways: int, width: int, size: int) -> tuple[float, int]:
    """The least impurity left by one of the labels in `table` against the rest, and that label.

    Without a branch of its own, missing is a label.
    """
    plain_loops()
    sums, table, is_apart, lowest, chosen = room.sums, room.table, rules.missing == OWN_BRANCH, math.inf, NONE
    left, right, third = sums[LEFT * width :], sums[RIGHT * width :], sums[THIRD * width :]
    has_third = is_apart and room.labels[ways - 1] == size
    ways -= has_third
    # Of two labels, the second would only mirror the first.
    for way in range(1 if ways == 2 else ways):
        for place in range(width):
            left[place], third[place] = table[way * width + place], table[ways * width + place] if has_third else 0.0
            right[place] = sums[WHOLE * width + place] - third[place] - left[place]
        rest = impurity(room, left, 2 + is_apart, width)
        if rest < lowest and (
            is_apart or min(weight_of(room, left, width), weight_of(room, right, width)) >= rules.min_leaf
        ):
            lowest, chosen = rest, room.labels[way]
    return lowest, chosen


@kernel
def gain_in_parts(room: Scoring, missing: Rows, count: int, ways: int, width: int, is_cut: bool) -> float:
    """Deal the `missing` entries among the branches, by the `shares` that these have of the rest, and give the gain."""
    plain_loops()
    table, shares, known, total = room.table, room.shares, room.sums[KNOWN * width :], 0.0
    for way in range(ways):
        shares[way] = weight_of(room, table[way * width :], width)
        total += shares[way]
    for way in range(ways):
        shares[way] /= total
    if room.is_numeric and not is_cut:
        _pool(table, ways, width, known)
    for index in range(count):
        add_row(room, known, missing[index], 1.0)
        for way in range(ways):
            add_row(room, table[way * width :], missing[index], shares[way])
    if not room.is_numeric:
        _pool(table, ways, width, known)
    return impurity(room, known, int64(1), width) - impurity(room, table, ways, width)


@kernel(forceinline=True)
def _pool(tallies: Floats, count: int, width: int, pooled: Floats) -> None:
    for place in range(width):
        summed = 0.0
        for branch in range(count):
            summed += tallies[branch * width + place]
        pooled[place] = summed
