"""The equation at each node of M5's tree, and pruning.

The equations are those of `LinearRegression`. A tree needs thousands, mostly on a few rows, so they are compiled.
"""

from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.model_trees.growing import Nodes
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Mask, Rows

_RIDGE = 1e-8
_LARGEST_STANDARDISED = 1.5


class Fits(NamedTuple):
    """For each node: its equation, with the intercept last; the terms tested below it; and whether it ends a leaf.

    `errors` has its sum of squared errors and its number of parameters: its own, or else those of the tree below.
    """

    coefficients: Floats
    tested: Mask
    is_leaf: Mask
    errors: Floats


class Scratch(NamedTuple):
    """`design` has room for all terms and the class on all rows. The others have an entry or a line for each term."""

    design: Floats
    residuals: Floats
    products: Floats
    factor: Floats
    slopes: Floats
    means: Floats
    deviations: Floats
    terms: Rows
    kept: Rows


@kernel
def fit_and_prune(
    values: Floats,
    truth: Floats,
    nodes: Nodes,
    linear: bool,
    prunes: bool,
    noise: float,
    fits: Fits,
    scratch: Scratch,
    stop: Array,
) -> None:
    """From the leaves up. An equation may use the terms tested below its node. An error under `noise` is none."""
    coefficients, tested, is_leaf, errors = fits
    for node in range(len(errors) - 1, -1, -1):
        if stop[0]:
            return
        rows, first, width = nodes.order[nodes.starts[node] : nodes.ends[node]], nodes.firsts[node], 0
        is_leaf[node] = nodes.terms[node] == NONE
        for term in range(len(values) if linear and not is_leaf[node] else 0):
            tested[node, term] = tested[first, term] or tested[first + 1, term] or term == nodes.terms[node]
            if tested[node, term]:
                scratch.terms[width], width = term, width + 1
        error, size = _regress(values, truth, rows, width, coefficients[node], scratch, stop)
        if not is_leaf[node]:
            below, parameters = errors[first, 0] + errors[first + 1, 0], errors[first, 1] + errors[first + 1, 1] + 1
            own = _expected_error(error, size, len(rows))
            is_leaf[node] = prunes and (own <= _expected_error(below, parameters, len(rows)) or own < noise)
            if not is_leaf[node]:
                error, size = below, parameters
        errors[node, 0], errors[node, 1] = error, size


@kernel
def _expected_error(squares: float, parameters: float, rows: int) -> float:
    return float(np.sqrt(squares / rows) * ((rows + 2 * parameters) / (rows - parameters) if rows > parameters else 10))


@kernel
def _regress(
    values: Floats, truth: Floats, rows: Rows, width: int, coefficients: Floats, scratch: Scratch, stop: Array
) -> tuple[float, float]:
    """On the first `width` of `scratch.terms`. Gives the sum of squared errors and the number of parameters."""
    design, _, products, _, slopes, means, deviations, terms, kept = scratch
    count = len(rows)
    for line in range(width + 1):
        column, own = values[terms[line]] if line < width else truth, design[line]
        total = squares = 0.0
        for place in range(count):
            own[place] = column[rows[place]]
            total += own[place]
        means[line] = total / count
        for place in range(count):
            own[place] -= means[line]
            squares += own[place] * own[place]
        deviations[line], kept[line] = np.sqrt(squares / max(count - 1, 1)), line
        for place in range(count if line < width else 0):
            own[place] /= deviations[line]
        for other in range(0 if stop[0] else line + 1):
            products[line, other] = _dot(own, design[other], count)

    # Drop collinear terms, and then the weakest for as long as Akaike's criterion falls.
    size, full = width, 0.0
    while not stop[0]:
        full = _solve(scratch, size, width, count)
        strongest = _extreme(slopes, size, 1.0)
        if not size or not abs(slopes[strongest]) > _LARGEST_STANDARDISED * deviations[width]:
            break
        _move(kept, strongest, size - 1)
        size -= 1
    error, spare = full, count - size - 1
    criterion = spare + 2.0 * size
    while size and not stop[0]:
        weakest = _extreme(slopes, size, -1.0)
        _move(kept, weakest, size - 1)
        smaller = _solve(scratch, size - 1, width, count)
        if not smaller / full * spare + 2 * (size - 1) < criterion:
            _move(kept, size - 1, weakest)
            _solve(scratch, size, width, count)
            break
        error, size, criterion = smaller, size - 1, smaller / full * spare + 2 * (size - 1)

    coefficients[-1] = means[width]
    for place in range(size):
        line = kept[place]
        coefficients[terms[line]] = slopes[place] / deviations[line]
        coefficients[-1] -= coefficients[terms[line]] * means[line]
    return error, size + 1.0


@kernel
def _solve(scratch: Scratch, size: int, width: int, count: int) -> float:
    """The slopes of the first `size` kept lines, by Cholesky's factor. Gives the sum of squared errors."""
    design, residuals, products, factor, slopes, _, _, _, kept = scratch
    for row in range(size):
        for column in range(row + 1):
            rest = products[kept[row], kept[column]] - _dot(factor[row], factor[column], column)
            factor[row, column] = rest / factor[column, column] if column < row else np.sqrt(max(rest, 0) + _RIDGE)
        slopes[row] = (products[width, kept[row]] - _dot(factor[row], slopes, row)) / factor[row, row]
    for place in range(count):
        residuals[place] = design[width, place]
    for row in range(size - 1, -1, -1):
        slope = slopes[row] = slopes[row] / factor[row, row]
        for column in range(row):
            slopes[column] -= factor[row, column] * slope
        own = design[kept[row]]
        for place in range(count):
            residuals[place] -= slope * own[place]
    return _dot(residuals, residuals, count)


@kernel(fastmath={"reassoc"})
def _dot(first: Floats, second: Floats, count: int) -> float:
    total = 0.0
    for place in range(count):
        total += first[place] * second[place]
    return total


@kernel
def _extreme(slopes: Floats, size: int, sign: float) -> int:
    """The place of the first largest slope, or with a sign of -1 the smallest."""
    best = 0
    for place in range(size):
        if sign * abs(slopes[place]) > sign * abs(slopes[best]):
            best = place
    return best


@kernel
def _move(lines: Rows, start: int, end: int) -> None:
    """Take an entry to another place, keeping the order of the others."""
    step = 1 if end > start else -1
    for place in range(start, end, step):
        lines[place], lines[place + step] = lines[place + step], lines[place]
