"""The generator of java.util.Random, so that a seed deals rows as it does in WEKA."""

from collections.abc import Iterable

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Rows

_MULTIPLIER = 0x5DEECE66D
_INCREMENT = 0xB
_MASK = (1 << 48) - 1


def states_of(seeds: Iterable[int]) -> Rows:
    """Those of a generator for each seed. A forest draws from all at once."""
    return np.array([(seed ^ _MULTIPLIER) & _MASK for seed in seeds], np.int64)


class JavaRandom:
    """Kernels draw from its `state` with this module's `next_int`, `next_double` and `shuffle`."""

    def __init__(self, seed: int) -> None:
        self.state = states_of([seed])

    def copy(self) -> "JavaRandom":
        twin = JavaRandom(0)
        twin.state[:] = self.state
        return twin

    def next_int(self, bound: int) -> int:
        return int(next_int(self.state, bound))

    def next_signed(self) -> int:
        """Any 32-bit number, as from Java's nextInt() with no bound."""
        return (int(next_bits(self.state, 32)) + 2**31) % 2**32 - 2**31

    def gaussians(self, count: int) -> Floats:
        """As from so many calls of Java's nextGaussian(), which makes two at a time. An odd one out is not kept."""
        values = np.empty(count + count % 2)
        _fill_gaussians(self.state, values)
        return values[:count]

    def doubles(self, count: int) -> Floats:
        """Numbers from 0 up to 1, as from so many calls of Java's nextDouble()."""
        values = np.empty((1, count))
        _fill_doubles(self.state, values)
        return values.ravel()

    def drawn(self, weights: Floats, count: int) -> Rows:
        return drawn_by_each(self.state, weights, count).ravel()

    def shuffled(self, rows: Array) -> Rows:
        order = np.array(rows, np.int64)
        shuffle(self.state, order)
        return order


def drawn_by_each(states: Rows, weights: Floats, count: int) -> Rows:
    """For each generator, a line of positions drawn with replacement, each as likely as its weight. They are WEKA's.

    This is Walker's alias method, as in Ripley's Stochastic Simulation (1987): a draw picks one of as many equal
    cells as there are rows, and each cell is shared by its own row and one other.
    """
    _fill_doubles(states, points := np.empty((len(states), count)))
    points *= len(weights)
    cells = points.astype(np.int64)
    if (weights == weights[0]).all():
        return cells
    shares, aliases = len(weights) * (weights / np.cumsum(weights)[-1]), np.arange(len(weights))
    light = np.flatnonzero(shares < 1)
    _fill_cells(shares, np.r_[light, np.flatnonzero(shares >= 1)[::-1]], len(light), aliases)
    return np.where(points < shares[cells] + cells, cells, aliases[cells])


# A single draw is too quick to be worth handing the interpreter to another thread.
@kernel(nogil=False)
def next_bits(state: Rows, count: int) -> int:
    state[0] = (state[0] * _MULTIPLIER + _INCREMENT) & _MASK
    return int(state[0] >> (48 - count))


@kernel
def next_double(state: Rows) -> float:
    high = next_bits(state, 26)
    return ((high << 27) + next_bits(state, 27)) / (1 << 53)


@kernel(nogil=False)
def next_int(state: Rows, bound: int) -> int:
    while True:
        bits = next_bits(state, 31)
        if bound & (bound - 1) == 0:
            return (bound * bits) >> 31
        value = np.int64(np.uint32(bits) % np.uint32(bound))
        # Java redraws when this sum overflows an int, which keeps the values uniform.
        if bits - value + bound - 1 < 1 << 31:
            return int(value)


@kernel
def _fill_doubles(states: Rows, values: Floats) -> None:
    for line in range(len(values)):
        state = states[line:]
        for position in range(values.shape[1]):
            values[line, position] = next_double(state)


@kernel
def _fill_cells(shares: Floats, order: Rows, heavy: int, aliases: Rows) -> None:
    """`order` has the light rows and then, from `heavy`, the others. A heavy row fills cells until it is light."""
    light = 0
    while light < heavy < len(order):
        aliases[order[light]] = order[heavy]
        shares[order[heavy]] += shares[order[light]] - 1
        heavy += shares[order[heavy]] < 1
        light += 1


@kernel
def _fill_gaussians(state: Rows, values: Floats) -> None:
    """Marsaglia's polar method."""
    done = 0
    while done < len(values):
        x, y = 2 * next_double(state) - 1, 2 * next_double(state) - 1
        square = x * x + y * y
        if 0 < square < 1:
            stretch = np.sqrt(-2 * np.log(square) / square)
            values[done], values[done + 1] = x * stretch, y * stretch
            done += 2


@kernel
def shuffle(state: Rows, order: Rows) -> None:
    for position in range(len(order) - 1, 0, -1):
        other = next_int(state, position + 1)
        order[position], order[other] = order[other], order[position]
