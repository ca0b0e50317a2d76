"""Many small tests of one learner: on fewer rows, with other options, or with an attribute scrambled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.evaluation.measures import Scorer
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.splits import TestPlan
from galaxy_gui.evaluation.testing import ask

# Each of ten folds is scored on at most this many rows of each kind, which is plenty for a chart.
MOST_SCORED_ROWS = 2000
_FOLDS = 10
_SHUFFLES = 5


@dataclass(frozen=True, eq=False)
class StudyFolds:
    """The folds that a study's tests share. Scores are pooled over them.

    `parts` has each fold's rows of `data`, shuffled, and its rows of `test_data`. `truth` and `test_truth` have the
    classes of those two. `plan` is the test that the folds come from.
    """

    data: Dataset
    truth: Dataset
    test_data: Dataset
    test_truth: Dataset
    parts: tuple[tuple[Rows, Rows], ...]
    plan: TestPlan
    scorer: Scorer

    @classmethod
    def of(
        cls, data: Dataset, truth: Dataset, plan: TestPlan, scorer: Scorer, tested: tuple[Dataset, Dataset] | None
    ) -> "StudyFolds":
        """The run's own folds. `tested` has a test file's rows and their classes.

        Ten folds stand in for more than that, and for a test that holds no rows back.
        """
        data, has_class = data.replace(), ~truth.missing(truth.schema.target.name)
        if tested is not None:
            test = np.flatnonzero(~tested[1].missing(truth.schema.target.name))
            train = JavaRandom(plan.seed).shuffled(np.flatnonzero(has_class))
            return cls(data, truth, *tested, ((train, test),), plan, scorer)
        if plan.method != "split" and not (plan.method in ("cv", "time") and plan.amount <= _FOLDS):
            plan = replace(plan, method="time" if plan.order else "cv", amount=min(_FOLDS, len(truth)))
        folds = plan.folds(truth, in_weka_order=True)
        if folds.by_time:
            folds = folds.reordered(lambda rows: JavaRandom(plan.seed).shuffled(rows))
        parts = tuple((train[has_class[train]], test[has_class[test]]) for test, train in folds)
        return cls(data, truth, data, truth, parts, plan, scorer)

    @property
    def is_sampled(self) -> bool:
        return any(len(train) > MOST_SCORED_ROWS or len(test) > self._most_tested for train, test in self.parts)

    def train_and_test(self, learner: Learner, share: float = 1.0) -> tuple[float, float]:
        """The scores on the rows learned from and on the held-out rows, using `share` of each fold's training rows."""

        def run(part: tuple[Rows, Rows]) -> tuple[Predictions, Predictions]:
            # The training rows are shuffled, so the first of them are a fair sample.
            train, test = part[0][: max(1, round(share * len(part[0])))], self._sample(part[1])
            model, seen = self._fit(learner, train), train[:MOST_SCORED_ROWS]
            on_seen = self._ask(model, self.data.take(seen), self.truth.take(seen))
            return on_seen, self._ask(model, self.test_data.take(test), self.test_truth.take(test))

        training, held_out = map(Predictions.pooled, zip(*parallel_map(run, self.parts), strict=True))
        return self.scorer.of(training), self.scorer.of(held_out)

    def harm_of_shuffling(self, learner: Learner, columns: Sequence[int]) -> Floats:
        """How much worse the held-out score gets, for each column (rows) and each of several shuffles (columns)."""
        with jobs.stage(0, 0.3):
            models = parallel_map(lambda part: self._fit(learner, part[0]), self.parts)
        tests = [np.tile(self._sample(test), _SHUFFLES) for _, test in self.parts]
        tested = [(self.test_data.take(test).replace(), self.test_truth.take(test)) for test in tests]
        shuffles = np.concatenate([np.repeat(np.arange(_SHUFFLES), len(test) // _SHUFFLES) for test in tests])
        # Values come from all rows, since a fold of two rows could hardly be shuffled within itself. By time they come
        # from the fold: those of another time would harm the score whether or not the model uses them well.
        pools = [rows if self.plan.is_by_time else self.test_data for rows, _ in tested]

        def scores(column: int | None) -> list[float]:
            random, answers = np.random.default_rng([abs(self.plan.seed), column or 0]), []
            for model, pool, (rows, truth) in zip(models, pools, tested, strict=True):
                jobs.checkpoint()
                changed = [] if column is None else [(column, random.choice(pool.column(column), len(rows)))]
                answers.append(self._ask(model, rows.with_values(changed), truth))
            pooled = Predictions.pooled(answers)
            return [self.scorer.of(pooled.where(shuffles == each)) for each in range(_SHUFFLES)]

        with jobs.stage(0.3, 1):
            found = np.array(parallel_map(scores, [None, *columns]))
        return np.asarray(found[1:] - found[0] if self.scorer.measure.lower_wins else found[0] - found[1:])

    def _fit(self, learner: Learner, rows: Rows) -> Model:
        with jobs.without_previews():
            # Folds by time come in the data's order, as the run's own do.
            return learner.fit(self.data.take(np.sort(rows) if self.plan.order or self.plan.method == "file" else rows))

    @property
    def _most_tested(self) -> int:
        return MOST_SCORED_ROWS * max(_FOLDS // len(self.parts), 1)

    def _sample(self, rows: Rows) -> Rows:
        if len(rows) <= self._most_tested:
            return rows
        return np.random.default_rng(abs(self.plan.seed)).choice(rows, self._most_tested, replace=False)

    def _ask(self, model: Model, rows: Dataset, truth: Dataset) -> Predictions:
        # No measure of a study needs the prior.
        return ask(model, rows, truth, np.zeros(len(self.truth.schema.target.labels) or 1))
