"""Conditions on the training rows."""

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

    def meeting(self, condition: Condition, rows: Rows) -> Rows:
        met = np.empty_like(rows)
        return met[: keep_met(self.ranks[condition.line], condition.low, condition.high, rows, met)]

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
def keep_met(ranks: Codes, low: int, high: int, rows: Rows, met: Rows) -> int:
    """Put the rows whose rank is from `low` to `high` in `met`, which may hold `rows`. Gives their number."""
    count = 0
    for row in rows:
        rank, met[np.uint64(count)] = ranks[np.uint64(row)], row
        count += (rank >= low) & (rank <= high)
    return count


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
