"""Probabilities for any clusterer, from a distribution fitted to each of its clusters."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np

from galaxy_gui.algorithms.cluster.densities import Densities, DensityModel, Values
from galaxy_gui.algorithms.cluster.imputed_space import TrainingPoints
from galaxy_gui.algorithms.cluster.kmeans import KMeans
from galaxy_gui.algorithms.cluster.options import MIN_DEVIATION
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.clusterer import NOISE, Clusterer, Partition
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.stoppable import in_thread

_K_MEANS = KMeans()


@dataclass(frozen=True, kw_only=True)
class WithProbabilities(Clusterer):
    name = "with-probabilities"
    title = mark("Clusters with probabilities")
    summary = mark("Fits a distribution to each cluster of another method, so that rows get probabilities.")
    keywords = ("density", "likelihood", "soft")
    weka = (
        WekaName(
            "weka.clusterers.MakeDensityBasedClusterer",
            defaults={"clusterer": KMeans(**KMeans.weka[0].defaults)},  # type: ignore[arg-type]
            values={"-M": "min_deviation", "-W": "clusterer"},
        ),
    )
    paper = "Witten, Frank, Hall and Pal (2016). Data Mining, 4th edition. Morgan Kaufmann."
    capabilities = Capabilities(needs_inputs=True, row_weights=False)
    rank = 90

    clusterer: Annotated[Clusterer, Option(mark("Method"), mark("The method that finds the clusters."))] = _K_MEANS
    min_deviation: Annotated[float, MIN_DEVIATION] = 1e-6

    def with_count(self, count: int) -> Self | None:
        clusterer = self.clusterer.with_count(count)
        return None if clusterer is None else replace(self, clusterer=clusterer)

    def _check_inputs(self, data: Dataset) -> None:
        super()._check_inputs(data)
        self.clusterer.check(data)

    def _fit(self, data: Dataset) -> Partition:
        with jobs.stage(0, 0.8):
            inner = self.clusterer.fit(data)
        rows = np.flatnonzero(inner.labels != NOISE)
        if not len(rows):
            raise DataError(tr("{title} found no clusters to fit distributions to.", title=tr(self.clusterer.title)))
        training, (_, labels) = TrainingPoints.of(data), np.unique(inner.labels[rows], return_inverse=True)
        values, sizes = Values.of(data, training.ground).take(rows), np.bincount(labels)
        fitted = in_thread(
            lambda: Densities.of_clusters(values, labels.astype(np.int32), len(sizes), self.min_deviation, False)
        )
        densities = replace(fitted, shares=(sizes + 1) / (sizes + 1).sum())
        model = DensityModel(schema=data.schema, count=len(sizes), ground=training.ground, densities=densities)
        notes = [note for note in inner.notes if note not in training.notes]
        return model.partition(training, data, notes, inner.iterations)
