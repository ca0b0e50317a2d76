"""The training rows as the kernels read them. Columns are ranked once for all folds."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels.layout import COLUMN, NONE, PLACE_MASK, TOLERANCE, RankedTable
from galaxy_gui.algorithms.encoding import label_counts
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Record, Rows, frozen
from galaxy_gui.core.data.fold_cache import FoldCache
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint, stage
from galaxy_gui.core.runtime.parallel import blocks, parallel_map
from galaxy_gui.core.schema import Schema

# WEKA cuts only between values more than this apart.
_GAP = 1e-5
# A column is cut between any two if the middle half of its values spans less than this, or they are mostly that close.
_TINY_SPREAD = 1e-3
_MOSTLY = 0.75
# Columns with no more values are counted at every node, and keep no sorted list.
_FEW_VALUES = 32
# Columns with a label for this share of the rows have too high a gain to count in the average.
_MANY_LABELS = 0.3
_BLOCK_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Training:
    """`rows` are the training rows' positions in `table`. `xlogx` has n log n for every count of rows."""

    table: RankedTable
    rows: Array
    weights: Floats
    xlogx: Floats


@dataclass(frozen=True, eq=False)
class Ranked:
    """Each value as its rank in its column. The table `is_complete` if no value is missing."""

    ranks: Array
    columns: Array
    values: Floats
    xlogx: Floats
    is_complete: bool


def ranked_rows(data: Dataset) -> tuple[Ranked, Array]:
    """A ranked table, which folds share, and the positions of the data's rows in it."""
    fold = _fold_cache(data, may_repeat=True)
    return fold.get(_ranked), fold.rows.astype(np.uint32)


def _fold_cache(data: Dataset, may_repeat: bool) -> FoldCache:
    if len(data) > PLACE_MASK:
        raise LimitError(tr("A tree can learn from at most {limit} rows. Take a sample.", limit=PLACE_MASK))
    fold = FoldCache.of_inputs(data)
    if fold.whole is not data and (
        not len(data) * 8 >= len(fold.whole) <= PLACE_MASK or (not may_repeat and np.bincount(fold.rows).max() > 1)
    ):
        return FoldCache.of(data.replace())
    return fold


def training(data: Dataset, binary: bool = False) -> Training:
    """Every row of `data` has a class and some weight. If `binary`, tests on labels are two-way too."""
    return data.memo.get(_training, data, binary)


def _training(data: Dataset, binary: bool) -> Training:
    fold = _fold_cache(data, may_repeat=False)
    whole, rows, ranked = fold.whole, fold.rows, fold.get(_ranked)
    columns, seen = ranked.columns.copy(), np.zeros(len(ranked.values), np.uint8)
    rows = rows.astype(np.uint32)
    for block in blocks(len(columns), max(1, 50 * _BLOCK_CELLS // len(rows))):
        checkpoint()
        _survey(ranked.ranks[block], rows, ranked.values, columns[block], seen)
    few_labels = columns["numeric"] | (columns["distinct"] < _MANY_LABELS * len(rows) - TOLERANCE)
    columns["two_way"] = columns["numeric"] | binary
    columns["averaged"] = few_labels if few_labels.any() else True
    classes = np.zeros(len(whole), np.uint16)
    classes[rows] = data.target
    table = RankedTable(ranked.ranks, classes, columns, ranked.values, seen)
    return Training(table, rows, data.weights, ranked.xlogx)


def input_positions(schema: Schema) -> Rows:
    """The attribute of each of the table's columns. For `Schema.derived`."""
    return frozen(schema.inputs, np.int64)


def tested_attributes(schema: Schema) -> Codes:
    """The same, and then NONE for a leaf."""
    return np.array([*schema.inputs, NONE], np.int32)


def _ranked(data: Dataset) -> Ranked:
    inputs = data.schema.derived(input_positions)
    ranks, columns = np.empty((len(inputs), len(data)), np.uint32), np.zeros(len(inputs), COLUMN)
    sizes, numeric = columns["distinct"], columns["numeric"]
    sizes[:], numeric[:] = data.schema.derived(label_counts)[inputs], ~data.schema.coded[inputs]

    def rank(places: Rows) -> Floats:
        block = data.block(inputs[places])
        if not numeric[places[0]]:
            ranks[places] = np.where(block < 0, sizes[places, np.newaxis], block)
            return np.empty(0)
        order, distinct = np.argsort(np.fmin(block, np.inf), axis=1), np.empty(block.size)
        return distinct[: _rank_sorted(block, order, places, ranks, columns, distinct)].copy()

    with stage(0, 0):
        values = np.concatenate([np.empty(0), *parallel_map(rank, data.batches(inputs))])
    columns["offset"] = np.cumsum(sizes * numeric) - sizes * numeric
    listed = numeric & (sizes > _FEW_VALUES)
    columns["slot"] = np.where(listed, np.cumsum(listed) - 1, NONE)
    counts = np.arange(len(data) + 1.0)
    xlogx = frozen(counts * np.log2(np.maximum(counts, 1)), np.float64)
    return Ranked(ranks, columns, values, xlogx, bool((ranks.max(axis=1) < sizes).all()))


@kernel
def _rank_sorted(block: Floats, order: Rows, places: Rows, ranks: Array, columns: Array, distinct: Floats) -> int:
    """Missing values come last in `order`, and share the rank after the highest. Gives the count of `distinct`."""
    end = 0
    for line in range(len(block)):
        own, start = ranks[places[line]], end
        for row in order[line]:
            value = block[line, row]
            if value < np.inf and (end == start or value != distinct[end - 1]):
                distinct[end] = value
                end += 1
            own[row] = end - start - (value < np.inf)
        columns[places[line]].distinct = end - start
    return end


@kernel
def _survey(ranks: Array, rows: Array, values: Floats, columns: Array, seen: Array) -> None:
    """Note what the training rows alone show of each column."""
    for index in range(len(columns)):
        column, own_ranks = columns[index], ranks[index]
        size, incomplete = column.distinct, False
        own, own_seen = values[column.offset : column.offset + size], seen[column.offset : column.offset + size]
        for row in rows:
            if own_ranks[row] == size:
                incomplete = True
            elif column.numeric:
                own_seen[own_ranks[row]] = 1
        column.incomplete = incomplete
        if column.numeric:
            _set_gap(own, own_seen, column)


@kernel
def _set_gap(values: Floats, seen: Array, column: Record) -> None:
    count, close, previous = 0, 0, -np.inf
    for rank in range(len(values)):
        if seen[rank]:
            close += not previous + _GAP < values[rank]
            count, previous = count + 1, values[rank]
    position, lower, upper = 0, 0.0, 0.0
    for rank in range(len(values)):
        if position <= count // 4:
            lower = values[rank]
        if position <= count - 1 - count // 4:
            upper = values[rank]
        position += seen[rank]
    blurred = upper - lower < _TINY_SPREAD or close > _MOSTLY * count
    column.gap, column.crowded = 0.0 if blurred else _GAP, close > 0
