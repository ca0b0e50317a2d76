"""A column's centre and spread."""

from typing import NamedTuple

import numpy as np

from galaxy_gui.core.arrays import Floats
from galaxy_gui.core.compiled import kernel


class Moments(NamedTuple):
    """Of the finite values; all 0 if there are none. `deviation` is the sample's, with weights as counts."""

    weight: float
    low: float
    high: float
    mean: float
    deviation: float


def moments(column: Floats, weights: Floats) -> Moments:
    return Moments(*_moments(column, weights))


@kernel
def _moments(column: Floats, weights: Floats) -> tuple[float, float, float, float, float]:
    weight, total, low, high = 0.0, 0.0, np.inf, -np.inf
    for row in range(len(column)):
        value = column[row]
        if np.isfinite(value) and weights[row] > 0:
            weight += weights[row]
            total += weights[row] * value
            low, high = min(low, value), max(high, value)
    if weight == 0:
        return 0.0, 0.0, 0.0, 0.0, 0.0
    if low == high:
        return weight, low, high, low, 0.0
    # The second pass corrects the mean, which matters for values such as 1e9 + 0.1.
    mean, drift, squares = total / weight, 0.0, 0.0
    for row in range(len(column)):
        if np.isfinite(column[row]):
            gap = column[row] - mean
            drift += weights[row] * gap
            squares += weights[row] * gap * gap
    squares = max(squares - drift * drift / weight, 0.0)
    return weight, low, high, mean + drift / weight, np.sqrt(squares / (weight - 1 if weight > 1 else weight))
