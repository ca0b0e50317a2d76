"""Silhouettes: how much nearer each row is to its own cluster than to the next, from -1 to 1."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.core.clusterer import NOISE, ClusterModel
from galaxy_gui.core.data.arrays import Codes, Floats, Rows, ratio
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.stored import stored

_FEWEST_ROWS, _MOST_ROWS = 1000, 4000
_MOST_GAPS = 4 * 10**9


@stored("silhouettes")
@dataclass(frozen=True, kw_only=True, eq=False)
class Silhouettes:
    """Of the rows at the positions `rows`. There are none unless those are in two clusters or more."""

    rows: Rows
    labels: Codes
    values: Floats
    weights: Floats
    is_sampled: bool

    @property
    def mean(self) -> float | None:
        return float(np.average(self.values, weights=self.weights)) if len(self.values) else None

    def by_cluster(self, count: int) -> Floats:
        sums = np.bincount(self.labels, self.weights * self.values, count)
        return ratio(sums, np.bincount(self.labels, self.weights, count))


def sample_size(model: ClusterModel) -> int:
    """The work grows with the square of the rows, so past this many a sample stands for them."""
    return int(np.clip((_MOST_GAPS / len(model.schema)) ** 0.5, _FEWEST_ROWS, _MOST_ROWS))


def silhouettes(model: ClusterModel, data: Dataset, labels: Codes) -> Silhouettes:
    """Noise is left out. A row that is alone in its cluster scores 0."""
    clustered = np.flatnonzero((labels != NOISE) & (data.weights > 0))
    rows = clustered[some_rows(len(clustered), sample_size(model))]
    present, groups = np.unique(labels[rows], return_inverse=True)
    is_sampled, values = len(rows) < len(clustered), np.empty(0)
    if len(present) < 2:
        rows = rows[:0]
    else:
        sample = data.take(rows)
        values = _values(model.distance_totals(sample, groups, len(present)), groups, sample.weights)
    return Silhouettes(rows=rows, labels=labels[rows], values=values, weights=data.weights[rows], is_sampled=is_sampled)


def _values(totals: Floats, groups: Rows, weights: Floats) -> Floats:
    sizes, own = np.bincount(groups, weights), (groups, np.arange(len(groups)))
    has_company = np.bincount(groups)[groups] > 1
    inside = totals[own] / np.where(has_company, sizes[groups] - weights, 1.0)
    totals /= sizes[:, np.newaxis]
    totals[own] = np.inf
    outside = totals.min(axis=0)
    larger = np.maximum(inside, outside)
    return np.where(has_company, (outside - inside) / np.where(larger > 0, larger, 1.0), 0.0)
