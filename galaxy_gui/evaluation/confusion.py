"""The measures that follow from a confusion matrix. NaN stands for undefined."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from galaxy_gui.core.data.arrays import Array, Floats, ratio
from galaxy_gui.core.stored import stored


@stored("confusion")
@dataclass(frozen=True, eq=False)
class Confusion:
    """Actual classes in rows. The per-class measures take each class against the rest.

    `matrix` may be a stack of matrices, such as one for each threshold. Each measure then has a value for each.
    """

    matrix: Floats

    @classmethod
    def count(cls, actual: Array, predicted: Array, weights: Floats, classes: int) -> "Confusion":
        cells = np.bincount(actual.astype(np.int64) * classes + predicted, weights, classes * classes)
        return cls(cells.reshape(classes, classes).astype(np.float64))

    @property
    def total(self) -> Any:
        return _plain(self.matrix.sum(axis=(-2, -1)))

    @property
    def correct(self) -> Any:
        return _plain(self.tp.sum(axis=-1))

    @property
    def accuracy(self) -> Any:
        return _plain(ratio(self.correct, self.total))

    @property
    def balanced_accuracy(self) -> Any:
        """The mean recall of the classes that have rows."""
        return _plain(ratio(np.nansum(self.tp_rate, axis=-1), (self.actual > 0).sum(axis=-1)))

    @cached_property
    def actual(self) -> Floats:
        return self.matrix.sum(axis=-1)

    @cached_property
    def called(self) -> Floats:
        return self.matrix.sum(axis=-2)

    @property
    def expected(self) -> Floats:
        """The matrix that chance would give with the same row and column totals."""
        return ratio(np.outer(self.actual, self.called), self.total)

    @property
    def chance(self) -> float:
        return float(ratio(self.expected.trace(), self.total))

    @property
    def kappa(self) -> Any:
        by_chance, total = (self.actual * self.called).sum(axis=-1), self.total
        return _plain(ratio(self.correct * total - by_chance, total**2 - by_chance))

    @property
    def tp(self) -> Floats:
        return self.matrix.diagonal(axis1=-2, axis2=-1)

    @property
    def fn(self) -> Floats:
        return self.actual - self.tp

    @property
    def fp(self) -> Floats:
        return self.called - self.tp

    @property
    def tn(self) -> Floats:
        return _others(self.actual) - self.fp

    @property
    def tp_rate(self) -> Floats:
        return ratio(self.tp, self.actual)

    @property
    def fp_rate(self) -> Floats:
        return ratio(self.fp, _others(self.actual))

    @property
    def precision(self) -> Floats:
        return ratio(self.tp, self.called)

    @property
    def f1(self) -> Floats:
        defined = (self.actual > 0) & (self.called > 0)
        return np.where(defined, ratio(2 * self.tp, self.actual + self.called), np.nan)

    @property
    def mcc(self) -> Floats:
        spread = self.actual * self.called * _others(self.actual) * _others(self.called)
        return ratio(self.tp * self.tn - self.fp * self.fn, np.sqrt(spread))

    def cost(self, losses: Floats) -> Any:
        """The total loss. It is undefined if the rows hold a class that the matrix does not price."""
        is_priced = losses.shape == self.matrix.shape[-2:]
        return _plain((self.matrix * (losses if is_priced else np.nan)).sum(axis=(-2, -1)))

    def mean_cost(self, losses: Floats) -> Any:
        return _plain(ratio(self.cost(losses), self.total))

    def weighted_mean(self, per_class: Floats) -> Any:
        return _plain(ratio((np.where(self.actual > 0, per_class, 0) * self.actual).sum(axis=-1), self.total))


def _others(totals: Floats) -> Floats:
    return totals.sum(axis=-1, keepdims=True) - totals


def _plain(values: Floats) -> Any:
    return values if values.ndim else float(values)
