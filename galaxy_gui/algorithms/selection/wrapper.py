"""Judging inputs by how well a learner does with them, in a cross-validation inside the training rows."""

import threading
from collections.abc import Iterable

import numpy as np

from galaxy_gui.algorithms.classify.oner.rules import Rules
from galaxy_gui.algorithms.selection.trials import Trial, trial_for
from galaxy_gui.algorithms.subset_search import Subset
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.learner import Learner
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.sampling.folds import deal_folds
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.evaluation.splits import inner_folds

MOST_REPEATS = 5


def dealt_folds(data: Dataset, folds: int, random: JavaRandom) -> list[tuple[Rows, Rows]]:
    """Each fold's training and test rows, as WEKA orders them. Rows that cannot be parted are tested on themselves."""
    if data.times is not None and (rolling := inner_folds(data, folds, 1)):
        return [(train, test) for test, train in rolling]
    order, parts = deal_folds(data, folds, random)
    if len(parts) < 2:
        return [(order, order)]
    return [(random.shuffled(np.delete(order, part)), order[part]) for part in parts]


class WrapperMerit:
    """Called with a subset of places in `schema.inputs`. Gives the accuracy, or for a numeric class minus the RMSE.

    As Kohavi and John do, it repeats the cross-validation up to five times, while the errors' standard deviation is
    more than `tolerance` of their mean. Every subset is tested on the same folds.
    """

    def __init__(self, data: Dataset, learner: Learner, folds: int, seed: int, tolerance: float) -> None:
        self._data, self._learner, self._folds, self._tolerance = data.replace(), learner, folds, tolerance
        self._random = JavaRandom(seed)
        self._repeats: list[Trial] = []
        self._lock = threading.Lock()
        self._known: dict[Subset, float] = {}

    def __call__(self, subset: Subset) -> float:
        if subset not in self._known:
            with jobs.without_previews(), jobs.reporting_to(lambda fraction: None):
                errors = self._errors(np.array(sorted(subset), np.int64))
            self._known[subset] = self._data.schema.has_classes - sum(errors) / len(errors)
        return self._known[subset]

    def prepare(self, subsets: Iterable[Subset]) -> None:
        """Work out these merits side by side."""
        with jobs.reporting_to(lambda fraction: None):
            parallel_map(self, [subset for subset in subsets if subset not in self._known])

    def _errors(self, places: Rows) -> list[float]:
        errors: list[float] = []
        while len(errors) < MOST_REPEATS and not self._is_settled(errors):
            trial = self._trial(len(errors))
            loss = trial.loss(places) / trial.weight
            errors.append(float(loss if self._data.schema.has_classes else np.sqrt(loss)))
        return errors

    def _is_settled(self, errors: list[float]) -> bool:
        if len(errors) < 2:
            return bool(errors) and self._tolerance < 0
        mean = sum(errors) / len(errors)
        return (sum((error - mean) ** 2 for error in errors) / len(errors)) ** 0.5 <= self._tolerance * mean

    def _trial(self, repeat: int) -> Trial:
        with self._lock:
            if repeat == len(self._repeats):
                folds = dealt_folds(self._data, self._folds, self._random)
                self._repeats.append(trial_for(self._learner, self._data, folds))
        return self._repeats[repeat]


def oner_scores(data: Dataset, folds: int, seed: int, min_bucket: int) -> Floats:
    """The percentage of rows that each input's own rule gets right, by cross-validation."""

    def hits(fold: tuple[Rows, Rows]) -> Floats:
        rules, test = Rules(data.take(np.sort(fold[0])), min_bucket), data.take(fold[1])
        found = np.empty(len(data.schema.inputs))
        for place in range(len(found)):
            jobs.checkpoint()
            rule = rules.of_input(place)
            found[place] = test.weights @ (rule.answers[rule.branches_of(test)] == test.target)
        return found

    dealt = dealt_folds(data, folds, JavaRandom(seed))
    return np.asarray(100 * sum(parallel_map(hits, dealt)) / sum(data.weights[test].sum() for _, test in dealt))
