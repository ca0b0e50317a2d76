"""The gain and split information of one column's test, from its entries in order of rank.

Entropies here are sums over rows, in bits: n log n, less the same for each class.
"""

import math

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels.layout import (
    CLASS_MASK,
    CLASS_SHIFT,
    PLACE_MASK,
    RANK_SHIFT,
    TOLERANCE,
    Criteria,
    Record,
    helper,
)
from galaxy_gui.core.arrays import Array, Floats, Rows

_MOST_LEAST = 25.0


@helper
def xlogx(weight: float) -> float:
    return weight * math.log2(weight) if weight >= TOLERANCE else 0.0


@helper
def _looked_up(weight: float, lookup: Floats) -> float:
    """`xlogx`, from the table if there is one: it is empty at a node whose weights are not whole."""
    return lookup[np.uint32(weight)] if len(lookup) else xlogx(weight)


@helper
def _weight_of(entry: int, weights: Floats) -> float:
    """With no weights, each entry weighs 1."""
    return weights[entry & PLACE_MASK] if len(weights) else 1.0


@helper
def score(
    entries: Rows,
    weights: Floats,
    counts: Floats,
    total: float,
    present: Array,
    sums: Floats,
    lookup: Floats,
    column: Record,
    values: Floats,
    criteria: Criteria,
    candidate: Record,
) -> None:
    """Fill in `candidate`. `counts` and `total` are the node's, and `present` lists the classes that it holds."""
    known, count, known_weight = sums[0], len(entries), total
    for label in present:
        known[label] = counts[label]
    while count and entries[count - 1] >> RANK_SHIFT == column.size:
        count -= 1
        weight = _weight_of(entries[count], weights)
        known[entries[count] >> CLASS_SHIFT & CLASS_MASK] -= weight
        known_weight -= weight
    candidate.valid, candidate.cuts, candidate.known, candidate.least = False, 0, known_weight, criteria.min_leaf
    candidate.plain_gain = candidate.gain = candidate.split = 0.0
    if not count or entries[0] >> RANK_SHIFT == entries[count - 1] >> RANK_SHIFT:
        return
    if column.numeric:
        least = 0.1 * known_weight / len(counts)
        if least > criteria.min_leaf + TOLERANCE:
            candidate.least = min(least, _MOST_LEAST)
        gap = column.gap if column.crowded else 0.0
        saved, branches = _best_cut(entries[:count], weights, present, sums, lookup, values, gap, total, candidate)
    else:
        saved, branches = _by_label(entries[:count], weights, present, sums, lookup, candidate)
    if saved * known_weight >= TOLERANCE * total:
        candidate.plain_gain = candidate.gain = saved / total
    if column.numeric and candidate.cuts:
        if criteria.mdl_correction:
            candidate.gain -= math.log2(candidate.cuts) / total
        candidate.valid = candidate.gain > TOLERANCE
    candidate.split = (_looked_up(total, lookup) - branches - _looked_up(total - known_weight, lookup)) / total


@helper
def _best_cut(
    entries: Rows,
    weights: Floats,
    present: Array,
    sums: Floats,
    lookup: Floats,
    values: Floats,
    gap: float,
    total: float,
    candidate: Record,
) -> tuple[float, float]:
    """The entropy that the first best cut saves, and the sum of its sides' n log n."""
    known, left, terms = sums[0], sums[1], sums[2]
    known_weight, least = candidate.known, candidate.least - TOLERANCE
    within = 0.0
    for label in present:
        left[label], terms[label] = 0.0, _looked_up(known[label], lookup)
        within += terms[label]
    before = _looked_up(known_weight, lookup) - within
    margin = TOLERANCE * total
    to_beat, best_moved, best_index = before - margin, 0.0, 0
    moved, cuts, previous = 0.0, 0, entries[0] >> RANK_SHIFT
    for index in range(len(entries)):
        entry = entries[index]
        rank = entry >> RANK_SHIFT
        if rank != previous and moved >= least and (gap == 0.0 or values[previous] + gap < values[rank]):
            if known_weight - moved < least:
                break
            cuts += 1
            after = _looked_up(moved, lookup) + _looked_up(known_weight - moved, lookup) - within
            if after < to_beat:
                to_beat, best_moved, best_index = after - margin, moved, index
        previous = rank
        label, weight = entry >> CLASS_SHIFT & CLASS_MASK, _weight_of(entry, weights)
        moved += weight
        left[label] += weight
        term = _looked_up(left[label], lookup) + _looked_up(known[label] - left[label], lookup)
        within += term - terms[label]
        terms[label] = term
    candidate.cuts = cuts
    candidate.low, candidate.high = entries[max(best_index - 1, 0)] >> RANK_SHIFT, entries[best_index] >> RANK_SHIFT
    return before - margin - to_beat, _looked_up(best_moved, lookup) + _looked_up(known_weight - best_moved, lookup)


@helper
def _by_label(
    entries: Rows, weights: Floats, present: Array, sums: Floats, lookup: Floats, candidate: Record
) -> tuple[float, float]:
    """The entropy that a branch for each label saves, and the sum of the branches' n log n."""
    known, branch = sums[0], sums[1]
    saved, branches, large, start = _looked_up(candidate.known, lookup), 0.0, 0, 0
    for label in present:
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
