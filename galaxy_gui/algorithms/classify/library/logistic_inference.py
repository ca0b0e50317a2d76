"""Standard errors of logistic regression, from the fit that has the greatest likelihood and no penalty."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.stored import stored

_MOST_STEPS, _SETTLED = 60, 1e-9
# A direction with less information than this for each row is one that the rows do not settle.
_NO_INFORMATION, _PART_OF_IT = 1e-11, 1e-4


@stored("logistic-inference")
@dataclass(frozen=True, eq=False)
class Inference:
    """`estimates` and their `errors` are indexed [term and then the intercept, class], and NaN where unsettled."""

    estimates: Floats
    errors: Floats
    is_grouped: bool
    is_weighted: bool


def infer(values: Floats, wanted: Array, weights: Floats, groups: Rows | None) -> Inference:
    """`values` is indexed [row, term]. `wanted` says of each row whether it has each class but the reference.

    Collinear terms leave a direction without information. So does separation, as Newton's steps run off along it.
    """
    total, classes = weights.sum(), wanted.shape[1]
    centres = weights @ values / total
    rows = np.column_stack([values - centres, np.ones(len(values))])
    scales = np.append(np.abs(rows[:, :-1]).max(axis=0), 1)
    scales[scales <= 1e-12 * np.append(abs(centres), 0)] = np.inf
    rows /= scales
    position = np.zeros((classes, len(scales)))
    loss, shares = _loss(rows, position, wanted, weights)
    for _ in range(_MOST_STEPS):
        misses = (wanted - shares) * weights[:, np.newaxis]
        amounts, directions = np.linalg.eigh(_information(rows, shares, weights))
        is_known = amounts > _NO_INFORMATION * total
        covariance = directions[:, is_known] / amounts[is_known] @ directions[:, is_known].T
        step = (covariance @ (misses.T @ rows).ravel()).reshape(position.shape)
        if abs(step).max() < _SETTLED:
            break
        while (tried := _loss(rows, position + step, wanted, weights))[0] > loss * (1 + 1e-12):
            step /= 2
        position, (loss, shares) = position + step, tried
    if groups is not None:
        covariance = _by_groups(covariance, rows, misses, groups)
    own_units = np.diag(1 / scales)
    own_units[-1, :-1] = -centres / scales[:-1]
    own_units = np.kron(np.eye(classes), own_units)
    unsettled = np.linalg.norm(own_units @ directions[:, ~is_known], axis=1)
    is_settled = unsettled < _PART_OF_IT * np.linalg.norm(own_units, axis=1)
    errors = np.sqrt(((own_units @ covariance) * own_units).sum(axis=1).clip(0))
    estimates, errors = (
        np.where(is_settled, each, np.nan).reshape(classes, -1).T.copy()
        for each in (own_units @ position.ravel(), errors)
    )
    return Inference(estimates, errors, groups is not None, bool((weights != 1).any()))


def _loss(rows: Floats, position: Floats, wanted: Array, weights: Floats) -> tuple[float, Floats]:
    """With each class's probability."""
    jobs.checkpoint()
    scores = rows @ position.T
    totals = np.logaddexp.reduce(scores, axis=1, initial=0)
    return float(weights @ (totals - (scores * wanted).sum(axis=1))), np.exp(scores - totals[:, np.newaxis])


def _information(rows: Floats, shares: Floats, weights: Floats) -> Floats:
    """Its lower triangle, which is all that `eigh` reads."""
    classes, width = shares.shape[1], rows.shape[1]
    table = np.zeros((classes, width, classes, width))
    for first, second in zip(*np.tril_indices(classes), strict=True):
        jobs.checkpoint()
        table[first, :, second] = rows.T * (weights * shares[:, first] * ((first == second) - shares[:, second])) @ rows
    return table.reshape(classes * width, -1)


def _by_groups(covariance: Floats, rows: Floats, misses: Floats, groups: Rows) -> Floats:
    """The sandwich estimate, in which a group's rows count as one observation, with the usual small-sample factor."""
    names, which = np.unique(groups, return_inverse=True)
    if len(names) < 2 or len(rows) <= len(covariance):
        return covariance * np.nan
    sums = np.array([np.bincount(which, miss * column) for miss in misses.T for column in rows.T]).T @ covariance
    return np.asarray(sums.T @ sums * len(names) / (len(names) - 1) * (len(rows) - 1) / (len(rows) - len(covariance)))
