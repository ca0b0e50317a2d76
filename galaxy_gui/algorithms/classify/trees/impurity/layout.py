"""The arrays that the kernels share. The kernels see them as spans.

A *tally* sums up some rows: the weight of each class, or else the entries SUM, SQUARES and WEIGHT of a numeric class.
Its length is the node's `width`. An *item* is a row on its way down: like an entry, but with its line in the ranked
table for a rank and its number for a place.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows, record_type

SUM, SQUARES, WEIGHT = range(3)

# The tallies in `Scoring.sums`: of the whole node, of the rows with a value and without, of three branches, and room.
WHOLE, KNOWN, UNKNOWN, LEFT, RIGHT, THIRD, TERMS = range(7)

# A row without the tested value goes down every branch in parts, down a branch of its own, or down the better of two.
# Only in the first case has each label a branch; otherwise a test sets one label against the rest.
IN_PARTS, OWN_BRANCH, BETTER_SIDE = range(3)

# Rows of equal value come in any order, in that left by the last sort, or in that of one sort at the root.
ANY_ORDER, LAST_SORT, ROOT_SORT = range(3)

ANY_DEPTH = 1 << 62
SPARE_CELLS = 4

# What the kernel returns in place of the number of nodes.
STOPPED, NO_ROOM = -1, -2

# A node that waits to be grown, with its rows at begin:end of the stack. `weight` and `total` are what its
# parent summed for it; or, unless rows go down in parts, `weight` is the parent's own.
PENDING = record_type(begin="i8", end="i8", parent="i8", branch="i8", depth="i8", weight="f8", total="f8", share="f8")
# A branch of the best test so far, and where its next row goes on the stack.
BRANCH = record_type(label="i8", end="i8", weight="f8", total="f8", share="f8")

# A column's ranks, the bit of an item from which it indexes them, and the step between two of them.
Source: TypeAlias = tuple[Codes, int, int]

# One of `weka` and `binary` is True and the other None. numba then leaves out the other's code, so a first run waits
# only for its own kind of tree.
Variant: TypeAlias = bool | None


class Rules(NamedTuple):
    """How to grow. `tried` columns are drawn at each node; with 0, all are taken in order.

    If it `recounts`, a test of labels takes every row from the first without a label on as missing too.
    """

    missing: int
    order: int = ANY_ORDER
    tried: int = 0
    max_depth: int = ANY_DEPTH
    min_leaf: float = 0.0
    min_variance: float = 0.0
    random_ties: bool = False
    recounts: bool = False


class Sample(NamedTuple):
    """The `rows` rows to learn from, and a ranked table of `columns` by `lines`. `classes` is 0 for a numeric class.

    A node of up to `few_rows` rows reads `ranks_by_row`, where each row's ranks lie together and so stay in the cache.
    """

    ranks: Codes
    ranks_by_row: Codes
    bins: Array
    sizes: Rows
    numeric: Array
    offsets: Rows
    values: Floats
    items: Rows
    targets: Floats
    columns: int
    lines: int
    rows: int
    few_rows: int
    classes: int


class Scoring(NamedTuple):
    """What a node's entries point to, and room to compare its tests.

    Each branch of the test in hand has a tally in `table`, and a place in `labels` and `shares`. `xlnx` has n ln n for
    the first `known_logs` whole numbers. Whole weights are summed in `counts`, which is several times as fast.
    """

    weights: Floats
    targets: Floats
    sums: Floats
    counts: Rows
    gains: Floats
    table: Floats
    labels: Rows
    shares: Floats
    xlnx: Floats
    known_logs: int
    is_numeric: bool

    @classmethod
    def room(cls, weights: Floats, targets: Floats, classes: int, ways: int, xlnx: Floats) -> "Scoring":
        width = classes or 3
        return cls(
            weights=weights,
            targets=targets,
            sums=np.empty((TERMS + 1) * width),
            counts=np.empty(max(len(weights), (ways + 2) * width + SPARE_CELLS), np.int64),
            gains=np.empty(len(weights)),
            table=np.empty(ways * width + SPARE_CELLS),
            labels=np.empty(ways, np.int64),
            shares=np.empty(ways),
            xlnx=xlnx,
            known_logs=len(xlnx),
            is_numeric=not classes,
        )


class Sorting(NamedTuple):
    """The `items` of the node being grown, and room to sort them. `listed` has their entries in the present order."""

    items: Rows
    listed: Rows
    entries: Rows
    spare: Rows
    keys: Codes
    starts: Codes
    bits: Rows
    ups: Codes
    downs: Codes
    equal_orders: Array
    root_places: Codes
    stop: Array


class Growth(NamedTuple):
    """The trees so far, as `Tree` has them, and the nodes that wait. Their rows are `items` with `weights`.

    For a numeric class, `tallies` have the mean for SUM and the squared error for SQUARES. `gains` has two sums for
    each column: of its tests' gains with the weights of their nodes, and without.

    `path` has a mark for each node from the root down, with its depth in the low bits. A column is `spent` below the
    node whose mark it has, as it cannot part the rows there.
    """

    parents: Codes
    branches: Codes
    tested: Codes
    missing: Codes
    labels: Codes
    highs: Codes
    thresholds: Floats
    shares: Floats
    tallies: Floats
    gains: Floats
    pending: Array
    items: Rows
    weights: Floats
    columns: Rows
    path: Rows
    spent: Rows
    best: Array
    numbers: Rows
    most_nodes: int
    most_items: int


@kernel
def midpoint(low: float, high: float, is_strict: bool) -> float:
    """A threshold that parts two values. Neighbouring ones have nothing between them."""
    middle = low / 2 + high / 2
    if is_strict:
        return middle if middle > low else high
    return low if middle == high and high < np.inf else middle
