"""Minimising a logistic model's loss by BFGS, with the line search of Dennis and Schnabel (1983).

Where classes can be separated, the likelihood is nearly flat and the path settles the answer. So the constants and the
tests for the end are those that WEKA's printed iterations show.
"""

import math
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.logit.loss import Problem, fill_gradient, loss_along, multiply
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.runtime import memory

_TOLERANCE = 2.0**-26
# Wolfe's conditions: the value falls by this share of what the slope promised, and the slope flattens to this share.
_DECREASE, _CURVATURE = 1e-4, 0.9
# A search without a limit forgets the curvature after this many iterations.
RESTART = 200


class Minimum(NamedTuple):
    position: Floats
    iterations: int
    is_settled: bool


def minimise(problem: Problem, start: Floats, limit: int | None) -> Minimum:
    """Search from `start`, which has a line for each class but the last, for at most `limit` iterations."""
    position, history, done, longest = start.flatten(), np.empty((0, 2, start.size + 1)), 0, 0.0
    while True:
        first = done if limit else 0
        size = min(first + RESTART, limit or RESTART)
        memory.require(16 * size * start.size + 24 * len(start) * len(problem.weights))
        past, history = history[:first], np.empty((size, 2, start.size + 1))
        history[:first] = past
        count, is_settled, longest = iterate(problem, position, len(start), history, first, longest)
        jobs.checkpoint()
        if (done := done + count - first) == limit or is_settled:
            return Minimum(position.reshape(start.shape), done, is_settled)


@kernel
def iterate(
    problem: Problem, position: Floats, classes: int, history: Floats, first: int, longest: float
) -> tuple[int, bool, float]:
    """Go on until `history` is full. Gives the length that it reached, whether it settled, and the longest step.

    An entry of `history` has a move and the change of gradient, and after the move their product.
    """
    size, tables, lines = len(position), np.zeros((3, classes, len(problem.weights))), np.zeros((3, len(position)))
    scores, changes, residuals, gradient, direction, last = (
        tables[0],
        tables[1],
        tables[2],
        lines[0],
        lines[1],
        lines[2],
    )
    multiply(problem, position, scores)
    value = loss_along(problem, position, direction, scores, changes, 0.0, residuals)[0]
    fill_gradient(problem, position, residuals, gradient)
    longest = longest if first else 100 * max(math.sqrt(_dot(gradient, gradient)), size)
    for count in range(first, len(history)):
        _fill_direction(gradient, history[:count], direction)
        length, relative = math.sqrt(_dot(direction, direction)), 0.0
        shrink = longest / length if length > longest else 1.0
        for at in range(size):
            direction[at], last[at] = direction[at] * shrink, gradient[at]
            relative = max(relative, abs(direction[at]) / max(abs(position[at]), 1.0))
        slope, step = _dot(gradient, direction), 0.0
        if -np.inf < slope < -_TOLERANCE:
            multiply(problem, direction, changes)
            bounds = 1e-6 / relative, longest / min(length, longest)
            step, value = _line_search(problem, position, direction, tables, value, slope, *bounds)
        if not step or problem.stop[0]:
            return count + 1, True, longest
        move, change, steepest = history[count, 0], history[count, 1], 0.0
        for at in range(size):
            move[at] = step * direction[at]
            position[at] += move[at]
        for label in range(classes):
            _add(scores[label], step, changes[label])
        fill_gradient(problem, position, residuals, gradient)
        for at in range(size):
            change[at] = gradient[at] - last[at]
            steepest = max(steepest, abs(gradient[at]) * max(abs(direction[at]) / shrink, 1.0))
        move[size] = _dot(move[:size], change)
        if not move[size] >= _TOLERANCE or steepest < _TOLERANCE * max(abs(value), 1.0):
            return count + 1, True, longest
    return len(history), False, longest


@kernel(fastmath={"reassoc", "contract"})
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for at in range(len(first)):
        total += first[at] * second[at]
    return total


@kernel(fastmath={"contract"})
def _add(total: Floats, times: float, values: Floats) -> None:
    for at in range(len(total)):
        total[at] += times * values[at]


@kernel
def _fill_direction(gradient: Floats, history: Floats, direction: Floats) -> None:
    """The step of BFGS, from each past move and change of gradient. Nocedal's two loops need no square matrix."""
    size, shares = len(gradient), np.empty(len(history))
    for at in range(size):
        direction[at] = -gradient[at]
    for past in range(len(history) - 1, -1, -1):
        shares[past] = _dot(direction, history[past, 0]) / history[past, 0, size]
        _add(direction, -shares[past], history[past, 1])
    for past in range(len(history)):
        _add(direction, shares[past] - _dot(direction, history[past, 1]) / history[past, 0, size], history[past, 0])


class _Trial(NamedTuple):
    """A point on the line, `step` directions from its start."""

    step: float
    value: float
    slope: float
    is_low: bool
    is_steep: bool


@kernel
def _line_search(
    problem: Problem, position: Floats, direction: Floats, tables: Floats, value: float, slope: float, least: float,
    most: float,
) -> tuple[float, float]:  # fmt: skip
    """A step that meets Wolfe's conditions, or 0 if there is no way down; and the loss there.

    `tables` has the scores and their changes, and gets the residuals at that step.
    """
    line = problem, position, direction, tables, value, slope
    before = trial = _tried(*line, 1.0)
    while not trial.is_low:
        if trial.step < least or problem.stop[0]:
            return (trial.step, trial.value) if trial.value < value else (0.0, value)
        trial, before = _tried(*line, _shorter(value, slope, trial, before)), trial
    if trial.step == 1:
        while trial.is_low and trial.is_steep and trial.step < most:
            trial, before = _tried(*line, min(2 * trial.step, most)), trial
    if trial.is_low and (before.is_low or not trial.is_steep):
        return trial.step, trial.value
    low, high = (trial, before) if trial.is_low else (before, trial)
    while low.is_steep and high.step - low.step >= least and not problem.stop[0]:
        width = high.step - low.step
        further = -low.slope * width**2 / (2 * (high.value - low.value - low.slope * width))
        further = further if further > 0.2 * width else 0.2 * width
        trial = _tried(*line, low.step + further)
        low, high = (trial, high) if trial.is_low else (low, trial)
    return low.step, low.value if trial.is_low else _tried(*line, low.step).value


@kernel
def _tried(
    problem: Problem, position: Floats, direction: Floats, tables: Floats, value: float, slope: float, step: float
) -> _Trial:
    there, its_slope = loss_along(problem, position, direction, tables[0], tables[1], step, tables[2])
    return _Trial(step, there, its_slope, there <= value + _DECREASE * step * slope, its_slope < _CURVATURE * slope)


@kernel
def _shorter(value: float, slope: float, trial: _Trial, before: _Trial) -> float:
    """The lowest point of a parabola through one failed trial, or of a cubic through two."""
    bend = (trial.value - value - trial.step * slope) / trial.step**2
    step = -slope / (2 * bend)
    if before.step != trial.step:
        earlier = (before.value - value - before.step * slope) / before.step**2
        cubic = (bend - earlier) / (trial.step - before.step)
        square = bend - cubic * trial.step
        root = math.sqrt(max(square**2 - 3 * cubic * slope, 0.0))
        step = (root - square) / (3 * cubic) if cubic else -slope / (2 * square)
        step = step if step < 0.5 * trial.step else 0.5 * trial.step
    return step if step > 0.1 * trial.step else 0.1 * trial.step
