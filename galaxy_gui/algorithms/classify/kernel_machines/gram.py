"""Kernel values between training rows, for compiled solvers: worked out when first wanted, and kept."""

from typing import Any, NamedTuple

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Codes, Floats, Rows
from galaxy_gui.core.runtime import memory

LINEAR, POLYNOMIAL, NORMALIZED, RBF = range(4)
CACHE_BYTES = 200 << 20
_FEW_CELLS = 1 << 22
_SLOTS_AT_ONCE = 1024


class Formula(NamedTuple):
    """A kernel as compiled code takes it. `kind` is one of the four above."""

    kind: int
    gamma: float
    offset: float
    degree: int


class Gram(NamedTuple):
    """Rows in compressed sparse form, and a cache of lines of their kernel values. Kernels take it as `spans`.

    A line has a value for each row that has a slot. Few rows ever need one, so lines stay short. If it `recycles`,
    only rows with a slot have a line, and they give both back when they are done.
    """

    formula: Formula
    recycles: bool
    size: int
    line_count: int
    # The number of columns in `by_slot`, which is 0 if it would be too large.
    width: int
    starts: Rows
    columns: Codes
    cells: Floats
    squares: Floats
    # All 0, but while it holds the row whose values are being worked out.
    spread: Floats
    # The rows that have slots, indexed [column, slot]. Their products are then summed side by side, each in order.
    by_slot: Floats
    # Each row's slot or -1, each slot's last row, and the slots that were given back.
    slots: Rows
    holders: Rows
    spares: Rows
    # How many slots there have been, and how many are spare.
    counts: Rows
    # Each line's row, and how much of the line is filled.
    owners: Rows
    lengths: Rows
    lines: Floats


def gram_of(rows: Any, formula: Formula, cached: bool = True, recycles: bool = False) -> Gram:
    """`rows` is one of scipy's CSR arrays, with sorted indices."""
    count, width = rows.shape
    lines = min(max(cached * CACHE_BYTES // (8 * count), 1), count)
    plain = width if count * width <= max(_FEW_CELLS, 8 * rows.nnz) else 0
    memory.require(8 * (lines + plain) * count)
    parts = rows.indptr.astype(np.int64), rows.indices.astype(np.int32), rows.data.astype(np.float64)
    with np.errstate(over="ignore"):
        squares = np.bincount(np.repeat(np.arange(count), np.diff(parts[0])), rows.data**2, count).astype(np.float64)
    (slots, holders, spares), (owners, lengths) = np.full((3, count), -1), np.full((2, lines), -1)
    room = np.zeros(width), np.zeros(plain * count), slots, holders, spares, np.zeros(2, np.int64)
    cache = owners, lengths, np.empty(lines * count)
    return Gram(formula, recycles, count, lines, plain, *parts, squares, *room, *cache)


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
    for cell in range(gram.starts[row], gram.starts[row + 1]):
        total += gram.cells[cell] * dense[gram.columns[cell]]
    return total


@kernel(forceinline=True)
def add_row(gram: Gram, row: int, times: float, dense: Floats) -> None:
    for cell in range(gram.starts[row], gram.starts[row + 1]):
        dense[gram.columns[cell]] += times * gram.cells[cell]


@kernel(forceinline=True)
def line_number(gram: Gram, row: int) -> int:
    key = gram.slots[row] if gram.recycles else row
    return int(key if key < gram.line_count else key % gram.line_count)


@kernel(forceinline=True)
def line_of(gram: Gram, row: int) -> Floats:
    """A row's kernel values, by slot. They last until those of a row with the same `line_number` are asked for."""
    number, used = line_number(gram, row), gram.counts[0]
    line: Floats = gram.lines[number * gram.size :]
    known = gram.lengths[number] if gram.owners[number] == row else 0
    if known < used:
        _work_out(gram, row, line, known, used)
    gram.owners[number], gram.lengths[number] = row, used
    return line


@kernel
def _work_out(gram: Gram, row: int, line: Floats, first: int, last: int) -> None:
    for start in range(first, last if gram.width else 0, _SLOTS_AT_ONCE):
        sums, count = line[start:], min(_SLOTS_AT_ONCE, last - start)
        for slot in range(count):
            sums[slot] = 0.0
        for cell in range(gram.starts[row], gram.starts[row + 1]):
            value, others = gram.cells[cell], gram.by_slot[gram.columns[cell] * gram.size + start :]
            for slot in range(count):
                sums[slot] += value * others[slot]
    if not gram.width:
        add_row(gram, row, 1.0, gram.spread)
        for slot in range(first, last):
            line[slot] = product_with(gram, gram.holders[slot], gram.spread)
        add_row(gram, row, -1.0, gram.spread)
    for slot in range(first, 0 if gram.formula.kind == LINEAR else last):
        line[slot] = from_product(gram.formula, line[slot], gram.squares[row], gram.squares[gram.holders[slot]])


@kernel
def give_slot(gram: Gram, row: int) -> None:
    """To a row that has none."""
    is_spare = gram.counts[1] > 0
    slot = gram.spares[gram.counts[1] - 1] if is_spare else gram.counts[0]
    gram.counts[0], gram.counts[1] = gram.counts[0] + (not is_spare), gram.counts[1] - is_spare
    last, gram.holders[slot], gram.slots[row] = gram.holders[slot], row, slot
    if gram.width:
        for cell in range(gram.starts[last], gram.starts[last + 1]) if is_spare else range(0):
            gram.by_slot[gram.columns[cell] * gram.size + slot] = 0.0
        for cell in range(gram.starts[row], gram.starts[row + 1]):
            gram.by_slot[gram.columns[cell] * gram.size + slot] = gram.cells[cell]
    if is_spare:
        # The other lines still have the values of the slot's last row.
        line = line_of(gram, row)
        for number in range(min(gram.counts[0], gram.line_count)):
            if gram.owners[number] >= 0:
                gram.lines[number * gram.size + slot] = line[gram.slots[gram.owners[number]]]


@kernel(forceinline=True)
def free_slot(gram: Gram, row: int) -> None:
    number = line_number(gram, row)
    if gram.owners[number] == row:
        gram.owners[number] = -1
    gram.spares[gram.counts[1]], gram.slots[row] = gram.slots[row], -1
    gram.counts[1] += 1
