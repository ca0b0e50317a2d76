"""Mining at one support, and choosing the support."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from galaxy_gui.algorithms.associate.budget import LIMIT, MODEST, Budget, Overflow
from galaxy_gui.algorithms.associate.itemsets import Lattice, like_rows_together
from galaxy_gui.algorithms.associate.rules import CONCLUSION, Criteria, best_rules
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Codes
from galaxy_gui.core.data.cells import exact_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Fix, LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.rule_miner import Items
from galaxy_gui.core.sampling.subsets import some_rows

USEFUL_RULES = 50
USEFUL_LIFT = 1.25
_LADDER = (
    1,
    0.9,
    0.8,
    0.7,
    0.6,
    *(float(f"{lead}e-{power}") for power in range(1, 8) for lead in (5, 4, 3, 2, 1.5, 1)),
)
_FIRST_USEFUL = 0.5
_SAMPLE_ROWS = 8192
_SETS_WORTH_SORTING = 10_000
_SIZE_CAPS = (4, 3, 2)
_FIRST_PAGE, _FEWEST_BASKETS = 25, 200
_LOWER_CONFIDENCES = (0.2, 0.1)


@dataclass(frozen=True, eq=False)
class MinedRules:
    """`table` has one rule more than was asked for, if there is one. Galaxy chose `size_cap` and `confidence`."""

    support: float
    lattice: Lattice
    table: Codes
    size_cap: int | None = None
    confidence: float | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Search:
    data: Dataset
    items: Items
    criteria: Criteria
    max_size: int | None
    max_rules: int | None

    def at(self, support: float) -> MinedRules:
        return self._or_refusal(support, self._rows_for(support))

    def stepping_down(self, step: float, lowest: float, rounds_up: bool) -> MinedRules:
        """WEKA's search, with its arithmetic: support falls by repeated subtraction, and is rounded to whole rows."""
        rows = len(self.data)
        lowest, support, tried = max(lowest, 1 / rows), 1.0, 0
        while True:
            support = max(support - step, lowest)
            share = support * rows
            # For class rules it rounds up instead, and so asks for one more row after the least slip.
            rounding = 0.5 if self.criteria.concludable is None else 0 if share.is_integer() else 1.000001
            if (count := max(1, math.ceil(share) if rounds_up else int(share + rounding))) != tried:
                mined, tried = self._or_refusal(round(support, 12), count), count
            if support == lowest or len(mined.table) >= (self.max_rules or math.inf):
                return replace(mined, support=round(support, 12))

    def useful(self) -> MinedRules:
        """The highest support that gives enough rules of some lift. If itemsets multiply first, they are kept short."""
        criteria = replace(self.criteria, min_lift=max(self.criteria.min_lift, USEFUL_LIFT))
        probe = replace(self, criteria=criteria, max_rules=USEFUL_RULES - 1)
        caps = [cap for cap in _SIZE_CAPS if cap < (self.max_size or math.inf) and cap >= criteria.min_items]
        # Rules that rest on a handful of rows are mostly chance.
        least = min(max(2, len(self.data) // 20), 10, len(self.data))
        supports = list(self._rungs(_FIRST_USEFUL, least)) or [1.0]
        chosen, cap, position = supports[0], self.max_size, 0
        while position < len(supports):
            try:
                with jobs.stage(position / len(supports), (position + 1) / len(supports)):
                    found = probe._mine(supports[position], self._rows_for(supports[position]), MODEST)
            except Overflow:
                if not caps:
                    break
                probe = replace(probe, max_size=caps.pop(0))
                continue
            chosen, cap, position = found.support, probe.max_size, position + 1
            if len(found.table) >= USEFUL_RULES:
                break
        cap = cap if position else probe.max_size
        with jobs.stage(1, 1):
            return replace(replace(self, max_size=cap).at(chosen), size_cap=None if cap == self.max_size else cap)

    def varied(self) -> MinedRules:
        """As `useful`. Often only a shop's best seller is in half of any item's baskets. Confidence then falls."""
        are_baskets = len(set(self.items.attributes.tolist())) == len(self.items) and len(self.data) >= _FEWEST_BASKETS
        if not are_baskets:
            return self.useful()
        # However few rules are to be kept, a whole page is judged.
        search = replace(self, max_rules=self.max_rules and max(self.max_rules, _FIRST_PAGE))
        with jobs.stage(0, 0.4):
            best = search.useful()
        for turn, confidence in enumerate(_LOWER_CONFIDENCES):
            if 2 * _variety(best) > _FIRST_PAGE:
                break
            with jobs.stage(0.4 + 0.3 * turn, 0.7 + 0.3 * turn):
                found = replace(search, criteria=replace(self.criteria, min_confidence=confidence)).useful()
            best = max(best, replace(found, confidence=confidence), key=_variety)
        return best

    def _rows_for(self, support: float) -> int:
        """The fewest rows whose share reaches the support. Multiplying would slip: 0.07 × 100 is over 7."""
        rows = len(self.data)
        near = math.ceil(support * rows)
        return next(count for count in (near - 1, near, near + 1) if count and count / rows >= support)

    def _rungs(self, highest: float, least_rows: int) -> Iterator[float]:
        """Round supports, falling, each for fewer rows than the one before."""
        previous = 0
        for support in _LADDER:
            count = self._rows_for(support)
            if support <= highest and count != previous and count >= least_rows:
                previous = count
                yield float(support)

    def _mine(self, support: float, count: int, budget: Budget) -> MinedRules:
        with jobs.stage(0, 0.6):
            lattice = Lattice(self.data, self.items, count, budget).grow(self.max_size)
        with jobs.stage(0.6, 1):
            most = None if self.max_rules is None else self.max_rules + 1
            return MinedRules(support, lattice, best_rules(lattice, self.criteria, most, budget))

    def _rehearse(self, support: float) -> int:
        """Many rows make an explosion slow to find, so mine a sample first. Counts the surely frequent sets."""
        if len(self.data) <= 8 * _SAMPLE_ROWS:
            return 0
        sample = self.data.take(some_rows(len(self.data), _SAMPLE_ROWS))
        expected = support * _SAMPLE_ROWS
        count = math.ceil(expected + 3 * math.sqrt(expected)) + 3
        budget = replace(LIMIT, words=2 * LIMIT.words * _SAMPLE_ROWS / len(self.data))
        with jobs.stage(0, 0):
            return Lattice(sample, self.items, count, budget).grow(self.max_size).starts[-1]

    def _or_refusal(self, support: float, count: int) -> MinedRules:
        try:
            is_heavy = self._rehearse(support) > _SETS_WORTH_SORTING
            search = replace(self, data=like_rows_together(self.data, self.items)) if is_heavy else self
            return search._mine(support, count, LIMIT)
        except Overflow as overflow:
            reason = str(overflow)
        except (LimitError, MemoryError):
            reason = tr("the itemsets and rules do not fit in memory")
        message = tr("At a support of {support}, {reason}.", support=exact_number(support), reason=reason)
        workable = self._workable(count)
        if workable is None:
            raise LimitError(message + " " + tr("Keep itemsets short, as with max_items=2, or remove attributes."))
        advice = tr(
            "Use min_support={support}, which works, or keep itemsets short, as with max_items=3.",
            support=exact_number(workable),
        )
        label = tr("Use a support of {support}", support=exact_number(workable))
        raise LimitError(f"{message} {advice}", Fix(label, options={"min_support": workable}))

    def _workable(self, refused_count: int) -> float | None:
        """The lowest round support that is quickly mined."""
        workable = None
        for support in self._rungs(1, refused_count + 1):
            try:
                self._mine(support, self._rows_for(support), MODEST)
            except (Overflow, LimitError):
                break
            workable = support
        return workable


def _variety(mined: MinedRules) -> int:
    """How many rules of the first page conclude something without the item that they conclude most often."""
    sets, page = mined.lattice.itemsets(), mined.table[:_FIRST_PAGE, CONCLUSION].tolist()
    return len(page) - max(Counter(item for itemset in page for item in sets.members(itemset)).values(), default=0)
