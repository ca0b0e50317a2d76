"""Steps that change data."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, auto

from galaxy_gui.core.algorithm import Algorithm, Family
from galaxy_gui.core.arrays import Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.views import View


class Effect(Enum):
    """What a step does, which settles where it runs when a learner is tested."""

    # Changes each row by a rule that the user gave. Replayed on test rows and new rows.
    FIXED = auto()
    # Learns its rule from the rows. Refitted in each fold, and replayed on test rows and new rows.
    LEARNED = auto()
    # Chooses which rows the data has, and repeats none. Only those are tested. Never touches new rows.
    ROWS = auto()
    # Drops, repeats or weights training rows. Never touches test rows or new rows.
    TRAINING = auto()


@dataclass(frozen=True, kw_only=True, eq=False)
class Transform(ABC):
    """A fitted step. Immutable, and marked `@stored` if it is replayed."""

    @abstractmethod
    def apply(self, data: Dataset) -> Dataset: ...

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        """The columns that these output columns are made from."""
        return outputs

    def views(self) -> tuple[View, ...]:
        return ()


@dataclass(frozen=True, kw_only=True)
class Filter(Algorithm, ABC):
    """`check` refuses names that the data lacks, while `fit` passes over them.

    That is because an earlier step, refitted in a fold, may keep other columns or labels than it did on all rows.
    """

    family = Family.FILTER

    @property
    @abstractmethod
    def effect(self) -> Effect: ...

    @property
    def is_editable(self) -> bool:
        """Whether a person can read and change its options."""
        return True

    def sees_class(self, schema: Schema) -> bool:
        """Whether what it does depends on the rows' classes."""
        return False

    def stand_ins(self, data: Dataset) -> Rows | None:
        """For a step that drops repeats: for each row, the position of the one that is kept in its place."""
        return None

    @abstractmethod
    def fit(self, data: Dataset) -> Transform: ...
