"""Forward passes and backpropagation, a row at a time.

`layout` has a row for each layer, the inputs first: its size, where its units start in the arrays that have an entry
a unit, and where its weights start. Each layer's units are followed by a constant 1, and each neuron's weights by its
bias. Indices are unsigned, which spares a test for negative ones and lets the loops be vectorised.
"""

import math

import numpy as np

from galaxy_gui.core.arrays import Array, Floats, Rows
from galaxy_gui.core.compiled import kernel, kernel_with

SIZE, UNITS, WEIGHTS = 0, 1, 2
SUMS, OUTPUTS, ERRORS, SLOPES = 0, 1, 2, 3
IDENTITY, STEP, SIGMOID = 0, 1, 2

# Sums may be reordered, but infinities must still be seen: they are how divergence shows.
_vectorised = kernel_with(fastmath={"reassoc", "contract", "nsz"})
_index = np.uint64


@_vectorised
def forward(layout: Array, weights: Floats, last: int, beta: float, row: Floats, units: Floats) -> None:
    """Fill in the SUMS, OUTPUTS and SLOPES of `units`. `last` is the final layer's activation."""
    for position in range(len(row)):
        units[OUTPUTS, position] = row[position]
    for layer in range(1, len(layout)):
        size, first, at = layout[layer, SIZE], layout[layer, UNITS], layout[layer, WEIGHTS]
        fan, below = layout[layer - 1, SIZE] + _index(1), layout[layer - 1, UNITS]
        for unit in range(first, first + size):
            total = 0.0
            for source in range(fan):
                total += weights[at + source] * units[OUTPUTS, below + source]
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
def backward(
    layout: Array, weights: Floats, moves: Floats, wanted: Floats, rate: float, momentum: float, units: Floats
) -> float:
    """After `forward`: fill in the ERRORS, move the weights, and give the row's summed squared error."""
    loss, first = 0.0, layout[-1, UNITS]
    for output in range(layout[-1, SIZE]):
        error = wanted[output] - units[OUTPUTS, first + output]
        units[ERRORS, first + output] = error
        loss += error * error
    for layer in range(len(layout) - 1, 0, -1):
        size, first, at = layout[layer, SIZE], layout[layer, UNITS], layout[layer, WEIGHTS]
        fan, below = layout[layer - 1, SIZE] + _index(1), layout[layer - 1, UNITS]
        if layer > 1:
            for source in range(fan):
                units[ERRORS, below + source] = 0
        for unit in range(first, first + size):
            delta = units[ERRORS, unit] * units[SLOPES, unit]
            if layer > 1:
                for source in range(fan):
                    units[ERRORS, below + source] += delta * weights[at + source]
            push = rate * delta
            for source in range(fan):
                move = momentum * moves[at + source] + push * units[OUTPUTS, below + source]
                moves[at + source] = move
                weights[at + source] += move
            at += fan
    return loss


@kernel
def run_epochs(
    layout: Array, weights: Floats, last: int, beta: float, rows: Floats, wanted: Floats, shares: Floats,
    orders: Rows, rates: Floats, momentum: float, moves: Floats, units: Floats, stop: Array,
) -> Floats:  # fmt: skip
    """An epoch for each row of `orders`. Gives each one's squared errors, weighted by `shares` and summed."""
    losses = np.zeros(len(orders))
    for epoch in range(len(orders)):
        for row in orders[epoch]:
            if stop[0]:
                return losses
            forward(layout, weights, last, beta, rows[row], units)
            rate = rates[epoch] * shares[row]
            losses[epoch] += shares[row] * backward(layout, weights, moves, wanted[row], rate, momentum, units)
    return losses


@kernel
def answer(layout: Array, weights: Floats, last: int, beta: float, rows: Floats, units: Floats, stop: Array) -> Floats:
    outputs = np.zeros((len(rows), np.int64(layout[-1, SIZE])))
    for row in range(len(rows)):
        if stop[0]:
            break
        forward(layout, weights, last, beta, rows[row], units)
        for output in range(layout[-1, SIZE]):
            outputs[row, output] = units[OUTPUTS, layout[-1, UNITS] + output]
    return outputs
