"""A node's rows as entries in order of one column's ranks, with missing values last."""

import numpy as np

from galaxy_gui.algorithms.classify.quicksort import quicksort
from galaxy_gui.algorithms.classify.trees.impurity.layout import (
    ANY_ORDER,
    LAST_SORT,
    ROOT_SORT,
    Node,
    Sample,
    inlined,
    small,
)
from galaxy_gui.algorithms.classify.trees.kernels.choosing import tabulate
from galaxy_gui.algorithms.classify.trees.kernels.layout import PLACE_MASK, RANK_SHIFT
from galaxy_gui.algorithms.classify.trees.kernels.routing import sort_entries
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows

_BELOW_RANK = (1 << RANK_SHIFT) - 1
# So few entries are placed by counting those below each, which needs no jumps and compares many at once.
_FEW_BITS = 6
KEYS = 1 << _FEW_BITS
_LEAST_KEY = -(1 << 31)


@inlined
def sorted_entries(sample: Sample, node: Node, column: int, count: int, width: int, order: int) -> tuple[Rows, Floats]:
    """The entries, and the weights that they point to. Rows of the same value and class may be one entry."""
    ranks, size = sample.ranks[column], sample.sizes[column]
    if order == ANY_ORDER and sample.classes and (size + 1) * width <= min(count, len(node.cells)):
        cells, kinds = node.cells[: (size + 1) * width], node.every_kind[:width]
        filled = tabulate(ranks, node.lines[:count], node.weights, node.kinds, kinds, cells, node.entries)
        return node.entries[:filled], node.cells
    entries, listed = node.entries[:count], node.order
    if order == ROOT_SORT and sample.numeric[column]:
        _list(sample.root_places[column], node.rows, listed, entries)
        _sort(entries, node.spare, node.keys, node.digits, len(sample.lines))
        _list(ranks, node.lines, entries, entries)
        return entries, node.weights
    _list(ranks, node.lines, listed, entries)
    resorts = order == LAST_SORT and sample.numeric[column]
    # Where no two values are equal, every sort gives the same.
    if resorts and size < len(ranks):
        quicksort(entries, RANK_SHIFT, node.spare, node.stop)
    else:
        _sort(entries, node.spare, node.keys, node.digits, size)
    for index in range(count * resorts):
        listed[index] = entries[index]
    return entries, node.weights


@small
def _list(ranks: Array, lines: Array, order: Rows, entries: Rows) -> None:
    for index in range(len(entries)):
        entry = order[index] & _BELOW_RANK
        entries[index] = np.int64(ranks[lines[entry & PLACE_MASK]]) << RANK_SHIFT | entry


@small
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
