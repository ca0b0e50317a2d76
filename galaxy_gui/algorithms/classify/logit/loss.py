"""The penalised loss of a logistic model in which the last class scores 0, along a line, and its gradient.

A position has, for each class but the last, an intercept and the weights. Scores are linear in it, so a search along a
line multiplies by the inputs only once.
"""

import math
from typing import NamedTuple

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows

# The rows of one pass, which stay in the cache. The product of 64 rows' totals cannot overflow.
_ROWS, _PRODUCT_ROWS = 512, 64
_SERIES = tuple(1 / math.factorial(power) for power in range(13, -1, -1))
_FAST = {"contract", "reassoc", "nnan", "nsz"}


class Problem(NamedTuple):
    """The inputs are the lines of `dense`, of which the first is all 1, and then compressed sparse columns.

    `offsets` are taken off the sparse ones, which lets them stay sparse.
    """

    dense: Floats
    starts: Rows
    rows: Codes
    cells: Floats
    offsets: Floats
    classes: Floats
    weights: Floats
    is_weighted: bool
    ridge: float
    stop: Array


@kernel(fastmath=_FAST)
def multiply(problem: Problem, position: Floats, scores: Floats) -> None:
    """Fill in the rows' scores, indexed [class, row]."""
    dense, (count, rows), last = problem.dense, scores.shape, len(problem.dense) - 1
    width = len(position) // count
    for start in range(0, 0 if problem.stop[0] else rows, _ROWS):
        end = min(start + _ROWS, rows)
        for label in range(count):
            line, own = scores[label, start:end], position[label * width :]
            for row in range(len(line)):
                line[row] = own[0]
            for at in range(1, last + 1, 4):
                x1, x2 = dense[at, start:end], dense[min(at + 1, last), start:end]
                x3, x4 = dense[min(at + 2, last), start:end], dense[min(at + 3, last), start:end]
                b1, b2 = own[at], own[at + 1] if at + 1 <= last else 0.0
                b3, b4 = own[at + 2] if at + 2 <= last else 0.0, own[at + 3] if at + 3 <= last else 0.0
                for row in range(len(line)):
                    line[row] += b1 * x1[row] + b2 * x2[row] + b3 * x3[row] + b4 * x4[row]
    for label in range(count if len(problem.offsets) else 0):
        line, own, shift = scores[label], position[label * width + last + 1 :], 0.0
        for column in range(0 if problem.stop[0] else len(problem.offsets)):
            shift += own[column] * problem.offsets[column]
            for cell in range(np.uint64(problem.starts[column]), np.uint64(problem.starts[column + 1])):
                line[problem.rows[cell]] += own[column] * problem.cells[cell]
        for row in range(rows):
            line[row] -= shift


@kernel(fastmath=_FAST)
def fill_gradient(problem: Problem, position: Floats, residuals: Floats, gradient: Floats) -> None:
    dense, (count, rows), last = problem.dense, residuals.shape, len(problem.dense) - 1
    width = len(position) // count
    for at in range(len(gradient)):
        gradient[at] = 2 * problem.ridge * position[at] if at % width else 0.0
    for start in range(0, 0 if problem.stop[0] else rows, _ROWS):
        end = min(start + _ROWS, rows)
        for label in range(count):
            line, own = residuals[label, start:end], gradient[label * width :]
            for at in range(0, last + 1, 4):
                x1, x2 = dense[at, start:end], dense[min(at + 1, last), start:end]
                x3, x4 = dense[min(at + 2, last), start:end], dense[min(at + 3, last), start:end]
                s1 = s2 = s3 = s4 = 0.0
                for row in range(len(line)):
                    s1, s2 = s1 + line[row] * x1[row], s2 + line[row] * x2[row]
                    s3, s4 = s3 + line[row] * x3[row], s4 + line[row] * x4[row]
                for offset in range(min(4, last + 1 - at)):
                    own[at + offset] += (s1, s2, s3, s4)[offset]
    for label in range(count):
        line, own = residuals[label], gradient[label * width :]
        for column in range(0 if problem.stop[0] else len(problem.offsets)):
            total = -own[0] * problem.offsets[column]
            for cell in range(np.uint64(problem.starts[column]), np.uint64(problem.starts[column + 1])):
                total += line[problem.rows[cell]] * problem.cells[cell]
            own[last + 1 + column] += total


@kernel(fastmath={"contract"}, inline="always")
def _exp(power: float) -> float:
    """exp of a power of at most 0, to 14 places. Unlike the C library's, it works on several numbers at once."""
    small, found = max(power, -48.0) / 64, 0.0
    for factor in _SERIES:
        found = found * small + factor
    for _ in range(6):
        found *= found
    return found


@kernel(fastmath=_FAST)
def loss_along(
    problem: Problem, position: Floats, direction: Floats, scores: Floats, changes: Floats, step: float,
    residuals: Floats,
) -> tuple[float, float]:  # fmt: skip
    """The loss and its slope, `step` directions from `position`. `scores` are the position's, `changes` the other's.

    It fills `residuals` with the loss's slope by each score.
    """
    (count, rows), loss, slope = scores.shape, 0.0, 0.0
    room, width = np.empty((3, _ROWS)), len(position) // count
    tops, owns, totals = room[0], room[1], room[2]
    for label in range(count):
        for at in range(label * width + 1, (label + 1) * width):
            moved = position[at] + step * direction[at]
            loss, slope = loss + problem.ridge * moved * moved, slope + 2 * problem.ridge * moved * direction[at]
    for start in range(0, 0 if problem.stop[0] else rows, _ROWS):
        end = min(start + _ROWS, rows)
        classes, weights, size = problem.classes[start:end], problem.weights[start:end], end - start
        for row in range(size):
            tops[row] = owns[row] = 0.0
        for label in range(count):
            line, own, change = residuals[label, start:end], scores[label, start:end], changes[label, start:end]
            for row in range(size):
                line[row] = score = own[row] + step * change[row]
                tops[row], owns[row] = max(tops[row], score), owns[row] + score * (classes[row] == label)
        for row in range(size):
            loss += weights[row] * (tops[row] - owns[row])
            totals[row] = _exp(-tops[row])
        for label in range(count):
            line = residuals[label, start:end]
            for row in range(size):
                line[row] = _exp(line[row] - tops[row])
                totals[row] += line[row]
        for row in range(size if problem.is_weighted else 0):
            loss += weights[row] * math.log(totals[row])
        for first in range(0, 0 if problem.is_weighted else size, _PRODUCT_ROWS):
            some, product = totals[first : min(first + _PRODUCT_ROWS, size)], 1.0
            for row in range(len(some)):
                product *= some[row]
            loss += math.log(product)
        for row in range(size):
            tops[row] = weights[row] / totals[row]
        for label in range(count):
            line, change = residuals[label, start:end], changes[label, start:end]
            for row in range(size):
                line[row] = (line[row] - totals[row] * (classes[row] == label)) * tops[row]
                slope += line[row] * change[row]
    return loss, slope
