"""The rounds of LogitBoost (Friedman, Hastie and Tibshirani, 2000), and those over simple regressions in one kernel.

Columns often tie, and rounding then picks between them. So sums run row by row, in the order that agrees with WEKA.
"""

import math

import numpy as np

from galaxy_gui.algorithms.classify.logit.exponential import exp_of_negative
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats

RESPONSE_LIMIT = 3.0
_TINY = float(np.finfo(float).tiny)
# What `boost_lines` measures before the first round and after each.
ERROR_RATE, ABSOLUTE_ERROR, LOG_LOSS = range(3)


@kernel
def softmax(scores: Floats, shares: Floats) -> None:
    """Fill `shares` with probabilities. Both are indexed [class, row]."""
    (count, rows), room = scores.shape, np.zeros((3, scores.shape[1]))
    tops, totals, powers, last = room[0], room[1], room[2], shares[count - 1]
    for row in range(rows):
        tops[row], last[row] = scores[0, row], 1.0
    for label in range(1, count):
        for row in range(rows):
            tops[row] = scores[label, row] if scores[label, row] > tops[row] else tops[row]
    # The top class needs no exp, which takes most of the time. So the last class is worked out in its place.
    for label in range(count - 1):
        own, made, spare = scores[label], shares[label], scores[count - 1]
        for row in range(rows):
            powers[row] = (spare[row] if own[row] == tops[row] else own[row]) - tops[row]
        for row in range(rows):
            powers[row] = exp_of_negative(powers[row])
        for row in range(rows):
            made[row] = 1.0 if own[row] == tops[row] else powers[row]
            totals[row] += made[row]
        for row in range(rows):
            last[row] = powers[row] if own[row] == tops[row] else last[row]
    for row in range(rows):
        totals[row] += last[row]
    for label in range(count):
        for row in range(rows):
            shares[label, row] /= totals[row]


@kernel
def working_response(
    shares: Floats, classes: Codes, given: Floats, label: int, limit: float, responses: Floats, weights: Floats
) -> bool:
    """Fill in what a class's next regression should predict, and the rows' weights. False if none has weight left."""
    own = shares[label]
    for row in range(len(classes)):
        share, is_own = own[row], classes[row] == label
        size = 1 / (share if is_own else 1 - share)
        response = responses[row] = (size if size < limit else limit) * (1.0 if is_own else -1.0)
        weights[row] = given[row] * (((1.0 if is_own else 0.0) - share) / response)
    before = after = 0.0
    for row in range(len(classes)):
        before, after = before + given[row], after + weights[row]
    if not before / after < np.inf:
        return False
    factor = before / after
    for row in range(len(classes)):
        weights[row] *= factor
    return True


@kernel
def add_answers(answers: Floats, shrinkage: float, scores: Floats) -> None:
    """Add a round's answers, indexed [member, row], to the scores. Of two classes, only the first has a member."""
    count, rows = scores.shape
    means = np.zeros(rows)
    for label in range(0 if count == 2 else count):
        for row in range(rows):
            means[row] += shrinkage * answers[label, row]
    for label in range(count):
        own, factor = (answers[0], -shrinkage) if label == len(answers) else (answers[label], shrinkage)
        for row in range(rows):
            scores[label, row] += (factor * own[row] - means[row] / count) * (count - 1) / count


@kernel
def advance(
    answers: Floats, shrinkage: float, least_gain: float, classes: Codes, given: Floats, scores: Floats, shares: Floats
) -> bool:
    """Bring scores and shares past a round. True if it changed the mean log-likelihood by less than `least_gain`."""
    before = _likelihood(shares, classes, given) if least_gain else 0.0
    add_answers(answers, shrinkage, scores)
    softmax(scores, shares)
    return least_gain > 0 and abs(_likelihood(shares, classes, given) - before) < least_gain


@kernel
def _likelihood(shares: Floats, classes: Codes, given: Floats) -> float:
    summed = total = 0.0
    for row in range(len(classes)):
        summed, total = summed + given[row] * math.log(max(shares[classes[row], row], _TINY)), total + given[row]
    return summed / total


@kernel(fastmath={"contract", "reassoc"})
def _rough_gains(columns: Floats, responses: Floats, weights: Floats, gains: Floats) -> float:
    """Fill in about how much a line on each column lowers the squared error, in one quick pass.

    Gives the least gain that could be the best. One that the pass cannot tell, as when a row has nearly all the weight,
    is infinite.
    """
    total = pulled = size = most = 0.0
    for row in range(len(weights)):
        total += weights[row]
        pulled += weights[row] * responses[row]
        size += weights[row] * responses[row] * responses[row]
    # Two columns a pass give the processor six sums to work on at once.
    for left in range(0, len(columns), 2):
        right = min(left + 1, len(columns) - 1)
        xs, ys, first_x, first_y = columns[left], columns[right], columns[left, 0], columns[right, 0]
        x = xx = xz = y = yy = yz = 0.0
        for row in range(len(weights)):
            dx, dy = xs[row] - first_x, ys[row] - first_y
            wx, wy = weights[row] * dx, weights[row] * dy
            x, xx, xz = x + wx, xx + wx * dx, xz + wx * responses[row]
            y, yy, yz = y + wy, yy + wy * dy, yz + wy * responses[row]
        for column, offsets, squares, products in ((left, x, xx, xz), (right, y, yy, yz)):
            spread = squares - offsets * offsets / total
            if spread > 1e-8 * squares:
                gains[column] = (products - offsets * pulled / total) ** 2 / spread
                most = max(most, gains[column])
            else:
                gains[column] = np.inf if squares else -np.inf
    return most * (1 - 1e-6) - 1e-12 * size


@kernel
def _best_line(columns: Floats, responses: Floats, weights: Floats, gains: Floats) -> tuple[int, float, float]:
    """The column, slope and intercept of the simple regression that fits best. The column is -1 if none varies."""
    enough = _rough_gains(columns, responses, weights, gains)
    best, least, slope, intercept = -1, np.inf, 0.0, 0.0
    for column in range(len(columns)):
        if gains[column] < enough:
            continue
        values = columns[column]
        total = centre = mean = error = spread = product = 0.0
        for row in range(len(weights)):
            total += weights[row]
            centre += weights[row] * responses[row]
            mean += weights[row] * values[row]
        centre, mean = centre / total, mean / total
        for row in range(len(weights)):
            pull, offset = weights[row] * (responses[row] - centre), values[row] - mean
            error += pull * (responses[row] - centre)
            spread += weights[row] * offset * offset
            product += pull * offset
        error -= product / spread * product
        if spread > 0 and error < least:
            best, least, slope, intercept = column, error, product / spread, centre - product / spread * mean
    return best, slope, intercept


@kernel
def _add_round(columns: Floats, lines: Floats, scores: Floats) -> None:
    count, rows = scores.shape
    means = np.zeros(rows)
    for label in range(count):
        values, slope, intercept = columns[int(lines[label, 0])], lines[label, 1], lines[label, 2]
        for row in range(rows):
            means[row] += intercept + slope * values[row]
    for row in range(rows):
        means[row] /= count
    for label in range(count):
        values, slope, intercept = columns[int(lines[label, 0])], lines[label, 1], lines[label, 2]
        for row in range(rows):
            scores[label, row] += (intercept + slope * values[row] - means[row]) * (count - 1) / count


@kernel
def _error(scores: Floats, classes: Codes, weights: Floats, measure: int) -> float:
    shares = scores
    if measure != ERROR_RATE:
        shares = np.empty(scores.shape)
        softmax(scores, shares)
    error = total = 0.0
    for row in range(len(classes)):
        answer, distance = 0, 0.0
        for label in range(len(shares)):
            answer = label if shares[label, row] > shares[answer, row] else answer
            if measure == ABSOLUTE_ERROR:
                distance += abs(shares[label, row] - (classes[row] == label)) / len(shares)
        if measure == LOG_LOSS:
            error -= math.log(shares[classes[row], row])
        else:
            error += weights[row] * (distance if measure == ABSOLUTE_ERROR else answer != classes[row])
        total += weights[row]
    return error if measure == LOG_LOSS else error / max(total, _TINY)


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
    """Boost on `training`'s columns, classes and weights, and give the number of rounds done.

    Fills `lines[round, class]` with a column, a slope and an intercept, and adds to `errors` the measure on `test`
    plus `cost` a round. It ends early once more than `patience` rounds have brought no better sum there.
    """
    columns, classes, given = training
    count, rows = lines.shape[1], len(classes)
    scores, shares, tested = np.zeros((count, rows)), np.empty((count, rows)), np.zeros((count, len(test[1])))
    responses, weights, gains = np.empty(rows), np.empty(rows), np.empty(len(columns))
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
                column, slope, intercept = _best_line(columns, responses, weights, gains)
            if column < 0:
                return done
            lines[done, label, 0], lines[done, label, 1], lines[done, label, 2] = column, slope, intercept
        _add_round(columns, lines[done], scores)
        _add_round(test[0], lines[done], tested)
        errors[done + 1] += _error(tested, test[1], test[2], measure) + cost * (done + 1)
        if waited > patience:
            return done + 1
        least, waited = (errors[done + 1], 0) if errors[done + 1] < least else (least, waited + 1)
    return len(lines)
