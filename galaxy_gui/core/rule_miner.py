"""Rule miners, and the itemsets and rules that they find."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from galaxy_gui.core.algorithm import Algorithm, Family
from galaxy_gui.core.data.arrays import Codes, Floats, Mask, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Working


@stored("items")
@dataclass(frozen=True, kw_only=True, eq=False)
class Items:
    """Item i is in the rows whose column `attributes[i]` holds `values[i]`. There are `counts[i]` of those."""

    names: tuple[str, ...]
    attributes: Codes
    values: Codes
    counts: Rows

    def __len__(self) -> int:
        return len(self.names)

    def presence(self, data: Dataset, item: int) -> Mask:
        return data.column(int(self.attributes[item])) == self.values[item]


@stored("itemsets")
@dataclass(frozen=True, kw_only=True, eq=False)
class Itemsets:
    """Set i is set `parents[i]` with the item `lasts[i]` added, and is in `counts[i]` rows. Set 0 is empty.

    Sets of k items run from `starts[k]` to `starts[k + 1]`, in the order of their items.
    """

    items: Items
    parents: Codes
    lasts: Codes
    counts: Codes
    starts: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.counts) - 1

    @property
    def rows(self) -> int:
        return int(self.counts[0])

    @property
    def by_size(self) -> list[int]:
        """How many sets have one item, two, and so on."""
        return np.diff(self.starts[1:]).tolist()

    def members(self, itemset: int) -> list[int]:
        found = []
        while 0 <= (parent := self.parents.item(itemset)) < itemset:
            found.append(self.lasts.item(itemset))
            itemset = parent
        return found[::-1]

    def names(self, itemset: int) -> list[str]:
        return [self.items.names[item] for item in self.members(itemset)]

    def text(self, itemset: int) -> str:
        return ", ".join(self.names(itemset))

    def containing(self, wanted: Mask) -> Mask:
        """Which sets hold any of the wanted items."""
        holds = np.zeros(len(self.counts), bool)
        for start, end in pairwise(self.starts[1:]):
            holds[start:end] = holds[self.parents[start:end]] | wanted[self.lasts[start:end]]
        return holds

    def presence(self, data: Dataset, itemset: int) -> Mask:
        return np.logical_and.reduce([self.items.presence(data, item) for item in self.members(itemset)])


@stored("rules")
@dataclass(frozen=True, kw_only=True, eq=False)
class Rules:
    """Best first. A rule is three positions in `itemsets`: its condition, its conclusion, and both together.

    `measures` has support, confidence, lift, leverage and conviction. `min_count` is `min_support` in rows.
    """

    itemsets: Itemsets
    conditions: Codes
    conclusions: Codes
    wholes: Codes
    measures: dict[str, Floats]
    min_support: float
    min_count: int
    notes: tuple[Note, ...] = ()
    # Set where the miner chose it.
    min_confidence: float | None = None

    def __len__(self) -> int:
        return len(self.wholes)

    def text(self, rule: int) -> str:
        return f"{self.itemsets.text(self.conditions[rule])} → {self.itemsets.text(self.conclusions[rule])}"


@dataclass(frozen=True, kw_only=True)
class RuleMiner(Algorithm, ABC):
    family = Family.RULE_MINER

    @abstractmethod
    def mine(self, data: Dataset) -> Rules: ...

    def explain(self, data: Dataset, rules: Rules) -> Working | None:
        """How `rules` came from `data`."""
        return None
