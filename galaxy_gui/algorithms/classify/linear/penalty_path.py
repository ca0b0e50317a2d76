"""Linear and logistic fits under an elastic-net penalty, each started from the one before."""

import itertools
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify.class_scores import all_scores
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats, Rows

_MOST_ITERATIONS = 5000


def mean_loss(outputs: Floats, wanted: Array, weights: Floats) -> tuple[float, Floats]:
    """Half the squared error of numbers, or the log loss of class codes; and its slope in each output."""
    if wanted.dtype.kind == "f":
        misses = outputs - wanted[:, np.newaxis]
        return float(weights @ misses[:, 0] ** 2) / 2, misses * weights[:, np.newaxis]
    # With the classes first, numpy works along whole columns.
    scores = np.array(all_scores(outputs).T, order="C")
    scores -= scores.max(axis=0)
    cells = wanted * len(wanted) + np.arange(len(wanted))
    own, shares = scores.take(cells), np.exp(scores, out=scores)
    totals = shares.sum(axis=0)
    shares *= weights / totals
    shares.ravel()[cells] -= weights
    return float(weights @ (np.log(totals) - own)), shares[-outputs.shape[1] :].T


class PenaltyPath:
    """Makes least: mean loss + penalty × (`lasso_share` × Σ|w| + (1 − `lasso_share`) × Σw² / 2).

    A slope is the difference of two parts that may not be negative, which makes the problem smooth. scipy's L-BFGS-B
    then leaves slopes at exactly 0, for either loss and for sparse rows, and can be stopped between its steps.
    """

    def __init__(self, rows: Any, wanted: Array, weights: Floats, outputs: int, lasso_share: float) -> None:
        self._rows, self._wanted, self._weights, self._share = rows, wanted, weights / weights.sum(), lasso_share
        self.means = rows.T @ self._weights
        self.deviations = np.sqrt(((rows * rows).T @ self._weights - self.means**2).clip(0))
        # The search works on centred columns of equal spread, where it settles far sooner.
        self._units = np.where(self.deviations > 1e-7, 1 / self.deviations.clip(1e-7), 0)[:, np.newaxis]
        # The centre is the outputs for an average row.
        self._slopes, self._centre = np.zeros((len(self.means), outputs)), np.zeros(outputs)

    def largest_penalty(self) -> float:
        """The least that leaves every slope at 0."""
        wanted = self._wanted[:, np.newaxis]
        if wanted.dtype.kind != "f":
            wanted = wanted == np.arange(wanted.max() + 1)
        slopes = self._rows.T @ ((wanted - self._weights @ wanted) * self._weights[:, np.newaxis])
        return float(abs(slopes).max() / max(self._share, 0.01))

    def fit(self, penalty: float, tolerance: float) -> tuple[Floats, Floats]:
        """The slopes by [column, output], and the intercepts.

        Only the columns that have a slope, or that pull harder than the penalty, are searched.
        """
        is_searched = np.zeros(len(self.means), bool)
        for turn in itertools.count():
            pulls = self._loss(self._rows, self.means, self._slopes, self._centre)[1]
            is_wanted = (self._slopes != 0) | ((abs(pulls) - penalty * self._share) * self._units > tolerance)
            if turn and not is_wanted[~is_searched].any():
                break
            is_searched |= is_wanted.any(axis=1)
            self._search(np.flatnonzero(is_searched), penalty, tolerance)
        return self._slopes.copy(), self._centre - self.means @ self._slopes

    def _loss(self, rows: Any, means: Floats, slopes: Floats, centre: Floats) -> tuple[float, Floats, Floats]:
        """With its gradient in the slopes and in the centre."""
        jobs.checkpoint()
        loss, pulls = mean_loss(
            (slopes.T @ rows.T + (centre - means @ slopes)[:, np.newaxis]).T, self._wanted, self._weights
        )
        total = pulls.sum(axis=0)
        return loss, (pulls.T @ rows).T - np.outer(means, total), total

    def _search(self, columns: Rows, penalty: float, tolerance: float) -> None:
        from scipy.optimize import Bounds, minimize

        rows, means, units = self._rows[:, columns], self.means[columns], self._units[columns]
        lasso, ridge, count = penalty * self._share, penalty * (1 - self._share), len(columns)
        scaled = self._slopes[columns] / units
        start = np.vstack([scaled.clip(0), (-scaled).clip(0), self._centre])

        def objective(flat: Floats) -> tuple[float, Floats]:
            rising, falling, (centre,) = np.split(flat.reshape(start.shape), [count, 2 * count])
            slopes = (rising - falling) * units
            loss, pulls, pull = self._loss(rows, means, slopes, centre)
            loss += lasso * ((rising + falling) * units).sum() + ridge * np.square(slopes).sum() / 2
            pulls += ridge * slopes
            return loss, np.vstack([(lasso + pulls) * units, (lasso - pulls) * units, pull]).ravel()

        lowest = np.zeros_like(start)
        lowest[-1] = -np.inf
        options = {"maxiter": _MOST_ITERATIONS, "gtol": tolerance, "ftol": tolerance**2}
        found = minimize(
            objective,
            start.ravel(),
            method="L-BFGS-B",
            jac=True,
            bounds=Bounds(lowest.ravel(), np.inf),
            options=options,
        )
        rising, falling, (self._centre,) = np.split(found.x.reshape(start.shape), [count, 2 * count])
        self._slopes[columns] = (rising - falling) * units
