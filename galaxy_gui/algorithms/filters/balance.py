"""Giving every class the same say in training."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.filters.common.classes import check_classes
from galaxy_gui.algorithms.filters.common.columns import Unchanged, check_growth
from galaxy_gui.algorithms.filters.common.rows import ChosenRows, Seed
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Floats, Rows, code_totals
from galaxy_gui.core.data.priors import class_weights
from galaxy_gui.core.dataset import Dataset, held_cells
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Schema


@dataclass(frozen=True, kw_only=True)
class Balance(Filter):
    name = "balance"
    title = mark("Balance classes")
    summary = mark("Makes the classes equally large in the training rows. Test rows stay as they are.")
    keywords = ("oversample", "undersample", "imbalanced", "resample", "weights")
    weka = (WekaName("weka.filters.supervised.instance.ClassBalancer", {"method": "weights"}),)
    rank = 53

    method: Annotated[
        Literal["oversample", "undersample", "weights"],
        Option(mark("Method"), mark("Repeat rows of the small classes, drop rows of the large, or weight the rows.")),
    ] = "oversample"
    seed: Seed = 1

    @property
    def effect(self) -> Effect:
        return Effect.TRAINING

    def sees_class(self, schema: Schema) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        check_classes(tr(self.title), data)
        if self.method == "oversample":
            counts = code_totals(data.target, 1)
            added = int(counts.max() * np.count_nonzero(counts) - counts.sum())
            cells = added * held_cells(data, range(len(data.schema))) // max(len(data), 1)
            check_growth(len(data.schema), added, tr("Balance by weights or by undersampling instead."), cells)

    def fit(self, data: Dataset) -> Transform:
        if not data.schema.has_classes or not class_weights(data).any():
            return Unchanged()
        if self.method == "weights":
            return ChosenRows(rows=np.arange(len(data)), weights=_equal_weights(data))
        return ChosenRows(rows=self._drawn(data))

    def _drawn(self, data: Dataset) -> Rows:
        """Rows without a class stay. Oversampling repeats a class whole as often as fits, and draws the rest."""
        random, counts = np.random.default_rng(self.seed), np.bincount(data.target + 1)
        # Only for 16 bits does numpy's stable sort take linear time.
        _, *groups = np.split(np.argsort(data.target.astype(np.int16), kind="stable"), np.cumsum(counts)[:-1])
        groups = [group for group in groups if len(group)]
        size = (max if self.method == "oversample" else min)(map(len, groups))
        copies = np.ones(len(data), np.int64)
        for group in groups:
            copies[group] = size // len(group)
            copies[random.choice(group, size % len(group), replace=False, shuffle=False)] += 1
        return np.repeat(np.arange(len(data)), copies)


def _equal_weights(data: Dataset) -> Floats:
    """The total weight stays what it was."""
    totals = class_weights(data)
    factors = np.divide(totals.sum() / np.count_nonzero(totals), totals, np.ones(len(totals)), where=totals > 0)
    return data.weights * np.append(factors, 1)[data.target]
