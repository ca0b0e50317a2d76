"""What a test yields before it is scored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from galaxy_gui.core.data.arrays import Array, Codes, Floats, Mask, Rows
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.stored import stored
from galaxy_gui.evaluation.confusion import Confusion

_PER_ROW = ("rows", "actual", "scores", "predicted", "weights", "folds")


@stored("predictions")
@dataclass(frozen=True, kw_only=True, eq=False)
class Predictions:
    """One entry a test row, in the data's order. `priors` has a row a fold: its training part's `class_prior`."""

    target: Attribute
    rows: Rows
    actual: Array
    scores: Floats
    predicted: Array
    weights: Floats
    folds: Codes
    priors: Floats

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def has_class(self) -> Mask:
        return self.actual >= 0 if self.target.is_categorical else ~np.isnan(self.actual)

    @cached_property
    def is_evenly_weighted(self) -> bool:
        return bool((self.weights == self.weights[:1]).all())

    def where(self, keep: Mask) -> "Predictions":
        if keep.all():
            return self
        return replace(self, **{name: getattr(self, name)[keep] for name in _PER_ROW})

    @staticmethod
    def pooled(parts: Sequence["Predictions"]) -> "Predictions":
        """The answers of several single tests, one after another, each as a fold."""
        joined = {name: np.concatenate([getattr(part, name) for part in parts]) for name in (*_PER_ROW, "priors")}
        joined["folds"] = np.repeat(np.arange(len(parts), dtype=np.int32), list(map(len, parts)))
        return Predictions(target=parts[0].target, **joined)

    def confusion(self) -> Confusion:
        """Of rows that all have a class."""
        return Confusion.count(self.actual, self.predicted, self.weights, len(self.target.labels))

    def scored(self) -> "Predictions":
        """The rows that count: those with a class."""
        return self.where(self.has_class)
