"""Supervised learners, and the models that they make."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple

import numpy as np

from galaxy_gui.core.algorithm import Algorithm, Family
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.views import View, Working


class Member(NamedTuple):
    """A model inside another. `rows` turns the outer model's training rows into its own."""

    name: str
    model: "Model"
    rows: Callable[[Dataset], Dataset]


@dataclass(frozen=True, kw_only=True, eq=False)
class Model(ABC):
    """The base class of what learners fit. Write `scores` and `text`.

    A model is immutable, and marked `@stored`. The data that its methods take has the columns of `schema`.

    Attributes:
        schema: The `Schema` of the training rows.
        notes: What the user should know about the fit.

    Example:
        >>> iris = gx.sample("iris")
        >>> gx.train(iris, "c45").model.scores(iris).shape
        (150, 3)
    """

    schema: Schema
    notes: tuple[Note, ...] = ()

    @abstractmethod
    def scores(self, data: Dataset) -> Floats:
        """Class probabilities, one row a row; or one number a row, for a numeric class."""

    def decide(self, scores: Floats) -> Array:
        """The predicted class codes or numbers. Ties go to the first label."""
        return scores if scores.ndim == 1 else scores.argmax(axis=1).astype(np.int32)

    def votes(self, data: Dataset) -> Floats:
        """What it puts into an ensemble: its scores, unless its answers go by something else, such as costs."""
        return self.scores(data)

    def members(self) -> Iterator[Member]:
        """The models inside it, at any depth, that its own views do not show."""
        return iter(())

    @abstractmethod
    def text(self) -> str: ...

    def facts(self) -> dict[str, Any]:
        """Plain figures for JSON, such as a tree's `leaves` and `size`."""
        return {}

    def losses(self) -> Floats | None:
        """The cost of each answer (columns) for each actual class (rows), if the model decides by cost."""
        return None

    def needs(self) -> frozenset[str]:
        """The columns that new rows must have."""
        return frozenset(self.schema[index].name for index in self.schema.inputs)

    def views(self, data: Dataset) -> tuple[View, ...]:
        """Pictures of the model, the best first. `data` holds the training rows."""
        return ()

    def margins(self, data: Dataset) -> Floats | None:
        """If it keeps a margin: a column for each boundary, which is −1 and 1 at the edges, and NaN far from it."""
        return None

    def support_row_ids(self) -> Rows | None:
        """The training rows that hold its boundary in place, if only some do."""
        return None

    def explain(self, data: Dataset) -> Working | None:
        """How the model came from `data`, the training rows."""
        return None

    def explain_row(self, row: Dataset) -> Working | None:
        """How the model answers for one row."""
        return None


class LearnerGroup(StrEnum):
    """The families that lists of learners are divided into."""

    TREES = mark("Trees")
    RULES = mark("Rules")
    BAYES = mark("Bayes")
    NEIGHBOURS = mark("Nearest neighbours")
    FUNCTIONS = mark("Functions and networks")
    ENSEMBLES = mark("Ensembles")
    WRAPPERS = mark("Around another learner")
    OTHER = mark("Others")


@dataclass(frozen=True, kw_only=True)
class Learner(Algorithm, ABC):
    """The base class of learners: a frozen dataclass of options, whose `_fit` returns a `Model`.

    Attributes:
        name: Its name in specs.
        title: Its name in the window.
        summary: One sentence on what it does.
        capabilities: The `Capabilities` that say which data it takes.

    Example:
        >>> class Stump(gx.Learner):
        ...     name, title, summary = "stump", "Stump", "A rule on one input."
        ...     def _fit(self, data):
        ...         return gx.train(data, "oner").model
        >>> round(gx.evaluate(gx.sample("iris"), Stump()).to_dict()["accuracy"], 2)
        0.92
    """

    family = Family.LEARNER
    capabilities: ClassVar[Capabilities] = Capabilities()
    group: ClassVar[LearnerGroup] = LearnerGroup.OTHER
    # Whether a first course teaches it. Such learners are listed first, and show their working.
    in_course: ClassVar[bool] = False

    @property
    def uses_row_order(self) -> bool:
        """If not, folds may come in the data's own order, which is faster to read than WEKA's shuffle."""
        return False

    @property
    def has_seen_rows(self) -> bool:
        """Whether its options were chosen by looking at the data, so that no test on that data is fair."""
        return False

    def check(self, data: Dataset) -> None:
        self.capabilities.check_class(tr(self.title), data)
        self.capabilities.check_inputs(tr(self.title), data)

    def fit(self, data: Dataset) -> Model:
        self.check(data)
        memory.keep_reserve()
        return self._fit(labelled(data))

    def left_out_scores(self, data: Dataset) -> tuple[Rows, Floats] | None:
        """The rows for which it is known, without fitting one, what a model of all others would score; and that."""
        return None

    @abstractmethod
    def _fit(self, data: Dataset) -> Model:
        """`data` is suitable, has at least one row, and every row has a class."""


def labelled(data: Dataset) -> Dataset:
    """The rows that have a class."""
    unlabelled = data.missing(data.schema.target.name)
    return data.take(np.flatnonzero(~unlabelled)) if unlabelled.any() else data
