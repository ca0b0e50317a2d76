"""The generator of java.util.Random, so that a seed deals rows as it does in WEKA."""

import numpy as np

from galaxy_gui.core.arrays import Array, Floats, Rows
from galaxy_gui.core.compiled import kernel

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

    def next_signed(self) -> int:
        """Any 32-bit number, as from Java's nextInt() with no bound."""
        self._state[0] = (int(self._state[0]) * _MULTIPLIER + _INCREMENT) & _MASK
        return int((self._state >> 16).astype(np.int32)[0])

    def doubles(self, count: int) -> Floats:
        """Numbers from 0 up to 1, as from so many calls of Java's nextDouble()."""
        values = np.empty(count)
        _fill_doubles(self._state, values)
        return values

    def drawn(self, weights: Floats, count: int) -> Rows:
        """Positions drawn with replacement, each as likely as its weight. For equal weights they are WEKA's."""
        ends = np.cumsum(weights)
        return np.searchsorted(ends, self.doubles(count) * ends[-1], side="right")

    def shuffled(self, rows: Array) -> Rows:
        order = np.array(rows, np.int64)
        _shuffle(self._state, order)
        return order


@kernel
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


@kernel
def _fill_doubles(state: Rows, values: Floats) -> None:
    for position in range(len(values)):
        high = _next_int(state, 1 << 26)
        values[position] = ((high << 27) + _next_int(state, 1 << 27)) / (1 << 53)


@kernel
def _shuffle(state: Rows, order: Rows) -> None:
    for position in range(len(order) - 1, 0, -1):
        other = _next_int(state, position + 1)
        order[position], order[other] = order[other], order[position]
