"""How sure a test's score is, and whether two scores on the same rows differ."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple, TypeAlias

import numpy as np

from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.sampling.time_folds import time_cuts
from galaxy_gui.evaluation.influence import influences
from galaxy_gui.evaluation.measures import Scorer
from galaxy_gui.evaluation.predictions import Predictions

Interval: TypeAlias = tuple[float, float]
LEVEL = 0.95
_STRETCHES = 10
_SHARES = ("accuracy", "balanced_accuracy", "f1", "precision", "recall", "roc_area", "prc_area")
_LIMITS = {
    "kappa": (-1, 1),
    "mcc": (-1, 1),
    "correlation": (-1, 1),
    "r2": (-math.inf, 1),
    "cost": (-math.inf, math.inf),
}


class StandardError(NamedTuple):
    size: float
    freedom: int

    @property
    def margin(self) -> float:
        return self.size * _quantile(self.freedom)


@dataclass(frozen=True, eq=False)
class Dependence:
    """Why a test's rows are not so many independent trials.

    Each of `clusters` gives a number to each scored row, and rows with the same one may err together. `folds` counts
    the folds of a cross-validation, whose models share training rows, and is otherwise 0.
    """

    clusters: tuple[Rows, ...] = ()
    folds: int = 0

    def error(self, influence: Floats) -> StandardError:
        """The widest of the plain and the cluster-robust errors, with Nadeau and Bengio's correction for folds."""
        overlap = 1 + self.folds / (self.folds - 1) if self.folds > 1 else 1
        sums = [influence, *(np.bincount(each, influence)[np.bincount(each) > 0] for each in self.clusters)]
        if min(map(len, sums)) < 2:
            return StandardError(math.nan, 1)
        variances = ((overlap * (each @ each) * len(each) / (len(each) - 1), len(each) - 1) for each in sums)
        return max((StandardError(math.sqrt(v), freedom) for v, freedom in variances), key=lambda each: each.margin)


def stretches(times: Floats) -> tuple[Rows, ...]:
    """As `Dependence.clusters`: neighbours in time tend to err together."""
    cuts = time_cuts(times, np.arange(1, _STRETCHES) * len(times) // _STRETCHES)
    return (np.searchsorted(cuts, times, side="right"),) if len(cuts) else ()


def interval(scorer: Scorer, scored: Predictions, value: float, dependence: Dependence) -> Interval | None:
    """The 95% interval of `value`, the rows' score: Wilson's for a share, and else Student's."""
    error, rows = dependence.error(influences(scorer, scored)), len(scored)
    if not math.isfinite(value + error.size):
        return None
    # Rows that all score alike say nothing of the spread.
    has_spread = error.size > 1e-9 * (abs(value) if scorer.measure.lower_wins else 1)
    if scorer.name not in _SHARES:
        low, high = _LIMITS.get(scorer.name, (0, math.inf))
        return (max(value - error.margin, low), min(value + error.margin, high)) if has_spread else None
    if 1e-12 < value < 1 - 1e-12 and has_spread:
        # Korn and Graubard's effective number of rows. For the accuracy of independent rows it is their number.
        trials = value * (1 - value) * (_quantile(rows - 1) / error.margin) ** 2 * rows / (rows - 1)
    elif scorer.name == "accuracy":
        trials = min([rows, *(len(np.unique(each)) for each in dependence.clusters)])
    else:
        return None
    room = _quantile(math.inf) ** 2 / trials
    half = math.sqrt(room * max(value * (1 - value), 0) + room**2 / 4)
    return max((value + room / 2 - half) / (1 + room), 0.0), min((value + room / 2 + half) / (1 + room), 1.0)


class Difference(NamedTuple):
    """One score less another, with its 95% interval and the two-sided p of a paired t-test."""

    value: float
    low: float
    high: float
    p: float


def difference(value: float, influence: Floats, dependence: Dependence) -> Difference:
    """`influence` is the difference of the two scores' `influences`, row by row."""
    from scipy.special import stdtr

    error = dependence.error(influence)
    t = value / error.size if error.size else math.inf if abs(value) > 1e-12 else 0.0
    return Difference(value, value - error.margin, value + error.margin, float(2 * stdtr(error.freedom, -abs(t))))


def _quantile(freedom: float) -> float:
    """Student's. Most runs get it to six figures from Fisher's series, and so are spared scipy's slow import."""
    if freedom > 100:
        z = NormalDist().inv_cdf((1 + LEVEL) / 2)
        return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + LEVEL) / 2))
