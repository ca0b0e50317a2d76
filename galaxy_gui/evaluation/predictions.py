"""What a test yields before it is scored."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from galaxy_gui.core.data.arrays import Array, Codes, Floats, Mask, Rows
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.stored import stored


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
        per_row = ("rows", "actual", "scores", "predicted", "weights", "folds")
        return replace(self, **{name: getattr(self, name)[keep] for name in per_row})

    def scored(self) -> "Predictions":
        """The rows that count: those with a class."""
        return self.where(self.has_class)
