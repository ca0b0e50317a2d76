"""The two steps of EM. Rows are taken a part at a time, so that memory stays small and Stop is quick."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.cluster.ground import Cloud
from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Array, Codes, Floats, Mask
from galaxy_gui.core.parallel import blocks, parallel_map
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored

# The least gain in log-likelihood a row that is worth another iteration.
TOLERANCE = 1e-5
# No cluster's variance falls below this share of the data's, so none can collapse on to a point.
_FLOOR = 1e-6
_CELLS_A_PART = 1 << 16
_MOST_TASKS = 16


@dataclass(frozen=True, eq=False)
class _Part:
    """Some rows, indexed [attribute, row]."""

    rows: slice
    numbers: Floats
    codes: Array
    weights: Floats


@stored("mixture")
@dataclass(frozen=True, kw_only=True, eq=False)
class Mixture:
    """Indexed by cluster first. `spreads` holds variances, or covariance matrices; `tables` each label's share."""

    shares: Floats
    means: Floats
    spreads: Floats
    tables: tuple[Floats, ...]

    @classmethod
    def of_clusters(cls, cloud: Cloud, labels: Codes, is_full: bool) -> "Mixture":
        count, is_label = labels.max() + 1, cloud.space.is_label
        means = cloud.tally(count).recount(labels).centres()[:, ~is_label]
        rough = cls(
            shares=np.ones(count),
            means=means,
            spreads=np.ones((*means.shape, means.shape[1]) if is_full else means.shape),
            tables=tuple(np.ones((count, len(a.labels) or 1)) for a in cloud.ground.schema if a.is_coded),
        )
        return rough.refitted(cloud, lambda part: (np.arange(count)[:, np.newaxis] == labels[part.rows], 0.0))[0]

    def check(self, schema: Schema, count: int) -> None:
        numbers = sum(not attribute.is_coded for attribute in schema)
        wanted = [(count,), (count, numbers), *((count, len(a.labels) or 1) for a in schema if a.is_coded)]
        fits = self.spreads.shape in ((count, numbers), (count, numbers, numbers)) and count > 0
        if not fits or [part.shape for part in (self.shares, self.means, *self.tables)] != wanted:
            raise ValueError("a mixture that does not fit its attributes")
        self.judge()

    @property
    def _is_full(self) -> bool:
        return self.spreads.ndim == 3

    @property
    def parameters(self) -> int:
        count, numbers = self.means.shape
        spreads = numbers * (numbers + 1) // 2 if self._is_full else numbers
        return count * (1 + numbers + spreads + sum(table.shape[1] - 1 for table in self.tables)) - 1

    def centres(self, is_label: Mask) -> Floats:
        centres = np.empty((len(self.shares), len(is_label)))
        centres[:, ~is_label] = self.means
        for column, table in zip(np.flatnonzero(is_label), self.tables, strict=True):
            centres[:, column] = table.argmax(axis=1)
        return centres

    def memberships(self, cloud: Cloud) -> Floats:
        answers, judge = np.empty((len(cloud), len(self.shares))), self.judge()

        def fill(rows: slice) -> None:
            answers[rows] = judge(_part(cloud, rows))[0].T

        parallel_map(fill, self._parts(cloud))
        return answers

    def judge(self) -> Callable[[_Part], tuple[Floats, float]]:
        """The E step, which gives memberships, indexed [cluster, row], and the rows' log-likelihood."""
        if self._is_full:
            roots = np.linalg.cholesky(self.spreads)
            whiteners, deviations = np.linalg.inv(roots), roots.diagonal(axis1=1, axis2=2)
        else:
            deviations = np.sqrt(self.spreads)
            whiteners = 1 / deviations[:, :, np.newaxis]
        constants = np.log(self.shares) - np.log(deviations * (2 * np.pi) ** 0.5).sum(axis=1)
        log_tables = [np.log(table) for table in self.tables]

        def judged(part: _Part) -> tuple[Floats, float]:
            gaps = part.numbers - self.means[:, :, np.newaxis]
            gaps = whiteners @ gaps if self._is_full else whiteners * gaps
            logs = constants[:, np.newaxis] - np.einsum("kar,kar->kr", gaps, gaps).clip(max=1e300) / 2
            for table, codes in zip(log_tables, part.codes, strict=True):
                logs += table[:, codes]
            highest = logs.max(axis=0)
            densities = np.exp((logs - highest).clip(-600))
            totals = densities.sum(axis=0)
            return densities / totals, float((part.weights * (highest + np.log(totals))).sum())

        return judged

    def refitted(self, cloud: Cloud, judge: Callable[[_Part], tuple[Array, float]]) -> tuple["Mixture", float]:
        """The M step, with the log-likelihood that `judge` gave. Moments are about the old means, for accuracy."""

        def add_up(parts: list[slice]) -> list[Array]:
            sums: list[Array] = []
            for rows in parts:
                jobs.checkpoint()
                part = _part(cloud, rows)
                moments = self._moments(part, *judge(part))
                sums = [a + b for a, b in zip(sums, moments, strict=True)] if sums else moments
            return sums

        parts = self._parts(cloud)
        tasks = [parts[task] for task in blocks(len(parts), -(-len(parts) // _MOST_TASKS))]
        likelihood, sizes, firsts, seconds, *counts = map(sum, zip(*parallel_map(add_up, tasks), strict=True))
        return self._estimated(np.asarray(sizes) + 1e-100, np.asarray(firsts), np.asarray(seconds), counts), likelihood

    def _parts(self, cloud: Cloud) -> list[slice]:
        return blocks(len(cloud), max(_CELLS_A_PART // (len(self.shares) * max(self.means.shape[1], 4)), 64))

    def _moments(self, part: _Part, memberships: Array, likelihood: float) -> list[Array]:
        shares, gaps = memberships * part.weights, part.numbers - self.means[:, :, np.newaxis]
        weighted = gaps * shares[:, np.newaxis]
        seconds = weighted @ gaps.transpose(0, 2, 1) if self._is_full else np.einsum("kar,kar->ka", weighted, gaps)
        clusters, counts = np.arange(len(shares))[:, np.newaxis], []
        for table, codes in zip(self.tables, part.codes, strict=True):
            cells = (clusters * table.shape[1] + codes).ravel()
            counts.append(np.bincount(cells, shares.ravel(), table.size).reshape(table.shape))
        return [np.array(likelihood), shares.sum(axis=1), weighted.sum(axis=2), seconds, *counts]

    def _estimated(self, sizes: Floats, firsts: Floats, seconds: Floats, counts: list) -> "Mixture":
        shares, shifts = sizes / sizes.sum(), firsts / sizes[:, np.newaxis]
        means = self.means + shifts
        if self._is_full:
            spreads = seconds / sizes[:, np.newaxis, np.newaxis] - shifts[:, :, np.newaxis] * shifts[:, np.newaxis]
        else:
            spreads = seconds / sizes[:, np.newaxis] - shifts * shifts
        variances = spreads.diagonal(axis1=1, axis2=2) if self._is_full else spreads
        overall = shares @ (variances + np.square(means - shares @ means))
        # A constant attribute gets the variance at which it adds nothing to the log-likelihood.
        floors = np.where(overall > 0, _FLOOR * overall, 1 / (2 * np.pi))
        return Mixture(
            shares=shares,
            means=means,
            spreads=spreads + (np.diag(floors) if self._is_full else floors),
            tables=tuple((table + 1) / (table + 1).sum(axis=1, keepdims=True) for table in counts),
        )


@dataclass(frozen=True, eq=False)
class MixtureFit:
    """`log_likelihood` is the mean for a row, in the data's own units."""

    mixture: Mixture
    log_likelihood: float
    bic: float
    iterations: int
    settled: bool


def fit_mixture(cloud: Cloud, mixture: Mixture, most: int) -> MixtureFit:
    total, before = float(cloud.weights.sum()), -np.inf
    for iteration in range(1, most + 2):
        with jobs.stage((iteration - 1) / (most + 1), iteration / (most + 1)):
            better, likelihood = mixture.refitted(cloud, mixture.judge())
        settled = abs(likelihood / total - before) < TOLERANCE
        if settled or iteration > most:
            break
        mixture, before = better, likelihood / total
    ranges = (cloud.space.highs - cloud.space.lows)[~cloud.space.is_label]
    mean = float(likelihood / total - np.log(ranges[ranges > 0]).sum())
    return MixtureFit(
        mixture, mean, float(mixture.parameters * np.log(total) - 2 * total * mean), iteration - 1, settled
    )


def _part(cloud: Cloud, rows: slice) -> _Part:
    values, is_label = cloud.points.matrix(np.arange(rows.start, rows.stop)).T, cloud.space.is_label
    return _Part(rows, np.ascontiguousarray(values[~is_label]), values[is_label].astype(np.int64), cloud.weights[rows])
