"""A node's rows as entries in order of one column's ranks, with missing values last."""

import numpy as np

from galaxy_gui.algorithms.classify.quicksort import quicksort
from galaxy_gui.algorithms.classify.trees.impurity.layout import (
    ANY_ORDER,
    LAST_SORT,
    ROOT_SORT,
    Node,
    Sample,
)
from galaxy_gui.algorithms.classify.trees.kernels.choosing import tabulate
from galaxy_gui.algorithms.classify.trees.kernels.layout import PLACE_MASK, RANK_SHIFT
from galaxy_gui.algorithms.classify.trees.kernels.routing import sort_entries
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows

_BELOW_RANK = (1 << RANK_SHIFT) - 1
# So few entries are placed by counting those below each, which needs no jumps and compares many at once.
_FEW_BITS = 5
KEYS = 1 << _FEW_BITS
# Of n rows with d different values to take, two are likely to be equal once n × n is this many times d.
_TIES = 2
_LEAST_KEY = -(1 << 31)


@kernel(inline="always")
def sorted_entries(sample: Sample, node: Node, column: int, count: int, width: int, order: int) -> tuple[Rows, Floats]:
    """The entries, and the weights that they point to. Rows of the same value and class may be one entry."""
    ranks, size = sample.ranks[column], sample.sizes[column]
    if order == ANY_ORDER and sample.classes and (size + 1) * width <= min(count, len(node.cells)):
        cells, kinds = node.cells[: (size + 1) * width], node.every_kind[:width]
        filled = tabulate(ranks, node.lines[:count], node.weights, node.kinds, kinds, cells, node.entries)
        return node.entries[:filled], node.cells
    entries, listed = node.entries[:count], node.order
    resorts, is_presorted = sample.numeric[column] & (order == LAST_SORT), sample.numeric[column] & (order == ROOT_SORT)
    # Where no two values are equal, every sort gives the same. Quicksort is the slowest.
    is_tied = resorts and size < len(ranks) and count * count > _TIES * size
    if not is_tied:
        places, lines = (sample.root_places[column], node.rows) if is_presorted else (ranks, node.lines)
        _list(places, lines, listed, entries)
        _sort(entries, node.spare, node.keys, node.digits, len(sample.lines) if is_presorted else size)
        for index in range((count - 1) * resorts):
            is_tied |= entries[index] ^ entries[index + 1] <= _BELOW_RANK
    if is_tied or is_presorted:
        _list(ranks, node.lines, listed if is_tied else entries, entries)
    if is_tied:
        quicksort(entries, RANK_SHIFT, node.spare, node.places, node.stop)
    for index in range(count * resorts):
        listed[index] = entries[index]
    return entries, node.weights


@kernel(forceinline=True)
def _list(ranks: Array, lines: Array, order: Rows, entries: Rows) -> None:
    for index in range(len(entries)):
        entry = order[index] & _BELOW_RANK
        entries[index] = np.int64(ranks[lines[entry & PLACE_MASK]]) << RANK_SHIFT | entry


@kernel(forceinline=True)
def _sort(entries: Rows, spare: Rows, keys: Codes, digits: Array, highest_rank: int) -> None:
    """Equal ranks keep their order."""
    count = len(entries)
    if count > KEYS:
        sort_entries(entries, spare, digits, highest_rank)
        return
    for index in range(count):
        spare[index] = entries[index]
        keys[index] = (entries[index] >> RANK_SHIFT << _FEW_BITS | index) + _LEAST_KEY
    for index in range(count):
        below, key = np.int32(0), keys[index]
        for other in range(count):
            below = np.int32(below + (keys[other] < key))
        entries[np.uint32(below)] = spare[index]
