"""How much weight each value of each input has in each class. Rows are sorted once for all folds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Array, Codes, Floats, Rows, frozen
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.dataset import Dataset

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
class _Pairs:
    values: Floats
    classes: Codes
    of_row: Codes


def tallies(data: Dataset) -> Iterator[Tally]:
    """One for each input. Every row must have a class."""
    whole, rows = (data if len(data) >= _SMALLEST_SHARE * len(data.whole) else data.replace()).origin
    weights = data.weights if data.is_weighted else frozen((), np.float64)
    shared = whole.derived(_pairs_of_inputs)
    for position, (index, pairs) in enumerate(shared.items()):
        jobs.checkpoint(position / len(shared))
        yield Tally(index, *_weigh(pairs.values, pairs.classes, pairs.of_row, rows, weights))


def _pairs_of_inputs(data: Dataset) -> dict[int, _Pairs]:
    found, target = {}, data.target
    for index in data.schema.inputs:
        jobs.checkpoint()
        column = data.column(index)
        # Adding 0 turns -0.0 into 0.0, so that equal values have equal bits.
        values = np.where(column < 0, np.nan, column) if data.schema[index].is_coded else column + 0.0
        of_row, firsts = _number_pairs(values.view(np.uint64), target)
        order = np.argsort(values[firsts])
        _renumber(of_row, order)
        firsts = firsts[order]
        found[index] = _Pairs(values[firsts], target[firsts], of_row)
    return found


@kernel
def _number_pairs(bits: Array, classes: Codes) -> tuple[Codes, Rows]:
    """Each row's pair, numbered as first met, and each pair's first row. Only the pairs then need sorting."""
    power = 1
    while 1 << power < 2 * len(bits):
        power += 1
    slots = np.zeros(1 << power, np.int32)
    of_row, firsts, count = np.empty(len(bits), np.int32), np.empty(len(bits), np.int64), 0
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
    return of_row, firsts[:count]


@kernel
def _renumber(of_row: Codes, order: Rows) -> None:
    places = np.empty(len(order), np.int32)
    for place in range(len(order)):
        places[order[place]] = place
    for row in range(len(of_row)):
        of_row[row] = places[of_row[row]]


@kernel
def _weigh(values: Floats, classes: Codes, of_row: Codes, rows: Rows, weights: Floats) -> tuple[Floats, Codes, Floats]:
    totals = np.zeros(len(values))
    for position in range(len(rows)):
        totals[np.uint32(of_row[np.uint64(rows[position])])] += weights[position] if len(weights) else 1.0
    kept_values, kept_classes, kept = np.empty(len(values)), np.empty(len(values), np.int32), 0
    for pair in range(len(values)):
        kept_values[kept], kept_classes[kept], totals[kept] = values[pair], classes[pair], totals[pair]
        kept += totals[pair] > 0
    return kept_values[:kept], kept_classes[:kept], totals[:kept]


@kernel
def _spread(values: Floats, classes: Codes, weights: Floats, table: Floats) -> None:
    for pair in range(len(values)):
        table[-1 if np.isnan(values[pair]) else int(values[pair]), classes[pair]] += weights[pair]
