"""Hierarchical clustering: merge the two nearest clusters until one is left, then cut the tree."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

import numpy as np

from galaxy_gui.algorithms.cluster.imputed_space import TrainingPoints
from galaxy_gui.algorithms.cluster.linkage import LINKAGES, cut_into, merges_of
from galaxy_gui.algorithms.cluster.nearest_row import NearestRowModel
from galaxy_gui.algorithms.cluster.options import COUNT, check_rows
from galaxy_gui.algorithms.distances.space import Distance, Normalize, weka_distance
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.clusterer import Clusterer, Partition
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import cell_text
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import DendrogramView, Page, View

# The distances between this many rows take 900 MB, and scipy works on a copy.
MAX_ROWS = 15_000


@stored("cluster-hierarchy")
@dataclass(frozen=True, kw_only=True, eq=False)
class HierarchyModel(NearestRowModel):
    merges: Floats

    def __post_init__(self) -> None:
        super().__post_init__()
        rows = len(self.members)
        if self.merges.shape != (rows - 1, 4) or not 0 < self.count <= rows:
            raise ValueError("merges of other rows")
        parts = self.merges[:, :2]
        if not ((parts >= 0) & (parts < rows + np.arange(rows - 1)[:, np.newaxis])).all():
            raise ValueError("merges of parts that are not there yet")

    def pages(self, data: Dataset) -> tuple[Page, ...]:
        page = Page(key="dendrogram", title=tr("Dendrogram"), build=lambda: (self._dendrogram(data),))
        return (page,) if len(self.merges) else ()

    def _dendrogram(self, data: Dataset) -> View:
        heights = np.r_[0, self.merges[:, 2], self.merges[-1, 2] * 1.05]
        made = len(self.members) - self.count
        identifier = data.schema.identifier
        return DendrogramView(
            key="dendrogram",
            title=tr("Dendrogram"),
            merges=self.merges,
            cut=float(heights[made : made + 2].mean()),
            row_ids=data.row_ids,
            height_title=tr("Distance at which clusters merge"),
            leaf_names=[cell_text(identifier, value) for value in data.column(identifier.name)] if identifier else (),
        )


def _weka_link(text: str) -> dict[str, object]:
    return {"linkage": LINKAGES[LINKAGES.index(text.lower())]}


@dataclass(frozen=True, kw_only=True)
class Hierarchical(Clusterer):
    name = "hierarchical"
    title = mark("Hierarchical")
    summary = mark("Merges the nearest clusters step by step into a tree, which you can cut at any height.")
    keywords = ("agglomerative", "dendrogram", "ward", "linkage")
    weka = (
        WekaName(
            "weka.clusterers.HierarchicalClusterer",
            defaults={"k": 2, "linkage": "single"},
            values={"-N": "k", "-L": _weka_link, "-A": weka_distance},
            switches={"-P": {}},
        ),
    )
    capabilities = Capabilities(needs_inputs=True, row_weights=False)
    rank = 40

    k: Annotated[int, COUNT] = 3
    linkage: Annotated[
        Literal["ward", "average", "complete", "single"],
        Option(
            mark("Linkage"),
            mark("How far apart two clusters are: by the rise in squared error, or the mean, longest or shortest gap."),
        ),
    ] = "ward"
    distance: Distance = "euclidean"
    normalize: Normalize = True

    def with_count(self, count: int) -> Self:
        return replace(self, k=count)

    def _check_inputs(self, data: Dataset) -> None:
        check_rows(tr("Hierarchical clustering"), data, MAX_ROWS)
        if self.linkage == "ward" and self.distance != "euclidean":
            raise SpecError(tr("Ward's linkage needs the Euclidean distance. Choose another linkage or distance."))
        super()._check_inputs(data)

    def _fit(self, data: Dataset) -> Partition:
        training = TrainingPoints.of(data, self.distance, self.normalize)
        return self._cut(training, merges_of(training, self.linkage))

    def regroup(self, partition: Partition, data: Dataset) -> Partition:
        assert isinstance(partition.model, HierarchyModel)
        return self._cut(TrainingPoints.of(self.inputs(data), self.distance, self.normalize), partition.model.merges)

    def _cut(self, training: TrainingPoints, merges: Floats) -> Partition:
        count, notes = training.possible(self.k)
        labels = cut_into(merges, count)
        model = HierarchyModel(
            schema=training.ground.schema,
            count=count,
            ground=training.ground,
            members=training.points.matrix(),
            labels=labels,
            merges=merges,
        )
        return training.partition(model, labels, notes=notes)
