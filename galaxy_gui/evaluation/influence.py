"""How far each test row moves a score, from which the score's standard error follows.

A row's influence is its weight times the score's slope along that weight. For a mean, it is the row's distance from
the mean over the number of rows; for the ROC area it gives DeLong's variance.
"""

import numpy as np

from galaxy_gui.core.data.arrays import Floats, ratio
from galaxy_gui.evaluation.confusion import Confusion
from galaxy_gui.evaluation.measures import Scorer
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.scores import log_losses

_MOST_CELLS = 4_000_000
_STEP = 1e-5


def influences(scorer: Scorer, scored: Predictions) -> Floats:
    """A number for each row. They are NaN where the score is undefined."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return scored.weights * _slopes(scorer, scored)


def _slopes(scorer: Scorer, scored: Predictions) -> Floats:
    weights = scored.weights
    total = weights.sum()

    def mean(values: Floats) -> float:
        return weights @ values / total

    def of_mean(values: Floats) -> Floats:
        return (values - mean(values)) / total

    match scorer.name:
        case "accuracy":
            return of_mean(1.0 * (scored.predicted == scored.actual))
        case "log-loss":
            return of_mean(log_losses(scored))
        case "mae":
            return of_mean(_errors(scored, 1))
        case "rmse":
            squares = _errors(scored, 2)
            return of_mean(squares) / (2 * np.sqrt(mean(squares)))
        case "r2":
            squares, spread = _errors(scored, 2), (scored.actual - mean(scored.actual)) ** 2
            return (spread * mean(squares) / mean(spread) - squares) / (total * mean(spread))
        case "correlation":
            x, y = (each - mean(each) for each in (scored.actual, scored.predicted))
            x, y = x / np.sqrt(mean(x**2)), y / np.sqrt(mean(y**2))
            return (x * y - mean(x * y) * (x**2 + y**2) / 2) / total
        case "cost" if len(scorer.losses) == len(scorer.labels):
            return of_mean(np.array(scorer.losses)[scored.actual, scored.predicted])
        case "roc_area" | "prc_area":
            return _of_areas(scorer, scored)
    return _of_matrix(scorer, scored)


def _errors(scored: Predictions, power: int) -> Floats:
    if not scored.target.is_categorical:
        return abs(scored.predicted - scored.actual) ** power
    misses = scored.scores - (scored.actual[:, np.newaxis] == np.arange(scored.scores.shape[1]))
    return np.asarray((abs(misses) ** power).mean(axis=1))


def _of_matrix(scorer: Scorer, scored: Predictions) -> Floats:
    """By nudging each cell of the confusion matrix that holds rows."""
    matrix = scored.confusion().matrix
    slopes, cells = np.full(matrix.shape, np.nan), np.nonzero(matrix)
    if len(cells[0]) * matrix.size <= _MOST_CELLS:
        nudges = np.zeros((len(cells[0]), *matrix.shape))
        nudges[np.arange(len(nudges)), *cells] = steps = _STEP * matrix[cells]
        up, down = (scorer.of_matrix(Confusion(matrix + sign * nudges)) for sign in (1, -1))
        slopes[matrix == 0], slopes[cells] = 0, (up - down) / (2 * steps)
    return slopes[scored.actual, scored.predicted]


def _of_areas(scorer: Scorer, scored: Predictions) -> Floats:
    sizes = np.bincount(scored.actual, scored.weights)
    # Two classes have the same ROC area.
    if scorer.code is not None or len(scorer.labels) == 2:
        return _area(scorer.name, scored, scorer.code or 0)[1]
    areas, slopes, shares = np.zeros(len(sizes)), np.zeros(len(scored)), sizes / sizes.sum()
    for code in np.flatnonzero(sizes).tolist():
        areas[code], own = _area(scorer.name, scored, code)
        slopes += shares[code] * own
    return slopes + (areas[scored.actual] - areas @ shares) / sizes.sum()


def _area(name: str, scored: Predictions, code: int) -> tuple[float, Floats]:
    """One class's area, and its slopes. `hits` and `alarms` are the weights at each score, from the highest down."""
    levels, is_hit = np.unique(-scored.scores[:, code], return_inverse=True)[1], scored.actual == code
    hits, alarms = (np.bincount(levels, scored.weights * side) for side in (is_hit, ~is_hit))
    positives, negatives, found, false = hits.sum(), alarms.sum(), np.cumsum(hits), np.cumsum(alarms)
    if name == "roc_area":
        beaten, beaten_by = 1 - (false - alarms / 2) / negatives, (found - hits / 2) / positives
        area = hits @ beaten / positives
        for_hits, for_others = (beaten - area) / positives, (beaten_by - area) / negatives
    else:
        precision, gain = (np.nan_to_num(ratio(part, found + false)) for part in (found, hits))
        area = hits @ precision / positives
        # A row also moves the precision at every lower score.
        for_others = -np.cumsum((gain * precision)[::-1])[::-1] / positives
        for_hits = for_others + (np.cumsum(gain[::-1])[::-1] + precision - area) / positives
    return float(area), np.where(is_hit, for_hits[levels], for_others[levels])
