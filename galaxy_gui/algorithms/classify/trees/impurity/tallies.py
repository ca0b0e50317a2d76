"""Sums over rows, and the entropy or variance that they show.

The order of every sum here is WEKA's to the last bit. `width` is a tally's length.
"""

import math

import numpy as np

from galaxy_gui.algorithms.classify.trees.impurity.layout import SQUARES, SUM, WEIGHT
from galaxy_gui.algorithms.classify.trees.kernels.layout import CLASS_MASK, CLASS_SHIFT, PLACE_MASK
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Floats, Rows

LN2 = math.log(2)


@kernel
def fill_xlnx(table: Floats) -> None:
    """With the kernels' own logarithm, which numpy's need not match to the last bit."""
    for count in range(1, len(table)):
        table[count] = count * math.log(count)


@kernel(forceinline=True)
def xlnx(weight: float, table: Floats) -> float:
    whole = np.int64(weight)
    if whole == weight and 0 <= whole < len(table):
        return float(table[whole])
    return weight * math.log(weight) if weight > 0 else 0.0


@kernel(forceinline=True)
def add_row(tally: Floats, entry: int, weights: Floats, targets: Floats, part: float) -> None:
    """There are `targets` only for a numeric class."""
    weight = weights[entry & PLACE_MASK]
    if len(targets):
        target = targets[entry & PLACE_MASK]
        tally[SUM] += part * target * weight
        tally[SQUARES] += part * target * target * weight
        tally[WEIGHT] += part * weight
    else:
        tally[entry >> CLASS_SHIFT & CLASS_MASK] += part * weight


@kernel
def tally_rows(tally: Floats, width: int, entries: Rows, weights: Floats, targets: Floats) -> None:
    # Sums in variables are several times as fast as those in an array.
    if len(targets):
        total = squares = weight = 0.0
        for entry in entries:
            target, own = targets[entry & PLACE_MASK], weights[entry & PLACE_MASK]
            total, squares, weight = total + target * own, squares + target * target * own, weight + own
        tally[SUM], tally[SQUARES], tally[WEIGHT] = total, squares, weight
        return
    for place in range(width):
        tally[place] = 0.0
    kind, weight = 0, 0.0
    for entry in entries:
        if entry >> CLASS_SHIFT & CLASS_MASK != kind:
            tally[kind], kind = weight, entry >> CLASS_SHIFT & CLASS_MASK
            weight = tally[kind]
        weight += weights[entry & PLACE_MASK]
    tally[kind] = weight


@kernel(forceinline=True)
def copy_tally(source: Floats, target: Floats, width: int) -> None:
    for place in range(width):
        target[place] = source[place]


@kernel(forceinline=True)
def weight_of(tally: Floats, width: int, is_numeric: bool) -> float:
    if is_numeric:
        return float(tally[WEIGHT])
    weight = 0.0
    for place in range(width):
        weight += tally[place]
    return weight


@kernel(forceinline=True)
def squared_error(total: float, squares: float, weight: float) -> float:
    return squares - total * total / weight if weight > 0 else 0.0


@kernel
def impurity(tallies: Floats, width: int, is_numeric: bool, table: Floats) -> float:
    """What is left within these branches: their mean entropy in bits, or their summed squared error."""
    summed = weight = 0.0
    for branch in range(len(tallies)):
        if is_numeric:
            summed += squared_error(tallies[branch, SUM], tallies[branch, SQUARES], tallies[branch, WEIGHT])
            continue
        own = 0.0
        for place in range(width):
            summed += xlnx(tallies[branch, place], table)
            own += tallies[branch, place]
        summed -= xlnx(own, table)
        weight += own
    return summed if is_numeric else -summed / (weight * LN2)


@kernel
def pool(tallies: Floats, width: int, pooled: Floats) -> None:
    for place in range(width):
        summed = 0.0
        for branch in range(len(tallies)):
            summed += tallies[branch, place]
        pooled[place] = summed
