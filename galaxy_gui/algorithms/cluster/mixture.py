"""Gaussian mixtures over standardised numbers and a 0/1 column for each label.

Both steps of EM take a block of rows at a time, so that it stays in the cache, and the blocks' moments are pooled.
"""

from dataclasses import dataclass, replace

import numpy as np

from galaxy_gui.algorithms.cluster.imputed_space import ImputedSpace
from galaxy_gui.algorithms.encoding import NUMBER, Encoding
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Codes, Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime import blas, memory
from galaxy_gui.core.runtime.parallel import WORKERS, blocks, parallel_map
from galaxy_gui.core.runtime.stoppable import in_thread
from galaxy_gui.core.stored import stored

# The least gain in log-likelihood a row that is worth another iteration.
TOLERANCE = 1e-5
MOST_LABELS = 50
# This is added to every variance. For a standardised number it is a share of the data's own variance.
_FLOOR = 1e-6
# A cluster often has one label only. Label columns are shrunk until the floor amounts to this variance of a 0/1 value.
_LABEL_FLOOR = 0.05
# Squares of this stay finite.
_FARTHEST = 1e100
# Smaller memberships could be subnormal in products, which is many times slower.
_LEAST_SHARE = 1e-130
_BLOCK_CELLS, _FEWEST_BLOCK_ROWS = 1 << 16, 512
# The blocks' moments are pooled before they take more than this.
_MOST_MOMENT_BYTES = 64 << 20


def mixture_encoding(data: Dataset, ground: ImputedSpace) -> Encoding:
    """Missing values are filled as on the ground. Constant attributes tell no rows apart, and get no column."""
    plain = Encoding.of(data, "standard", most_labels=MOST_LABELS)
    is_number, kept = plain.codes == NUMBER, (ground.space.highs > ground.space.lows)[plain.sources]
    means = np.where(is_number, plain.means, plain.codes == ground.fills[plain.sources])
    scales = np.where(is_number, plain.scales, (_LABEL_FLOOR / _FLOOR) ** 0.5)
    return replace(plain, means=means, scales=scales).only(kept)


@dataclass(frozen=True, eq=False)
class Block:
    """Encoded rows, stored column by column. Each stands for `counts` equal rows."""

    rows: Floats
    counts: Floats

    @classmethod
    def of(cls, encoding: Encoding, data: Dataset, part: slice, counts: Floats) -> "Block":
        """A Gaussian needs a column, so data in which nothing varies gets one of zeros."""
        rows = encoding.block(data, part) if len(encoding) else np.zeros((part.stop - part.start, 1))
        return cls(rows.clip(-_FARTHEST, _FARTHEST, out=rows), counts[part])


def block_parts(rows: int, width: int, count: int) -> list[slice]:
    return blocks(rows, max(_BLOCK_CELLS // (width + count), _FEWEST_BLOCK_ROWS))


@stored("mixture")
@dataclass(frozen=True, kw_only=True, eq=False)
class Mixture:
    """Indexed by cluster first. `roots` holds the Cholesky factors of the precisions: matrices, or their diagonals."""

    shares: Floats
    means: Floats
    roots: Floats

    @classmethod
    def of_clusters(cls, rows: list[Block], labels: Codes, is_full: bool) -> "Mixture":
        """A start that lies along the axes."""
        present, ends = np.unique(labels)[:, np.newaxis], np.cumsum([len(block.rows) for block in rows])
        pieces = zip(rows, np.split(labels, ends[:-1]), strict=True)
        moments = parallel_map(lambda piece: _moments(piece[0], piece[1] == present, is_full=False), pieces)
        start = cls.of_moments(np.sum(moments, axis=0), is_full=False)
        return replace(start, roots=np.array([np.diag(root) for root in start.roots])) if is_full else start

    @classmethod
    def of_moments(cls, moments: Floats, is_full: bool) -> "Mixture":
        """From the sum of the blocks' `_moments`."""
        sizes = moments[:, 0, 0]
        means, squares = moments[:, 1] / sizes[:, np.newaxis], moments[:, 2:] / sizes[:, np.newaxis, np.newaxis]
        spreads = squares - _squares(means, is_full)
        if is_full:
            roots = np.triu(np.linalg.inv(np.linalg.cholesky(spreads + _FLOOR * np.eye(means.shape[1]))).mT)
        else:
            roots = (np.maximum(spreads[:, 0], 0) + _FLOOR) ** -0.5
        return cls(shares=sizes / sizes.sum(), means=means, roots=roots)

    def check(self, count: int, width: int) -> None:
        fits = self.roots.shape in ((count, width), (count, width, width)) and count > 0
        if not fits or (self.shares.shape, self.means.shape) != ((count,), (count, width)):
            raise ValueError("a mixture that does not fit its attributes")
        is_finite = all(np.isfinite(part).all() for part in (self.shares, self.means, self.roots))
        if not is_finite or min(self.shares.min(), self._diagonals.min()) <= 0:
            raise ValueError("a mixture that is no distribution")

    @property
    def is_full(self) -> bool:
        return self.roots.ndim == 3

    @property
    def _diagonals(self) -> Floats:
        return self.roots.diagonal(axis1=1, axis2=2) if self.is_full else self.roots

    @property
    def parameters(self) -> int:
        count, width = self.means.shape
        return count * (1 + width + (width * (width + 1) // 2 if self.is_full else width)) - 1

    @property
    def deviations(self) -> Floats:
        return np.sqrt((np.linalg.inv(self.roots) ** 2).sum(axis=1)) if self.is_full else 1 / self.roots

    def judged(self, block: Block) -> tuple[Floats, Floats]:
        """The memberships, indexed [cluster, row], and each row's log-likelihood."""
        peaks = np.log(self.shares) + np.log(self._diagonals / np.sqrt(2 * np.pi)).sum(axis=1)
        logs = peaks[:, np.newaxis] - self._distances(block.rows) / 2
        highest = logs.max(axis=0)
        shares = np.exp(logs - highest)
        totals = shares.sum(axis=0)
        return shares / totals, highest + np.log(totals)

    def _distances(self, rows: Floats) -> Floats:
        """The squared Mahalanobis distances, indexed [cluster, row]."""
        if not self.is_full:
            precisions = self.roots**2
            pulls = self.means * precisions
            return precisions @ (rows**2).T - 2 * pulls @ rows.T + (pulls * self.means).sum(axis=1, keepdims=True)
        whitened = (root.T @ (rows - mean).T for mean, root in zip(self.means, self.roots, strict=True))
        return np.array([np.einsum("ij,ij->j", each, each) for each in whitened])

    def improved(self, rows: list[Block]) -> tuple["Mixture", float]:
        """The mixture after one more iteration, and this one's summed log-likelihood."""

        def both_steps(block: Block) -> tuple[Floats, float]:
            memberships, likelihoods = self.judged(block)
            return _moments(block, memberships, self.is_full), float(likelihoods @ block.counts)

        moments, total = np.zeros(1), 0.0
        for wave in blocks(len(rows), max(_MOST_MOMENT_BYTES // (3 * self.roots.nbytes), WORKERS)):
            for found, likelihood in parallel_map(both_steps, rows[wave]):
                moments, total = moments + found, total + likelihood
        return Mixture.of_moments(moments, self.is_full), total


def _moments(block: Block, memberships: Array, is_full: bool) -> Floats:
    """For each cluster, a line of its weight, a line of its sums, and a line or a matrix of its sums of squares."""
    rows, shares = block.rows, np.maximum(memberships * block.counts, _LEAST_SHARE)
    sums = (shares @ rows)[:, np.newaxis]
    squares = np.array([(rows.T * own) @ rows for own in shares]) if is_full else (shares @ rows**2)[:, np.newaxis]
    sizes = np.broadcast_to(shares.sum(axis=1)[:, np.newaxis, np.newaxis], sums.shape)
    return np.concatenate([sizes, sums, squares], axis=1)


def _squares(means: Floats, is_full: bool) -> Floats:
    return means[:, np.newaxis] * (means[:, :, np.newaxis] if is_full else means[:, np.newaxis])


@dataclass(frozen=True, eq=False)
class MixtureFit:
    """`log_likelihood` is the mean for one of the `rows`."""

    mixture: Mixture
    log_likelihood: float
    rows: int
    iterations: int
    settled: bool
    start: Mixture

    @property
    def bic(self) -> float:
        return float(self.mixture.parameters * np.log(self.rows) - 2 * self.rows * self.log_likelihood)

    def in_own_units(self, encoding: Encoding) -> "MixtureFit":
        """With the likelihood of the data as it was before scaling. Data in which nothing varies is certain."""
        likelihood = self.log_likelihood - np.log(encoding.scales).sum() if len(encoding) else 0
        return replace(self, log_likelihood=float(likelihood))


def fit_mixture(rows: list[Block], start: Mixture, most: int) -> MixtureFit:
    memory.require(6 * WORKERS * start.roots.nbytes)
    count = int(sum(block.counts.sum() for block in rows))

    def iterate() -> MixtureFit:
        # One iteration completes the start, and is not counted.
        with jobs.stage(0, 0):
            mixture, iterations, before, settled = start.improved(rows)[0], 0, -np.inf, False
        while iterations < most and not settled:
            with jobs.stage(iterations / most, (iterations + 1) / most):
                mixture, total = mixture.improved(rows)
            iterations, before, settled = iterations + 1, total / count, bool(abs(total / count - before) < TOLERANCE)
        with jobs.stage(1, 1):
            total = sum(parallel_map(lambda block: float(mixture.judged(block)[1] @ block.counts), rows))
        return MixtureFit(mixture, total / count, count, iterations, settled, start)

    # With many wide clusters even one block is slow, so Stop leaves it behind.
    with blas.one_thread():
        return in_thread(iterate)
