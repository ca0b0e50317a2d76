"""Clusters against a class that took no part in finding them."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.core.arrays import Codes, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.stored import stored


@stored("agreement")
@dataclass(frozen=True, kw_only=True, eq=False)
class Agreement:
    """`counts` is indexed [class, cluster], with noise in one more column. `classes` has each cluster's, or -1.

    As in WEKA, no two clusters get the same class, and the pairing is the one with the fewest rows wrong.
    """

    counts: Floats
    classes: Rows

    @property
    def right(self) -> float:
        paired = np.flatnonzero(self.classes >= 0)
        return float(self.counts[self.classes[paired], paired].sum())

    @property
    def total(self) -> float:
        return float(self.counts.sum())


def agreement(data: Dataset, labels: Codes, count: int) -> Agreement | None:
    """None if no row has a class."""
    known, shape = data.target >= 0, (len(data.schema.target.labels), count + 1)
    cells = data.target[known].astype(np.int64) * shape[1] + labels[known] % shape[1]
    counts = np.bincount(cells, data.weights[known], shape[0] * shape[1]).reshape(shape).astype(float)
    return Agreement(counts=counts, classes=_paired(counts[:, :count])) if counts.any() else None


def _paired(counts: Floats) -> Rows:
    classes = counts.argmax(axis=0)
    if len(set(classes)) < len(classes):
        # Only rival clusters need the solver, which is slow to import.
        from scipy.optimize import linear_sum_assignment

        chosen, clusters = linear_sum_assignment(counts, maximize=True)
        classes = np.full(len(classes), -1)
        classes[clusters] = chosen
    return np.where(counts[classes, np.arange(len(classes))] > 0, classes, -1)
