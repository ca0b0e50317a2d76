"""The arrays that the kernels share."""

from typing import NamedTuple

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Record, Rows, record_type

# Weights and gains closer than this are equal, as in WEKA.
TOLERANCE = 1e-6
# A test is collapsed unless it saves more training errors than this.
COLLAPSE_SLACK = 1e-3
NONE = -1
# Of a two-way test, for missing values.
THIRD_BRANCH = 2

# What a kernel returns. It pauses once it has used up `state.budget`, which is counted in cells read.
DONE, PAUSED, MORE_ROWS, MORE_NODES = range(4)

# An entry packs a rank, a class and the place of a weight, so that sorting entries sorts by rank.
CLASS_SHIFT, RANK_SHIFT = 26, 36
PLACE_MASK = (1 << CLASS_SHIFT) - 1
CLASS_MASK = (1 << RANK_SHIFT - CLASS_SHIFT) - 1
RADIX_BITS = 11
# The sorted lists are this many times as long as the largest node that keeps them, to hold its descendants' too.
LIST_ROOM = 4

KEPT, COLLAPSED, PRUNED, RAISED = range(4)


# `distinct` counts a column's values or labels, and is the rank of a missing value. Its values start at `offset`.
# It is `crowded` if some lie within `gap` of each other. `slot` is its row of `SplitScratch.lists`, if it has one.
# A `two_way` column that is not numeric sets one label, its cut, against the rest.
COLUMN = record_type(
    distinct="i8", offset="i8", slot="i8", gap="f8", numeric="?", two_way="?", crowded="?", averaged="?", incomplete="?"
)

# A leaf has no `column`. Ranks up to `cut` take branch 0. Only branches that hold rows have a node. `source` is the
# node at which the test was chosen. A subtree is `incomplete` if it tests a column with missing values.
NODE = record_type(
    parent="i4", branch="i4", child="i4", sibling="i4", column="i4", cut="i4", source="i4", incomplete="?",
    weight="f8", errors="f8", estimate="f8",
)  # fmt: skip

# A branch waiting its turn. Its parent's rows are first:last, of which begin:end take it and unknown:last give it
# `share` of their weight. `TreeBuffers.rows` is free from `top` on.
TASK = record_type(
    node="i8", branch="i8", begin="i8", end="i8", first="i8", unknown="i8", last="i8", top="i8", stage="i8",
    share="f8",
)  # fmt: skip

# A column's best test at one node. The cut lies between the ranks `low` and `high`, and leaves `least` on each side.
CANDIDATE = record_type(
    low="i8", high="i8", cuts="i8", least="f8", known="f8", plain_gain="f8", gain="f8", split="f8", valid="?"
)

# The errors expected of a test's node as a leaf, as it stands, and with its largest branch in its place.
DECISION = record_type(
    node="i4", source="i4", verdict="i4", weight="f8", errors="f8", leaf="f8", tree="f8", branch="f8"
)

STATE = record_type(tasks="i8", nodes="i8", decisions="i8", budget="i8", list_start="i8", finished="f8", average="f8")


class Criteria(NamedTuple):
    """How a test is chosen: by C4.5's gain ratio, or by gain alone."""

    min_leaf: float
    by_ratio: bool
    mdl_correction: bool


class Pruning(NamedTuple):
    """`z` is the normal deviate that leaves `confidence` above it."""

    confidence: float
    z: float
    raising: bool


class RankedTable(NamedTuple):
    """The data, with each value as its rank in its column. `seen` marks the `values` that training rows have."""

    ranks: Array
    classes: Array
    columns: Array
    values: Floats
    seen: Array


class TreeBuffers(NamedTuple):
    """The tree so far, and the rows on their way down it."""

    rows: Array
    weights: Floats
    tasks: Array
    nodes: Array
    counts: Floats
    state: Array
    entries: Rows
    spare: Rows
    spare_weights: Floats
    digits: Array
    stop: Array


class SplitScratch(NamedTuple):
    """Room for comparing tests. `lists` has sorted entries, where the node has its rows less `state.list_start`."""

    candidates: Array
    lists: Rows
    member: Array
    row_weights: Floats
    cells: Floats
    kinds: Array
    present: Array
    sums: Floats
    tallies: Array
    xlogx: Floats


@kernel
def branch_of(column: Record, cut: int, rank: int) -> int:
    """The branch that a known value takes."""
    if column.numeric:
        return int(rank > cut)
    return int(rank != cut) if column.two_way else int(rank)


@kernel
def rows_of(task: Record) -> int:
    count: int = task.end - task.begin + task.last - task.unknown
    return count
