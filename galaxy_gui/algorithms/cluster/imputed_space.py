"""What the clusterers share: k-NN's distances over rows whose missing values are filled in."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from galaxy_gui.algorithms.cluster.cluster_sums import ClusterSums, typical_values
from galaxy_gui.algorithms.distances.lanes import LANES
from galaxy_gui.algorithms.distances.neighbours import NeighbourIndex
from galaxy_gui.algorithms.distances.points import Points
from galaxy_gui.algorithms.distances.space import Space
from galaxy_gui.algorithms.encoding import label_counts
from galaxy_gui.core import jobs
from galaxy_gui.core.clusterer import ClusterModel, Partition
from galaxy_gui.core.data.arrays import Array, Codes, Floats, frozen
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Note
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import blocks
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored

_FARTHEST = 1e150
_FILLED_CELLS = 1 << 16
# Every method keeps a second copy of the points, and a few figures for each row.
_COPIES, _BYTES_A_ROW = 2, 48


@stored("cluster-ground")
@dataclass(frozen=True, kw_only=True, eq=False)
class ImputedSpace:
    """`fills` has each attribute's mean or mode, scaled as the space scales."""

    schema: Schema
    space: Space
    fills: Floats

    def __post_init__(self) -> None:
        if self.space.names != self.schema.names or (self.space.is_label != self.schema.coded).any():
            raise ValueError("the space has other attributes than the model")
        self.check_points(self.fills[np.newaxis])

    def check_points(self, matrix: Floats) -> None:
        if matrix.ndim != 2 or matrix.shape[1] != len(self.schema) or not np.isfinite(matrix).all():
            raise ValueError("points that do not fit the space")
        codes, counts = matrix[:, self.space.is_label], self.schema.derived(label_counts)[self.space.is_label]
        if ((codes < 0) | (codes >= counts.clip(1))).any():
            raise ValueError("codes outside the labels")

    def points(self, data: Dataset) -> Points:
        points = _filled(self.space.points(data), self.fills)
        if len(points) and max(points.blocks.max(), -points.blocks.min()) > _FARTHEST:
            name = self.space.names[np.abs(points.blocks).max(axis=(0, 2)).argmax()]
            raise DataError(tr("“{name}” has an infinite or huge value, which is near no cluster.", name=name))
        return points

    def points_with_holes(self, data: Dataset) -> Points:
        """With nothing filled in. Infinite values are refused all the same."""
        self.points(data)
        return self.space.points(data)

    def rows(self, matrix: Floats) -> Dataset:
        """Points as rows in the data's own units."""
        values = self.space.original(matrix)
        # An attribute without labels has nothing for a code to stand for.
        values = np.where(self.schema.coded & (self.schema.derived(label_counts) == 0), -1, values)
        return Dataset(self.schema, np.ascontiguousarray(values.T))


@dataclass(frozen=True, eq=False)
class TrainingPoints:
    """Training rows as points of their imputed space."""

    ground: ImputedSpace
    points: Points
    weights: Floats
    notes: tuple[Note, ...] = ()

    @classmethod
    def of(cls, data: Dataset, distance: str = "euclidean", scaled: bool = True) -> "TrainingPoints":
        memory.require(len(data) * (_COPIES * 8 * len(data.schema) + _BYTES_A_ROW))
        space, points = Space.fitted(data, data.schema.names, distance, scaled)
        fills, notes = typical_values(data.schema, points, data.weights), []
        if holed := int(points.holes.sum()):
            text = tr_n(
                "Missing values in {n} attribute were taken as its mean or most frequent label.",
                "Missing values in {n} attributes were taken as each one's mean or most frequent label.",
                holed,
            )
            notes.append(Note(text))
        ground = ImputedSpace(schema=data.schema, space=space, fills=fills)
        return cls(ground, _filled(points, fills), data.weights, tuple(notes))

    def __len__(self) -> int:
        return len(self.points)

    @property
    def space(self) -> Space:
        return self.ground.space

    def take(self, rows: Array) -> "TrainingPoints":
        return TrainingPoints(self.ground, self.points.take(rows), self.weights[rows], self.notes)

    def rescaled(self, rows: Array) -> "TrainingPoints":
        """Some of the rows, with each number scaled by its range among them. Only their distances have a meaning."""
        taken, is_label = self.take(rows), self.space.is_label[:, np.newaxis]
        values = taken.points.blocks
        lows, highs = (ends(ends(values, axis=0), axis=1, keepdims=True) for ends in (np.min, np.max))
        values -= np.where(is_label, 0, lows)
        values /= np.where(is_label | (highs == lows), 1, highs - lows)
        return taken

    def index(self) -> NeighbourIndex:
        """Of a copy of the points, since it reorders them."""
        return NeighbourIndex(self.space, self.points.take(np.arange(len(self))))

    def tally(self, count: int) -> ClusterSums:
        return ClusterSums(self.ground.schema, self.points, self.weights, count)

    def possible(self, wanted: int) -> tuple[int, tuple[Note, ...]]:
        """How many of the wanted clusters the rows allow, and why if not all."""
        head = self.points.take(np.arange(min(len(self), 8 * wanted)))
        if len(head.distinct()[0]) >= wanted or (count := len(self.points.distinct()[0])) >= wanted:
            return wanted, ()
        text = tr_n(
            "All the rows are the same, so there is one cluster and not {wanted}.",
            "There are only {n} different rows, so there are {n} clusters and not {wanted}.",
            count,
            wanted=wanted,
        )
        return count, (Note(text),)

    def partition(
        self, model: ClusterModel, labels: Codes, centres: Floats | None = None, notes: Any = (), **details: Any
    ) -> Partition:
        """The centres are the clusters' means and modes, unless given."""
        tally = self.tally(model.count)
        centres = tally.recount(labels).centres() if centres is None else centres
        return Partition(
            model=model,
            labels=frozen(labels, np.int32),
            centres=self.ground.rows(centres),
            sse=tally.squared_error(labels, centres),
            notes=(*self.notes, *notes),
            **details,
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class ImputedSpaceModel(ClusterModel):
    ground: ImputedSpace

    def __post_init__(self) -> None:
        if self.schema != self.ground.schema:
            raise ValueError("the ground has other attributes than the model")

    @property
    def scaled(self) -> bool:
        return self.ground.space.scaled

    def distance_totals(self, data: Dataset, groups: Array, count: int) -> Floats:
        points = self.ground.points(data)
        firsts, which = points.distinct()
        memory.require(8 * count * (len(firsts) + len(points)))
        return self.ground.space.totals(points.take(firsts), points, groups, count, data.weights)[:, which]

    def training(self, data: Dataset) -> TrainingPoints:
        return TrainingPoints(self.ground, self.ground.points(data), data.weights)


def _filled(points: Points, fills: Floats) -> Points:
    holed = np.flatnonzero(points.holes)
    for part in blocks(len(points.blocks), _FILLED_CELLS // (len(holed) * LANES) + 1) if len(holed) else ():
        jobs.checkpoint()
        values = points.blocks[part, holed]
        points.blocks[part, holed] = np.where(np.isnan(values), fills[holed, np.newaxis], values)
    return Points(points.blocks, len(points), np.zeros(points.width, bool))
