"""Lets a learner sort or count once for all folds."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from galaxy_gui.core.data.arrays import Rows, frozen
from galaxy_gui.core.dataset import Dataset

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class FoldCache:
    """The data set that a fold was taken from, the fold's positions there, and what is kept for all such folds.

    Rows may repeat, and a learner must let nothing about the other rows change its model.
    """

    whole: Dataset
    rows: Rows

    @classmethod
    def of(cls, data: Dataset) -> "FoldCache":
        return cls(*data.taken_from or (data, frozen(np.arange(len(data)), np.int64)))

    @classmethod
    def of_inputs(cls, data: Dataset) -> "FoldCache":
        """For what depends on the inputs alone, which boosting's rounds share too. `whole` may have other classes."""
        return cls(*data.inputs_from) if data.inputs_from else cls.of(data)

    def get(self, build: Callable[..., T], *details: Hashable) -> T:
        """`build(whole, *details)`, worked out by the first fold that asks."""
        return self.whole.memo.get(build, self.whole, *details)
