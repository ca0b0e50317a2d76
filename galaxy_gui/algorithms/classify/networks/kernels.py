"""Forward passes and backpropagation, a row at a time.

`layout` has a row for each layer, the inputs first: its size, where its units start in the arrays that have an entry
a unit, and where its weights start. Each layer's units are followed by a constant 1, and each neuron's weights by its
bias. Indices are unsigned, which spares a test for negative ones and lets the loops be vectorised.
A row's inputs are `row` and `lit`, as `inputs.Inputs` has them.
"""

import math

import numpy as np

from galaxy_gui.algorithms.distances.lanes import prefetch
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows

SIZE, UNITS, WEIGHTS = 0, 1, 2
SUMS, OUTPUTS, ERRORS, SLOPES = 0, 1, 2, 3
IDENTITY, STEP, SIGMOID = 0, 1, 2

# Sums may be reordered, but infinities must still be seen: they are how divergence shows.
_vectorised = kernel(forceinline=True, fastmath={"reassoc", "contract", "nsz"})
_index = np.uint64
# Rows come in random order, so they are fetched from memory this many turns before they are needed.
_AHEAD = 8


@_vectorised
def _forward(layout: Array, weights: Floats, last: int, beta: float, row: Floats, lit: Codes, units: Floats) -> None:
    """Fill in the SUMS, OUTPUTS and SLOPES of `units`. `last` is the final layer's activation."""
    for position in range(len(row)):
        units[OUTPUTS, position] = row[position]
    for layer in range(1, len(layout)):
        size, first, at = layout[layer, SIZE], layout[layer, UNITS], layout[layer, WEIGHTS]
        fan, below = layout[layer - 1, SIZE] + _index(1), layout[layer - 1, UNITS]
        listed = len(lit) if layer == 1 else 0
        given = _index(len(row)) if listed else fan
        for unit in range(first, first + size):
            total = 0.0
            for source in range(given):
                total += weights[at + source] * units[OUTPUTS, below + source]
            for place in range(listed):
                total += weights[at + _index(lit[place])] if lit[place] >= 0 else 0.0
            units[SUMS, unit] = total
            at += fan
        kind = last if layer == len(layout) - 1 else SIGMOID
        for unit in range(first, first + size):
            total = units[SUMS, unit]
            if kind == SIGMOID:
                output = 1 / (1 + math.exp(-beta * total))
                units[OUTPUTS, unit], units[SLOPES, unit] = output, beta * output * (1 - output)
            else:
                units[OUTPUTS, unit], units[SLOPES, unit] = total if kind == IDENTITY else total >= 0, 1.0


@_vectorised
def _backward(
    layout: Array, weights: Floats, moves: Floats, row: Floats, lit: Codes, wanted: Floats, rate: float,
    momentum: float, units: Floats,
) -> float:  # fmt: skip
    """After `_forward`: fill in the ERRORS, move the weights, and give the row's summed squared error."""
    loss, first = 0.0, layout[-1, UNITS]
    for output in range(layout[-1, SIZE]):
        error = wanted[output] - units[OUTPUTS, first + output]
        units[ERRORS, first + output] = error
        loss += error * error
    for layer in range(len(layout) - 1, 0, -1):
        size, first, at = layout[layer, SIZE], layout[layer, UNITS], layout[layer, WEIGHTS]
        fan, below = layout[layer - 1, SIZE] + _index(1), layout[layer - 1, UNITS]
        listed = len(lit) if layer == 1 else 0
        given = _index(len(row)) if listed else fan
        if layer > 1:
            for source in range(fan):
                units[ERRORS, below + source] = 0
        for unit in range(first, first + size):
            delta = units[ERRORS, unit] * units[SLOPES, unit]
            if layer > 1:
                for source in range(fan):
                    units[ERRORS, below + source] += delta * weights[at + source]
            push = rate * delta
            if momentum:
                for source in range(given):
                    move = momentum * moves[at + source] + push * units[OUTPUTS, below + source]
                    moves[at + source] = move
                    weights[at + source] += move
            else:
                for source in range(given):
                    weights[at + source] += push * units[OUTPUTS, below + source]
            for place in range(listed):
                if lit[place] >= 0:
                    # The whole way that momentum would carry it, at once.
                    weights[at + _index(lit[place])] += push / (1 - momentum)
            at += fan
    return loss


@kernel
def run_epochs(
    layout: Array, weights: Floats, last: int, beta: float, rows: Floats, lit: Codes, wanted: Floats, shares: Floats,
    orders: Rows, rates: Floats, momentum: float, moves: Floats, units: Floats, losses: Floats, stop: Array,
) -> None:  # fmt: skip
    """An epoch for each row of `orders`. Each one's squared errors, weighted by `shares`, are added to `losses`."""
    for epoch in range(len(orders)):
        for turn in range(orders.shape[1]):
            if stop[0]:
                return
            if turn + _AHEAD < orders.shape[1]:
                coming = orders[epoch, turn + _AHEAD]
                for column in range(0, 32 if rows.shape[1] > 24 else rows.shape[1] + 8, 8):
                    prefetch(rows, coming * rows.shape[1] + column)
                prefetch(wanted, coming * wanted.shape[1])
                prefetch(shares, coming)
            row = orders[epoch, turn]
            _forward(layout, weights, last, beta, rows[row], lit[row], units)
            rate = rates[epoch] * shares[row]
            loss = _backward(layout, weights, moves, rows[row], lit[row], wanted[row], rate, momentum, units)
            losses[epoch] += shares[row] * loss


@kernel
def answer(
    layout: Array, weights: Floats, last: int, beta: float, rows: Floats, lit: Codes, units: Floats, outputs: Floats,
    stop: Array,
) -> None:  # fmt: skip
    """`units` is left as the last row made it."""
    for row in range(len(rows)):
        if stop[0]:
            return
        _forward(layout, weights, last, beta, rows[row], lit[row], units)
        for output in range(layout[-1, SIZE]):
            outputs[row, output] = units[OUTPUTS, layout[-1, UNITS] + output]
