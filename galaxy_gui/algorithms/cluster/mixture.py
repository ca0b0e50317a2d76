"""Gaussian mixtures from scikit-learn, over standardised numbers and a 0/1 column for each label."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from galaxy_gui.algorithms.cluster.ground import Ground
from galaxy_gui.algorithms.encoding import NUMBER, Encoding
from galaxy_gui.algorithms.stoppable import in_thread
from galaxy_gui.core import blas, jobs, memory
from galaxy_gui.core.arrays import Codes, Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.stored import stored

# The least gain in log-likelihood a row that is worth another iteration.
TOLERANCE = 1e-5
MOST_LABELS = 50
# scikit-learn adds this to every variance. For a standardised number it is a share of the data's own variance.
_FLOOR = 1e-6
# A cluster often has one label only. Label columns are shrunk until the floor amounts to this variance of a 0/1 value.
_LABEL_FLOOR = 0.05
# Squares of this stay finite.
_FARTHEST = 1e100


def mixture_encoding(data: Dataset, ground: Ground) -> Encoding:
    """Missing values are filled as on the ground. Constant attributes tell no rows apart, and get no column."""
    plain = Encoding.of(data, "standard", most_labels=MOST_LABELS)
    is_number, kept = plain.codes == NUMBER, (ground.space.highs > ground.space.lows)[plain.sources]
    return Encoding(
        sources=plain.sources[kept],
        codes=plain.codes[kept],
        means=np.where(is_number, plain.means, plain.codes == ground.fills[plain.sources])[kept],
        centres=plain.centres[kept],
        scales=np.where(is_number, plain.scales, (_LABEL_FLOOR / _FLOOR) ** 0.5)[kept],
    )


def encoded(encoding: Encoding, data: Dataset) -> Floats:
    """scikit-learn needs a column, so data in which nothing varies gets one of zeros."""
    if not len(encoding):
        return np.zeros((len(data), 1))
    matrix = encoding.matrix(data)
    return matrix.clip(-_FARTHEST, _FARTHEST, out=matrix)


@stored("mixture")
@dataclass(frozen=True, kw_only=True, eq=False)
class Mixture:
    """Indexed by cluster first. `roots` holds the Cholesky factors of the precisions: matrices, or their diagonals."""

    shares: Floats
    means: Floats
    roots: Floats

    @classmethod
    def of_clusters(cls, rows: Floats, labels: Codes, is_full: bool) -> "Mixture":
        """A start that lies along the axes."""
        members = [rows[labels == label] for label in np.unique(labels)]
        roots = np.array([(part.var(axis=0) + _FLOOR) ** -0.5 for part in members])
        return cls(
            shares=np.array([len(part) / len(rows) for part in members]),
            means=np.array([part.mean(axis=0) for part in members]),
            roots=np.array([np.diag(root) for root in roots]) if is_full else roots,
        )

    def check(self, count: int, width: int) -> None:
        fits = self.roots.shape in ((count, width), (count, width, width)) and count > 0
        if not fits or (self.shares.shape, self.means.shape) != ((count,), (count, width)):
            raise ValueError("a mixture that does not fit its attributes")
        diagonals = self.roots.diagonal(axis1=1, axis2=2) if self.is_full else self.roots
        is_finite = all(np.isfinite(part).all() for part in (self.shares, self.means, self.roots))
        if not is_finite or min(self.shares.min(), diagonals.min()) <= 0:
            raise ValueError("a mixture that is no distribution")

    @property
    def is_full(self) -> bool:
        return self.roots.ndim == 3

    @property
    def parameters(self) -> int:
        count, width = self.means.shape
        return count * (1 + width + (width * (width + 1) // 2 if self.is_full else width)) - 1

    def estimator(self, **settings: Any) -> Any:
        """scikit-learn's form of it, ready to judge rows or to be fitted further."""
        from sklearn.mixture import GaussianMixture

        live = GaussianMixture(
            len(self.shares),
            covariance_type="full" if self.is_full else "diag",
            reg_covar=_FLOOR,
            weights_init=self.shares,
            means_init=self.means,
            precisions_init=self.roots @ self.roots.transpose(0, 2, 1) if self.is_full else self.roots**2,
            **settings,
        )
        live.weights_, live.means_, live.precisions_cholesky_ = self.shares, self.means, self.roots
        return live

    def memberships(self, rows: Floats) -> Floats:
        if not len(rows):
            return np.empty((0, len(self.shares)))
        found: Floats = in_thread(lambda: self.estimator().predict_proba(rows))
        # Very far from every cluster, rounding can make several of them certain.
        return found / found.sum(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class MixtureFit:
    """`log_likelihood` is the mean for one of the `rows`."""

    mixture: Mixture
    log_likelihood: float
    rows: int
    iterations: int
    settled: bool

    @property
    def bic(self) -> float:
        return float(self.mixture.parameters * np.log(self.rows) - 2 * self.rows * self.log_likelihood)

    def in_own_units(self, encoding: Encoding) -> "MixtureFit":
        """With the likelihood of the data as it was before scaling. Data in which nothing varies is certain."""
        likelihood = self.log_likelihood - np.log(encoding.scales).sum() if len(encoding) else 0
        return replace(self, log_likelihood=float(likelihood))


def fit_mixture(rows: Floats, start: Mixture, most: int) -> MixtureFit:
    """An iteration a call, so that progress shows and Stop leaves little running.

    With no bound on the tolerance, each call ends after one iteration and warns of nothing. The first call takes one
    more, which completes the start.
    """
    # scikit-learn works in about three arrays of rows by columns and clusters.
    memory.require(3 * 8 * len(rows) * sum(start.means.shape))
    live = in_thread(partial(start.estimator, warm_start=True, tol=np.finfo(float).max, max_iter=2))
    # scikit-learn refuses a single row, and a copy of it changes nothing.
    fitted = rows if len(rows) > 1 else np.repeat(rows, 2, axis=0)
    iterations, before, settled = 0, -np.inf, False
    # Its many small products gain nothing from BLAS's threads, and on busy cores they take ten times as long.
    with blas.one_thread():
        while iterations < most and not settled:
            jobs.checkpoint(iterations / most)
            likelihood = in_thread(partial(live.fit, fitted)).lower_bound_
            iterations, before, settled = iterations + 1, likelihood, bool(abs(likelihood - before) < TOLERANCE)
    mixture = Mixture(shares=live.weights_, means=live.means_, roots=live.precisions_cholesky_)
    return MixtureFit(mixture, float(in_thread(partial(live.score, rows))), len(rows), iterations, settled)
