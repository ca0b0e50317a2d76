"""Apriori: which items come together."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from galaxy_gui.algorithms.associate.items import check_columns, items_named, read_items
from galaxy_gui.algorithms.associate.rules import CONCLUSION, CONDITION, WHOLE, Criteria, measured
from galaxy_gui.algorithms.associate.search import MinedRules, Search
from galaxy_gui.algorithms.associate.working import working
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.cells import exact_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note, SpecError
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.options import Option
from galaxy_gui.core.rule_miner import Items, RuleMiner, Rules
from galaxy_gui.core.specs.weka_flags import only
from galaxy_gui.core.views import Working

_REPORTED = ("support", "confidence", "lift", "leverage", "conviction")
_MAX_REQUIRED = 32
_USUAL_CONFIDENCE = 0.5
_WEKA_MEASURES = {"0": "confidence", "1": "lift", "2": "leverage", "3": "smoothed-conviction"}


def _weka_measure(text: str) -> Mapping[str, object]:
    if text not in _WEKA_MEASURES:
        raise ValueError(text)
    return {"rank_by": _WEKA_MEASURES[text]} | ({} if text == "0" else {"min_confidence": 0.0})


WEKA_DEFAULTS = {
    "min_support": 0.1,
    "min_confidence": 0.9,
    "max_rules": 10,
    "rank_by": "confidence",
    "items": "all",
    "step": 0.05,
}
WEKA_FLAGS: dict[str, Any] = {
    "-N": "max_rules",
    "-M": "min_support",
    "-D": "step",
    "-T": _weka_measure,
    "-C": lambda text: {"min_score": float(text), "min_confidence": 0.0},
    "-U": only(1),
}


@dataclass(frozen=True, kw_only=True)
class Apriori(RuleMiner):
    name = "apriori"
    title = mark("Apriori")
    summary = mark("Finds items that often come together, and rules such as: if bread and butter, then milk.")
    keywords = ("association", "basket", "itemsets", "frequent", "rules")
    weka = (
        WekaName(
            "weka.associations.Apriori",
            defaults=WEKA_DEFAULTS,
            values={**WEKA_FLAGS, "-S": only(-1), "-c": only(-1)},
            switches={"-A": {"class_only": True}, "-Z": {"items": "skip-first"}, "-I": {}, "-R": {}, "-V": {}},
        ),
    )
    # Whether WEKA's search rounds a support up to whole rows, and not to the nearest.
    rounds_up: ClassVar[bool] = False
    # Its thresholds where none is given.
    usual_scores: ClassVar[Mapping[str, float]] = {"lift": 1.1, "leverage": 0.1, "smoothed-conviction": 1.1}

    min_support: Annotated[
        float | None,
        Option(
            mark("Minimum support"),
            mark("The share of rows that must hold all of a rule's items. With none, Galaxy finds a useful one."),
            automatic=True,
            above=0,
            maximum=1,
        ),
    ] = None
    min_confidence: Annotated[
        float | None,
        Option(
            mark("Minimum confidence"),
            mark(
                "Of the rows that meet a rule's condition, the share that must meet its conclusion. With none it is"
                " 0.5, or less where Galaxy chooses the support and baskets would give one-sided rules."
            ),
            automatic=True,
            minimum=0,
            maximum=1,
        ),
    ] = None
    max_rules: Annotated[
        int | None, Option(mark("Most rules"), mark("How many of the best rules to keep. None keeps all."), minimum=1)
    ] = 1000
    class_only: Annotated[
        bool, Option(mark("Rules for the class only"), mark("Keep only the rules that conclude a class label."))
    ] = False
    rank_by: Annotated[
        Literal["information", "confidence", "lift", "leverage", "conviction", "smoothed-conviction", "support"],
        Option(
            mark("Rank by"),
            mark("What makes a rule better. Information favours short rules that tell much about many rows."),
            advanced=True,
        ),
    ] = "information"
    min_lift: Annotated[
        float | None,
        Option(
            mark("Minimum lift"),
            mark("How many times likelier the condition must make the conclusion."),
            minimum=0,
            advanced=True,
        ),
    ] = None
    min_score: Annotated[
        float | None,
        Option(mark("Minimum score"), mark("A threshold on the measure that rules are ranked by."), advanced=True),
    ] = None
    required: Annotated[
        tuple[str, ...],
        Option(
            mark("Required items"),
            mark("Items that every rule must have. An attribute's name stands for any of its values."),
            advanced=True,
        ),
    ] = ()
    required_in: Annotated[
        Literal["either", "if", "then"],
        Option(mark("Required in"), mark("The side of the rule that must have the required items."), advanced=True),
    ] = "either"
    max_if: Annotated[
        int | None,
        Option(mark("Longest condition"), mark("The most items on the “if” side."), minimum=1, advanced=True),
    ] = None
    max_then: Annotated[
        int | None,
        Option(mark("Longest conclusion"), mark("The most items on the “then” side."), minimum=1, advanced=True),
    ] = None
    min_items: Annotated[
        int, Option(mark("Fewest items"), mark("The fewest items in a rule, on both sides."), minimum=2, advanced=True)
    ] = 2
    max_items: Annotated[
        int | None,
        Option(mark("Most items"), mark("The most items in an itemset, and so in a rule."), minimum=1, advanced=True),
    ] = None
    items: Annotated[
        Literal["auto", "present", "all", "skip-first", "positive"],
        Option(
            mark("Items"),
            mark(
                "Present: yes/no and 0/1 columns count only where they say yes, as in baskets. All: every value is an"
                " item. Skip-first: all but each attribute's first label. Positive: the same, but an only label counts."
                " Auto chooses between present and all."
            ),
            advanced=True,
        ),
    ] = "auto"
    step: Annotated[
        float | None,
        Option(
            mark("Support step"),
            mark(
                "Search as WEKA does: lower the support from 1 by this step until there are enough rules, but not"
                " below the minimum support, or 0.1."
            ),
            minimum=0.0001,
            maximum=1,
            advanced=True,
        ),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.required) > _MAX_REQUIRED:
            raise SpecError(tr("required takes at most {limit} items.", limit=_MAX_REQUIRED))
        # WEKA has one threshold, on whichever measure ranks. If that is confidence, it has an option of its own.
        if self.rank_by == "confidence" and self.min_score is not None:
            object.__setattr__(self, "min_confidence", max(self._confidence, self.min_score))
            object.__setattr__(self, "min_score", None)
            super().__post_init__()

    def check(self, data: Dataset) -> None:
        check_columns(tr(self.title), data)
        if self.class_only:
            _ = data.schema.target

    def mine(self, data: Dataset) -> Rules:
        self.check(data)
        items, reading = read_items(data, self.items, self.class_only)
        criteria = self._criteria(data, items)
        search = Search(data=data, items=items, criteria=criteria, max_size=self._max_size, max_rules=self.max_rules)
        if self.step is not None:
            mined = search.stepping_down(self.step, self.min_support or 0.1, self.rounds_up)
        elif self.min_support is not None:
            mined = search.at(self.min_support)
        else:
            is_free = self.min_confidence is None and not (self.class_only or self.required)
            mined = search.varied() if is_free else search.useful()
        table = mined.table[: self.max_rules]
        return Rules(
            itemsets=mined.lattice.itemsets(),
            conditions=table[:, CONDITION].copy(),
            conclusions=table[:, CONCLUSION].copy(),
            wholes=table[:, WHOLE].copy(),
            measures={measure: measured(mined.lattice, table, measure) for measure in _REPORTED},
            min_support=mined.support,
            min_count=mined.lattice.min_count,
            min_confidence=mined.confidence,
            notes=(*reading, *map(Note, self._remarks(mined))),
        )

    def explain(self, data: Dataset, rules: Rules) -> Working:
        return working(data, rules, rules.min_confidence or self._confidence)

    @property
    def _confidence(self) -> float:
        return _USUAL_CONFIDENCE if self.min_confidence is None else self.min_confidence

    @property
    def _max_then(self) -> int | None:
        return 1 if self.class_only else self.max_then

    @property
    def _max_size(self) -> int | None:
        sides = self.max_if + self._max_then if self.max_if and self._max_then else None
        return min(filter(None, (sides, self.max_items)), default=None)

    def _criteria(self, data: Dataset, items: Items) -> Criteria:
        usual = self.usual_scores.get(self.rank_by, -math.inf) if self.step else -math.inf
        return Criteria(
            measure=self.rank_by,
            min_score=usual if self.min_score is None else self.min_score,
            min_confidence=self._confidence,
            min_lift=self.min_lift or 0.0,
            min_items=self.min_items,
            max_if=self.max_if,
            max_then=self._max_then,
            required=[items_named(name, items, data) for name in self.required],
            side=self.required_in,
            concludable=items.attributes == data.schema.class_index if self.class_only else None,
        )

    def _remarks(self, mined: MinedRules) -> list[str]:
        texts = []
        if self.max_rules is not None and len(mined.table) > self.max_rules:
            texts.append(
                tr_n(
                    "Only the best rule is kept. With max_rules=none, all are.",
                    "Only the best {n} rules are kept. With max_rules=none, all are.",
                    self.max_rules,
                )
            )
        if not len(mined.table):
            if mined.lattice.size < 2:
                texts.append(tr("No two items come together often enough for a rule. Lower the minimum support."))
            else:
                texts.append(tr("No rule meets every condition. Lower the minimum confidence or support."))
        if self.min_support is None and self.step is None:
            texts.append(tr("No support was given, so Galaxy chose {support}.", support=exact_number(mined.support)))
        if mined.confidence is not None:
            text = tr(
                "At a confidence of 0.5 the rules were few, or nearly all concluded one item, so Galaxy chose {value}.",
                value=exact_number(mined.confidence),
            )
            texts.append(text)
        if mined.size_cap is not None:
            texts.append(tr("Itemsets were kept to {count} items, as longer ones are too many.", count=mined.size_cap))
        return texts
