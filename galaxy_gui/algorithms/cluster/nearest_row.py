"""Clusters that have no formula: a new row joins the cluster of the nearest row that the model kept."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.cluster.imputed_space import ImputedSpaceModel
from galaxy_gui.algorithms.distances.kernels import TIED
from galaxy_gui.algorithms.distances.neighbours import NeighbourIndex, Neighbours
from galaxy_gui.algorithms.distances.points import Points
from galaxy_gui.core.clusterer import NOISE
from galaxy_gui.core.data.arrays import Codes, Floats
from galaxy_gui.core.dataset import Dataset


@dataclass(frozen=True, kw_only=True, eq=False)
class NearestRowModel(ImputedSpaceModel):
    """A row farther than `reach` from all `members` is noise. A tie goes to the first cluster.

    Unless it `fills` missing values, they stay NaN in `members` and in new rows.
    """

    members: Floats
    labels: Codes
    reach: float = np.inf
    fills: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self.ground.check_points(self.members if self.fills else np.where(np.isnan(self.members), 0, self.members))
        if self.labels.shape != (len(self.members),) or ((self.labels < 0) | (self.labels >= self.count)).any():
            raise ValueError("members of clusters that the model lacks")

    def assign(self, data: Dataset) -> Codes:
        return self.nearest_labels(self.ground.points(data) if self.fills else self.ground.points_with_holes(data))

    def nearest_labels(self, points: Points) -> Codes:
        if not len(points) or not len(self.members):
            return np.full(len(points), NOISE, np.int32)

        def first_cluster(found: Neighbours) -> Codes:
            labels, near = np.full(len(found.queries), self.count, np.int32), found.distances <= self.reach * TIED
            np.minimum.at(labels, found.owners[near], self.labels[found.rows[near]])
            return np.where(labels < self.count, labels, NOISE)

        return NeighbourIndex(self.ground.space, Points.of(self.members)).nearest(points, 1, first_cluster)
