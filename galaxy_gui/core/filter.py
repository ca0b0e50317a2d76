"""Steps that change data."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, auto

from galaxy_gui.core.algorithm import Algorithm, Family
from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.views import View


class Effect(Enum):
    """What a step does, which settles where it runs when a learner is tested.

    Attributes:
        FIXED: Changes each row by a rule that the user gave.
        LEARNED: Learns its rule from the rows, so each fold refits it.
        ROWS: Chooses which rows the data has.
        TRAINING: Drops, repeats or weights the training rows only.
        TABLE: Makes a table of other rows, as `aggregate` does.

    Example:
        >>> gx.train(gx.sample("iris"), "knn", filters="normalize").steps[0].effect is gx.Effect.LEARNED
        True
    """

    # Changes each row by a rule that the user gave. Replayed on test rows and new rows.
    FIXED = auto()
    # Learns its rule from the rows. Refitted in each fold, and replayed on test rows and new rows.
    LEARNED = auto()
    # Chooses which rows the data has, and repeats none. Only those are tested. Never touches new rows.
    ROWS = auto()
    # Drops, repeats or weights training rows. Never touches test rows or new rows.
    TRAINING = auto()
    # Makes other rows, which are numbered afresh. Done once, so it must come before any step that folds refit.
    TABLE = auto()


@dataclass(frozen=True, kw_only=True, eq=False)
class Transform(ABC):
    """The base class of fitted steps. Write `apply`, which takes a `Dataset` and returns a new one.

    A transform is immutable, and marked `@stored` if it is replayed on new rows.

    Example:
        >>> iris = gx.sample("iris")
        >>> (transform,) = gx.train(iris, "knn", filters="normalize").transforms
        >>> float(transform.apply(iris).column("petalwidth").max())
        1.0
    """

    @abstractmethod
    def apply(self, data: Dataset) -> Dataset: ...

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        """The columns that these output columns are made from."""
        return outputs

    def made_from(self, output: str) -> frozenset[str]:
        """The columns whose values go into this one. A key that only finds them is not among them."""
        return self.needs(frozenset([output]))

    def only_for(self, outputs: frozenset[str]) -> "Transform":
        """Without any rows that it holds and these columns do not need. A model file keeps no more."""
        return self

    def views(self) -> tuple[View, ...]:
        return ()


@dataclass(frozen=True, kw_only=True)
class Filter(Algorithm, ABC):
    """The base class of steps: a frozen dataclass of options, whose `fit` returns a `Transform`.

    `check` refuses names that the data lacks, while `fit` passes over them. That is because an earlier step,
    refitted in a fold, may keep other columns or labels than it did on all rows.

    Attributes:
        name: Its name in specs.
        title: Its name in the window.
        summary: One sentence on what it does.
        effect: Its `Effect`.

    Example:
        >>> class FirstTen(gx.Transform):
        ...     def apply(self, data):
        ...         return data.take(range(min(10, len(data))))
        >>> class Head(gx.Filter):
        ...     name, title, summary = "head", "Head", "Keeps the first ten rows."
        ...     effect = gx.Effect.ROWS
        ...     def fit(self, data):
        ...         return FirstTen()
        >>> len(gx.apply_filters(gx.sample("iris"), [Head()]))
        10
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
