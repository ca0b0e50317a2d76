"""One cross-validation on which a learner is tried with many subsets of the inputs."""

import threading
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from galaxy_gui.algorithms.classify.knn.learner import NearestNeighbours
from galaxy_gui.algorithms.classify.library.logistic import Logistic
from galaxy_gui.algorithms.classify.naive_bayes.learner import NaiveBayes, NaiveBayesModel
from galaxy_gui.algorithms.classify.trees.c45 import C45
from galaxy_gui.algorithms.classify.trees.induction import TreeSettings
from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.algorithms.encoding import width_of
from galaxy_gui.algorithms.selection.logistic_folds import LogisticFolds
from galaxy_gui.algorithms.selection.neighbour_folds import NeighbourFold
from galaxy_gui.algorithms.selection.tree_folds import FoldBuilder, TreeFolds
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Rows
from galaxy_gui.core.dataset import Dataset, is_missing
from galaxy_gui.core.learner import Learner

# Each fold's training rows and test rows.
Folds: TypeAlias = Sequence[tuple[Rows, Rows]]
_MOST_KEPT_FACTORS = 10_000_000
# Past this many rows an index finds neighbours sooner than a scan.
_MOST_SCANNED = 10_000


class Trial:
    """Fits the learner anew for each subset."""

    def __init__(self, learner: Learner, data: Dataset, folds: Folds) -> None:
        self._learner, self._data, self._folds = learner, data, folds
        self._inputs = np.array(data.schema.inputs, np.int64)
        tested = np.concatenate([test for _, test in folds])
        self._truth, self._weights = data.target[tested], data.weights[tested]
        self.weight = float(self._weights.sum())

    def loss(self, places: Rows) -> float:
        """The weight of the rows that it gets wrong, or their summed squared error. With no inputs, it is ZeroR's."""
        answers = self._answers(places) if len(places) else self._refitted(ZeroR(), places)
        is_coded = self._data.schema.has_classes
        return float(self._weights @ (answers != self._truth if is_coded else (answers - self._truth) ** 2))

    def _answers(self, places: Rows) -> Array:
        return self._refitted(self._learner, places)

    @staticmethod
    def _training(learner: Learner, data: Dataset, rows: Rows) -> Dataset:
        return data.take(rows if learner.uses_row_order else np.sort(rows))

    def _parts(self) -> list[tuple[Dataset, Dataset]]:
        return [(self._training(self._learner, self._data, rows), self._data.take(test)) for rows, test in self._folds]

    def _refitted(self, learner: Learner, places: Rows) -> Array:
        schema = self._data.schema
        data = self._data.only(np.sort(np.append(self._inputs[places], schema.index(schema.target.name))))

        def answer(fold: tuple[Rows, Rows]) -> Array:
            jobs.checkpoint()
            model = learner.fit(self._training(learner, data, fold[0]))
            return model.decide(model.scores(data.take(fold[1])))

        return np.concatenate([answer(fold) for fold in self._folds])


class BayesTrial(Trial):
    """An input's factors are the same in any subset, so each fold is fitted once and their logarithms are added."""

    def __init__(self, learner: NaiveBayes, data: Dataset, folds: Folds) -> None:
        super().__init__(learner, data, folds)
        # The prior comes last.
        self._logs = np.ones((len(self._inputs) + 1, len(self._truth), len(data.schema.target.labels)))
        start = 0
        for train, test in folds:
            model, factors = learner.fit(data.take(np.sort(train))), self._logs[:, start : start + len(test)]
            assert isinstance(model, NaiveBayesModel)
            factors[-1], start = model.prior, start + len(test)
            for line, (index, estimate) in zip(factors, model.by_input(), strict=False):
                jobs.checkpoint()
                values = data.column(index)[test]
                known = ~is_missing(values)
                line[known] = estimate.factors(values[known]).T
        with np.errstate(divide="ignore"):
            np.log(self._logs, out=self._logs)

    def _answers(self, places: Rows) -> Array:
        sums = self._logs[-1].copy()
        for place in places.tolist():
            sums += self._logs[place]
        return sums.argmax(axis=1)


class TreeTrial(Trial):
    """Ranks the columns once, and makes room for trees once a thread."""

    def __init__(self, learner: C45, data: Dataset, folds: Folds) -> None:
        super().__init__(learner, data, folds)
        self._tables, self._own = TreeFolds.of(data, folds, learner.binary), threading.local()
        options = learner.values()
        self._prior = float(options.pop("laplace"))
        self._recipe = TreeSettings(by_ratio=True, **options)

    def _answers(self, places: Rows) -> Array:
        if not hasattr(self._own, "builder"):
            self._own.builder = FoldBuilder(self._data, self._recipe, self._prior)
        builder: FoldBuilder = self._own.builder
        return builder.answers(self._tables, places)


class NeighbourTrial(Trial):
    """Each fold scales all the inputs once, as that is the same in any subset."""

    def __init__(self, learner: NearestNeighbours, data: Dataset, folds: Folds) -> None:
        super().__init__(learner, data, folds)
        self._prepared = [NeighbourFold(learner, *parts) for parts in self._parts()]

    def _answers(self, places: Rows) -> Array:
        return np.concatenate([fold.answers(places) for fold in self._prepared])


class LogisticTrial(Trial):
    """Each fold encodes all the inputs once."""

    def __init__(self, learner: Logistic, data: Dataset, folds: Folds) -> None:
        super().__init__(learner, data, folds)
        self._prepared = LogisticFolds.of(learner, self._parts())

    def _answers(self, places: Rows) -> Array:
        return self._prepared.answers(places)


def trial_for(learner: Learner, data: Dataset, folds: Folds) -> Trial:
    """`data` is no part of another data set. The quicker trials give the same answers, and keep more in memory."""
    cells = len(data) * len(data.schema.inputs)
    are_few = cells * len(data.schema.target.labels) <= _MOST_KEPT_FACTORS
    if isinstance(learner, NaiveBayes) and learner.numbers != "intervals" and learner.laplace and are_few:
        return BayesTrial(learner, data, folds)
    # Only folds of some size share the ranks of the whole.
    is_shared = cells > 0 and all(4 * len(train) >= len(data) for train, _ in folds)
    if isinstance(learner, C45) and not learner.uses_row_order and is_shared:
        return TreeTrial(learner, data, folds)
    if not cells or len(data) * width_of(data.schema) * len(folds) > _MOST_KEPT_FACTORS:
        return Trial(learner, data, folds)
    if isinstance(learner, NearestNeighbours) and len(data) <= _MOST_SCANNED:
        is_plain = learner.weighting == "equal" and learner.average == "mean" and not learner.choose_k
        if is_plain and learner.normalize:
            return NeighbourTrial(learner, data, folds)
    is_dense = len(data.schema.target.labels) > 1 and not data.is_sparse.any()
    if isinstance(learner, Logistic) and learner.form == "last-class" and not learner.max_iterations and is_dense:
        return LogisticTrial(learner, data, folds)
    return Trial(learner, data, folds)
