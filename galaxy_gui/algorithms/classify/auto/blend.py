"""Greedy blending of candidates by their answers for rows that they had not seen (Caruana and others, 2004)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from galaxy_gui.algorithms.classify.auto.portfolio import rounded
from galaxy_gui.algorithms.classify.library.boosting import Boosting
from galaxy_gui.algorithms.classify.tuning.search import Candidate
from galaxy_gui.algorithms.classify.vote import Vote, floored_logs, weighted_product
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.learner import Learner
from galaxy_gui.evaluation.predictions import Predictions

_PICKS = 16
_LEAST_POWER, _MOST_POWER, _NEWTON_STEPS = 0.1, 6.0, 8


def settled(candidate: Candidate) -> Learner:
    """Its learner as it is to be fitted on all rows."""
    if not (candidate.rounds and isinstance(candidate.learner, Boosting)):
        return candidate.learner
    return replace(candidate.learner, rounds=round(np.mean(candidate.rounds)), patience=None)


@dataclass(frozen=True, eq=False)
class Standing:
    """A candidate's `scores` on the first folds, and its `answers` once raised to the `power` that suits them.

    `misses` can be averaged over a blend. They are the errors of numbers, or each wrong class's log-odds against the
    actual one, indexed [class, row].
    """

    candidate: Candidate
    scores: Floats
    answers: Predictions
    power: float
    misses: Array

    @classmethod
    def of(cls, candidate: Candidate, folds: int) -> "Standing":
        jobs.checkpoint()
        answers = Predictions.pooled(candidate.tests[:folds])
        if (scores := answers.scores).ndim == 1:
            return cls(candidate, scores, answers, 1.0, scores - answers.actual)
        power, actual = _best_power(answers), (answers.actual, np.arange(len(scores)))
        misses = (power * floored_logs(scores)).T.astype(np.float32, order="C")
        misses -= misses[actual]
        misses[actual] = -np.inf
        return cls(candidate, scores, _with_scores(answers, weighted_product([scores], [power])), power, misses)


@dataclass(frozen=True, eq=False)
class Blend:
    """`picks` says how often each of the `field` was picked, and `losses` has the loss of each on each row."""

    field: Sequence[Standing]
    picks: Floats
    losses: Floats

    @classmethod
    def of(cls, field: Sequence[Standing], measure: str) -> "Blend":
        """Add, again and again, whichever lowers the loss most. The loss is smooth, or the picks would follow noise."""
        weights = field[0].answers.weights

        def losses(misses: Array) -> Array:
            if misses.ndim > 1:
                return np.asarray(np.log1p(np.exp(misses).sum(axis=0)))
            return np.abs(misses) if measure == "mae" else np.square(misses)

        picks, total = np.zeros(len(field)), np.zeros_like(field[0].misses)
        for count in range(1, _PICKS + 1):
            jobs.checkpoint()
            best = int(np.argmin([(losses((total + each.misses) / count) * weights).sum() for each in field]))
            picks[best], total = picks[best] + 1, total + field[best].misses
        return cls(field, picks, np.array([losses(each.misses) for each in field], np.float64))

    @property
    def folds(self) -> int:
        return len(self.field[0].answers.priors)

    @property
    def members(self) -> dict[Standing, float]:
        """With their picks, the most picked first."""
        return {self.field[at]: self.picks[at] for at in np.argsort(-self.picks, kind="stable") if self.picks[at]}

    @property
    def _powers(self) -> tuple[float, ...]:
        """Probabilities are multiplied: an average of them is too timid where the members agree."""
        return tuple(rounded(each.power * picks / _PICKS) for each, picks in self.members.items())

    @property
    def answers(self) -> Predictions:
        if self.field[0].scores.ndim > 1:
            scores = weighted_product([each.scores for each in self.members], self._powers)
        else:
            scores = np.asarray(sum(each.scores * (picks / _PICKS) for each, picks in self.members.items()))
        return _with_scores(self.field[0].answers, scores)

    @property
    def learner(self) -> Learner:
        members = self.members
        learners = tuple(settled(each.candidate) for each in members)
        if self.field[0].scores.ndim > 1:
            return Vote(learners=learners, rule="product", weights=self._powers)
        return Vote(learners=learners, weights=tuple(map(float, members.values()))) if learners[1:] else learners[0]


def _with_scores(answers: Predictions, scores: Floats) -> Predictions:
    return replace(answers, scores=scores, predicted=scores if scores.ndim == 1 else scores.argmax(axis=1))


def _best_power(answers: Predictions) -> float:
    """The power of the probabilities with the least log loss, by Newton's method. With few rows it stays near 1."""
    logs, weights = floored_logs(answers.scores), answers.weights / (answers.weights.mean() or 1)
    actual, power = logs[np.arange(len(logs)), answers.actual], 1.0
    for _ in range(_NEWTON_STEPS):
        terms = np.exp(power * logs)
        total, weighted = terms.sum(axis=1), terms * logs
        mean, square = weighted.sum(axis=1) / total, (weighted * logs).sum(axis=1) / total
        step = (weights @ (mean - actual) + power - 1) / (weights @ (square - mean**2) + 1)
        power = float(np.clip(power - step, max(power / 2, _LEAST_POWER), min(power * 2, _MOST_POWER)))
    return round(power, 2)
