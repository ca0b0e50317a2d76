"""RIPPER's search: rules are grown on some rows, pruned on the others, and then each is tried afresh."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from galaxy_gui.algorithms.classify.quicksort import quicksort_order
from galaxy_gui.algorithms.classify.row_seed import row_random
from galaxy_gui.algorithms.classify.rules.conditions import (
    RankedRows,
)
from galaxy_gui.algorithms.classify.rules.description_length import (
    Code,
    added_bits,
    bits_without_rules,
    is_half_wrong,
    tallies_of,
    worth_keeping,
)
from galaxy_gui.algorithms.classify.rules.growing import NO_CONDITIONS, TOLERANCE, Rule, RuleGrower
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Floats, Mask, Rows
from galaxy_gui.core.sampling.java_random import JavaRandom, shuffle
from galaxy_gui.core.stored import stored

# No more rules are added once the description is this many bits longer than the shortest so far.
_SURPLUS_BITS = 64


@stored("ripper-settings")
@dataclass(frozen=True, kw_only=True)
class RipperSettings:
    folds: int
    min_weight: float
    optimizations: int
    prune: bool
    check_errors: bool
    seed: int


def ripper_rules(table: RankedRows, settings: RipperSettings) -> Iterator[Rule]:
    """Those of each class, the rarest first, and a last one with no conditions for the commonest."""
    data = table.data
    random = row_random(data, settings.seed)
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
    yield Rule(int(labels[-1]), 0, np.ones(len(data), bool))


def _uncovered(rows: Rows, rules: Sequence[Rule]) -> Rows:
    return rows[~np.logical_or.reduce([rule.covers for rule in rules])[rows]] if rules else rows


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
        self._grower = RuleGrower(self.table, self.label, self.settings.min_weight)
        self._is_own = self.table.data.target == self.label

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
                rule = self._grower.made(NO_CONDITIONS, *self._parts(rows))
                bits += self._added_by(rules, [rule], [])[0]
                least, (right, covered, _) = min(least, bits), self._tallies([rule], left)[0]
                is_poor = right <= TOLERANCE or (self.settings.check_errors and is_half_wrong(right, covered))
                if bits > least + _SURPLUS_BITS or is_poor:
                    return rules
            elif old[place].covers[rows].any():
                rule = self._best_rival(rules, old[place], old[place + 1 :], rows)
            else:
                rules.append(old[place])
                continue
            rules.append(rule)
            left = rows = _uncovered(left, [rule])
            if not self._is_own[left].any():
                return rules + old[place + 2 :]

    def _best_rival(self, before: list[Rule], rule: Rule, after: list[Rule], rows: Rows) -> Rule:
        growing, pruning = self._parts(rows)
        pruning = _uncovered(pruning, after)
        replacement = self._grower.made(NO_CONDITIONS, growing, pruning, is_rival=True)
        revision = self._grower.made(rule.grown[: rule.size], growing, pruning, is_rival=True)
        own, revised, replaced = self._added_by(before, [rule, revision, replacement], after)
        return rule if own <= revised and own <= replaced else revision if revised <= replaced else replacement

    def _added_by(self, before: list[Rule], rivals: list[Rule], after: list[Rule]) -> Floats:
        """The bits that each rival would add between these rules."""
        rules = self._stacked([*before, *after, *rivals])
        return added_bits(*self.code, *rules, len(rivals), len(before), self.rows, self._grower.amounts)

    def _tallies(self, rules: Sequence[Rule], rows: Rows) -> Floats:
        return tallies_of(*self._stacked(rules), rows, self._grower.amounts)

    def _stacked(self, rules: Sequence[Rule]) -> tuple[Mask, Floats]:
        """The rows that each covers, and its number of conditions."""
        jobs.checkpoint()
        covers = np.array([rule.covers for rule in rules], bool).reshape(len(rules), len(self._is_own))
        return covers, np.array([rule.size for rule in rules], np.float64)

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
