"""How much weight each value of each input has in each class. Numbers are sorted once for all folds.

Every row must have a class. Many inputs lie end to end in the same arrays, so that wide data takes few calls.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from galaxy_gui.algorithms.encoding import label_counts
from galaxy_gui.core import jobs, memory
from galaxy_gui.core.arrays import Codes, Floats, Rows, frozen
from galaxy_gui.core.compiled import entry_point
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.parallel import column_blocks, parallel_map

Answer = TypeVar("Answer")
# A part of the data smaller than this is quicker to sort anew than to read through the whole.
_SMALLEST_SHARE = 0.2
_LAST_KEY = 2**63 - 1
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
    shape, (whole, rows) = (int(starts[-1]), len(data.schema.target.labels)), data.origin
    memory.require(8 * shape[0] * shape[1])
    table, weights = np.zeros(shape), _weights(data)

    def count(places: Rows) -> None:
        _count(data.whole_block(inputs[places]), whole.target, rows, weights, starts[places[0] :], table)

    if len(inputs):
        parallel_map(count, column_blocks(np.arange(len(inputs)), len(whole)))
    return LabelTables(starts, table)


def each_tallies(work: Callable[[Tallies], Answer], data: Dataset) -> list[Answer]:
    """An answer for each batch of the numeric inputs."""
    whole, rows = (data if len(data) >= _SMALLEST_SHARE * len(data.whole) else data.replace()).origin
    weights = _weights(data)

    def run(pairs: _Pairs) -> Answer:
        starts, values, classes = map(np.empty_like, (pairs.starts, pairs.values, pairs.classes))
        totals = np.empty(len(values))
        _weigh(*pairs[1:], rows, weights, starts, values, classes, totals)
        return work(Tallies(pairs.attributes, starts, values, classes, totals))

    return parallel_map(run, whole.derived(_pairs_of_inputs))


def _weights(data: Dataset) -> Floats:
    return data.weights if data.is_weighted else _UNWEIGHTED


def _pairs_of_inputs(data: Dataset) -> list[_Pairs]:
    with jobs.stage(0, 0):
        return parallel_map(lambda some: _pairs(data, some), column_blocks(data.schema.numeric_inputs, len(data)))


def _pairs(data: Dataset, inputs: Rows) -> _Pairs:
    block, target = data.block(inputs), data.target
    of_row, kinds = (np.empty(block.shape, np.int32) for _ in range(2))
    keys, counts = np.empty(block.shape, np.int64), np.empty(len(block), np.int64)
    slots = np.empty(1 << (2 * len(data) - 1).bit_length(), np.int32)
    _number_pairs(block.view(np.int64), target, slots, of_row, kinds, keys, counts)
    order, starts = keys[:, : counts.max()].argsort(axis=1), np.append(0, np.cumsum(counts))
    pairs = _Pairs(inputs, starts, np.empty(starts[-1]), np.empty(starts[-1], np.int32), of_row)
    _put_in_order(keys, kinds, order, slots, starts, pairs.values.view(np.int64), pairs.classes, of_row)
    return pairs


@entry_point
def _count(codes: Codes, classes: Codes, rows: Rows, weights: Floats, starts: Rows, table: Floats) -> None:
    for line in range(len(codes)):
        own, lines = codes[line], table[starts[line] : starts[line + 1]]
        for position in range(len(rows)):
            row = np.uint64(rows[position])
            lines[own[row], np.uint32(classes[row])] += weights[position] if len(weights) else 1.0


@entry_point
def _number_pairs(
    bits: Rows, classes: Codes, slots: Codes, of_row: Codes, kinds: Codes, keys: Rows, counts: Rows
) -> None:
    """Number each row's pair as first met, and note each pair's class and its value's key. Only those need sorting."""
    for line in range(len(bits)):
        own_keys, own_kinds, count = keys[line], kinds[line], 0
        for each in range(len(slots)):
            slots[each] = -1
        for row, kind in enumerate(classes):
            # Keys are in the values' order. Those of 0 and -0 are equal, as are those of all NaNs.
            size = bits[line, row] & _LAST_KEY
            key = _LAST_KEY if size > 0x7FF << 52 else size if bits[line, row] >= 0 else -size
            mixed = np.uint64(key ^ (key >> 32)) + np.uint64(kind + 1) * np.uint64(0x632BE59BD9B4E019)
            slot = np.int64((mixed * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)) & (len(slots) - 1)
            while slots[slot] >= 0 and (own_keys[slots[slot]] != key or own_kinds[slots[slot]] != kind):
                slot = (slot + 1) & (len(slots) - 1)
            if slots[slot] < 0:
                slots[slot], own_keys[count], own_kinds[count] = count, key, kind
                count += 1
            of_row[line, row] = slots[slot]
        counts[line] = count
        for unused in range(count, len(classes) if len(bits) > 1 else 0):
            own_keys[unused] = _LAST_KEY


@entry_point
def _put_in_order(
    keys: Rows, kinds: Codes, order: Rows, places: Codes, starts: Rows, bits: Rows, classes: Codes, of_row: Codes
) -> None:
    for line in range(len(keys)):
        place = starts[line]
        for pair in order[line]:
            if pair < starts[line + 1] - starts[line]:
                key = keys[line, pair]
                bits[place] = key if key >= 0 else -key | ~_LAST_KEY
                places[pair], classes[place] = place - starts[line], kinds[line, pair]
                place += 1
        for row in range(of_row.shape[1]):
            of_row[line, row] = places[np.uint32(of_row[line, row])]


@entry_point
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
