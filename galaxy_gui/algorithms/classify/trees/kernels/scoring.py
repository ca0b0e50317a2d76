"""The gain and split information of one column's test, from its entries in order of rank.

Entropies here are sums over rows, in bits: n log n, less the same for each class.
"""

import math

from galaxy_gui.algorithms.classify.trees.kernels.layout import (
    CLASS_MASK,
    CLASS_SHIFT,
    PLACE_MASK,
    RANK_SHIFT,
    TOLERANCE,
    Criteria,
)
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Record, Rows
from galaxy_gui.core.spans import plain_loops

_MOST_LEAST = 25.0
_LN2 = math.log(2)
_STEEP = 1e30
# More than what `xlogx` drops by taking tiny weights for 0.
_ROUNDING = 1e-4

# The rows of `sums`, which has a column for each class and one to spare.
SUMS = 7
_KNOWN, _LEFT, _TERMS, _CROSSED, _SLOPES, _CURVES, _STALE = range(SUMS)


@kernel
def _log(weight: float) -> float:
    return math.log2(weight) if weight >= TOLERANCE else 0.0


@kernel
def xlogx(weight: float) -> float:
    return weight * _log(weight)


@kernel
def _looked_up(weight: float, lookup: Floats) -> float:
    """`xlogx`, from the table if there is one: it is empty at a node whose weights are not whole."""
    return lookup[int(weight)] if len(lookup) else xlogx(weight)


@kernel
def _weight_of(entry: int, weights: Floats) -> float:
    """With no weights, each entry weighs 1."""
    return weights[entry & PLACE_MASK] if len(weights) else 1.0


@kernel
def score(
    entries: Rows,
    weights: Floats,
    counts: Floats,
    total: float,
    present: Array,
    sums: Floats,
    tallies: Array,
    lookup: Floats,
    column: Record,
    values: Floats,
    criteria: Criteria,
    candidate: Record,
) -> None:
    """Fill in `candidate`. `counts` and `total` are the node's, and `present` lists the classes that it holds."""
    plain_loops()
    count, known_weight = len(entries), total
    for kind in range(len(present)):
        sums[_KNOWN, present[kind]] = counts[present[kind]]
    while count and entries[count - 1] >> RANK_SHIFT == column.distinct:
        count -= 1
        weight = _weight_of(entries[count], weights)
        sums[_KNOWN, entries[count] >> CLASS_SHIFT & CLASS_MASK] -= weight
        known_weight -= weight
    candidate.valid, candidate.cuts, candidate.known, candidate.least = False, 0, known_weight, criteria.min_leaf
    candidate.plain_gain = candidate.gain = candidate.split = 0.0
    if not count or entries[0] >> RANK_SHIFT == entries[count - 1] >> RANK_SHIFT:
        return
    entries = entries[:count]
    if column.numeric:
        least = 0.1 * known_weight / len(counts)
        if least > criteria.min_leaf + TOLERANCE:
            candidate.least = min(least, _MOST_LEAST)
        within, margin = 0.0, TOLERANCE * total
        for kind in range(len(present)):
            label = present[kind]
            sums[_LEFT, label], sums[_TERMS, label] = 0.0, _looked_up(sums[_KNOWN, label], lookup)
            tallies[0, label], tallies[1, label] = 0, sums[_KNOWN, label]
            within += sums[_TERMS, label]
        to_beat = _looked_up(known_weight, lookup) - within - margin
        if len(lookup):
            best = _scan_whole(entries, weights, tallies, lookup, values, column, within, to_beat, margin, candidate)
        else:
            best = _scan_parts(entries, weights, sums, present, values, column, within, to_beat, margin, candidate)
        beaten, moved, index = best
        candidate.low, candidate.high = entries[max(index - 1, 0)] >> RANK_SHIFT, entries[index] >> RANK_SHIFT
        saved, branches = to_beat - beaten, _looked_up(moved, lookup) + _looked_up(known_weight - moved, lookup)
    elif column.two_way:
        saved, branches = _best_label(entries, weights, present, sums, total, candidate)
    else:
        saved, branches = _by_label(entries, weights, present, sums, lookup, candidate)
    if saved * known_weight >= TOLERANCE * total:
        candidate.plain_gain = candidate.gain = saved / total
    if column.numeric and candidate.cuts:
        if criteria.mdl_correction:
            candidate.gain -= math.log2(candidate.cuts) / total
        candidate.valid = candidate.gain > TOLERANCE
    candidate.split = (_looked_up(total, lookup) - branches - _looked_up(total - known_weight, lookup)) / total


@kernel
def _are_apart(values: Floats, start: int, gap: float, previous: int, rank: int) -> bool:
    if gap == 0.0:
        return rank != previous
    return bool(values[start + previous] + gap < values[start + rank])


@kernel
def _scan_whole(
    entries: Rows,
    weights: Floats,
    tallies: Array,
    lookup: Floats,
    values: Floats,
    column: Record,
    within: float,
    to_beat: float,
    margin: float,
    candidate: Record,
) -> tuple[float, float, int]:
    """Try every cut, from the table. Gives the new entropy to beat, and the best cut's left weight and next entry.

    `within` is the sum of n log n over the classes of both sides. A cut must beat the best before it by `margin`.
    `tallies` has the weight of each class on the left and on the right.
    """
    start, gap = column.offset, column.gap if column.crowded else 0.0
    moved, rest, least = 0, int(candidate.known), math.ceil(candidate.least - TOLERANCE)
    best_moved, best_index, cuts, previous = moved, 0, 0, entries[0] >> RANK_SHIFT
    for index in range(len(entries)):
        entry = entries[index]
        if rest < least:
            break
        allowed = _are_apart(values, start, gap, previous, entry >> RANK_SHIFT) & (moved >= least)
        cuts += int(allowed)
        after = lookup[moved] + lookup[rest] - within
        if (after < to_beat) & allowed:
            to_beat, best_moved, best_index = after - margin, moved, index
        previous, label = entry >> RANK_SHIFT, entry >> CLASS_SHIFT & CLASS_MASK
        weight, left, right = int(_weight_of(entry, weights)), tallies[0, label], tallies[1, label]
        moved, rest = moved + weight, rest - weight
        tallies[0, label], tallies[1, label] = left + weight, right - weight
        within += (lookup[left + weight] - lookup[left]) + (lookup[right - weight] - lookup[right])
    candidate.cuts = cuts
    return to_beat, float(best_moved), best_index


@kernel
def _scan_parts(
    entries: Rows,
    weights: Floats,
    sums: Floats,
    present: Array,
    values: Floats,
    column: Record,
    within: float,
    to_beat: float,
    margin: float,
    candidate: Record,
) -> tuple[float, float, int]:
    """As `_scan_whole`, for fractional weights. Logarithms are slow, so it works out only the cuts that could win.

    The `floor` under a cut's entropy is a second-order expansion about the last cut that was worked out, in the weight
    of each class that has crossed since.
    """
    plain_loops()
    crossed, slopes, curves, stale = sums[_CROSSED], sums[_SLOPES], sums[_CURVES], sums[_STALE]
    for kind in range(len(present)):
        label = present[kind]
        crossed[label], slopes[label], curves[label] = 0.0, 0.0, _STEEP
    start, gap = column.offset, column.gap if column.crowded else 0.0
    known_weight, least = candidate.known, candidate.least - TOLERANCE
    best_moved, best_index, cuts, previous = 0.0, 0, 0, entries[0] >> RANK_SHIFT
    moved, floor, slope, stale_count = 0.0, 0.0, 0.0, 0
    for index in range(len(entries)):
        entry = entries[index]
        if known_weight - moved < least:
            break
        allowed = _are_apart(values, start, gap, previous, entry >> RANK_SHIFT) & (moved >= least)
        cuts += allowed
        if (floor < to_beat) & allowed:
            for place in range(stale_count):
                within += _catch_up(sums, int(stale[place]))
            left_log, right_log = _log(moved), _log(known_weight - moved)
            after = moved * left_log + (known_weight - moved) * right_log - within
            floor, slope, stale_count = after - _ROUNDING, left_log - right_log, 0
            if after < to_beat:
                to_beat, best_moved, best_index = after - margin, moved, index
        previous, label, weight = entry >> RANK_SHIFT, entry >> CLASS_SHIFT & CLASS_MASK, _weight_of(entry, weights)
        stale[stale_count] = label
        stale_count += (crossed[label] == 0.0) & (weight > 0.0)
        floor += weight * (slope + slopes[label] - curves[label] * (2 * crossed[label] + weight))
        crossed[label] += weight
        moved += weight
    candidate.cuts = cuts
    return to_beat, best_moved, best_index


@kernel
def _catch_up(sums: Floats, label: int) -> float:
    """Move what has crossed of a class to the left, and give the change in its two n log n."""
    left = sums[_LEFT, label] = sums[_LEFT, label] + sums[_CROSSED, label]
    right, before = sums[_KNOWN, label] - left, sums[_TERMS, label]
    left_log, right_log = _log(left), _log(right)
    sums[_TERMS, label] = left * left_log + right * right_log
    sums[_CROSSED, label], sums[_SLOPES, label] = 0.0, right_log - left_log
    sums[_CURVES, label] = (right / 2 + left) / (left * right * _LN2) if min(left, right) >= TOLERANCE else _STEEP
    return sums[_TERMS, label] - before


@kernel
def _by_label(
    entries: Rows, weights: Floats, present: Array, sums: Floats, lookup: Floats, candidate: Record
) -> tuple[float, float]:
    """The entropy that a branch for each label saves, and the sum of the branches' n log n."""
    plain_loops()
    known, branch = sums[_KNOWN], sums[_LEFT]
    saved, branches, large, start = _looked_up(candidate.known, lookup), 0.0, 0, 0
    for kind in range(len(present)):
        label = present[kind]
        branch[label] = 0.0
        saved -= _looked_up(known[label], lookup)
    while start < len(entries):
        stop, branch_weight = start, 0.0
        while stop < len(entries) and entries[stop] >> RANK_SHIFT == entries[start] >> RANK_SHIFT:
            weight = _weight_of(entries[stop], weights)
            branch[entries[stop] >> CLASS_SHIFT & CLASS_MASK] += weight
            branch_weight += weight
            stop += 1
        for index in range(start, stop):
            label = entries[index] >> CLASS_SHIFT & CLASS_MASK
            saved += _looked_up(branch[label], lookup)
            branch[label] = 0.0
        branches += _looked_up(branch_weight, lookup)
        large += branch_weight > candidate.least - TOLERANCE
        start = stop
    candidate.valid = large >= 2
    return saved - branches, branches


@kernel
def _best_label(
    entries: Rows, weights: Floats, present: Array, sums: Floats, total: float, candidate: Record
) -> tuple[float, float]:
    """As `_by_label`, for the one label against the rest that has the first best gain ratio."""
    plain_loops()
    known, own, start = sums[_KNOWN], sums[_LEFT], 0
    best_ratio, best_saved, best_branches = -1.0, 0.0, 0.0
    while start < len(entries):
        rank, weight = entries[start] >> RANK_SHIFT, 0.0
        for kind in range(len(present)):
            own[present[kind]] = 0.0
        while start < len(entries) and entries[start] >> RANK_SHIFT == rank:
            own[entries[start] >> CLASS_SHIFT & CLASS_MASK] += _weight_of(entries[start], weights)
            weight, start = weight + _weight_of(entries[start], weights), start + 1
        if min(weight, candidate.known - weight) <= candidate.least - TOLERANCE:
            continue
        branches = xlogx(weight) + xlogx(candidate.known - weight)
        saved = xlogx(candidate.known) - branches
        for kind in range(len(present)):
            label = present[kind]
            saved += xlogx(own[label]) + xlogx(known[label] - own[label]) - xlogx(known[label])
        ratio = saved / (xlogx(total) - branches - xlogx(total - candidate.known))
        if ratio > best_ratio + TOLERANCE:
            best_ratio, best_saved, best_branches, candidate.low, candidate.valid = ratio, saved, branches, rank, True
    return best_saved, best_branches
