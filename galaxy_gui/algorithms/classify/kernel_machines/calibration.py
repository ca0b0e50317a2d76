"""Probabilities from margins: Platt's logistic curve for a pair of classes, and Hastie and Tibshirani's coupling."""

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Mask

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


def coupled(chances: Floats, weights: Floats, count: int) -> Floats:
    """The classes' shares that best agree with `chances`, those of the second of each pair, indexed [row, pair]."""
    if count == 2:
        return np.hstack([1 - chances, chances])
    shares = np.full((len(chances), count), 1 / count)
    _couple(np.array(chances, order="C"), np.array(weights), shares, jobs.stop_flag())
    jobs.checkpoint()
    return shares


@kernel(fastmath={"reassoc"})
def _couple(chances: Floats, weights: Floats, shares: Floats, stop: Array) -> None:
    count = shares.shape[1]
    for row in range(len(shares)):
        own, observed, expected, pair, moves = shares[row], np.zeros(count), np.empty(count), 0, True
        for first in range(count):
            for second in range(first + 1, count):
                observed[first] += weights[pair] * (1 - chances[row, pair])
                observed[second] += weights[pair] * chances[row, pair]
                pair += 1
        while moves and not stop[0]:
            pair, total, moves = 0, 0.0, False
            for label in range(count):
                expected[label] = 0.0
            for first in range(count):
                later, sums, sizes, share, summed = (
                    own[first + 1 :],
                    expected[first + 1 :],
                    weights[pair:],
                    own[first],
                    0.0,
                )
                for at in range(len(later)):
                    chance = later[at] / (share + later[at]) if share + later[at] else 0.5
                    summed += sizes[at] * (1 - chance)
                    sums[at] += sizes[at] * chance
                expected[first], pair = expected[first] + summed, pair + len(later)
            for label in range(count):
                new = own[label] * observed[label] / (expected[label] if expected[label] else 1.0)
                moves |= abs(new - own[label]) > _COUPLED
                own[label], total = new, total + new
            for label in range(count):
                own[label] /= total
