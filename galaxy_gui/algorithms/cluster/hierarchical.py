"""Hierarchical clustering: merge the two nearest clusters until one is left, then cut the tree."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

import numpy as np

from galaxy_gui.algorithms.cluster.greedy_linkage import GREEDY_LINKAGES, MAX_GREEDY_ROWS
from galaxy_gui.algorithms.cluster.imputed_space import TrainingPoints
from galaxy_gui.algorithms.cluster.linkage import cut_into, merges_of
from galaxy_gui.algorithms.cluster.nearest_row import NearestRowModel
from galaxy_gui.algorithms.cluster.options import COUNT, check_rows
from galaxy_gui.algorithms.distances.space import Distance, Normalize, weka_distance
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.clusterer import Clusterer, Partition
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import cell_text
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note, SpecError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.specs.weka_flags import named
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
        # A merge that is lower than an earlier one is drawn at that one's height, so that the cut is level.
        merges = self.merges.copy()
        merges[:, 2] = np.maximum.accumulate(merges[:, 2])
        heights = np.r_[0, merges[:, 2], merges[-1, 2] * 1.05]
        made = len(self.members) - self.count
        identifier = data.schema.identifier
        return DendrogramView(
            key="dendrogram",
            title=tr("Dendrogram"),
            merges=merges,
            cut=float(heights[made : made + 2].mean()),
            row_ids=data.row_ids,
            cluster_names=self.names,
            height_title=tr("Distance at which clusters merge"),
            leaf_names=[cell_text(identifier, value) for value in data.column(identifier.name)] if identifier else (),
        )


_WEKA_LINKS = {name.upper(): name for name in ("single", "complete", "average", "mean", "centroid")} | {
    "WARD": "ward-unsquared",
    "ADJCOMPLETE": "adjusted-complete",
}


@dataclass(frozen=True, kw_only=True)
class Hierarchical(Clusterer):
    name = "hierarchical"
    title = mark("Hierarchical")
    summary = mark("Merges the nearest clusters step by step into a tree, which you can cut at any height.")
    keywords = ("agglomerative", "dendrogram", "ward", "linkage")
    weka = (
        WekaName(
            "weka.clusterers.HierarchicalClusterer",
            defaults={"k": 2, "linkage": "single", "fill_missing": False},
            values={"-N": "k", "-L": named("linkage", **_WEKA_LINKS), "-A": weka_distance},
            switches={"-P": {}, "-B": {}},
        ),
    )
    capabilities = Capabilities(needs_inputs=True, row_weights=False)
    rank = 40

    k: Annotated[int, COUNT] = 3
    linkage: Annotated[
        Literal["ward", "average", "complete", "single", "centroid", "mean", "adjusted-complete", "ward-unsquared"],
        Option(
            mark("Linkage"),
            mark(
                "How far apart two clusters are: by the rise in squared error, or the mean, longest or shortest gap. "
                "The last four are WEKA's CENTROID, MEAN, ADJCOMPLETE and WARD."
            ),
        ),
    ] = "ward"
    distance: Distance = "euclidean"
    normalize: Normalize = True
    fill_missing: Annotated[
        bool,
        Option(
            mark("Fill in missing values"),
            mark("Take the mean or most frequent label. Otherwise a missing value is far from all others, as in WEKA."),
            advanced=True,
        ),
    ] = True

    def with_count(self, count: int) -> Self:
        return replace(self, k=count)

    def _check_inputs(self, data: Dataset) -> None:
        check_rows(
            tr("Hierarchical clustering"), data, MAX_GREEDY_ROWS if self.linkage in GREEDY_LINKAGES else MAX_ROWS
        )
        if self.linkage == "ward" and self.distance != "euclidean":
            raise SpecError(tr("Ward's linkage needs the Euclidean distance. Choose another linkage or distance."))
        super()._check_inputs(data)

    def _fit(self, data: Dataset) -> Partition:
        training = TrainingPoints.of(data, self.distance, self.normalize)
        measured = training if self.fill_missing else replace(training, points=training.space.points(data))
        return self._cut(data, training, merges_of(measured, self.linkage))

    def regroup(self, partition: Partition, data: Dataset) -> Partition:
        assert isinstance(partition.model, HierarchyModel)
        inputs = self.inputs(data)
        return self._cut(inputs, TrainingPoints.of(inputs, self.distance, self.normalize), partition.model.merges)

    def _cut(self, data: Dataset, training: TrainingPoints, merges: Floats) -> Partition:
        count, notes = training.possible(self.k)
        labels = cut_into(merges, count)
        points = training.points if self.fill_missing else training.space.points(data)
        model = HierarchyModel(
            schema=training.ground.schema,
            count=count,
            ground=training.ground,
            members=points.matrix(),
            fills=self.fill_missing,
            labels=labels,
            merges=merges,
        )
        if points.holes.any():
            text = tr(
                "A missing value counts as far from all others, so a row may be nearest to another cluster's row."
            )
            training, labels = replace(training, notes=(Note(text),)), model.nearest_labels(points)
        heights = merges[merges[:, 2] > 0, 2]
        if not self.fill_missing and training.space.is_label.any() and len(np.unique(heights)) < len(heights):
            notes += (Note(tr("Some pairs of clusters were equally near. WEKA may merge them in another order.")),)
        return training.partition(model, labels, notes=notes)
