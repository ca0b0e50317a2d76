"""Sums over rows, and the entropy or variance that they show. The order of every sum here is WEKA's to the last bit."""

import math

import numpy as np

from galaxy_gui.algorithms.classify.trees.impurity.layout import (
    SPARE_CELLS,
    SQUARES,
    SUM,
    WEIGHT,
    Scoring,
    Sorting,
    Source,
)
from galaxy_gui.algorithms.classify.trees.kernels.layout import CLASS_MASK, CLASS_SHIFT, PLACE_MASK, RANK_SHIFT
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.spans import int64, plain_loops, span

LN2 = math.log(2)
# Long runs of one label are crossed in steps of this many entries.
_STRIDE = 32
# Up to four classes are summed in variables. A row adds 0 to those that it is not of.
_FEW = 4
_IS_CLASS = np.eye(_FEW)


@kernel
def fill_xlnx(table: Floats) -> None:
    """With the kernels' own logarithm, which numpy's need not match to the last bit."""
    for count in range(1, len(table)):
        table[count] = count * math.log(count)


@kernel(forceinline=True)
def _xlnx(room: Scoring, weight: float) -> float:
    whole = int64(weight)
    if whole == weight and 0 <= whole < room.known_logs:
        return float(room.xlnx[whole])
    return weight * math.log(weight) if weight > 0 else 0.0


@kernel(forceinline=True)
def add_row(room: Scoring, tally: Floats, entry: int, part: float) -> None:
    weight = room.weights[entry & PLACE_MASK]
    if room.is_numeric:
        target = room.targets[entry & PLACE_MASK]
        tally[SUM] += part * target * weight
        tally[SQUARES] += part * target * target * weight
        tally[WEIGHT] += part * weight
    else:
        tally[entry >> CLASS_SHIFT & CLASS_MASK] += part * weight


@kernel
def tally_rows(room: Scoring, tally: Floats, width: int, entries: Rows, count: int) -> None:
    plain_loops()
    # Sums in variables are several times as fast as those in an array.
    total = squares = weight = 0.0
    if room.is_numeric:
        for index in range(count):
            place = entries[index] & PLACE_MASK
            target, own = room.targets[place], room.weights[place]
            total, squares, weight = total + target * own, squares + target * target * own, weight + own
        tally[SUM], tally[SQUARES], tally[WEIGHT] = total, squares, weight
        return
    if width <= _FEW:
        first = second = third = fourth = 0.0
        for index in range(count):
            entry = entries[index]
            own, marks = room.weights[entry & PLACE_MASK], span(_IS_CLASS)[entry >> CLASS_SHIFT & CLASS_MASK]
            first, second = first + own * marks[0], second + own * marks[1]
            third, fourth = third + own * marks[2], fourth + own * marks[3]
        for place in range(width):
            tally[place] = (first, second, third, fourth)[place]
        return
    for place in range(width):
        tally[place] = 0.0
    for index in range(count):
        tally[entries[index] >> CLASS_SHIFT & CLASS_MASK] += room.weights[entries[index] & PLACE_MASK]


@kernel
def tally_runs(room: Scoring, width: int, entries: Rows, count: int) -> int:
    """Tally a branch for each rank that the sorted entries have, and give their number."""
    plain_loops()
    ways = start = 0
    while start < count:
        end, rank = start + 1, entries[start] >> RANK_SHIFT
        while end + _STRIDE < count and entries[end + _STRIDE] >> RANK_SHIFT == rank:
            end += _STRIDE
        while end < count and entries[end] >> RANK_SHIFT == rank:
            end += 1
        tally_rows(room, room.table[ways * width :], width, entries[start:], int64(end - start))
        room.labels[ways], ways, start = rank, ways + 1, end
    return ways


@kernel
def tally_labels(
    room: Scoring, sorting: Sorting, source: Source, count: int, width: int, size: int, is_whole: bool
) -> int:
    """The same for the `listed` entries in their present order, whose ranks go up to `size`."""
    plain_loops()
    table, counts, listed, items, (ranks, shift, step) = room.table, room.counts, sorting.listed, sorting.items, source
    for place in range((size + 1) * width + SPARE_CELLS):
        table[place] = counts[place] = 0
    if is_whole:
        for index in range(count):
            place, kind = listed[index] & PLACE_MASK, listed[index] >> CLASS_SHIFT & CLASS_MASK
            counts[ranks[(items[place] >> shift & PLACE_MASK) * step] * width + kind] += int(room.weights[place])
    elif room.is_numeric:
        for index in range(count):
            rank = ranks[(items[listed[index] & PLACE_MASK] >> shift & PLACE_MASK) * step]
            add_row(room, table[rank * width :], listed[index], 1.0)
    else:
        # Each addition to one place in memory waits long for the last, and most rows are often like the first. So its
        # cell is summed in a variable, while spare cells take turns in its stead.
        first, summed, spare = 0, 0.0, (size + 1) * width
        for index in range(count):
            place, kind = listed[index] & PLACE_MASK, listed[index] >> CLASS_SHIFT & CLASS_MASK
            cell = ranks[(items[place] >> shift & PLACE_MASK) * step] * width + kind
            first = first if index else cell
            table[spare + (index & SPARE_CELLS - 1) if cell == first else cell] += room.weights[place]
            summed += room.weights[place] * (cell == first)
        table[first] = summed
    ways = 0
    for label in range(size + 1):
        is_used = False
        for place in range(width):
            amount = table[ways * width + place] = table[label * width + place] + counts[label * width + place]
            is_used |= amount != 0
        room.labels[ways], ways = label, ways + is_used
    return ways


@kernel(forceinline=True)
def weight_of(room: Scoring, tally: Floats, width: int) -> float:
    if room.is_numeric:
        return float(tally[WEIGHT])
    weight = 0.0
    for place in range(width):
        weight += tally[place]
    return weight


@kernel(forceinline=True)
def squared_error(tally: Floats) -> float:
    return float(tally[SQUARES] - tally[SUM] * tally[SUM] / tally[WEIGHT]) if tally[WEIGHT] > 0 else 0.0


@kernel
def impurity(room: Scoring, tallies: Floats, count: int, width: int) -> float:
    """What is left within `count` branches: their mean entropy in bits, or their summed squared error."""
    plain_loops()
    summed = weight = 0.0
    for branch in range(count):
        tally, own = tallies[branch * width :], 0.0
        if room.is_numeric:
            summed += squared_error(tally)
            continue
        for place in range(width):
            summed += _xlnx(room, tally[place])
            own += tally[place]
        summed -= _xlnx(room, own)
        weight += own
    return summed if room.is_numeric else -summed / (weight * LN2)
