"""AdaBoost, additive regression and LogitBoost over stumps, with many rounds in one call.

A stump on a few hundred rows grows in less time than Python takes to ask for it. The rounds are those that each
learner's own file has for other members.
"""

from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.boosting import STUMP
from galaxy_gui.algorithms.classify.logit.rounds import advance, softmax, working_response
from galaxy_gui.algorithms.classify.trees.impurity.layout import Scoring
from galaxy_gui.algorithms.classify.trees.impurity.stumps import SortedRows, StumpGrower, grow
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.learner import Model
from galaxy_gui.core.runtime.parallel import blocks

# In AdaBoost, an error this near to 0 or to a half ends the boosting.
NEARLY = 1e-6
_ADABOOST, _ADDITIVE, _LOGIT = range(3)
_CELLS_A_CALL = 20_000_000


class _Boosting(NamedTuple):
    """`targets` and `weights` are those of the next member. `errors` gets AdaBoost's, or has the loss so far."""

    method: int
    targets: Floats
    weights: Floats
    errors: Floats
    shrinkage: float = 1.0
    least_gain: float = 0.0
    is_absolute: bool = False
    # LogitBoost's own.
    limit: float = 0.0
    classes: Codes = np.empty(0, np.int32)
    given: Floats = np.empty(0)
    scores: Floats = np.empty((0, 0))
    shares: Floats = np.empty((0, 0))


def is_useful(error: float) -> bool:
    return NEARLY <= error <= 0.5 - NEARLY


def adaboost_stumps(data: Dataset, rounds: int) -> tuple[list[Model], list[float]]:
    """The members and their errors, up to the first that is of no use."""
    boosting = _Boosting(_ADABOOST, data.target.astype(np.float64), data.weights.copy(), np.empty(rounds))
    models = _members(data, rounds, boosting)
    return models, boosting.errors[: len(models)].tolist()


def additive_stumps(
    data: Dataset, rounds: int, residuals: Floats, shrinkage: float, is_absolute: bool, loss: float, least_gain: float
) -> list[Model]:
    settings = float(shrinkage), float(least_gain), is_absolute
    return _members(data, rounds, _Boosting(_ADDITIVE, residuals, data.weights.copy(), np.array([loss]), *settings))


def logit_stumps(
    data: Dataset, rounds: int, classes: Codes, scores: Floats, shrinkage: float, limit: float, least_gain: float
) -> list[Model]:
    """`data` has a numeric class. `scores` are the first, indexed [class, row]."""
    softmax(scores, shares := np.empty_like(scores))
    settings = float(shrinkage), float(least_gain), False, float(limit), classes.copy(), data.weights.copy()
    boosting = _Boosting(_LOGIT, np.empty(len(data)), np.empty(len(data)), np.empty(0), *settings, scores, shares)
    return _members(data, rounds, boosting, 1 if len(scores) == 2 else len(scores))


def _members(data: Dataset, rounds: int, boosting: _Boosting, width: int = 1) -> list[Model]:
    """`width` of them a round."""
    grower, answers, done = StumpGrower(data, rounds * width), np.empty((width, len(data))), 0
    for part in blocks(rounds, _CELLS_A_CALL // (answers.size * len(data.schema)) + 1):
        done, is_over = _boost(*grower.arrays, boosting, part.start, part.stop, answers, jobs.stop_flag())
        jobs.checkpoint(done / rounds)
        if is_over:
            break
    return STUMP.models(data.schema, grower, done * width)


@kernel
def _boost(
    table: SortedRows, room: Scoring, tests: Array, tallies: Floats, boosting: _Boosting, first: int, last: int,
    answers: Floats, stop: Array,
) -> tuple[int, bool]:  # fmt: skip
    """Do the rounds from `first` up to `last`. Gives the number done in all, and whether the boosting has ended."""
    method, targets, weights, errors, shrinkage, least_gain, _, limit, classes, given, scores, shares = boosting
    for done in range(first, last):
        for label in range(len(answers)):
            if method == _LOGIT and not working_response(shares, classes, given, label, limit, targets, weights):
                for row in range(len(given)):
                    targets[row], weights[row] = 0.0, given[row]
            grow(table, room, tests, tallies, done * len(answers) + label, targets, weights, answers[label], stop)
            if stop[0]:
                return done, True
        if method == _LOGIT:
            is_over = advance(answers, shrinkage, least_gain, classes, given, scores, shares)
        elif method == _ADDITIVE:
            before, errors[0] = errors[0], _take_off(answers[0], boosting)
            is_over = before - errors[0] <= least_gain
        else:
            errors[done] = _reweight(answers[0], targets, weights)
            is_over = not NEARLY <= errors[done] <= 0.5 - NEARLY
        if is_over:
            return done + 1, True
    return last, False


@kernel
def _take_off(answers: Floats, boosting: _Boosting) -> float:
    """From the residuals. Gives the loss that is left."""
    loss = 0.0
    for row in range(len(answers)):
        left = boosting.targets[row] = boosting.targets[row] - boosting.shrinkage * answers[row]
        loss += boosting.weights[row] * (abs(left) if boosting.is_absolute else left * left)
    return loss


@kernel
def _reweight(answers: Floats, classes: Floats, weights: Floats) -> float:
    """Raise the weights of the wrong rows, and give the error."""
    wrong = total = raised = 0.0
    for row in range(len(weights)):
        wrong, total = wrong + weights[row] * (answers[row] != classes[row]), total + weights[row]
    error = wrong / total
    for row in range(len(weights)):
        weights[row] *= (1 - error) / error if answers[row] != classes[row] else 1.0
        raised += weights[row]
    for row in range(len(weights)):
        weights[row] = weights[row] * total / raised
    return error
