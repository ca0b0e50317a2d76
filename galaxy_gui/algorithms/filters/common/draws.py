"""Random draws for steps, in the order in which WEKA makes them. Each takes the `state` of a `JavaRandom`."""

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.sampling.java_random import next_double, next_int


@kernel
def draw_any(state: Rows, count: int, drawn: Rows, fractions: Floats) -> None:
    """Fill `drawn` with numbers below `count`. After each, fill its line of `fractions` with numbers below 1."""
    for place in range(len(drawn)):
        drawn[place] = next_int(state, count)
        for column in range(fractions.shape[1]):
            fractions[place, column] = next_double(state)


@kernel
def draw_distinct(state: Rows, count: int, drawn: Rows) -> None:
    """Fill `drawn` with numbers below `count`, drawing again on a repeat."""
    is_taken, done = np.zeros(count, np.bool_), 0
    while done < len(drawn):
        number = next_int(state, count)
        if not is_taken[number]:
            is_taken[number], drawn[done] = True, number
            done += 1


@kernel
def swap_with(order: Rows, partners: Rows) -> None:
    """Swap the last item with the one at the first of `partners`, the last but one with the second, and so on."""
    for step in range(len(partners)):
        place, other = len(order) - 1 - step, partners[step]
        order[place], order[other] = order[other], order[place]


@kernel
def draw_falling(state: Rows, count: int, drawn: Rows) -> None:
    """Fill `drawn` with a number below `count`, then one below `count - 1`, and so on."""
    for place in range(len(drawn)):
        drawn[place] = next_int(state, count - place)


@kernel
def draw_others(state: Rows, count: int, values: Rows) -> None:
    """Replace each value with another number below `count`, which must be at least 2."""
    for place in range(len(values)):
        old = values[place]
        while values[place] == old:
            values[place] = int(next_double(state) * count)
