"""Ridge logistic regression as le Cessie and van Houwelingen state it: every class against the last."""

from dataclasses import replace

import numpy as np

from galaxy_gui.algorithms.classify.library.logistic_model import LogisticModel
from galaxy_gui.algorithms.classify.library.model import input_matrix
from galaxy_gui.algorithms.classify.logit.inputs import filled_with_modes
from galaxy_gui.algorithms.classify.logit.loss import Problem
from galaxy_gui.algorithms.classify.logit.quasi_newton import Minimum, minimise
from galaxy_gui.algorithms.encoding import NUMBER, Encoding, is_mostly_zero
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats, Mask
from galaxy_gui.core.dataset import Dataset

# An attribute with more labels in use than this share of the rows only names them.
_MOST_DISTINCT = 0.99


class Design:
    """The rows as the search takes them. Every declared class takes part, as in WEKA."""

    def __init__(self, data: Dataset, ridge: float, standardise: bool) -> None:
        encoding, means, deviations = filled_with_modes(data)
        kept = _useful(data, encoding, means, deviations)
        if standardise:
            total = data.weights.sum()
            spread = deviations * np.sqrt(total / (total - 1) if total > 1 else 1)
            encoding = replace(encoding, centres=means, scales=np.where(spread > 0, spread, 1))
        centred, is_sparse = encoding.only(kept), is_mostly_zero(data) and bool(kept.any())
        self.encoding = encoding = centred.uncentred(data) if is_sparse else centred
        self.means, self.deviations = means[kept], deviations[kept]
        self.offsets = (centred.centres - encoding.centres) / encoding.scales
        rows, dense = input_matrix(encoding, data, order="F", may_be_sparse=is_sparse), np.ones((1, len(data)))
        listed: tuple[Array, Array, Floats, Floats]
        if isinstance(rows, np.ndarray):
            dense = np.vstack([dense, rows.T])
            listed = np.zeros(1, np.int64), np.empty(0, np.uint32), np.empty(0), np.empty(0)
        else:
            rows = rows.tocsc()
            listed = rows.indptr.astype(np.int64), rows.indices.astype(np.uint32), rows.data, self.offsets
        weights, classes = np.array(data.weights), data.target.astype(np.float64)
        self.problem = Problem(
            np.ascontiguousarray(dense), *listed, classes, weights, data.is_weighted, float(ridge), jobs.stop_flag()
        )
        counts = np.log(np.bincount(data.target, minlength=len(data.schema.target.labels)) + 1)
        self.intercepts = counts[:-1] - counts[-1]

    def search(self, limit: int | None) -> Minimum:
        """For each class but the last, the intercept and the weights."""
        start = np.zeros((len(self.intercepts), len(self.problem.dense) + len(self.problem.offsets)))
        start[:, 0] = self.intercepts
        return minimise(self.problem, start, limit)


def fit_against_last(
    data: Dataset, ridge: float, limit: int | None, standardise: bool
) -> tuple[LogisticModel, Minimum]:
    """The model, and how the search for it ended."""
    design, count = Design(data, ridge, standardise), len(data.schema.target.labels)
    table = (found := design.search(limit)).position.T
    table = -table if count == 2 else np.column_stack([table, np.zeros(len(table))])
    model = LogisticModel(
        schema=data.schema,
        encoding=design.encoding,
        classes=np.arange(count),
        weights=np.ascontiguousarray(table[1:]),
        intercepts=table[0] - design.offsets @ table[1:],
        form="last-class",
        shares=design.means,
        deviations=design.deviations,
    )
    return model, found


def _useful(data: Dataset, encoding: Encoding, means: Floats, deviations: Floats) -> Mask:
    """The columns of attributes that vary, unless nearly every row has a label of its own."""
    varying = np.bincount(encoding.sources, deviations > 0)
    in_use = np.bincount(encoding.sources, (means > 0) & (encoding.codes != NUMBER))
    return np.asarray(((varying > 0) & (in_use <= _MOST_DISTINCT * len(data)))[encoding.sources])
