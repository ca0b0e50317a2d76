"""Rules from frequent itemsets, and their measures."""

import math
from dataclasses import dataclass, field
from threading import Lock

import numpy as np

from galaxy_gui.algorithms.associate.budget import Budget, Overflow
from galaxy_gui.algorithms.associate.itemsets import Lattice
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Mask, Rows
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.parallel import blocks, parallel_map

MEASURES = ("support", "confidence", "lift", "leverage", "conviction", "smoothed-conviction", "information")
_SUPPORT, _CONFIDENCE, _LIFT, _LEVERAGE, _CONVICTION, _SMOOTHED_CONVICTION, _INFORMATION = range(len(MEASURES))
SIDES = ("either", "if", "then")
_EITHER, _IF, _THEN = range(len(SIDES))
_TRIALS_PER_BLOCK = 2**20
# The columns of a table of rules, each a position in the lattice.
WHOLE, CONDITION, CONCLUSION = range(3)


@dataclass(frozen=True, kw_only=True, eq=False)
class Criteria:
    """A rule needs an item of each mask in `required` on `side`, and may conclude only `concludable` items."""

    measure: str = "confidence"
    min_score: float = -math.inf
    min_confidence: float = 0.0
    min_lift: float = 0.0
    min_items: int = 2
    max_if: int | None = None
    max_then: int | None = None
    required: list[Mask] = field(default_factory=list)
    side: str = "either"
    concludable: Mask | None = None


def best_rules(lattice: Lattice, criteria: Criteria, most: int | None, budget: Budget) -> Codes:
    """A line a rule: by score, then by support, then in the order of the itemsets."""
    ranking = _Ranking(lattice, criteria, most, budget)
    tasks = [
        (size, part)
        for size in range(max(criteria.min_items, 2), lattice.size + 1)
        for part in blocks(lattice.starts[size + 1] - lattice.starts[size], max(1, _TRIALS_PER_BLOCK >> size))
    ]
    parallel_map(lambda task: ranking.offer(*task), tasks)
    return ranking.best()[0]


def first_rules(lattice: Lattice, most: int) -> Codes:
    """Every way to split the first itemsets, whatever the thresholds, until there are about `most`."""
    source, parts = _Source(lattice, Criteria()), [np.empty((0, 3), np.int32)]
    for size in range(2, lattice.size + 1):
        sets = min(lattice.starts[size + 1] - lattice.starts[size], (most - sum(map(len, parts))) // (2**size - 2))
        parts.append(source.rules(size, slice(0, sets), (-math.inf, 0))[0])
    table = np.concatenate(parts)
    return table[np.lexsort((table[:, CONCLUSION], table[:, WHOLE]))]


def measured(lattice: Lattice, table: Codes, measure: str) -> Floats:
    """Conviction is infinite for a rule that always holds, and undefined if its conclusion is in every row."""
    sizes = np.searchsorted(lattice.starts, table[:, WHOLE], side="right") - 1
    scores = np.empty(len(table))
    _measure_all(MEASURES.index(measure), lattice.counts, np.ascontiguousarray(table), sizes, scores)
    return scores


class _Source:
    def __init__(self, lattice: Lattice, criteria: Criteria) -> None:
        self._lattice, self._criteria = lattice, criteria
        self._marks = np.zeros(len(lattice.items), np.int64)
        for bit, mask in enumerate(criteria.required):
            self._marks[mask] |= 1 << bit
        self._concludable = np.ones(len(lattice.items), bool) if criteria.concludable is None else criteria.concludable

    def rules(self, size: int, part: slice, floor: tuple[float, int]) -> tuple[Codes, Floats, int]:
        """The rules of these sets whose score and count reach `floor`, their scores, and the number tried."""
        lattice, criteria = self._lattice, self._criteria
        max_then = min(criteria.max_then or size, size - 1)
        room = (part.stop - part.start) * sum(math.comb(size, items) for items in range(1, max_then + 1))
        table, scores = np.empty((room, 3), np.int32), np.empty(room)
        origins = np.array(lattice.link_starts[:-1]) - np.array(lattice.starts[:-1]) * np.arange(lattice.size + 1)
        min_confidence = max(criteria.min_confidence, floor[0] if criteria.measure == "confidence" else 0.0)
        found, trials = _split(
            (lattice.parents, lattice.lasts, lattice.counts, lattice.children, lattice.links),
            origins,
            (size, lattice.starts[size] + part.start, lattice.starts[size] + part.stop),
            (size - min(criteria.max_if or size, size - 1), max_then),
            (self._marks, (1 << len(criteria.required)) - 1, SIDES.index(criteria.side), self._concludable),
            (min_confidence, criteria.min_lift, MEASURES.index(criteria.measure), *floor),
            table,
            scores,
        )
        return table[:found].copy(), scores[:found].copy(), trials


class _Ranking:
    """Keeps the best rules offered so far. Once it has enough, the worst of them is the floor for the rest."""

    def __init__(self, lattice: Lattice, criteria: Criteria, most: int | None, budget: Budget) -> None:
        self._source, self._counts, self._budget = _Source(lattice, criteria), lattice.counts, budget
        self._most = budget.rules + 1 if most is None else min(most, budget.rules + 1)
        self._parts = [(np.empty((0, 3), np.int32), np.empty(0))]
        self._floor = (float(criteria.min_score), 0)
        self._held = self._trials = 0
        self._lock = Lock()

    def offer(self, size: int, part: slice) -> None:
        table, scores, trials = self._source.rules(size, part, self._floor)
        with self._lock:
            self._parts.append((table, scores))
            self._held, self._trials = self._held + len(table), self._trials + trials
            if min(self._held, self._most) > self._budget.rules:
                raise Overflow(tr("too many rules hold (the limit is {limit:,})", limit=self._budget.rules))
            if self._trials > self._budget.trials:
                raise Overflow(tr("there are too many rules to try"))
            if self._held >= 2 * self._most:
                table, scores = self.best()
                self._parts, self._held = [(table, scores)], len(table)
                self._floor = (float(scores[-1]), int(self._counts[table[-1, WHOLE]]))

    def best(self) -> tuple[Codes, Floats]:
        table, scores = (np.concatenate(column) for column in zip(*self._parts, strict=True))
        order = np.arange(len(scores))
        if len(scores) > self._most:
            order = np.flatnonzero(scores >= np.partition(scores, -self._most)[-self._most])
        place = table[:, WHOLE].astype(np.int64) << 32 | table[:, CONCLUSION]
        for key in (place, -self._counts[table[:, WHOLE]], -scores):
            jobs.checkpoint()
            order = order[np.argsort(key[order], kind="stable")]
        return table[order[: self._most]], scores[order[: self._most]]


@kernel
def _measure(measure: int, rows: float, both: float, condition: float, conclusion: float, size: int) -> float:
    """Whole numbers are multiplied exactly and divided once, so a measure that equals a threshold reaches it."""
    if measure == _SUPPORT:
        return both / rows
    if measure == _CONFIDENCE:
        return both / condition
    if measure == _LIFT:
        return both * rows / (condition * conclusion)
    if measure == _LEVERAGE:
        return (both * rows - condition * conclusion) / (rows * rows)
    misses = condition - both
    if measure == _CONVICTION:
        return condition * (rows - conclusion) / np.float64(rows * misses)
    if measure == _SMOOTHED_CONVICTION:
        return condition * (rows - conclusion) / (rows * (misses + 1))
    # The J-measure, halved for each item past two, and negative if the condition makes the conclusion rarer.
    bits = both * math.log2(both * rows / (condition * conclusion))
    if misses > 0:
        bits += misses * math.log2(misses * rows / (condition * (rows - conclusion)))
    return (bits if both * rows >= condition * conclusion else -bits) / (rows * (1 << (size - 2)))


@kernel
def _measure_all(measure: int, counts: Codes, table: Codes, sizes: Rows, scores: Floats) -> None:
    for rule in range(len(table)):
        both, condition = float(counts[table[rule, WHOLE]]), float(counts[table[rule, CONDITION]])
        conclusion = float(counts[table[rule, CONCLUSION]])
        scores[rule] = _measure(measure, float(counts[0]), both, condition, conclusion, sizes[rule])


@kernel
def _split(
    lattice: tuple[Codes, Codes, Codes, Codes, Codes],
    origins: Rows,
    sets: tuple[int, int, int],
    then_sizes: tuple[int, int],
    wanted: tuple[Rows, int, int, Array],
    thresholds: tuple[float, float, int, float, int],
    table: Codes,
    scores: Floats,
) -> tuple[int, int]:
    """Move items from each set's condition to its conclusion, one by one, while the confidence holds.

    Set s of k items has its subsets in `links` from `origins[k] + s * k` on.
    """
    parents, lasts, counts, children, links = lattice
    (size, begin, end), (min_then, max_then) = sets, then_sizes
    marks, required, side, concludable = wanted
    min_confidence, min_lift, measure, floor, floor_count = thresholds
    members, moved = np.empty(size, np.int64), np.empty(size, np.int64)
    conditions, conclusions = np.empty(size, np.int64), np.zeros(size, np.int64)
    rows, found, trials = float(counts[0]), 0, 0
    for whole in range(begin, end):
        both = float(counts[whole])
        # No rule scores more than one whose sides always come together.
        ceiling = _measure(measure, rows, both, both, both, size)
        if ceiling < floor or (ceiling == floor and both < floor_count):
            continue
        conditions[0], depth, position, listed = whole, 0, 0, False
        while depth or position < size:
            if position == size or depth == max_then:
                depth -= 1
                position = moved[depth] + 1
                continue
            condition = links[origins[size - depth] + conditions[depth] * (size - depth) + position - depth]
            position, trials = position + 1, trials + 1
            if both / counts[condition] < min_confidence:
                continue
            if not listed:
                listed, ancestor = True, whole
                for place in range(size - 1, -1, -1):
                    members[place], ancestor = lasts[ancestor], parents[ancestor]
            item = members[position - 1]
            if not concludable[item]:
                continue
            conclusion, high = children[conclusions[depth]], children[conclusions[depth] + 1] - 1
            while conclusion < high:
                middle = (conclusion + high) >> 1
                conclusion, high = (middle + 1, high) if lasts[middle] < item else (conclusion, middle)
            moved[depth], depth = position - 1, depth + 1
            conditions[depth], conclusions[depth] = condition, conclusion
            if_count, then_count = float(counts[condition]), float(counts[conclusion])
            if depth < min_then or (min_lift and _measure(_LIFT, rows, both, if_count, then_count, size) < min_lift):
                continue
            score = _measure(measure, rows, both, if_count, then_count, size)
            # An undefined conviction ranks as independence.
            score = 1.0 if math.isnan(score) else score
            if score < floor or (score == floor and both < floor_count):
                continue
            met = 0
            if required:
                holder = whole if side == _EITHER else condition if side == _IF else conclusion
                while holder:
                    met, holder = met | marks[lasts[holder]], parents[holder]
            if met == required:
                table[found, WHOLE], table[found, CONDITION], table[found, CONCLUSION] = whole, condition, conclusion
                scores[found], found = score, found + 1
    return found, trials
