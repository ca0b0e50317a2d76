"""WEKA's linkages that scipy lacks, by merging the nearest two clusters again and again."""

import numpy as np

from galaxy_gui.algorithms.cluster.imputed_space import TrainingPoints
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.runtime import memory

GREEDY_LINKAGES = ("centroid", "mean", "adjusted-complete", "ward-unsquared")
MAX_GREEDY_ROWS = 3000


class _Clusters:
    """A cluster has the place of its first row. `gaps` measures from one to some others, by the linkage."""

    def __init__(self, training: TrainingPoints, linkage: str) -> None:
        self._space, self._points, self._linkage = training.space, training.points.matrix(), linkage
        self._has_holes, metric = training.points.holes.any(), self._space.metric()
        self._ends = metric.lows, metric.highs
        self._owners, self._sums, self.sizes = np.arange(len(training)), self._points.copy(), np.ones(len(training))
        # The sum of the distances between two clusters, or for adjusted-complete the longest; and the same within one.
        self.between, self._within = self._space.distances(training.points, training.points), np.zeros(len(training))
        if linkage == "ward-unsquared":
            # A row with missing values is not at its own centre.
            self._within = self.between.diagonal().copy()

    def merge(self, kept: int, gone: int, gap: float) -> None:
        between, within = self.between, self._within
        join = np.maximum if self._linkage == "adjusted-complete" else np.add
        added = gap if self._linkage == "ward-unsquared" else between[kept, gone]
        within[kept] = join(join(within[kept], within[gone]), added)
        between[kept] = between[:, kept] = join(between[kept], between[gone])
        self._owners[self._owners == gone] = kept
        self._sums[kept] += self._sums[gone]
        self.sizes[kept], self.sizes[gone] = self.sizes[kept] + self.sizes[gone], 0

    def gaps(self, one: int, others: Array) -> Floats:
        between, within, sizes = self.between[one, others], self._within, self.sizes[others] + self.sizes[one]
        if self._linkage == "adjusted-complete":
            return between - np.maximum(within[one], within[others])
        if self._linkage == "mean":
            return (between + within[one] + within[others]) / (sizes * (sizes - 1) / 2)
        if self._linkage == "centroid":
            return self._distances(self._sums[one] / self.sizes[one], self._sums[others] / self.sizes[others, None])
        # The rise in the sum of the rows' distances to their centre.
        centres, is_own = (self._sums[others] + self._sums[one]) / sizes[:, np.newaxis], self._owners == one
        places = np.searchsorted(others, self._owners[~is_own])
        total = np.bincount(places, self._distances(self._points[~is_own], centres[places]), len(others)).astype(float)
        for point in self._points[is_own]:
            jobs.checkpoint()
            total += self._distances(point, centres)
        return total - within[one] - within[others]

    def _distances(self, these: Floats, those: Floats) -> Floats:
        """Pair by pair. As in WEKA, the centre of labels is the mean of their codes, rounded down."""
        gaps, is_label = np.abs(these - those), self._space.is_label
        if self._has_holes:
            # A missing value, which also makes its cluster's centre missing, is as far as can be from the other.
            known, (low, high) = np.fmax(these, those), self._ends
            gaps = np.where(
                np.isnan(gaps), np.where(np.isnan(known), high - low, np.fmax(known - low, high - known)), gaps
            )
        gaps[:, is_label] = np.floor(these[..., is_label]) != np.floor(those[..., is_label])
        return np.sqrt(np.einsum("ij,ij->i", gaps, gaps)) if self._space.euclidean else gaps.sum(axis=1)


def greedy_merges(training: TrainingPoints, linkage: str) -> Floats:
    """As scipy lists merges, though one may be lower than an earlier one."""
    count = len(training)
    memory.require(24 * count * count)
    clusters, names, merges = _Clusters(training, linkage), np.arange(count), np.empty((count - 1, 4))
    gaps = clusters.between.copy()
    if linkage == "ward-unsquared" and (training.space.is_label | training.points.holes).any():
        for row in range(count):
            gaps[row, np.arange(count) != row] = clusters.gaps(row, np.delete(np.arange(count), row))
    np.fill_diagonal(gaps, np.inf)
    nearest = gaps.argmin(axis=1)
    for step in range(count - 1):
        jobs.checkpoint(step / count)
        one = int(gaps[np.arange(count), nearest].argmin())
        kept, gone = sorted((one, int(nearest[one])))
        clusters.merge(kept, gone, gaps[kept, gone])
        merges[step] = names[kept], names[gone], gaps[kept, gone], clusters.sizes[kept]
        names[kept], gaps[gone], gaps[:, gone] = count + step, np.inf, np.inf
        others = np.setdiff1d(np.flatnonzero(clusters.sizes), kept, assume_unique=True)
        if not len(others):
            break
        gaps[kept, others] = gaps[others, kept] = clusters.gaps(kept, others)
        is_stale = np.isin(nearest[others], (kept, gone)) | (gaps[others, kept] <= gaps[others, nearest[others]])
        stale = np.append(others[is_stale], kept)
        nearest[stale] = gaps[stale].argmin(axis=1)
    merges[:, 2] = merges[:, 2].clip(0)
    return merges
