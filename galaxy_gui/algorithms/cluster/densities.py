"""Clusters in which the attributes are independent: a normal curve for each number, and counts for each label."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from galaxy_gui.algorithms.cluster.imputed_space import ImputedSpace, ImputedSpaceModel, TrainingPoints
from galaxy_gui.algorithms.encoding import label_counts
from galaxy_gui.core.clusterer import Partition
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Codes, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.stoppable import in_thread
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, TableView

_LOG_ROOT_TWO_PI = 0.9189385332046727
# Smaller memberships could be subnormal in products, which is many times slower. It also keeps every cluster alive.
_LEAST_SHARE = 1e-130
# Squares of this stay finite.
_FARTHEST = 1e100
_BLOCK_ROWS = 512


def label_starts(schema: Schema) -> Rows:
    """Where each attribute's labels begin, when all stand in one line; and where the line ends."""
    return np.cumsum(np.append(0, schema.derived(label_counts)[schema.coded].clip(1)), dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Values:
    """Rows in their own units, indexed [attribute, row]. `labels` holds places in the line of all labels."""

    numbers: Floats
    labels: Rows
    starts: Rows

    @classmethod
    def of(cls, data: Dataset, ground: ImputedSpace) -> "Values":
        """Missing values are filled in as on the ground."""
        memory.require(16 * len(data) * len(ground.schema))
        coded, starts = ground.schema.coded, label_starts(ground.schema)
        cells = np.array([data.column(name) for name in ground.schema.names], np.float64)
        is_missing = np.isnan(cells) | (coded[:, np.newaxis] & (cells < 0))
        np.copyto(cells, ground.space.original(ground.fills[np.newaxis]).T, where=is_missing)
        return cls(cells[~coded], cells[coded].astype(np.int64) + starts[:-1, np.newaxis], starts)

    def __len__(self) -> int:
        return self.numbers.shape[1]

    def take(self, rows: Rows) -> "Values":
        return Values(self.numbers.take(rows, axis=1), self.labels.take(rows, axis=1), self.starts)

    @cached_property
    def deviations(self) -> Floats:
        return self.numbers.std(axis=1, ddof=min(len(self) - 1, 1))


@stored("cluster-densities")
@dataclass(frozen=True, kw_only=True, eq=False)
class Densities:
    """Indexed by cluster first. Each of the `counts` of labels has had 1 added (Laplace's correction)."""

    shares: Floats
    means: Floats
    deviations: Floats
    counts: Floats

    @classmethod
    def fitted(
        cls, values: Values, memberships: Floats, least_deviation: float, of_sample: bool = False
    ) -> "Densities":
        """The M step. A number that does not vary in a cluster takes its deviation in all the rows.

        With `of_sample`, variances are divided by one less than the number of rows.
        """
        count = len(memberships)
        shares, counts = np.empty(count), np.ones((count, values.starts[-1]))
        means, deviations = np.empty((2, count, len(values.numbers)))
        arrays = values.numbers, values.labels, values.deviations, memberships
        _maximise(*arrays, float(least_deviation), float(of_sample), shares, means, deviations, counts)
        return cls(shares=shares, means=means, deviations=deviations, counts=counts)

    @classmethod
    def of_clusters(cls, values: Values, labels: Codes, count: int, least: float, of_sample: bool) -> "Densities":
        memory.require(16 * count * len(values) + 16 * count * int(values.starts[-1]))
        return cls.fitted(values, np.maximum(labels == np.arange(count)[:, np.newaxis], _LEAST_SHARE), least, of_sample)

    def judged(self, values: Values) -> tuple[Floats, Floats]:
        """The E step: the memberships, indexed [cluster, row], and each row's log-likelihood."""
        memberships, likelihoods = np.empty((len(self.shares), len(values))), np.empty(len(values))
        own = self.shares, self.means, self.deviations, self.counts
        _expect(values.numbers, values.labels, values.starts, *own, memberships, likelihoods)
        return memberships, likelihoods

    def may_be_rounding(self, values: Values) -> bool:
        """Whether a number is constant in a cluster, and so large that sums of squares would give it a deviation."""
        return bool(((self.deviations == values.deviations) & (np.abs(self.means) > 50)).any())

    def table(self, schema: Schema, clusters: tuple[str, ...]) -> TableView:
        """Laid out as WEKA's, with a column for each cluster."""
        lines = [("", tr("share of rows"), self.shares)]
        numbers, starts = zip(self.means.T, self.deviations.T, strict=True), iter(label_starts(schema))
        for attribute in schema:
            if attribute.is_coded:
                counts = self.counts.T[next(starts) :][: len(attribute.labels)]
                figures = [*zip(attribute.labels, counts, strict=True), (tr("total"), counts.sum(axis=0))]
            else:
                figures = list(zip((tr("mean"), tr("standard deviation")), next(numbers), strict=True))
            lines += [(attribute.name, *figure) for figure in figures]
        names, kinds, cells = zip(*lines, strict=True)
        columns = (
            Column(tr("Attribute"), names, is_text=True),
            Column(tr("Figure"), kinds, is_text=True),
            *(Column(clusters[number], own, ".4f") for number, own in enumerate(np.transpose(cells))),
        )
        caption = tr("The count of each label has had 1 added, so that no label is impossible.")
        return TableView(
            key="densities",
            title=tr("Each cluster's distributions"),
            columns=columns,
            caption=caption * bool(schema.coded.any()),
        )


@stored("cluster-density-model")
@dataclass(frozen=True, kw_only=True, eq=False)
class DensityModel(ImputedSpaceModel):
    densities: Densities

    def __post_init__(self) -> None:
        super().__post_init__()
        own, numbers = self.densities, (self.count, (~self.schema.coded).sum())
        shapes = (self.count,), numbers, numbers, (self.count, label_starts(self.schema)[-1])
        if (own.shares.shape, own.means.shape, own.deviations.shape, own.counts.shape) != shapes or not self.count:
            raise ValueError("densities that do not fit their attributes")
        are_positive = all((part > 0).all() for part in (own.shares, own.deviations, own.counts))
        if not are_positive or not all(np.isfinite(part).all() for part in vars(own).values()):
            raise ValueError("densities that are no distribution")

    def _judged(self, data: Dataset) -> tuple[Floats, Floats]:
        # The ground refuses infinite values.
        self.ground.points(data)
        memory.require(8 * len(data) * self.count)
        return in_thread(lambda: self.densities.judged(Values.of(data, self.ground)))

    def memberships(self, data: Dataset) -> Floats:
        return self._judged(data)[0].T

    def log_likelihoods(self, data: Dataset) -> Floats:
        return self._judged(data)[1]

    def assign(self, data: Dataset) -> Codes:
        return self.memberships(data).argmax(axis=1).astype(np.int32)

    def partition(
        self, training: TrainingPoints, data: Dataset, notes: list[Note], iterations: int | None
    ) -> Partition:
        """The centres are the means and the likeliest labels."""
        (memberships, likelihoods), space, own = self._judged(data), self.ground.space, self.densities
        labels, centres = memberships.argmax(axis=0).astype(np.int32), np.empty((self.count, len(self.schema)))
        ranges = np.where(space.highs > space.lows, space.highs - space.lows, np.inf)[~space.is_label]
        centres[:, ~space.is_label] = (own.means - space.lows[~space.is_label]) / ranges
        for column, (first, last) in zip(
            np.flatnonzero(space.is_label), pairwise(label_starts(self.schema)), strict=True
        ):
            centres[:, column] = own.counts[:, first:last].argmax(axis=1)
        notes = [*notes, *empty_cluster_notes(labels, self.count)]
        facts = {"log_likelihood": float(likelihoods.mean())}
        return training.partition(self, labels, centres, notes, iterations=iterations, facts=facts)

    def tables(self) -> tuple[TableView, ...]:
        return (self.densities.table(self.schema, self.names),)


def empty_cluster_notes(labels: Codes, count: int) -> list[Note]:
    text = tr("Some clusters are the likeliest for no row, so they are empty. Try fewer.")
    return [] if np.bincount(labels, minlength=count).all() else [Note(text)]


@kernel
def _expect(
    numbers: Floats,
    labels: Rows,
    starts: Rows,
    shares: Floats,
    means: Floats,
    deviations: Floats,
    counts: Floats,
    memberships: Floats,
    likelihoods: Floats,
) -> None:
    peaks, chances = np.empty(len(shares)), np.empty(counts.shape)
    for cluster in range(len(shares)):
        peaks[cluster] = np.log(shares[cluster])
        for column in range(len(numbers)):
            peaks[cluster] -= np.log(deviations[cluster, column]) + _LOG_ROOT_TWO_PI
        for column in range(len(labels)):
            total = 0.0
            for slot in range(starts[column], starts[column + 1]):
                total += counts[cluster, slot]
            for slot in range(starts[column], starts[column + 1]):
                chances[cluster, slot] = np.log(counts[cluster, slot] / total)
    for first in range(0, len(likelihoods), _BLOCK_ROWS):
        last = min(first + _BLOCK_ROWS, len(likelihoods))
        for cluster in range(len(shares)):
            logs, own = memberships[cluster, first:last], chances[cluster]
            for row in range(len(logs)):
                logs[row] = peaks[cluster]
            for column in range(len(numbers)):
                cells, mean, scale = (
                    numbers[column, first:last],
                    means[cluster, column],
                    1 / deviations[cluster, column],
                )
                for row in range(len(logs)):
                    gap = min(abs(cells[row] - mean) * scale, _FARTHEST)
                    logs[row] -= 0.5 * gap * gap
            for column in range(len(labels)):
                slots = labels[column, first:last]
                for row in range(len(logs)):
                    logs[row] += own[np.uint64(slots[row])]
        for row in range(first, last):
            highest, total = -np.inf, 0.0
            for cluster in range(len(shares)):
                highest = max(highest, memberships[cluster, row])
            for cluster in range(len(shares)):
                behind = memberships[cluster, row] - highest
                memberships[cluster, row] = np.exp(behind) if behind > -290 else _LEAST_SHARE
                total += memberships[cluster, row]
            likelihoods[row], scale = highest + np.log(total), 1 / total
            for cluster in range(len(shares)):
                memberships[cluster, row] *= scale


@kernel(fastmath={"reassoc"})
def _maximise(
    numbers: Floats,
    labels: Rows,
    overall: Floats,
    memberships: Floats,
    least: float,
    lost: float,
    shares: Floats,
    means: Floats,
    deviations: Floats,
    counts: Floats,
) -> None:
    rows = memberships.shape[1]
    for cluster in range(len(shares)):
        own, size = memberships[cluster], 0.0
        for row in range(rows):
            size += own[row]
        shares[cluster] = size / rows
        for column in range(len(numbers)):
            cells, total, squares = numbers[column], 0.0, 0.0
            for row in range(rows):
                total += own[row] * cells[row]
            mean = total / size
            for row in range(rows):
                squares += own[row] * (cells[row] - mean) * (cells[row] - mean)
            deviation = np.sqrt(squares / (size - lost)) if size > lost else 0.0
            means[cluster, column] = mean
            deviations[cluster, column] = deviation if deviation > least else max(overall[column], least)
    for column in range(len(labels)):
        for row in range(rows):
            slot = np.uint64(labels[column, row])
            for cluster in range(len(shares)):
                counts[cluster, slot] += memberships[cluster, row]
