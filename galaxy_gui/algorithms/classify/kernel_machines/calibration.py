"""Probabilities from margins: Platt's logistic curve for a pair of classes, and Hastie and Tibshirani's coupling."""

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Mask

_RIDGE = 1e-8
_MOST_ROUNDS, _SETTLED, _COUPLED = 200, 1e-9, 1e-3


def logistic(values: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -values)))


def logistic_curve(margins: Floats, is_second: Mask, weights: Floats) -> tuple[float, float, float]:
    """The slope and intercept of the second class's log-odds, by Newton's method; and the weight of the rows."""
    total = float(weights.sum())
    centre = weights @ margins / total
    spread = float(np.sqrt(weights @ (margins - centre) ** 2 / (total - 1 if total > 1 else total))) or 1.0
    terms, ridge = np.array([(margins - centre) / spread, np.ones(len(margins))]), np.array([2 * _RIDGE, 0])
    signs, found = np.where(is_second, 1.0, -1.0), np.zeros(2)

    def loss(line: Floats) -> float:
        return float(weights @ np.logaddexp(0, -signs * (line @ terms)) + ridge @ line**2 / 2)

    for _ in range(_MOST_ROUNDS):
        doubts = logistic(-signs * (found @ terms))
        curvature = terms * (weights * doubts * (1 - doubts)) @ terms.T + np.diag(ridge)
        step = np.linalg.lstsq(curvature, terms @ (weights * signs * doubts) - ridge * found)[0]
        while loss(found + step) > loss(found):
            step /= 2
        found += step
        if np.abs(step).max() < _SETTLED:
            break
    return found[0] / spread, found[1] - found[0] * centre / spread, total


@np.errstate(invalid="ignore")
def coupled(chances: Floats, weights: Floats, count: int) -> Floats:
    """The classes' shares that best agree with `chances`, those of the second of each pair, indexed [row, pair]."""
    if count == 2:
        return np.hstack([1 - chances, chances])
    first, second = np.triu_indices(count, 1)

    def by_class(of_second: Floats) -> Floats:
        sums = np.zeros((count, len(of_second)))
        np.add.at(sums, first, (weights * (1 - of_second)).T)
        np.add.at(sums, second, (weights * of_second).T)
        return sums.T

    observed, shares = by_class(chances), np.full((len(chances), count), 1 / count)
    unsettled = np.arange(len(chances))
    while len(unsettled):
        jobs.checkpoint()
        old = shares[unsettled]
        expected = by_class(np.nan_to_num(old[:, second] / (old[:, first] + old[:, second]), nan=0.5))
        new = old * observed[unsettled] / np.where(expected, expected, 1)
        shares[unsettled] = new / new.sum(axis=1, keepdims=True)
        unsettled = unsettled[(np.abs(new - old) > _COUPLED).any(axis=1)]
    return shares
