"""Greedy blending of candidates by their answers for rows that they had not seen (Caruana and others, 2004)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from galaxy_gui.algorithms.classify.library.boosting import Boosting
from galaxy_gui.algorithms.classify.tuning.search import Candidate
from galaxy_gui.algorithms.classify.vote import Vote, floored_logs, sharpened
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats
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
    """A candidate's answers on the first folds, sharpened by the `power` that suits them, and each row's miss.

    A miss is the probability of the actual class, or the error of a number. Either can be averaged over a blend.
    """

    candidate: Candidate
    answers: Predictions
    power: float
    misses: Floats

    @classmethod
    def of(cls, candidate: Candidate, folds: int) -> "Standing":
        jobs.checkpoint()
        answers = Predictions.pooled(candidate.tests[:folds])
        if answers.scores.ndim == 1:
            return cls(candidate, answers, 1.0, answers.scores - answers.actual)
        power = _best_power(answers)
        scores = sharpened(answers.scores, power)
        return cls(candidate, _with_scores(answers, scores), power, scores[np.arange(len(scores)), answers.actual])


@dataclass(frozen=True, eq=False)
class Blend:
    """`picks` says how often each of the `field` was picked, and `losses` has the loss of each on each row."""

    field: Sequence[Standing]
    picks: Floats
    losses: Floats

    @classmethod
    def of(cls, field: Sequence[Standing], measure: str) -> "Blend":
        """Add, again and again, whichever lowers the loss most. The loss is smooth, or the picks would follow noise."""
        misses, weights = np.array([each.misses for each in field]), field[0].answers.weights

        def losses(misses: Floats) -> Floats:
            if field[0].answers.scores.ndim > 1:
                return -np.log(misses)
            return np.abs(misses) if measure == "mae" else np.square(misses)

        picks, total = np.zeros(len(field)), np.zeros(len(weights))
        for count in range(1, _PICKS + 1):
            best = (losses((total + misses) / count) * weights).sum(axis=1).argmin()
            picks[best], total = picks[best] + 1, total + misses[best]
        return cls(field, picks, losses(misses))

    @property
    def folds(self) -> int:
        return len(self.field[0].answers.priors)

    @property
    def members(self) -> dict[Standing, float]:
        """With their picks, the most picked first."""
        return {self.field[at]: self.picks[at] for at in np.argsort(-self.picks, kind="stable") if self.picks[at]}

    @property
    def answers(self) -> Predictions:
        scores = sum(each.answers.scores * (picks / self.picks.sum()) for each, picks in self.members.items())
        return _with_scores(self.field[0].answers, np.asarray(scores))

    @property
    def learner(self) -> Learner:
        members = self.members
        learners = tuple(settled(each.candidate) for each in members)
        powers = tuple(each.power for each in members) if self.field[0].answers.scores.ndim > 1 else ()
        if len(members) == 1:
            return Vote(learners=learners, sharpness=powers) if powers else learners[0]
        return Vote(learners=learners, weights=tuple(map(float, members.values())), sharpness=powers)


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
