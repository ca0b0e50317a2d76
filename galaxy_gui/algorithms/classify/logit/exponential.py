"""exp by Tang's table (1989). It is as exact as the C library's, and several times as fast in a loop."""

import math
from decimal import Decimal

import numpy as np

from galaxy_gui.core.compiled import kernel

_STEPS, _LEAST = 128, -746.0
_EXACT = [2 ** (Decimal(step) / _STEPS) for step in range(_STEPS)]
# 2 to the power of each step, and the share of it that rounding lost.
_ROOTS = np.array([(float(each), float(each / Decimal(float(each)) - 1)) for each in _EXACT])
_HALVINGS = np.ldexp(1.0, -np.arange(1080))
# A step's length in two parts. The first has so few digits that its multiples are exact.
_STEP = float(np.float32(math.log(2) / _STEPS))
_REST = float(Decimal(2).ln() / _STEPS - Decimal(_STEP))


@kernel(forceinline=True)
def exp_of_negative(power: float) -> float:
    """For a power of at most 0."""
    held = power if power > _LEAST else _LEAST
    steps = np.rint(held * (1 / (_STEP + _REST)))
    rest, place = held - steps * _STEP - steps * _REST, np.uint64(np.int64(steps) & (_STEPS - 1))
    square, root = rest * rest, _ROOTS[place, 0]
    share = _ROOTS[place, 1] + rest + square * (0.5 + rest * (1 / 6)) + square * square * (1 / 24 + rest * (1 / 120))
    found = (root + root * share) * _HALVINGS[np.uint64(-(np.int64(steps) >> 7))]
    return float(found if power == power else power)
