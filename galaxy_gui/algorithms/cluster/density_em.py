"""EM over independent attributes, started and stopped as in WEKA, with a cross-validated number of clusters."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from galaxy_gui.algorithms.cluster.densities import Densities, DensityModel, Values
from galaxy_gui.algorithms.cluster.imputed_space import TrainingPoints
from galaxy_gui.algorithms.cluster.quick_means import tightest_clusters
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.sampling.folds import fold_bounds
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, TableView


@stored("cluster-density-em")
@dataclass(frozen=True, kw_only=True, eq=False)
class DensityEMModel(DensityModel):
    """`start` lets the working run again. `trials` has the held-out log-likelihood of 1, 2, ... clusters."""

    start: Densities
    trials: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        DensityModel(schema=self.schema, count=self.count, ground=self.ground, densities=self.start)

    def tables(self) -> tuple[TableView, ...]:
        if not self.trials:
            return super().tables()
        trials = TableView(
            key="trials",
            title=tr("Choosing the number of clusters"),
            caption=tr("Clusters are added for as long as the rows that were held out become likelier."),
            columns=(
                Column(tr("Clusters"), np.arange(1, len(self.trials) + 1)),
                Column(tr("Log-likelihood a row"), self.trials, ".5f"),
            ),
            emphasised=(self.count - 1,),
        )
        return (*super().tables(), trials)


@dataclass(frozen=True)
class DensityEM:
    """The settings of a run. `tolerance` is the least gain in log-likelihood a row that is worth another iteration."""

    seed: int
    restarts: int
    max_iterations: int
    min_deviation: float
    tolerance: float

    def start(self, training: TrainingPoints, values: Values, count: int) -> Densities:
        """From the best of some runs of k-means, which may have dropped a cluster."""
        random = JavaRandom(self.seed)
        # WEKA's seeds for k-means come after ten other draws.
        random.doubles(10)
        labels = tightest_clusters(training, count, [random.next_signed() for _ in range(self.restarts)])
        return Densities.of_clusters(values, labels, labels.max() + 1, self.min_deviation, of_sample=True)

    def iterations(self, values: Values, densities: Densities) -> Iterator[tuple[Densities, float]]:
        """The start and each M step's result, with their log-likelihoods a row. A step that loses is left out."""
        before = -np.inf
        for number in range(self.max_iterations + 1):
            jobs.checkpoint(number / (self.max_iterations + 1))
            memberships, likelihoods = densities.judged(values)
            likelihood = float(likelihoods.sum()) / len(values)
            # The last step that is allowed is kept whatever it gives.
            if likelihood >= before or number == self.max_iterations:
                yield densities, likelihood
            if likelihood - before < self.tolerance:
                return
            densities, before = Densities.fitted(values, memberships, self.min_deviation), likelihood

    def fit(self, values: Values, start: Densities) -> tuple[int, tuple[Densities, float]]:
        """The number of iterations, and the last."""
        return deque(enumerate(self.iterations(values, start)), maxlen=1)[0]

    def cross_validated(
        self, training: TrainingPoints, values: Values, folds: int, most: int, least_gain: float
    ) -> tuple[int, tuple[float, ...]]:
        """The number of clusters after which held-out rows become no likelier, and the score of each number tried."""
        random, folds = JavaRandom(self.seed), min(folds, len(values))
        order = random.shuffled(np.arange(len(values)))
        parts = [
            (random.shuffled(np.r_[order[:first], order[last:]]), order[first:last])
            for first, last in pairwise(fold_bounds(len(order), folds))
        ]

        def held_out(count: int, part: tuple[Rows, Rows]) -> Floats:
            rows = values.take(part[0])
            start = self.start(training.rescaled(part[0]), rows, count)
            return self.fit(rows, start)[1][0].judged(values.take(part[1]))[1].mean()

        scores: list[float] = []
        for count in range(1, min(most, len(parts[0][0])) + 1):
            # Nobody knows how many are to come.
            with jobs.stage(1 - 0.85 ** (count - 1), 1 - 0.85**count):
                scores.append(float(np.mean(parallel_map(partial(held_out, count), parts))))
            if count > 1 and scores[-1] - scores[-2] <= least_gain:
                return count - 1, tuple(scores)
        return max(len(scores), 1), tuple(scores)
