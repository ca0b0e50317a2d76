"""One rule of RIPPER's: grown on some rows by the gain of each condition, and cut short on the others."""

import math
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.rules.conditions import NO_END, Candidate, Condition, RankedRows, keep_met
from galaxy_gui.algorithms.distances.lanes import lowest_bit
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Mask, Rows

TOLERANCE = 1e-6
NO_CONDITIONS = np.empty((0, 3), np.int64)
_LN2 = math.log(2)


class Growth(NamedTuple):
    """One round of a rule's growth: the weights that it covered, and each line's gain, low, high, right and covered."""

    right: float
    covered: float
    table: Floats

    def candidate(self, line: int) -> Candidate:
        gain, low, high, right, covered = self.table[line].tolist()
        return Candidate(Condition(line, int(low), int(high)), gain, right, covered)


class Rule(NamedTuple):
    """The first `size` conditions of `grown`. `covers` marks the training rows that meet them.

    The rest tells how it came about. The last conditions of `grown` came from the `rounds`. `pruning` has a line for
    each start of `grown`, from the empty one up: its worth on the pruning rows, and the weights that it covers there.
    """

    label: int
    size: int
    covers: Mask
    grown: Rows = NO_CONDITIONS
    tables: Floats = np.empty(0)
    totals: Floats = np.empty(0)
    pruning: Floats = np.empty(0)
    is_rival: bool = False

    def conditions(self, size: int | None = None) -> list[Condition]:
        """The first so many that were grown, or all."""
        return list(map(Condition._make, self.grown[:size].tolist()))

    @property
    def rounds(self) -> list[Growth]:
        return list(map(Growth, *self.totals.T.tolist(), self.tables))

    @property
    def needed(self) -> list[Condition]:
        """The conditions without those that a later, narrower one makes idle."""
        conditions = self.conditions(self.size)
        last = {(each.line, each.high == NO_END): each for each in conditions}
        return [each for each in conditions if each in last.values()]


class RuleGrower:
    """For one class. `amounts` has each row's weight if it is of the class, or else 0; and then its weight."""

    def __init__(self, table: RankedRows, label: int, min_weight: float) -> None:
        self._table, self._label, self._min_weight, self._room = table, label, float(min_weight), 8
        self.amounts = np.column_stack([table.weights * (table.data.target == label), table.weights])
        words = int(table.sizes.max(initial=0)) // 64 + 1
        self._scratch = np.zeros((64 * words, 2)), np.zeros(words, np.int64), np.empty((64 * words, 5))

    def made(self, start: Rows, growing: Rows, pruning: Rows, is_rival: bool = False) -> Rule:
        """The rule that begins with the conditions of `start`."""
        table, first, rounds = self._table, len(start), -1
        while rounds < 0:
            grown, worths = np.empty((first + self._room, 3), np.int64), np.empty((first + self._room + 1, 3))
            tables, totals = np.empty((self._room, len(table.ranks), 5)), np.empty((self._room, 2))
            grown[:first], covers = start, np.empty(len(self.amounts), bool)
            given = table.ranks, table.sizes, table.coded, self.amounts, growing, pruning, self._min_weight, is_rival
            rounds, size = _make(*given, *self._scratch, grown, tables, totals, worths, covers, jobs.stop_flag())
            jobs.checkpoint()
            self._room *= 2 if rounds < 0 else 1
        grown, worths = grown[: first + rounds], worths[: first + rounds + 1 if len(pruning) else 0]
        return Rule(self._label, size, covers, grown, tables[:rounds].copy(), totals[:rounds], worths, is_rival)


@kernel
def _make(
    ranks: Codes, sizes: Rows, coded: Mask, amounts: Floats, growing: Rows, pruning: Rows, min_weight: float,
    is_rival: bool, bins: Floats, used: Rows, ends: Floats, grown: Rows, tables: Floats, totals: Floats, worths: Floats,
    covers: Mask, stop: Array,
) -> tuple[int, int]:  # fmt: skip
    """The number of rounds, or -1 if `tables` has too little room; and the number of conditions that are kept."""
    first, rounds, spare = len(grown) - len(tables), 0, np.empty(max(len(growing), len(pruning)), np.int64)
    for place in range(first):
        growing = spare[: keep_met(ranks[grown[place, 0]], grown[place, 1], grown[place, 2], growing, spare)]
    right, covered = _totals(growing, amounts)
    while len(ranks):
        accuracy = (right + 1) / (covered + 1)
        if accuracy >= 1 - TOLERANCE:
            break
        if rounds == len(tables):
            return -1, 0
        table, line, totals[rounds, 0], totals[rounds, 1] = tables[rounds], 0, right, covered
        _best_by_gain(ranks, sizes, coded, growing, amounts, accuracy, bins, used, ends, table, stop)
        for other in range(len(table)):
            line = other if table[other, 0] > table[line, 0] else line
        low, high, right, covered = int(table[line, 1]), int(table[line, 2]), table[line, 3], table[line, 4]
        count = keep_met(ranks[line], low, high, growing, spare)
        if stop[0] or table[line, 0] <= 0 or right < min_weight - TOLERANCE or count == len(growing):
            break
        grown[first + rounds, 0], grown[first + rounds, 1], grown[first + rounds, 2] = line, low, high
        growing, rounds = spare[:count], rounds + 1
    size = first + rounds
    if len(pruning):
        size = _best_size(ranks, amounts, grown[:size], pruning, is_rival, spare, worths)
    for row in range(len(covers)):
        covers[row] = True
    for place in range(size):
        own, low, high = ranks[grown[place, 0]], grown[place, 1], grown[place, 2]
        for row in range(len(covers)):
            covers[row] &= (own[row] >= low) & (own[row] <= high)
    return rounds, size


@kernel
def _best_size(
    ranks: Codes, amounts: Floats, grown: Rows, rows: Rows, is_rival: bool, spare: Rows, worths: Floats
) -> int:
    """A new rule is worth its accuracy on the rows that it covers, and a rival its accuracy on all rows."""
    (positives, total), best = _totals(rows, amounts), 0
    worths[0, 0], worths[0, 1], worths[0, 2] = (positives + 1) / (total + 2), positives, total
    for place in range(len(grown)):
        rows = spare[: keep_met(ranks[grown[place, 0]], grown[place, 1], grown[place, 2], rows, spare)]
        right, covered = _totals(rows, amounts)
        worth = (right + (total - positives - (covered - right))) / total if is_rival else (right + 1) / (covered + 2)
        worths[place + 1, 0], worths[place + 1, 1], worths[place + 1, 2] = worth, right, covered
        best = place + 1 if worth > worths[best, 0] else best
    return best


@kernel
def _totals(rows: Rows, amounts: Floats) -> tuple[float, float]:
    right = covered = 0.0
    for row in rows:
        right, covered = right + amounts[np.uint64(row), 0], covered + amounts[np.uint64(row), 1]
    return right, covered


@kernel(inline="always")
def _gain(right: float, covered: float, accuracy: float, best: float) -> float:
    """That of a condition, or 0 if it is surely below the `best`."""
    new, old = right + 1, accuracy * (covered + 1)
    # As ln x ≤ (x - 1) / √x, this spares most of the logarithms.
    if right * right * (new - old) * abs(new - old) <= (best * _LN2) ** 2 * new * old * (1 - 1e-6):
        return 0.0
    return right * (math.log(new / (covered + 1)) / _LN2 - math.log(accuracy) / _LN2)


@kernel
def _best_by_gain(
    ranks: Codes, sizes: Rows, coded: Mask, rows: Rows, amounts: Floats, accuracy: float, bins: Floats, used: Rows,
    ends: Floats, best: Floats, stop: Array,
) -> None:  # fmt: skip
    """Fill in each line's condition that gains most over a rule of this `accuracy`.

    `used` has a bit for each rank that a row has. A line of `ends` gets a rank, its totals, and those of lower ranks.
    """
    for line in range(0 if stop[0] else len(ranks)):
        for place in range(len(rows)):
            row = np.uint64(rows[place])
            at = np.uint32(ranks[line, row])
            bins[at, 0] += amounts[row, 0]
            bins[at, 1] += amounts[row, 1]
            used[np.uint32(at >> 6)] |= 1 << np.int64(at & 63)
        bins[0, 0] = bins[0, 1] = all_right = all_covered = 0.0
        # A condition can be best only if it ends at a value that some row of the class has.
        count = 0
        for word in range(sizes[line] // 64 + 1):
            bits, used[word] = used[word], 0
            while bits:
                rank, end, bits = np.uint64(64 * word + lowest_bit(bits)), np.uint64(count), bits & (bits - 1)
                right, covered = bins[rank, 0], bins[rank, 1]
                bins[rank, 0] = bins[rank, 1] = 0
                ends[end, 0], ends[end, 1], ends[end, 2] = np.int64(rank), right, covered
                ends[end, 3], ends[end, 4] = all_right, all_covered
                count, all_right, all_covered = count + (right > 0), all_right + right, all_covered + covered
        found = (0.0, 0.0, 0.0, 0.0, 0.0)
        # A few conditions from along the line set a mark that most others are quickly seen to miss.
        mark = 0.0
        for place in range(count // 8, 0 if coded[line] or count < 16 else count, count // 4 + 1):
            mark = max(mark, _gain(all_right - ends[place, 3], all_covered - ends[place, 4], accuracy, mark))
            mark = max(mark, _gain(ends[place, 1] + ends[place, 3], ends[place, 2] + ends[place, 4], accuracy, mark))
        for place in range(count):
            level, right, covered = ends[place, 0], ends[place, 1], ends[place, 2]
            low = level
            if not coded[line]:
                above_right, above = all_right - ends[place, 3], all_covered - ends[place, 4]
                gain = _gain(above_right, above, accuracy, mark)
                if gain > found[0]:
                    found, mark = (gain, level, float(NO_END), above_right, above), max(gain, mark)
                low, right, covered = 1.0, right + ends[place, 3], covered + ends[place, 4]
            gain = _gain(right, covered, accuracy, mark)
            if gain > found[0]:
                found, mark = (gain, low, level, right, covered), max(gain, mark)
        best[line, 0], best[line, 1], best[line, 2], best[line, 3], best[line, 4] = found
        if stop[0]:
            return
