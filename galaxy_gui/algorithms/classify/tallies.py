"""How much weight each value of each input has in each class. Rows are sorted once for all folds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Array, Codes, Floats, Rows, frozen
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.parallel import column_blocks, parallel_map

Answer = TypeVar("Answer")
# A part of the data smaller than this is quicker to sort anew than to read through the whole.
_SMALLEST_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Tally:
    """One entry for each pair of a value and a class that has any weight, by rising value.

    Labels are given as their codes. Missing values are NaN, and come last.
    """

    attribute: int
    values: Floats
    classes: Codes
    weights: Floats

    def table(self, labels: int, class_count: int) -> Floats:
        """For an attribute with labels: weights by [label, class], with a last row for missing values."""
        table = np.zeros((labels + 1, class_count))
        _spread(self.values, self.classes, self.weights, table)
        return table


@dataclass(frozen=True, eq=False)
class Tallies:
    """Those of several inputs end to end, so that wide data takes few calls. Each begins at its place in `starts`."""

    attributes: Sequence[int]
    starts: Rows
    values: Floats
    classes: Codes
    weights: Floats

    def __iter__(self) -> Iterator[Tally]:
        return map(self.at, range(len(self.attributes)))

    def at(self, place: int) -> Tally:
        own = slice(self.starts[place], self.starts[place + 1])
        return Tally(self.attributes[place], self.values[own], self.classes[own], self.weights[own])


class _Pairs(NamedTuple):
    """Of several inputs, end to end. `of_row` is indexed [input, row], and counts from the input's own start."""

    starts: Rows
    values: Floats
    classes: Codes
    of_row: Codes


def each_tallies(work: Callable[[Tallies], Sequence[Answer]], data: Dataset) -> list[Answer]:
    """`work` gives an answer for each input of a batch. Every row must have a class."""
    whole, rows = (data if len(data) >= _SMALLEST_SHARE * len(data.whole) else data.replace()).origin
    weights = data.weights if data.is_weighted else frozen((), np.float64)

    def run(batch: tuple[Sequence[int], _Pairs]) -> Sequence[Answer]:
        return work(Tallies(batch[0], *_weigh(*batch[1], rows, weights)))

    return list(chain.from_iterable(parallel_map(run, whole.derived(_pairs_of_inputs))))


def _pairs_of_inputs(data: Dataset) -> list[tuple[Sequence[int], _Pairs]]:
    with jobs.stage(0, 0):
        return parallel_map(lambda some: (some, _pairs(data, some)), column_blocks(data.schema.inputs, len(data)))


def _pairs(data: Dataset, inputs: Sequence[int]) -> _Pairs:
    values, classes, target = [], [], data.target
    of_row = np.empty((len(inputs), len(data)), np.int32)
    for index, numbers in zip(inputs, of_row, strict=True):
        column = data.column(index)
        # Adding 0 turns -0.0 into 0.0, so that equal values have equal bits.
        column = np.where(column < 0, np.nan, column) if data.schema[index].is_coded else column + 0.0
        firsts = _number_pairs(column.view(np.uint64), target, numbers)
        order = column[firsts].argsort()
        _renumber(numbers, order)
        firsts = firsts[order]
        values.append(column[firsts])
        classes.append(target[firsts])
    starts = np.cumsum([0, *map(len, values)], dtype=np.int64)
    return _Pairs(starts, np.concatenate(values), np.concatenate(classes), of_row)


@kernel
def _number_pairs(bits: Array, classes: Codes, of_row: Codes) -> Rows:
    """Number each row's pair as first met, and give each pair's first row. Only the pairs then need sorting."""
    power = 1
    while 1 << power < 2 * len(bits):
        power += 1
    slots = np.zeros(1 << power, np.int32)
    firsts, count = np.empty(len(bits), np.int64), 0
    for row in range(len(bits)):
        mixed = (bits[row] ^ (bits[row] >> np.uint64(32))) + np.uint64(classes[row] + 1) * np.uint64(0x632BE59BD9B4E019)
        slot = np.int64((mixed * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - power))
        while slots[slot]:
            first = firsts[slots[slot] - 1]
            if bits[first] == bits[row] and classes[first] == classes[row]:
                break
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            firsts[count] = row
            count += 1
            slots[slot] = count
        of_row[row] = slots[slot] - 1
    return firsts[:count]


@kernel
def _renumber(of_row: Codes, order: Rows) -> None:
    places = np.empty(len(order), np.int32)
    for place in range(len(order)):
        places[order[place]] = place
    for row in range(len(of_row)):
        of_row[row] = places[of_row[row]]


@kernel
def _weigh(
    starts: Rows, values: Floats, classes: Codes, of_row: Codes, rows: Rows, weights: Floats
) -> tuple[Rows, Floats, Codes, Floats]:
    totals, kept_starts = np.zeros(len(values)), np.zeros(len(starts), np.int64)
    kept_values, kept_classes, kept = np.empty(len(values)), np.empty(len(values), np.int32), 0
    for place in range(len(of_row)):
        own, numbers = totals[starts[place] :], of_row[place]
        for position in range(len(rows)):
            own[np.uint32(numbers[np.uint64(rows[position])])] += weights[position] if len(weights) else 1.0
        for pair in range(starts[place], starts[place + 1]):
            kept_values[kept], kept_classes[kept], totals[kept] = values[pair], classes[pair], totals[pair]
            kept += totals[pair] > 0
        kept_starts[place + 1] = kept
    return kept_starts, kept_values, kept_classes, totals


@kernel
def _spread(values: Floats, classes: Codes, weights: Floats, table: Floats) -> None:
    for pair in range(len(values)):
        table[-1 if np.isnan(values[pair]) else int(values[pair]), classes[pair]] += weights[pair]
