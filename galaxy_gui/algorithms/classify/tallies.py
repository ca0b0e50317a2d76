"""How much weight each value of each input has in each class. Numbers are sorted once for all folds.

Every row must have a class. Many inputs lie end to end in the same arrays, so that wide data takes few calls.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from galaxy_gui.algorithms.encoding import label_counts
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows, frozen
from galaxy_gui.core.data.fold_cache import FoldCache
from galaxy_gui.core.data.sparse import matrix_of
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import column_blocks, parallel_map

Answer = TypeVar("Answer")
# A part of the data smaller than this is quicker to sort anew than to read through the whole.
_SMALLEST_SHARE = 0.2
# What a sparse column counts as when batches are made.
_SPARSE_COLUMN_CELLS = 200
_UNWEIGHTED = frozen((), np.float64)


class LabelTables(NamedTuple):
    """`weights` is indexed [line, class]. From its place in `starts`, an input has a line a label, and one for gaps."""

    starts: Rows
    weights: Floats


class Tallies(NamedTuple):
    """From its place in `starts`, an input has an entry for each pair of a value and a class that has any weight.

    Values rise, and missing ones, which are NaN, come last.
    """

    attributes: Rows
    starts: Rows
    values: Floats
    classes: Codes
    weights: Floats


class _Pairs(NamedTuple):
    """As `Tallies`. `of_row` has each row's pair, indexed [input, row], and counts from the input's own start."""

    attributes: Rows
    starts: Rows
    values: Floats
    classes: Codes
    of_row: Codes


def label_tables(data: Dataset, inputs: Rows) -> LabelTables:
    """Of these categorical inputs."""
    starts = np.append(0, np.cumsum(data.schema.derived(label_counts)[inputs] + 1))
    shape, fold = (int(starts[-1]), len(data.schema.target.labels)), FoldCache.of(data)
    memory.require(8 * shape[0] * shape[1])
    table, weights = np.zeros(shape), _weights(data)

    def count(places: Rows) -> None:
        _count(fold.whole.block(inputs[places]), fold.whole.target, fold.rows, weights, starts[places[0] :], table)

    if len(inputs):
        parallel_map(count, column_blocks(np.arange(len(inputs)), len(fold.whole)))
    return LabelTables(starts, table)


def each_tallies(work: Callable[[Tallies], Answer], data: Dataset) -> list[Answer]:
    """An answer for each batch of the numeric inputs. Those that are held sparse come last."""
    fold = FoldCache.of(data)
    fold = fold if len(data) >= _SMALLEST_SHARE * len(fold.whole) else FoldCache.of(data.replace())
    weights = _weights(data)

    def run(pairs: _Pairs) -> Answer:
        starts, values, classes = map(np.empty_like, (pairs.starts, pairs.values, pairs.classes))
        totals = np.empty(len(values))
        _weigh(*pairs[1:], fold.rows, weights, starts, values, classes, totals)
        return work(Tallies(pairs.attributes, starts, values, classes, totals))

    numbers = data.schema.numeric_inputs
    listed = column_blocks(numbers[data.is_sparse[numbers]], _SPARSE_COLUMN_CELLS)
    answers = parallel_map(run, fold.get(_pairs_of_inputs))
    return answers + parallel_map(lambda some: work(_sparse_tallies(data, some)), listed)


def run_starts(*keys: Array) -> Rows:
    """The places at which any of these arrays has a new value. NaNs count as one value."""
    is_new = np.arange(len(keys[0])) == 0
    for key in keys:
        is_new[1:] |= (key[1:] != key[:-1]) & ~(np.isnan(key[1:]) & np.isnan(key[:-1]))
    return np.flatnonzero(is_new)


def _sparse_tallies(data: Dataset, inputs: Rows) -> Tallies:
    """From the listed cells. What they leave of each class's weight goes to the column's fill."""
    columns, count = data.sparse_columns(inputs), len(data.schema.target.labels)
    cells, target, all_weights = matrix_of(columns).tocoo(), data.target, data.weights
    classes, weights = target[cells.row], all_weights[cells.row]
    slots, size = cells.col.astype(np.int64) * count + classes, len(inputs) * count

    def unlisted(amounts: Array) -> Array:
        whole = np.bincount(target, amounts, count)
        return np.tile(whole, len(inputs)) - np.bincount(slots, amounts[cells.row], size)

    # Counting the rows keeps a rounding error from passing for a weight.
    weights = np.append(weights, unlisted(all_weights) * (unlisted(all_weights > 0) > 0))
    lines, classes = np.divmod(np.append(slots, np.arange(size)), count)
    values = np.append(cells.data, np.repeat([column.fill for column in columns], count)) + 0.0
    order = np.lexsort((classes, values, lines))
    order = order[weights[order] > 0]
    firsts = run_starts(lines[order], values[order], classes[order])
    kept, totals = order[firsts], np.add.reduceat(weights[order], firsts)
    starts = lines[kept].searchsorted(np.arange(len(inputs) + 1))
    return Tallies(inputs, starts, values[kept], classes[kept].astype(np.int32), totals)


def _weights(data: Dataset) -> Floats:
    return data.weights if data.is_weighted else _UNWEIGHTED


def _pairs_of_inputs(data: Dataset) -> list[_Pairs]:
    numbers = data.schema.numeric_inputs
    with jobs.stage(0, 0):
        return parallel_map(
            lambda some: _pairs(data, some), column_blocks(numbers[~data.is_sparse[numbers]], len(data))
        )


def _pairs(data: Dataset, inputs: Rows) -> _Pairs:
    block = data.block(inputs)
    room = _Pairs(
        inputs,
        np.zeros(len(block) + 1, np.int64),
        np.empty(block.size),
        np.empty(block.size, np.int32),
        np.empty(block.shape, np.int32),
    )
    latest = np.full(len(data.schema.target.labels) + 1, -1, np.int64)
    _number_pairs(block, block.argsort(axis=1), data.target, latest, *room[1:])
    return room._replace(values=room.values[: room.starts[-1]].copy(), classes=room.classes[: room.starts[-1]].copy())


@kernel
def _count(codes: Codes, classes: Codes, rows: Rows, weights: Floats, starts: Rows, table: Floats) -> None:
    for line in range(len(codes)):
        own, lines = codes[line], table[starts[line] : starts[line + 1]]
        for position in range(len(rows)):
            row = np.uint64(rows[position])
            lines[own[row], np.uint32(classes[row])] += weights[position] if len(weights) else 1.0


@kernel
def _number_pairs(
    block: Floats, order: Rows, target: Codes, latest: Rows, starts: Rows, values: Floats, classes: Codes, of_row: Codes
) -> None:
    """Walk each line's rows by rising value. `latest` has each class's last pair, and at its end that of no class."""
    count = first = 0
    for line in range(len(block)):
        for row in order[line]:
            # Adding 0 turns -0 into 0.
            value, code = block[line, row] + 0.0, target[row]
            if count == starts[line] or not (value == values[count - 1] or np.isnan(values[count - 1])):
                first = count
            if latest[code] < first:
                latest[code], values[count], classes[count] = count, value, code
                count += 1
            of_row[line, row] = latest[code] - starts[line]
        starts[line + 1] = count


@kernel
def _weigh(
    starts: Rows, values: Floats, classes: Codes, of_row: Codes, rows: Rows, weights: Floats,
    kept_starts: Rows, kept_values: Floats, kept_classes: Codes, totals: Floats,
) -> None:  # fmt: skip
    kept, kept_starts[0] = np.uint64(0), 0
    for line in range(len(of_row)):
        own, numbers = totals[starts[line] : starts[line + 1]], of_row[line]
        for pair in range(len(own)):
            own[pair] = 0.0
        for position in range(len(rows)):
            own[np.uint32(numbers[np.uint64(rows[position])])] += weights[position] if len(weights) else 1.0
        for pair in range(np.uint64(starts[line]), np.uint64(starts[line + 1])):
            total = totals[pair]
            kept_values[kept], kept_classes[kept], totals[kept] = values[pair], classes[pair], total
            kept += np.uint64(total > 0)
        kept_starts[line + 1] = kept
