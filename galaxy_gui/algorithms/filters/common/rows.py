"""Steps that choose rows."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.filters.common.columns import check_growth
from galaxy_gui.core.data.arrays import Floats, Mask, Rows
from galaxy_gui.core.dataset import Dataset, held_cells
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.stored import stored

Seed = Annotated[int, Option(mark("Seed"), mark("The same seed draws the same rows."), advanced=True)]


@stored("chosen-rows")
@dataclass(frozen=True, kw_only=True, eq=False)
class ChosenRows(Transform):
    """Positions in the data that it was fitted on, and their new weights if they have any. Never replayed."""

    rows: Rows
    weights: Floats | None = None

    def apply(self, data: Dataset) -> Dataset:
        taken = data if np.array_equal(self.rows, np.arange(len(data))) else data.take(self.rows)
        if data.groups is None and (np.bincount(self.rows) > 1).any():
            taken = taken.replace(groups=self.rows)
        return taken.replace() if self.weights is None else taken.replace(weights=self.weights)


@dataclass(frozen=True, kw_only=True)
class RowFilter(Filter, ABC):
    @property
    def effect(self) -> Effect:
        return Effect.ROWS

    @abstractmethod
    def kept(self, data: Dataset) -> Mask: ...

    def fit(self, data: Dataset) -> Transform:
        return ChosenRows(rows=np.flatnonzero(self.kept(data)))


def numpy_random(seed: int) -> np.random.Generator:
    """A seed may be negative, as in Java."""
    return np.random.default_rng(seed % 2**64)


def rows_by_class(data: Dataset) -> tuple[Rows, list[Rows]]:
    """The rows without a class, and those of each class that has any."""
    ends = np.cumsum(np.bincount(data.target + 1, minlength=1))[:-1]
    # Only for 16 bits does numpy's stable sort take linear time.
    unlabelled, *groups = np.split(np.argsort(data.target.astype(np.int16), kind="stable"), ends)
    return unlabelled, [group for group in groups if len(group)]


def check_added_rows(data: Dataset, added: int, advice: str) -> None:
    if added > 0:
        cells = added * held_cells(data, range(len(data.schema))) // max(len(data), 1)
        check_growth(len(data.schema), added, advice, max(cells, added))


def check_row_number(number: int, data: Dataset) -> None:
    if not len(data) or number > data.row_ids.max() + 1:
        raise DataError(tr("The data has no row {number}.", number=number))
