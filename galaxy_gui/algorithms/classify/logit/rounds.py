"""The rounds of LogitBoost (Friedman, Hastie and Tibshirani, 2000), and those over simple regressions in one kernel.

Columns often tie, and rounding then picks between them. So sums run row by row, in the order that agrees with WEKA.
"""

import math

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats

RESPONSE_LIMIT = 3.0
# What `boost_lines` measures before the first round and after each.
ERROR_RATE, ABSOLUTE_ERROR, LOG_LOSS = range(3)


@kernel
def softmax(scores: Floats, shares: Floats) -> None:
    """Fill `shares` with probabilities. Both are indexed [row, class]."""
    for row in range(len(scores)):
        top, total = -np.inf, 0.0
        for label in range(scores.shape[1]):
            top = max(top, scores[row, label])
        for label in range(scores.shape[1]):
            gap = scores[row, label] - top
            shares[row, label] = math.exp(gap) if gap else 1.0
            total += shares[row, label]
        for label in range(scores.shape[1]):
            shares[row, label] /= total


@kernel
def working_response(
    shares: Floats, classes: Codes, given: Floats, label: int, limit: float, responses: Floats, weights: Floats
) -> bool:
    """Fill in what a class's next regression should predict, and the rows' weights. False if none has weight left."""
    before = after = 0.0
    for row in range(len(classes)):
        share, is_own = shares[row, label], classes[row] == label
        responses[row] = min(1 / share, limit) if is_own else max(-1 / (1 - share), -limit)
        weights[row] = given[row] * ((is_own - share) / responses[row])
        before += given[row]
        after += weights[row]
    if not before / after < np.inf:
        return False
    for row in range(len(classes)):
        weights[row] *= before / after
    return True


@kernel
def _best_line(rows: Floats, responses: Floats, weights: Floats, scratch: Floats) -> tuple[int, float, float]:
    """The column, slope and intercept of the simple regression that fits best. The column is -1 if none varies."""
    means, spreads, products = scratch[0], scratch[1], scratch[2]
    total = centre = spread = 0.0
    for column in range(len(means)):
        means[column] = spreads[column] = products[column] = 0.0
    for row in range(len(rows)):
        weight = weights[row]
        total += weight
        centre += weight * responses[row]
        for column in range(len(means)):
            means[column] += weight * rows[row, column]
    centre /= total
    for column in range(len(means)):
        means[column] /= total
    for row in range(len(rows)):
        weight = weights[row]
        pull = weight * (responses[row] - centre)
        spread += pull * (responses[row] - centre)
        for column in range(len(means)):
            offset = rows[row, column] - means[column]
            spreads[column] += weight * offset * offset
            products[column] += pull * offset
    best, least, slope = -1, np.inf, 0.0
    for column in range(len(means)):
        error = spread - products[column] / spreads[column] * products[column]
        if spreads[column] > 0 and error < least:
            best, least, slope = column, error, products[column] / spreads[column]
    return best, slope, centre - slope * means[best] if best >= 0 else centre


@kernel
def _add_round(rows: Floats, lines: Floats, scores: Floats) -> None:
    count = len(lines)
    answers = np.empty(count)
    for row in range(len(rows)):
        mean = 0.0
        for label in range(count):
            answers[label] = lines[label, 2] + lines[label, 1] * rows[row, int(lines[label, 0])]
            mean += answers[label]
        mean /= count
        for label in range(count):
            scores[row, label] += (answers[label] - mean) * (count - 1) / count


@kernel
def _error(scores: Floats, classes: Codes, weights: Floats, measure: int) -> float:
    shares = scores
    if measure != ERROR_RATE:
        shares = np.empty(scores.shape)
        softmax(scores, shares)
    error = total = 0.0
    for row in range(len(shares)):
        answer, distance = 0, 0.0
        for label in range(shares.shape[1]):
            answer = label if shares[row, label] > shares[row, answer] else answer
            distance += abs(shares[row, label] - (classes[row] == label)) / shares.shape[1]
        if measure == LOG_LOSS:
            error -= math.log(shares[row, classes[row]])
        else:
            error += weights[row] * (distance if measure == ABSOLUTE_ERROR else answer != classes[row])
        total += weights[row]
    return error if measure == LOG_LOSS else error / total


@kernel
def boost_lines(
    training: tuple[Floats, Codes, Floats],
    test: tuple[Floats, Codes, Floats],
    measure: int,
    cost: float,
    patience: int,
    lines: Floats,
    errors: Floats,
    stop: Array,
) -> int:
    """Boost on `training`'s rows, classes and weights, and give the number of rounds done.

    Fills `lines[round, class]` with a column, a slope and an intercept, and adds to `errors` the measure on `test`
    plus `cost` a round. It ends early once more than `patience` rounds have brought no better sum there.
    """
    rows, classes, given = training
    count = lines.shape[1]
    scores, shares = np.zeros((len(rows), count)), np.empty((len(rows), count))
    tested, scratch = np.zeros((len(test[0]), count)), np.empty((3, rows.shape[1]))
    responses, weights = np.empty(len(rows)), np.empty(len(rows))
    errors[0] += _error(tested, test[1], test[2], measure)
    least, waited = np.inf, 0
    for done in range(len(lines)):
        softmax(scores, shares)
        for label in range(count):
            if count == 2 and label:
                column, slope, intercept = int(lines[done, 0, 0]), -lines[done, 0, 1], -lines[done, 0, 2]
            elif stop[0] or not working_response(shares, classes, given, label, RESPONSE_LIMIT, responses, weights):
                return done
            else:
                column, slope, intercept = _best_line(rows, responses, weights, scratch)
            if column < 0:
                return done
            lines[done, label, 0], lines[done, label, 1], lines[done, label, 2] = column, slope, intercept
        _add_round(rows, lines[done], scores)
        _add_round(test[0], lines[done], tested)
        errors[done + 1] += _error(tested, test[1], test[2], measure) + cost * (done + 1)
        if waited > patience:
            return done + 1
        least, waited = (errors[done + 1], 0) if errors[done + 1] < least else (least, waited + 1)
    return len(lines)
