"""The generator of java.util.Random, so that a seed deals rows as it does in WEKA."""

import numpy as np

from galaxy_gui.core.arrays import Array, Rows
from galaxy_gui.core.compiled import entry_point

_MULTIPLIER = 0x5DEECE66D
_INCREMENT = 0xB
_MASK = (1 << 48) - 1


class JavaRandom:
    def __init__(self, seed: int) -> None:
        self._state = np.array([(seed ^ _MULTIPLIER) & _MASK], np.int64)

    def copy(self) -> "JavaRandom":
        twin = JavaRandom(0)
        twin._state[:] = self._state
        return twin

    def next_int(self, bound: int) -> int:
        return int(_next_int(self._state, bound))

    def shuffled(self, rows: Array) -> Rows:
        order = np.array(rows, np.int64)
        _shuffle(self._state, order)
        return order


@entry_point
def _next_int(state: Rows, bound: int) -> int:
    while True:
        state[0] = (state[0] * _MULTIPLIER + _INCREMENT) & _MASK
        bits = state[0] >> 17
        if bound & (bound - 1) == 0:
            return (bound * bits) >> 31
        value = np.int64(np.uint32(bits) % np.uint32(bound))
        # Java redraws when this sum overflows an int, which keeps the values uniform.
        if bits - value + bound - 1 < 1 << 31:
            return int(value)


@entry_point
def _shuffle(state: Rows, order: Rows) -> None:
    for position in range(len(order) - 1, 0, -1):
        other = _next_int(state, position + 1)
        order[position], order[other] = order[other], order[position]
