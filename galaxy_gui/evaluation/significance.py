"""Whether learners really differ: on one data set, and over many."""

import math
from dataclasses import dataclass

import numpy as np

from galaxy_gui.core.data.arrays import Floats, Mask

# Scores that differ only by the order of a sum are equal.
_NOISE = 1e-12


@dataclass(frozen=True)
class PairedTest:
    """`p` is two-sided. All three are NaN if under two folds have both scores."""

    difference: float
    t: float
    p: float


def mean_and_deviation(scores: Floats) -> tuple[float, float]:
    """Over the folds in which the score is defined."""
    known = scores[np.isfinite(scores)]
    return float(known.mean()) if len(known) else math.nan, float(known.std(ddof=1)) if len(known) > 1 else math.nan


def corrected_t_test(scores: Floats, baseline: Floats, folds: float) -> PairedTest:
    """Nadeau and Bengio's paired test. Training parts overlap, so the variance gains test size / training size.

    For a split, `folds` is the number of rows over that of the test rows.
    """
    from scipy.special import stdtr

    differences = np.where(_equal(scores, baseline), 0, scores - baseline)
    count = int(np.isfinite(differences).sum())
    if count < 2:
        return PairedTest(math.nan, math.nan, math.nan)
    mean, deviation = mean_and_deviation(differences)
    error = deviation * math.sqrt(1 / count + 1 / (folds - 1))
    t = mean / error if error else math.copysign(math.inf, mean) if mean else 0.0
    return PairedTest(mean, t, float(2 * stdtr(count - 1, -abs(t))))


def ranks(scores: Floats) -> Floats:
    """Within each row, 1 for the highest score. Equal scores share their places."""
    own, others = scores[:, :, np.newaxis], scores[:, np.newaxis, :]
    return np.where(_equal(own, others), 0.5, others > own).sum(axis=2) + 0.5


def friedman_p(table: Floats) -> float:
    """The chance of mean ranks this far apart if all learners were equally good. `table` is as `ranks` gives it."""
    from scipy.special import chdtrc

    centred = table - (table.shape[1] + 1) / 2
    freedom, spread = table.shape[1] - 1, (centred**2).sum()
    return float(chdtrc(freedom, freedom * (centred.sum(axis=0) ** 2).sum() / spread)) if spread else 1.0


def critical_difference(learners: int, data_sets: int, alpha: float) -> float:
    """Nemenyi's: mean ranks at least this far apart differ significantly."""
    from scipy.stats import studentized_range

    quantile = studentized_range.ppf(1 - alpha, learners, math.inf) / math.sqrt(2)
    return float(quantile * math.sqrt(learners * (learners + 1) / (6 * data_sets)))


def _equal(first: Floats, second: Floats) -> Mask:
    return np.isclose(first, second, rtol=_NOISE, atol=0)
