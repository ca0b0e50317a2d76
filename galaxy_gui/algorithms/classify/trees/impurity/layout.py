"""The arrays that the kernels share.

A *tally* sums up some rows: the weight of each class, or else the entries SUM, SQUARES and WEIGHT of a numeric class.
"""

from typing import Any, NamedTuple

from numba import types

from galaxy_gui.algorithms.classify.trees.kernels.layout import record_type
from galaxy_gui.core.compiled import intrinsic_or
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows

SUM, SQUARES, WEIGHT = range(3)

# A row without the tested value goes down every branch in parts, down a branch of its own, or down the better of two.
# Only in the first case has each label a branch; otherwise a test sets one label against the rest.
IN_PARTS, OWN_BRANCH, BETTER_SIDE = range(3)

# Rows of equal value come in any order, in that left by the last sort, or in that of one sort at the root.
ANY_ORDER, LAST_SORT, ROOT_SORT = range(3)

# The columns of `Growth.nodes`. A cut lies between the ranks LOW and HIGH; a test of one label has it in LOW.
PARENT, BRANCH, COLUMN, LOW, HIGH, MISSING = range(6)

# What the kernel returns in place of the number of nodes.
STOPPED, NO_ROOM = -1, -2

# A node that waits to be grown, with its rows at begin:end of the stack.
PENDING = record_type(begin="i8", end="i8", parent="i8", branch="i8", depth="i8", weight="f8", share="f8")
# A column's best test. `ways` counts its branches, and `side` is the one that missing values take.
TEST = record_type(low="i8", high="i8", side="i8", ways="i8")


class Rules(NamedTuple):
    """How to grow. `tried` columns are drawn at each node; with 0, all are taken in order."""

    tried: int
    max_depth: int
    min_leaf: float
    min_variance: float
    missing: int
    order: int
    random_ties: bool


class Sample(NamedTuple):
    """The rows to learn from. Row i is line `lines[i]` of the ranked table. `classes` is 0 for a numeric class."""

    ranks: Array
    sizes: Rows
    numeric: Array
    lines: Array
    targets: Floats
    classes: int
    xlnx: Floats
    root_places: Array


class Node(NamedTuple):
    """The rows of the node being grown, and room to compare its tests.

    Its classes are numbered anew in `kinds`, so that absent ones cost nothing. `order` has the rows' entries, less
    their ranks. Each branch of the test in hand has a tally in `table` and a label in `labels`.
    """

    rows: Array
    lines: Array
    weights: Floats
    targets: Floats
    kinds: Array
    kind_of_class: Array
    every_kind: Array
    order: Rows
    entries: Rows
    spare: Rows
    places: Array
    keys: Codes
    digits: Array
    costs: Floats
    cells: Floats
    sums: Floats
    table: Floats
    labels: Rows
    tests: Array
    stop: Array


class Growth(NamedTuple):
    """The tree so far, the nodes that wait, and the branches of the best test at the node being grown.

    `gains` has, for each column, the sum of its tests' gains with and without the weights of their nodes.
    """

    nodes: Codes
    tallies: Floats
    node_shares: Floats
    gains: Floats
    pending: Array
    rows: Array
    weights: Floats
    columns: Rows
    random: Rows
    labels: Rows
    shares: Floats
    branch_weights: Floats
    ways_of_labels: Rows
    ends: Rows


@intrinsic_or(lambda arrays: arrays)
def borrowed(typing: Any, arrays: Any) -> Any:
    """A tuple whose arrays count no references, which would take half of a small node's time. Python must hold them."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        made = arguments[0]
        for place, kind in enumerate(arrays):
            if isinstance(kind, types.Array):
                # An array's first field points to its count.
                count = builder.extract_value(made, [place, 0])
                made = builder.insert_value(made, count.type(None), [place, 0])
        return made

    return arrays(arrays), generate
