"""Conditions on the training rows, and the counting that chooses among them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.rules.paths import Test
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Mask, Rows
from galaxy_gui.core.data.fold_cache import FoldCache
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime import memory

# The `high` of a condition that a number be at least some value.
NO_END = 2**31 - 1
_LN2 = math.log(2)
# A scan passes over 2 ** _RUN_BITS ranks at once where no row has any of them.
_RUN_BITS = 4


class Condition(NamedTuple):
    """A row meets it if its rank on a line of `RankedRows` is from `low` to `high`."""

    line: int
    low: int
    high: int


class Candidate(NamedTuple):
    """A condition with its merit, and the weight of the rows that meet it: those of the rule's class, and all."""

    condition: Condition
    merit: float
    right: float
    covered: float


class RankedRows:
    """Training rows with a line of `ranks` for each input: a value's place in `levels`, from 1, or 0 for a gap.

    A label's level is its code. Folds share the levels of all rows, but a condition ends only at a training value.
    """

    def __init__(self, data: Dataset) -> None:
        fold = FoldCache.of(data)
        ranks, self.levels = fold.get(_ranked)
        self.data, self.ranks, self.weights = data, ranks.take(fold.rows, axis=1), data.weights
        self.inputs = np.array(data.schema.inputs, np.int64)
        self.coded = data.schema.coded[self.inputs]
        self.sizes = np.array([len(levels) for levels in self.levels], np.int64)
        self._starts = self.sizes.cumsum() - self.sizes
        runs = (int(self.sizes.max(initial=0)) >> _RUN_BITS) + 1
        self._scratch = np.zeros((runs << _RUN_BITS, 2)), np.zeros(runs, bool), np.empty((runs << _RUN_BITS, 5))

    def meeting(self, condition: Condition, rows: Rows) -> Rows:
        met = np.empty_like(rows)
        return met[: _keep(self.ranks[condition.line], condition.low, condition.high, rows, met)]

    def covers(self, conditions: Sequence[Condition]) -> Mask:
        """The rows that meet them all."""
        rows, covers = np.arange(len(self.weights)), np.zeros(len(self.weights), bool)
        for condition in conditions:
            rows = self.meeting(condition, rows)
        covers[rows] = True
        return covers

    def test(self, condition: Condition) -> Test:
        """The condition as a rule list holds it. A missing value fails it."""
        line, low, high = condition
        attribute, levels = int(self.inputs[line]), self.levels[line]
        if self.coded[line]:
            return Test(attribute, np.nan, branch=1, missing=0, labels=(low - 1,))
        if high == NO_END:
            return Test(attribute, math.nextafter(levels[low - 1], -math.inf), branch=1, missing=0)
        return Test(attribute, levels[high - 1], branch=0, missing=1)

    def label_totals(self, lines: Rows, rows: Rows, is_right: Mask) -> Floats:
        """By label, end to end, the weight of the right rows and that of all. The lines to count must have no gaps."""
        totals = np.zeros((2, self.sizes.sum()))
        _add_labels(self.ranks, self._starts, lines, rows, is_right, self.weights, totals, jobs.stop_flag())
        jobs.checkpoint()
        return totals

    def label_condition(self, place: int) -> Condition:
        """That a row has the label at this place of `label_totals`."""
        line = int(self._starts.searchsorted(place, side="right")) - 1
        rank = place - int(self._starts[line]) + 1
        return Condition(line, rank, rank)

    def best_by_gain(self, rows: Rows, amounts: Floats, accuracy: float) -> Floats:
        """For each line, the condition that gains most over a rule of this `accuracy`: gain, low, high, right, covered.

        `amounts` has each row's weight if it is of the rule's class, or else 0; and then its weight in any case.
        """
        best, scratch = np.zeros((len(self.ranks), 5)), self._scratch
        _best_by_gain(self.ranks, self.sizes, self.coded, rows, amounts, accuracy, *scratch, best, jobs.stop_flag())
        jobs.checkpoint()
        return best


def _ranked(data: Dataset) -> tuple[Codes, list[Floats]]:
    memory.require(8 * len(data) * len(data.schema.inputs))
    ranks, levels = np.empty((len(data.schema.inputs), len(data)), np.int32), []
    for line, index in enumerate(data.schema.inputs):
        jobs.checkpoint()
        codes = column = data.column(index)
        distinct = np.arange(float(len(data.schema[index].labels)))
        if not data.schema.coded[index]:
            distinct, codes = np.unique(column, return_inverse=True)
            distinct, codes = distinct[~np.isnan(distinct)], np.where(np.isnan(column), -1, codes)
        ranks[line] = codes + 1
        levels.append(distinct)
    return ranks, levels


@kernel
def _keep(ranks: Codes, low: int, high: int, rows: Rows, met: Rows) -> int:
    count = 0
    for row in rows:
        rank, met[np.uint64(count)] = ranks[np.uint64(row)], row
        count += (rank >= low) & (rank <= high)
    return count


@kernel
def amount_totals(rows: Rows, amounts: Floats) -> tuple[float, float]:
    right = covered = 0.0
    for row in rows:
        right, covered = right + amounts[np.uint64(row), 0], covered + amounts[np.uint64(row), 1]
    return right, covered


@kernel
def _add_labels(
    ranks: Codes, starts: Rows, lines: Rows, rows: Rows, is_right: Mask, weights: Floats, totals: Floats, stop: Array
) -> None:
    for line in lines:
        if stop[0]:
            return
        for place in range(len(rows)):
            row = rows[place]
            cell = starts[line] + ranks[line, row] - 1
            totals[0, cell] += weights[row] * is_right[place]
            totals[1, cell] += weights[row]


@kernel(inline="always")
def _gain(right: float, covered: float, accuracy: float, best: float) -> float:
    """That of a condition, or 0 if it is surely below the `best`."""
    new, old = right + 1, accuracy * (covered + 1)
    # As ln x ≤ (x - 1) / √x, this spares most of the logarithms.
    if new <= old or (right * (new - old)) ** 2 < (best * _LN2) ** 2 * new * old * (1 - 1e-6):
        return 0.0
    return right * (math.log(new / (covered + 1)) / _LN2 - math.log(accuracy) / _LN2)


@kernel
def _best_by_gain(
    ranks: Codes,
    sizes: Rows,
    coded: Mask,
    rows: Rows,
    amounts: Floats,
    accuracy: float,
    bins: Floats,
    is_used: Mask,
    ends: Floats,
    best: Floats,
    stop: Array,
) -> None:
    """A line of `ends` gets a rank, its two totals, and the totals of the ranks below it."""
    for line in range(len(ranks)):
        if stop[0]:
            return
        for place in range(len(rows)):
            row = np.uint64(rows[place])
            at = np.uint32(ranks[line, row])
            bins[at, 0] += amounts[row, 0]
            bins[at, 1] += amounts[row, 1]
            is_used[at >> _RUN_BITS] = True
        bins[0, 0] = bins[0, 1] = all_right = all_covered = 0.0
        # A condition can be best only if it ends at a value that some row of the class has.
        count = 0
        for run in range((sizes[line] >> _RUN_BITS) + 1):
            if is_used[run]:
                is_used[run] = False
                for offset in range(1 << _RUN_BITS):
                    rank, end = np.uint64(run << _RUN_BITS | offset), np.uint64(count)
                    right, covered = bins[rank, 0], bins[rank, 1]
                    bins[rank, 0] = bins[rank, 1] = 0
                    ends[end, 0], ends[end, 1], ends[end, 2] = rank, right, covered
                    ends[end, 3], ends[end, 4] = all_right, all_covered
                    count, all_right, all_covered = count + (right > 0), all_right + right, all_covered + covered
        found = (0.0, 0.0, 0.0, 0.0, 0.0)
        for place in range(count):
            level, right, covered = ends[place, 0], ends[place, 1], ends[place, 2]
            low = level
            if not coded[line]:
                above_right, above = all_right - ends[place, 3], all_covered - ends[place, 4]
                gain = _gain(above_right, above, accuracy, found[0])
                if gain > found[0]:
                    found = (gain, level, float(NO_END), above_right, above)
                low, right, covered = 1.0, right + ends[place, 3], covered + ends[place, 4]
            gain = _gain(right, covered, accuracy, found[0])
            if gain > found[0]:
                found = (gain, low, level, right, covered)
        best[line, 0], best[line, 1], best[line, 2], best[line, 3], best[line, 4] = found


@kernel
def tally_first_met(covers: Mask, rows: Rows, amounts: Floats, totals: Floats) -> None:
    """Add each row's two `amounts` to the `totals` of the first rule that covers it, or else to the last totals."""
    for row in rows:
        rule = 0
        while rule < len(covers) and not covers[np.uint64(rule), np.uint64(row)]:
            rule += 1
        totals[rule, 0] += amounts[np.uint64(row), 0]
        totals[rule, 1] += amounts[np.uint64(row), 1]
