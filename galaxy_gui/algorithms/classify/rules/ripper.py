"""RIPPER's search: rules are grown on some rows, pruned on the others, and then each is tried afresh."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.quicksort import quicksort_order
from galaxy_gui.algorithms.classify.row_seed import row_random
from galaxy_gui.algorithms.classify.rules.conditions import (
    NO_END,
    Candidate,
    Condition,
    RankedRows,
    amount_totals,
    tally_first_met,
)
from galaxy_gui.algorithms.classify.rules.description_length import (
    Code,
    added_bits,
    bits_without_rules,
    is_half_wrong,
    worth_keeping,
)
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Floats, Mask, Rows
from galaxy_gui.core.sampling.java_random import JavaRandom, shuffle
from galaxy_gui.core.stored import stored

# No more rules are added once the description is this many bits longer than the shortest so far.
_SURPLUS_BITS = 64
_TOLERANCE = 1e-6


@stored("ripper-settings")
@dataclass(frozen=True, kw_only=True)
class RipperSettings:
    folds: int
    min_weight: float
    optimizations: int
    prune: bool
    check_errors: bool
    seed: int


class Growth(NamedTuple):
    """One round of a rule's growth: the weights that it covered, and `RankedRows.best_by_gain`'s table."""

    right: float
    covered: float
    table: Floats

    def candidate(self, line: int) -> Candidate:
        gain, low, high, right, covered = self.table[line].tolist()
        return Candidate(Condition(line, int(low), int(high)), gain, right, covered)


class Worth(NamedTuple):
    """That of a rule on the pruning rows, and the weights that it covers there."""

    value: float
    right: float
    covered: float


class Rule(NamedTuple):
    """`covers` marks the training rows that meet the conditions. The rest tells how the rule came about.

    It is the start of `grown`, whose last conditions came from the `rounds`. `pruning` has the worth of each
    start of `grown`, from the empty one up.
    """

    label: int
    conditions: tuple[Condition, ...]
    covers: Mask
    grown: tuple[Condition, ...] = ()
    rounds: tuple[Growth, ...] = ()
    pruning: tuple[Worth, ...] = ()
    is_rival: bool = False

    @property
    def needed(self) -> list[Condition]:
        """The conditions without those that a later, narrower one makes idle."""
        last = {(each.line, each.high == NO_END): each for each in self.conditions}
        return [each for each in self.conditions if each in last.values()]


def ripper_rules(table: RankedRows, settings: RipperSettings) -> Iterator[Rule]:
    """Those of each class, the rarest first, and a last one with no conditions for the commonest."""
    data = table.data
    random = row_random(data, np.arange(len(data)), settings.seed)
    weights = data.label_weights(data.schema.target.name)
    shuffled = JavaRandom(random.next_signed()).shuffled(np.arange(len(weights)))
    labels = shuffled[quicksort_order(weights[shuffled])]
    places = labels.argsort()[data.target]
    distinct = (np.count_nonzero(np.bincount(ranks)[1:]) for ranks in table.ranks[~table.coded])
    possible, rows = int(table.sizes[table.coded].sum() + 2 * sum(distinct)), np.arange(len(data))
    for place, label in enumerate(labels[:-1].tolist()):
        jobs.checkpoint(place / (len(labels) - 1))
        if weights[label] and (data.target[rows] == label).any():
            code = Code(float(possible), weights[label] / weights[labels[place:]].sum(), settings.check_errors)
            search = _ClassSearch(table, settings, random, places, label, code, rows)
            yield from (rules := search.run())
            rows = _uncovered(search.rows, rules) if rules else rows
    yield Rule(int(labels[-1]), (), np.ones(len(data), bool))


def _uncovered(rows: Rows, rules: Sequence[Rule]) -> Rows:
    for rule in rules:
        rows = rows[~rule.covers[rows]]
    return rows


@dataclass
class _ClassSearch:
    """For the rules of one class, on the `rows` that rarer classes left. `places` has each row's class by rarity."""

    table: RankedRows
    settings: RipperSettings
    random: JavaRandom
    places: Rows
    label: int
    code: Code
    rows: Rows

    def __post_init__(self) -> None:
        weights = self.table.weights
        self._amounts = np.column_stack([weights * (self.table.data.target == self.label), weights])

    def run(self) -> list[Rule]:
        rules = self._pass([], is_first=True)
        for _ in range(self.settings.optimizations if self.settings.prune else 0):
            rules = self._pass(rules)
            rules = list(compress(rules, worth_keeping(self.code, self._tallies(rules, self.rows))))
        return rules

    def _pass(self, old: list[Rule], is_first: bool = False) -> list[Rule]:
        """Put the best of its rivals in the place of each old rule, and then add rules for as long as they pay."""
        rules: list[Rule] = []
        left = rows = self.rows
        bits = least = bits_without_rules(self.code, self._tallies([], rows))
        while True:
            place, rows = len(rules), self._dealt(rows)
            if is_first and not rules:
                # The order of the rows steers each later deal, and this is WEKA's.
                left = rows
                self.rows = rows if not self.settings.optimizations else self.rows
            if place >= len(old):
                rule = self._made((), *self._parts(rows))
                bits += self._added_by(rules, [rule], [])[0]
                least, (right, covered, _) = min(least, bits), self._tallies([rule], left)[0]
                is_poor = right <= _TOLERANCE or (self.settings.check_errors and is_half_wrong(right, covered))
                if bits > least + _SURPLUS_BITS or is_poor:
                    return rules
            elif old[place].covers[rows].any():
                rule = self._best_rival(rules, old[place], old[place + 1 :], rows)
            else:
                rules.append(old[place])
                continue
            rules.append(rule)
            left = rows = _uncovered(left, [rule])
            if not self._totals(left)[0]:
                return rules + old[place + 2 :]

    def _best_rival(self, before: list[Rule], rule: Rule, after: list[Rule], rows: Rows) -> Rule:
        growing, pruning = self._parts(rows)
        pruning = _uncovered(pruning, after)
        replacement = self._made((), growing, pruning, is_rival=True)
        revision = self._made(rule.conditions, growing[rule.covers[growing]], pruning, is_rival=True)
        own, revised, replaced = self._added_by(before, [rule, revision, replacement], after)
        return rule if own <= revised and own <= replaced else revision if revised <= replaced else replacement

    def _added_by(self, before: list[Rule], rivals: list[Rule], after: list[Rule]) -> list[float]:
        """The bits that each rival would add between these rules."""
        without = self._tallies(before + after, self.rows)
        return [
            added_bits(self.code, len(before), self._tallies([*before, rival, *after], self.rows), without)
            for rival in rivals
        ]

    def _tallies(self, rules: Sequence[Rule], rows: Rows) -> Floats:
        jobs.checkpoint()
        covers = np.array([rule.covers for rule in rules], bool).reshape(len(rules), len(self._amounts))
        tallies = np.zeros((len(rules) + 1, 3))
        tallies[:-1, 2] = [len(rule.conditions) for rule in rules]
        tally_first_met(covers, rows, self._amounts, tallies)
        return tallies

    def _totals(self, rows: Rows) -> tuple[float, float]:
        """The weight of the class's rows among these, and that of all."""
        return amount_totals(rows, self._amounts)

    def _dealt(self, rows: Rows) -> Rows:
        if not self.settings.prune:
            return rows
        dealt, ends = np.empty_like(rows), np.zeros(len(self.table.data.schema.target.labels) + 1, np.int64)
        _deal(
            rows, self.places, min(self.settings.folds, len(rows)), self.random.state, ends, np.empty_like(rows), dealt
        )
        return dealt

    def _parts(self, rows: Rows) -> tuple[Rows, Rows]:
        """The rows to grow a rule on, and those to prune it on."""
        folds = self.settings.folds
        cut = len(rows) * (folds - 1) // folds if self.settings.prune else len(rows)
        return rows[:cut], rows[cut:]

    def _made(self, start: tuple[Condition, ...], growing: Rows, pruning: Rows, is_rival: bool = False) -> Rule:
        rounds, grown = self._grow(start, growing)
        worths = self._worths(grown, pruning, is_rival) if len(pruning) else ()
        kept = grown[: max(range(len(worths)), key=lambda size: worths[size].value)] if worths else grown
        return Rule(self.label, kept, self.table.covers(kept), grown, rounds, worths, is_rival)

    def _grow(self, conditions: tuple[Condition, ...], rows: Rows) -> tuple[tuple[Growth, ...], tuple[Condition, ...]]:
        rounds, (right, covered) = [], self._totals(rows)
        while (accuracy := (right + 1) / (covered + 1)) < 1 - _TOLERANCE and len(self.table.ranks):
            growth = Growth(right, covered, self.table.best_by_gain(rows, self._amounts, accuracy))
            condition, gain, right, covered = growth.candidate(int(growth.table[:, 0].argmax()))
            met = self.table.meeting(condition, rows)
            if gain <= 0 or right < self.settings.min_weight - _TOLERANCE or len(met) == len(rows):
                break
            rounds.append(growth)
            conditions, rows = (*conditions, condition), met
        return tuple(rounds), conditions

    def _worths(self, conditions: Sequence[Condition], rows: Rows, is_rival: bool) -> tuple[Worth, ...]:
        """A new rule is worth its accuracy on the rows that it covers, and a rival its accuracy on all rows."""
        positives, total = self._totals(rows)
        worths = [Worth((positives + 1) / (total + 2), positives, total)]
        for condition in conditions:
            rows = self.table.meeting(condition, rows)
            right, covered = self._totals(rows)
            rejected = total - positives - (covered - right)
            worths.append(
                Worth((right + rejected) / total if is_rival else (right + 1) / (covered + 2), right, covered)
            )
        return tuple(worths)


@kernel
def _deal(rows: Rows, classes: Rows, folds: int, state: Rows, ends: Rows, grouped: Rows, dealt: Rows) -> None:
    """Shuffle the rows within each class, and then deal them into folds that follow one another."""
    for row in rows:
        ends[classes[row] + 1] += 1
    for label in range(1, len(ends)):
        ends[label] += ends[label - 1]
    for row in rows:
        grouped[ends[classes[row]]] = row
        ends[classes[row]] += 1
    for label in range(len(ends) - 1):
        shuffle(state, grouped[ends[label - 1] if label else 0 : ends[label]])
    place = 0
    for fold in range(folds):
        for row in grouped[fold::folds]:
            dealt[place], place = row, place + 1
