"""Growing M5's tree, before any equations."""

from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.quicksort import quicksort
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.statistics.cuts import between
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows

# A node whose class varies by less than this share of the whole's deviation is not split.
_LEAST_SPREAD = 0.05
_ROOT = 0.2
# While rows are sorted, each has its rank above these bits.
_ROW_BITS = 32


class Nodes(NamedTuple):
    """A node holds the rows `order[start:end]`. A test's two children come after it, from `firsts` on."""

    order: Rows
    starts: Rows
    ends: Rows
    firsts: Rows
    terms: Rows
    thresholds: Floats


@kernel
def grow(
    values: Floats,
    ranks: Codes,
    gaps: Floats,
    truth: Floats,
    min_rows: float,
    margin: float,
    nodes: Nodes,
    spare: Rows,
    stop: Array,
) -> int:
    """Split node 0 and all below it, and give the number of nodes. Term t is cut only across more than `gaps[t]`.

    A later term must beat the best so far by `margin`. Each sort starts from the last, as the order of equal values
    reaches the gains through their rounding, and WEKA's trees depend on it.
    """
    order, starts, ends, firsts, terms, thresholds = nodes
    places = np.empty((2, len(order)), np.uint32)
    least, node, count = _LEAST_SPREAD * _deviation(truth, order), 0, 1
    while node < count and not stop[0]:
        rows, best = order[starts[node] : ends[node]], -np.inf
        terms[node], spread = NONE, _deviation(truth, rows)
        for term in range(len(values) if len(rows) >= max(min_rows, 4) and spread >= least > 0 else 0):
            for place in range(len(rows)):
                rows[place] |= np.int64(ranks[term, rows[place]]) << _ROW_BITS
            quicksort(rows, _ROW_BITS, spare, places, stop)
            for place in range(len(rows)):
                rows[place] &= (1 << _ROW_BITS) - 1
            gain, threshold = _best_cut(values[term], gaps[term], truth, rows, best + margin)
            if gain > best + margin:
                best, terms[node], thresholds[node] = gain, term, threshold
            if stop[0]:
                break
        if terms[node] != NONE:
            middle = starts[node] + _divide(values[terms[node]], thresholds[node], rows, spare)
            starts[count], ends[count], starts[count + 1], ends[count + 1] = starts[node], middle, middle, ends[node]
            firsts[node], count = count, count + 2
        node += 1
    return count


@kernel
def _deviation(truth: Floats, rows: Rows) -> float:
    total = squares = 0.0
    for row in rows:
        total, squares = total + truth[row], squares + truth[row] * truth[row]
    return float(np.sqrt(_variance(total, squares, len(rows))))


@kernel(inline="always")
def _variance(total: float, squares: float, count: int) -> float:
    return abs((squares - total * total / count) / count)


@kernel(inline="always")
def _least_root(value: float, known: float, known_root: float) -> float:
    """A little less than the root of a value, from that of one near it. It spares most cuts their powers."""
    change = value / known - 1
    return known_root * (1 - 1e-9 + change * (_ROOT - change))


@kernel
def _best_cut(values: Floats, gap: float, truth: Floats, rows: Rows, best: float) -> tuple[float, float]:
    """By Wang's measure, the fall in the fifth root of the variance. Each side keeps about a fifth of the rows.

    Gives the gain and the threshold, or else `best` if no cut beats that.
    """
    count, edge = len(rows), max(len(rows) // 5, 1)
    threshold = 0.0
    if values[rows[count - edge - 1]] - values[rows[edge]] < gap:
        return best, threshold
    left = left_squares = right = right_squares = 0.0
    for row in rows[:edge]:
        left, left_squares = left + truth[row], left_squares + truth[row] * truth[row]
    for row in rows[edge:]:
        right, right_squares = right + truth[row], right_squares + truth[row] * truth[row]
    low = high = _variance(left + right, left_squares + right_squares, count)
    whole = low_root = high_root = low**_ROOT
    for size in range(edge + 1, count - edge):
        own, below, above = truth[rows[size - 1]], values[rows[size - 1]], values[rows[size]]
        left, left_squares = left + own, left_squares + own * own
        right, right_squares = right - own, right_squares - own * own
        if above - below >= gap:
            lower, higher = _variance(left, left_squares, size), _variance(right, right_squares, count - size)
            least = size * _least_root(lower, low, low_root) + (count - size) * _least_root(higher, high, high_root)
            if least > (whole - best) * count:
                continue
            low, high, low_root, high_root = lower, higher, lower**_ROOT, higher**_ROOT
            gain = whole - size / count * low_root - (count - size) / count * high_root
            if gain > best:
                best, threshold = gain, between(below, above)
    return best, threshold


@kernel
def _divide(values: Floats, threshold: float, rows: Rows, spare: Rows) -> int:
    """Move the rows up to the threshold to the front, keeping their order, and count them."""
    low = high = 0
    for row in rows:
        if values[row] <= threshold:
            rows[low], low = row, low + 1
        else:
            spare[high], high = row, high + 1
    for place in range(high):
        rows[low + place] = spare[place]
    return low
