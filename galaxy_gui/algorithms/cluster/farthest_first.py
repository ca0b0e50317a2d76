"""Farthest first: each next centre is the row that lies farthest from the centres so far."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

from galaxy_gui.algorithms.cluster.centres import CentreModel
from galaxy_gui.algorithms.cluster.imputed_space import TrainingPoints
from galaxy_gui.algorithms.cluster.options import COUNT, Seed
from galaxy_gui.algorithms.cluster.starts import distant_rows
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.clusterer import Clusterer, Partition
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.sampling.java_random import JavaRandom


@dataclass(frozen=True, kw_only=True)
class FarthestFirst(Clusterer):
    name = "farthest-first"
    title = mark("Farthest first")
    summary = mark("Takes a random row as a centre, and then always the row farthest from the centres so far.")
    keywords = ("k-centre", "traversal")
    weka = (WekaName("weka.clusterers.FarthestFirst", defaults={"k": 2}, values={"-N": "k", "-S": "seed"}),)
    paper = (
        "Hochbaum and Shmoys (1985). A best possible heuristic for the k-center problem. "
        "Mathematics of Operations Research 10(2), 180-184."
    )
    capabilities = Capabilities(needs_inputs=True, row_weights=False)
    rank = 60

    k: Annotated[int, COUNT] = 3
    seed: Seed = 1

    def with_count(self, count: int) -> Self:
        return replace(self, k=count)

    def _fit(self, data: Dataset) -> Partition:
        training = TrainingPoints.of(data)
        count, notes = training.possible(self.k)
        centres = distant_rows(training, count, JavaRandom(self.seed), farthest=True)
        model = CentreModel(
            schema=data.schema, count=len(centres), ground=training.ground, centres=centres, start=centres
        )
        return training.partition(model, model.assign(data), centres, notes)
