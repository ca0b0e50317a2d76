"""Kernel values between training rows, for compiled solvers: worked out when first wanted, and kept."""

from typing import Any, NamedTuple

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Codes, Floats, Rows
from galaxy_gui.core.runtime import memory

LINEAR, POLYNOMIAL, NORMALIZED, RBF = range(4)
CACHE_BYTES = 200 << 20


class Formula(NamedTuple):
    """A kernel as compiled code takes it. `kind` is one of the four above."""

    kind: int
    gamma: float
    offset: float
    degree: int


class Gram(NamedTuple):
    """Rows in compressed sparse form, and a cache whose line `row % len(lines)` belongs to the row in `owners`."""

    formula: Formula
    starts: Rows
    columns: Codes
    cells: Floats
    squares: Floats
    # All 0, but while it holds the row whose values are being worked out.
    spread: Floats
    # Each row's place along a line, or -1; then how many have one. Few rows ever need one, so lines stay short.
    slots: Rows
    owners: Rows
    # How much of each line is in use. NaN there is a value not yet known.
    lengths: Rows
    lines: Floats


def gram_of(rows: Any, formula: Formula, cached: bool = True) -> Gram:
    """`rows` is one of scipy's CSR arrays, with sorted indices."""
    count, width = rows.shape
    lines = min(max(cached * CACHE_BYTES // (8 * count), 1), count)
    memory.require(8 * lines * count)
    owners = np.repeat(np.arange(count), np.diff(rows.indptr))
    with np.errstate(over="ignore"):
        squares = np.bincount(owners, rows.data * rows.data, count).astype(np.float64)
    parts = rows.indptr.astype(np.int64), rows.indices.astype(np.uint32), rows.data.astype(np.float64)
    cache = np.append(np.full(count, -1), 0), np.full(lines, -1), np.zeros(lines, np.int64), np.empty((lines, count))
    return Gram(formula, *parts, squares, np.zeros(width), *cache)


@kernel(forceinline=True)
def from_product(formula: Formula, product: float, square: float, other_square: float) -> float:
    """The kernel's value for two rows, from their dot product and their squared lengths."""
    if formula.kind == LINEAR:
        return product
    if formula.kind == RBF:
        return float(np.exp(-formula.gamma * (square - 2 * product + other_square)))
    value = formula.gamma * product + formula.offset
    if formula.kind == NORMALIZED:
        lengths = np.sqrt((formula.gamma * square + formula.offset) * (formula.gamma * other_square + formula.offset))
        value = value / lengths if lengths else 0.0
    # A power of floats rounds once, where repeated multiplying rounds each time.
    return value * value if formula.degree == 2 else float(value ** float(formula.degree))


@kernel(forceinline=True)
def product_with(gram: Gram, row: int, dense: Floats) -> float:
    total = 0.0
    for cell in range(np.uint64(gram.starts[row]), np.uint64(gram.starts[row + 1])):
        total += gram.cells[cell] * dense[gram.columns[cell]]
    return total


@kernel(forceinline=True)
def add_row(gram: Gram, row: int, times: float, dense: Floats) -> None:
    for cell in range(np.uint64(gram.starts[row]), np.uint64(gram.starts[row + 1])):
        dense[gram.columns[cell]] += times * gram.cells[cell]


@kernel(forceinline=True)
def kernel_values(gram: Gram, row: int, others: Rows, count: int, values: Floats) -> None:
    """Fill `values` with those between a row and the first `count` of `others`, all of which have a slot."""
    line, used, is_known = np.uint64(row) % np.uint64(len(gram.owners)), gram.slots[-1], True
    for slot in range(gram.lengths[line] if gram.owners[line] == row else 0, used):
        gram.lines[line, np.uint64(slot)] = np.nan
    gram.owners[line], gram.lengths[line] = row, used
    for place in range(count):
        value = gram.lines[line, np.uint64(gram.slots[np.uint64(others[place])])]
        values[place] = value
        is_known &= not np.isnan(value)
    if not is_known:
        _work_out(gram, row, line, others, count, values)


@kernel
def _work_out(gram: Gram, row: int, line: np.uint64, others: Rows, count: int, values: Floats) -> None:
    add_row(gram, row, 1.0, gram.spread)
    for place in range(count):
        if np.isnan(values[place]):
            other = np.uint64(others[place])
            product = product_with(gram, others[place], gram.spread)
            values[place] = from_product(gram.formula, product, gram.squares[row], gram.squares[other])
            gram.lines[line, np.uint64(gram.slots[other])] = values[place]
    add_row(gram, row, -1.0, gram.spread)


@kernel(forceinline=True)
def give_slot(gram: Gram, row: int) -> None:
    if gram.slots[row] < 0:
        gram.slots[row] = gram.slots[-1]
        gram.slots[-1] += 1
