"""Minimisation by BFGS, with the line search of Dennis and Schnabel (1983).

Where classes can be separated, the likelihood is nearly flat and the path settles the answer. So the constants and the
tests for the end are those that WEKA's printed iterations show.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.runtime import memory

# From a position to the value and the gradient there.
Objective: TypeAlias = Callable[[Floats], tuple[float, Floats]]

_TOLERANCE = 2.0**-26
# Wolfe's conditions: the value falls by this share of what the slope promised, and the slope flattens to this share.
_DECREASE, _CURVATURE = 1e-4, 0.9
# A search without a limit forgets the curvature after this many iterations.
RESTART = 200


class Point(NamedTuple):
    position: Floats
    value: float
    gradient: Floats


class Minimum(NamedTuple):
    position: Floats
    iterations: int
    is_settled: bool


@np.errstate(all="ignore")
def minimise(objective: Objective, start: Floats, limit: int | None) -> Minimum:
    """Search from `start`, for at most `limit` iterations."""
    point, iterations = Point(start, *objective(start)), 0
    while True:
        longest = 100 * max(float(np.linalg.norm(point.gradient)), len(start))
        history, curvatures = np.empty((0, 2, len(start))), np.empty(0)
        for count in range(limit or RESTART):
            direction = _direction(point.gradient, history, curvatures[:count])
            last, point = point, _line_search(objective, point, direction, longest)
            move, change = point.position - last.position, point.gradient - last.gradient
            iterations += 1
            if not move @ change >= _TOLERANCE or _is_flat(point, direction):
                return Minimum(point.position, iterations, True)
            if count == len(history):
                memory.require(16 * (count + RESTART) * len(start))
                history = np.concatenate([history, np.empty((RESTART, 2, len(start)))])
                curvatures = np.append(curvatures, np.empty(RESTART))
            history[count], curvatures[count] = (move, change), move @ change
        if limit:
            return Minimum(point.position, iterations, False)


def _is_flat(point: Point, direction: Floats) -> bool:
    steepest = (np.abs(point.gradient) * np.maximum(np.abs(direction), 1)).max()
    return bool(steepest < _TOLERANCE * max(abs(point.value), 1))


@kernel(fastmath={"reassoc", "contract"})
def _direction(gradient: Floats, history: Floats, curvatures: Floats) -> Floats:
    """The step of BFGS, from each past move and change of gradient. Nocedal's two loops need no square matrix."""
    direction, shares = np.empty(len(gradient)), np.empty(len(curvatures))
    for at in range(len(gradient)):
        direction[at] = -gradient[at]
    for past in range(len(curvatures) - 1, -1, -1):
        product = 0.0
        for at in range(len(direction)):
            product += history[past, 0, at] * direction[at]
        share = shares[past] = product / curvatures[past]
        for at in range(len(direction)):
            direction[at] -= share * history[past, 1, at]
    for past in range(len(curvatures)):
        product = 0.0
        for at in range(len(direction)):
            product += history[past, 1, at] * direction[at]
        share = shares[past] - product / curvatures[past]
        for at in range(len(direction)):
            direction[at] += share * history[past, 0, at]
    return direction


class _Trial(NamedTuple):
    """A point on the line, `step` directions from its start."""

    step: float
    point: Point
    slope: float
    is_low: bool
    is_steep: bool


def _line_search(objective: Objective, start: Point, direction: Floats, longest: float) -> Point:
    """A point that meets Wolfe's conditions; or the start, if there is no way down."""
    length = float(np.sqrt(direction @ direction))
    if length > longest:
        direction, length = direction * (longest / length), longest
    slope = float(start.gradient @ direction)
    if not -np.inf < slope < -_TOLERANCE:
        return start
    least = 1e-6 / (np.abs(direction) / np.maximum(np.abs(start.position), 1)).max()

    def tried(step: float) -> _Trial:
        position = start.position + step * direction
        point = Point(position, *objective(position))
        there = float(point.gradient @ direction)
        return _Trial(
            step, point, there, point.value <= start.value + _DECREASE * step * slope, there < _CURVATURE * slope
        )

    trial, before = tried(1.0), None
    while not trial.is_low:
        if trial.step < least:
            return trial.point if trial.point.value < start.value else start
        trial, before = tried(_shorter(start.value, slope, trial, before)), trial
    if before is None:
        while trial.is_low and trial.is_steep and trial.step < longest / length:
            trial, before = tried(min(2 * trial.step, longest / length)), trial
    if before is None or (trial.is_low and (before.is_low or not trial.is_steep)):
        return trial.point
    low, high = (trial, before) if trial.is_low else (before, trial)
    while low.is_steep and (width := high.step - low.step) >= least:
        bend = high.point.value - low.point.value - low.slope * width
        trial = tried(low.step + max(0.2 * width, -low.slope * width**2 / (2 * bend)))
        low, high = (trial, high) if trial.is_low else (low, trial)
    return low.point


def _shorter(value: float, slope: float, trial: _Trial, before: _Trial | None) -> float:
    """The lowest point of a parabola through one failed trial, or of a cubic through two."""
    bend = (trial.point.value - value - trial.step * slope) / trial.step**2
    if before is None:
        step = -slope / (2 * bend)
    else:
        earlier = (before.point.value - value - before.step * slope) / before.step**2
        cubic = (bend - earlier) / (trial.step - before.step)
        square = bend - cubic * trial.step
        root = np.sqrt(max(square**2 - 3 * cubic * slope, 0))
        step = min(0.5 * trial.step, (root - square) / (3 * cubic) if cubic else -slope / (2 * square))
    return max(0.1 * trial.step, step)
