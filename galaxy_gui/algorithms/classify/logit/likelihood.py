"""Ridge logistic regression as le Cessie and van Houwelingen state it: every class against the last."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify.library.logistic_model import LogisticModel
from galaxy_gui.algorithms.classify.library.model import input_matrix
from galaxy_gui.algorithms.classify.logit.inputs import filled_with_modes
from galaxy_gui.algorithms.classify.logit.quasi_newton import Minimum, minimise
from galaxy_gui.algorithms.encoding import NUMBER, Encoding, is_mostly_zero
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Codes, Floats, Mask
from galaxy_gui.core.data.priors import class_weights
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime import blas
from galaxy_gui.core.runtime.parallel import blocks

# An attribute with more labels in use than this share of the rows only names them.
_MOST_DISTINCT = 0.99
_BLOCK_CELLS = 2**16
_SERIES = tuple(1 / math.factorial(power) for power in range(13, -1, -1))


class Likelihood:
    """The penalised loss and its gradient. A position has, for each class but the last, an intercept and the weights.

    `offsets` are taken off the rows' columns, which lets sparse rows stay sparse.
    """

    def __init__(self, rows: Any, offsets: Floats, data: Dataset, ridge: float) -> None:
        self._offsets, self._ridge, self._classes = offsets, ridge, len(data.schema.target.labels)
        parts = blocks(len(data), max(_BLOCK_CELLS // (rows.size // len(data) + self._classes), 256))
        self._blocks = [
            (rows[part], np.array(data.target[part], np.int32), data.weights[part].copy()) for part in parts
        ]

    def __call__(self, position: Floats) -> tuple[float, Floats]:
        table = position.reshape(self._classes - 1, -1)
        slopes, gradient = table[:, 1:], np.zeros_like(table)
        intercepts = table[:, 0] - slopes @ self._offsets
        loss = self._ridge * np.square(slopes).sum()
        for rows, classes, weights in self._blocks:
            jobs.checkpoint()
            scores = np.ascontiguousarray(slopes @ rows.T)
            loss += _loss(scores, intercepts, classes, weights, gradient)
            gradient[:, 1:] += scores @ rows
        gradient[:, 1:] += 2 * self._ridge * slopes - gradient[:, :1] * self._offsets
        return loss, gradient.ravel()


@kernel(fastmath={"contract"}, inline="always")
def _exp(power: float) -> float:
    """exp of a power of at most 0, to 14 places. Unlike the C library's, it works on several numbers at once."""
    small, found = max(power, -48.0) / 64, 0.0
    for factor in _SERIES:
        found = found * small + factor
    for _ in range(6):
        found *= found
    return found


@kernel(fastmath={"contract", "reassoc", "nnan"})
def _loss(scores: Floats, intercepts: Floats, classes: Codes, weights: Floats, gradient: Floats) -> float:
    """The rows' loss. Turns `scores`, indexed [class, row], into its slopes, and adds their sums to `gradient`."""
    count, rows = scores.shape
    tops, totals, loss = np.zeros(rows), np.empty(rows), 0.0
    for label in range(count):
        line, intercept = scores[label], intercepts[label]
        for row in range(rows):
            line[row] += intercept
            tops[row] = max(tops[row], line[row])
    for row in range(rows):
        loss += weights[row] * (tops[row] - (scores[classes[row], row] if classes[row] < count else 0.0))
    for row in range(rows):
        totals[row] = _exp(-tops[row])
    for label in range(count):
        line = scores[label]
        for row in range(rows):
            line[row] = _exp(line[row] - tops[row])
            totals[row] += line[row]
    for row in range(rows):
        loss += weights[row] * math.log(totals[row])
        if classes[row] < count:
            scores[classes[row], row] -= totals[row]
        totals[row] = weights[row] / totals[row]
    for label in range(count):
        line, total = scores[label], 0.0
        for row in range(rows):
            line[row] *= totals[row]
            total += line[row]
        gradient[label, 0] += total
    return loss


def fit_against_last(
    data: Dataset, ridge: float, limit: int | None, standardise: bool
) -> tuple[LogisticModel, Minimum]:
    """The model, and how the search for it ended. Every declared class takes part, as in WEKA."""
    encoding, means, deviations = filled_with_modes(data)
    kept = _useful(data, encoding, means, deviations)
    if standardise:
        total = data.weights.sum()
        spread = deviations * np.sqrt(total / (total - 1) if total > 1 else 1)
        encoding = replace(encoding, centres=means, scales=np.where(spread > 0, spread, 1))
    centred = encoding.only(kept)
    is_sparse = is_mostly_zero(data) and kept.any()
    encoding = centred.uncentred(data) if is_sparse else centred
    offsets = (centred.centres - encoding.centres) / encoding.scales
    likelihood = Likelihood(input_matrix(encoding, data, may_be_sparse=bool(is_sparse)), offsets, data, ridge)
    counts = np.log(class_weights(data.replace(weights=None)) + 1)
    start = np.zeros((len(counts) - 1, len(encoding) + 1))
    start[:, 0] = counts[:-1] - counts[-1]
    with blas.one_thread():
        found = minimise(likelihood, start.ravel(), limit)
    table = found.position.reshape(start.shape).T
    table = -table if len(counts) == 2 else np.column_stack([table, np.zeros(len(table))])
    model = LogisticModel(
        schema=data.schema,
        encoding=encoding,
        classes=np.arange(len(counts)),
        weights=np.ascontiguousarray(table[1:]),
        intercepts=table[0] - offsets @ table[1:],
        form="last-class",
        shares=means[kept],
        deviations=deviations[kept],
    )
    return model, found


def _useful(data: Dataset, encoding: Encoding, means: Floats, deviations: Floats) -> Mask:
    """The columns of attributes that vary, unless nearly every row has a label of its own."""
    varying = np.bincount(encoding.sources, deviations > 0)
    in_use = np.bincount(encoding.sources, (means > 0) & (encoding.codes != NUMBER))
    return np.asarray(((varying > 0) & (in_use <= _MOST_DISTINCT * len(data)))[encoding.sources])
