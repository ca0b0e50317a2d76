"""Many small tests of one learner: on fewer rows, with other options, or with an attribute scrambled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Rows, ratio
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.evaluation.splits import TestPlan
from galaxy_gui.evaluation.testing import checked_scores

# Each fold is scored on at most this many rows of each kind, which is plenty for a chart.
MOST_SCORED_ROWS = 2000
_FOLDS = 10
_SHUFFLES = 5


@dataclass(frozen=True, eq=False)
class StudyFolds:
    """The folds that a study's tests share. `truth` has the classes of `data`'s rows.

    A score is accuracy, or root mean squared error for a numeric class, pooled over the folds.
    """

    data: Dataset
    truth: Dataset
    parts: tuple[tuple[Rows, Rows], ...]
    seed: int

    @classmethod
    def deal_folds(cls, data: Dataset, truth: Dataset, plan: TestPlan) -> "StudyFolds":
        """The run's own folds if it has ten or fewer, and otherwise ten."""
        count = int(plan.amount) if plan.method == "cv" and plan.amount <= _FOLDS else min(_FOLDS, len(truth))
        has_class = ~truth.missing(truth.schema.target.name)
        folds = TestPlan("cv", count, plan.seed).folds(truth, in_weka_order=True)
        parts = tuple((train[has_class[train]], test[has_class[test]]) for test, train in folds)
        return cls(data.replace(), truth, parts, plan.seed)

    @property
    def is_sampled(self) -> bool:
        return len(self.parts[0][0]) > MOST_SCORED_ROWS

    def train_and_test(self, learner: Learner, share: float = 1.0) -> tuple[float, float]:
        """The scores on the rows learned from and on the held-out rows, using `share` of each fold's training rows."""

        def run(part: tuple[Rows, Rows]) -> Floats:
            # The training rows are shuffled, so the first of them are a fair sample.
            train, test = part[0][: max(1, round(share * len(part[0])))], self._sample(part[1])
            with jobs.without_previews():
                model = learner.fit(self.data.take(train))
            seen = train[:MOST_SCORED_ROWS]
            return np.array([self._loss(model, self.data.take(rows), rows) for rows in (seen, test)])

        training, held_out = self._score(np.sum(parallel_map(run, self.parts), axis=0))
        return float(training), float(held_out)

    def harm_of_shuffling(self, learner: Learner, columns: Sequence[int]) -> Floats:
        """How much worse the held-out score gets, for each column (rows) and each of several shuffles (columns)."""

        def run(number: int) -> Floats:
            train, test = self.parts[number][0], self._sample(self.parts[number][1])
            with jobs.without_previews(), jobs.stage(0, 0.3):
                model = learner.fit(self.data.take(train))
            rows = self.data.take(np.tile(test, _SHUFFLES)).replace()
            random, losses = np.random.default_rng([abs(self.seed), number]), []
            for done, column in enumerate([None, *columns]):
                jobs.checkpoint(0.3 + 0.7 * done / (len(columns) + 1))
                shown = rows
                if column is not None:
                    # Values come from all rows: a fold of two rows could hardly be shuffled within itself.
                    shown = rows.with_values([(column, random.choice(self.data.column(column), len(rows)))])
                misses = self._misses(model, shown, np.tile(test, _SHUFFLES))
                weights = self.truth.weights[test]
                losses.append([(each @ weights, weights.sum()) for each in misses.reshape(_SHUFFLES, -1)])
            return np.array(losses)

        scores = self._score(np.sum(parallel_map(run, range(len(self.parts))), axis=0))
        change = scores[1:] - scores[0]
        return -change if self.truth.schema.target.is_categorical else change

    def _sample(self, rows: Rows) -> Rows:
        if len(rows) <= MOST_SCORED_ROWS:
            return rows
        return np.random.default_rng(abs(self.seed)).choice(rows, MOST_SCORED_ROWS, replace=False)

    def _misses(self, model: Model, shown: Dataset, rows: Rows) -> Floats:
        predicted, actual = model.decide(checked_scores(model, shown)), self.truth.target[rows]
        return (predicted != actual) * 1.0 if self.truth.schema.target.is_categorical else (predicted - actual) ** 2

    def _loss(self, model: Model, shown: Dataset, rows: Rows) -> tuple[float, float]:
        weights = self.truth.weights[rows]
        return float(self._misses(model, shown, rows) @ weights), float(weights.sum())

    def _score(self, totals: Floats) -> Floats:
        """From summed loss and summed weight, on the last axis."""
        mean = ratio(totals[..., 0], totals[..., 1])
        return 1 - mean if self.truth.schema.target.is_categorical else np.sqrt(mean)
