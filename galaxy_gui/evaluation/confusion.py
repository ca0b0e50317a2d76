"""The measures that follow from a confusion matrix. NaN stands for undefined."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.core.data.arrays import Array, Floats, ratio
from galaxy_gui.core.stored import stored


@stored("confusion")
@dataclass(frozen=True, eq=False)
class Confusion:
    """Actual classes in rows. The per-class measures take each class against the rest."""

    matrix: Floats

    @classmethod
    def count(cls, actual: Array, predicted: Array, weights: Floats, classes: int) -> "Confusion":
        cells = np.bincount(actual.astype(np.int64) * classes + predicted, weights, classes * classes)
        return cls(cells.reshape(classes, classes).astype(np.float64))

    @property
    def total(self) -> float:
        return float(self.matrix.sum())

    @property
    def correct(self) -> float:
        return float(self.matrix.trace())

    @property
    def accuracy(self) -> float:
        return float(ratio(self.correct, self.total))

    @property
    def actual(self) -> Floats:
        return self.matrix.sum(axis=1)

    @property
    def called(self) -> Floats:
        return self.matrix.sum(axis=0)

    @property
    def expected(self) -> Floats:
        """The matrix that chance would give with the same row and column totals."""
        return ratio(np.outer(self.actual, self.called), self.total)

    @property
    def chance(self) -> float:
        return float(ratio(self.expected.trace(), self.total))

    @property
    def kappa(self) -> float:
        by_chance = self.actual @ self.called
        return float(ratio(self.correct * self.total - by_chance, self.total**2 - by_chance))

    @property
    def tp(self) -> Floats:
        return self.matrix.diagonal()

    @property
    def fn(self) -> Floats:
        return self.actual - self.tp

    @property
    def fp(self) -> Floats:
        return self.called - self.tp

    @property
    def tn(self) -> Floats:
        return self.total - self.actual - self.fp

    @property
    def tp_rate(self) -> Floats:
        return ratio(self.tp, self.actual)

    @property
    def fp_rate(self) -> Floats:
        return ratio(self.fp, self.actual.sum() - self.actual)

    @property
    def precision(self) -> Floats:
        return ratio(self.tp, self.called)

    @property
    def f1(self) -> Floats:
        defined = (self.actual > 0) & (self.called > 0)
        return np.where(defined, ratio(2 * self.tp, self.actual + self.called), np.nan)

    @property
    def mcc(self) -> Floats:
        actual, called = self.actual, self.called
        spread = actual * called * (actual.sum() - actual) * (called.sum() - called)
        return ratio(self.tp * self.tn - self.fp * self.fn, np.sqrt(spread))

    def cost(self, losses: Floats) -> float:
        """The total loss. It is undefined if the rows hold a class that the matrix does not price."""
        return float((self.matrix * losses).sum()) if losses.shape == self.matrix.shape else np.nan

    def mean_cost(self, losses: Floats) -> float:
        return float(ratio(self.cost(losses), self.total))

    def weighted_mean(self, per_class: Floats) -> float:
        present = self.actual > 0
        return float(ratio(per_class[present] @ self.actual[present], self.total))
