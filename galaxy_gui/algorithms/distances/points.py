"""Rows as the distance kernels take them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from galaxy_gui.algorithms.distances.lanes import LANES, at_most, known_or, load, store, where_less
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Mask, Rows, frozen
from galaxy_gui.core.data.fold_cache import FoldCache
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime.parallel import blocks as slices
from galaxy_gui.core.schema import Schema

_CELLS_AT_ONCE = 1 << 20
_CACHE_LINE = 64


@dataclass(frozen=True, eq=False)
class Points:
    """`blocks` is indexed [row // LANES, attribute, row % LANES], and padded with copies of the last row.

    Labels are held as their codes. Whatever is missing is NaN, and `holes` says which attributes may have some.
    """

    blocks: Floats
    size: int
    holes: Mask

    def __len__(self) -> int:
        return self.size

    @property
    def width(self) -> int:
        return self.blocks.shape[1]

    @classmethod
    def read(cls, data: Dataset, names: tuple[str, ...]) -> "Points":
        fold, positions = FoldCache.of(data), data.schema.derived(Schema.positions, names)
        points = cls(_empty_blocks(len(data), len(names)), len(data), np.zeros(len(names), bool))
        for places in fold.whole.batches(positions):
            jobs.checkpoint()
            columns, coded = fold.whole.block(positions[places]), bool(data.schema.coded[positions[places[0]]])
            _fill(points.blocks, places, frozen(columns, np.float64), coded, fold.rows, points.holes)
        return points

    @classmethod
    def of(cls, matrix: Floats) -> "Points":
        """From one row a point."""
        count, width = matrix.shape
        points = cls(_empty_blocks(count, width), count, np.zeros(width, bool))
        rows = frozen(np.arange(count), np.int64)
        _fill(points.blocks, np.arange(width), frozen(matrix.T, np.float64), False, rows, points.holes)
        return points

    def matrix(self, rows: Array | None = None) -> Floats:
        """One row a point."""
        rows = np.arange(self.size) if rows is None else rows
        return self.blocks[rows // LANES, :, rows % LANES]

    @cached_property
    def by_row(self) -> Floats:
        """A lasting copy with one row a point, the padding included."""
        rows = np.empty((len(self.blocks), LANES, self.width))
        for part in slices(len(rows), _CELLS_AT_ONCE // rows[0].size + 1):
            jobs.checkpoint()
            rows[part] = self.blocks[part].transpose(0, 2, 1)
        return rows.reshape(-1, self.width)

    def columns(self, chosen: Array) -> Floats:
        """One row an attribute."""
        return self.blocks.transpose(1, 0, 2)[chosen].reshape(len(chosen), -1)[:, : self.size]

    def only(self, columns: Array) -> "Points":
        """A copy with some of the attributes."""
        return Points(self.blocks.take(columns, axis=1), self.size, self.holes[columns])

    def take(self, rows: Array) -> "Points":
        taken = _empty_blocks(len(rows), self.width)
        self._gather(rows, taken)
        return Points(taken, len(rows), self.holes)

    def reorder(self, order: Rows) -> None:
        """In place, to spare a second copy of the data."""
        self._gather(order, self.blocks)

    def _gather(self, rows: Array, out: Floats) -> None:
        scratch, picked = np.empty(len(out) * LANES), frozen(rows, np.int64)
        for part in slices(self.width, max(_CELLS_AT_ONCE // max(len(rows), 1), 1)):
            jobs.checkpoint()
            _gather(self.blocks, picked, part.start, part.stop, scratch, out)

    def distinct(self) -> tuple[Rows, Rows]:
        """The first row of each set of equal rows, and for every row the position of its own among those."""
        table = np.full(1 << (2 * self.size).bit_length(), -1, np.int32)
        firsts, which = np.empty(self.size, np.int64), np.empty(self.size, np.int64)
        hashes = np.zeros(len(self.blocks) * LANES, np.uint64)
        count = _find_distinct(self.blocks.view(np.uint64), hashes, table, firsts, which, jobs.stop_flag())
        jobs.checkpoint()
        return firsts[:count], which


def empty_tile() -> Floats:
    """Room for a number from each point of one block to each of another."""
    return _empty_blocks(LANES, LANES)


def _empty_blocks(count: int, width: int) -> Floats:
    """Starting on a cache line, where vector loads are twice as quick."""
    shape = (-(-count // LANES), width, LANES)
    cells = shape[0] * width * LANES
    memory = np.empty(cells + _CACHE_LINE // 8)
    skipped = -memory.__array_interface__["data"][0] % _CACHE_LINE // 8
    return memory[skipped : skipped + cells].reshape(shape)


@kernel
def _fill(blocks: Floats, places: Rows, columns: Floats, coded: bool, rows: Rows, holes: Mask) -> None:
    floor, last = 0.0 if coded else -np.inf, len(rows) - 1
    for block in range(len(blocks)):
        first = block * LANES
        own = rows[first : first + LANES]
        for column in range(len(columns)):
            source, target = columns[column], blocks[block, places[column]]
            for lane in range(len(own)):
                target[lane] = source[np.uint64(own[lane])]
            for lane in range(len(own), LANES):
                target[lane] = source[rows[last]]
        for place in places:
            position = (block * blocks.shape[1] + place) * LANES
            values = load(blocks, position)
            # Adding 0 turns -0 into 0, so that equal values have equal bits.
            store(blocks, position, known_or(where_less(values, floor, np.nan, values + 0.0), np.nan))
            holes[place] |= at_most(floor, values) != (1 << LANES) - 1


@kernel
def _gather(blocks: Floats, rows: Rows, first: int, last: int, scratch: Floats, out: Floats) -> None:
    for column in range(first, last):
        for position in range(len(scratch)):
            row = rows[np.uint64(min(position, len(rows) - 1))]
            scratch[position] = blocks[np.uint64(row // LANES), np.uint64(column), row % LANES]
        for block in range(len(out)):
            for lane in range(LANES):
                out[block, np.uint64(column), lane] = scratch[np.uint64(block * LANES + lane)]


@kernel
def _find_distinct(bits: Array, hashes: Array, table: Array, firsts: Rows, which: Rows, stop: Array) -> int:
    for block in range(len(bits)):
        for column in range(bits.shape[1]):
            for lane in range(LANES):
                row = np.uint64(block * LANES + lane)
                mixed = hashes[row] ^ bits[block, column, lane]
                mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
                hashes[row] = mixed ^ (mixed >> np.uint64(29))
    count, mask = 0, len(table) - 1
    for point in range(len(which)):
        if stop[0]:
            break
        slot = np.int64(hashes[point]) & mask
        while table[slot] >= 0:
            other = firsts[table[slot]]
            equal = hashes[other] == hashes[point]
            for column in range(bits.shape[1] if equal else 0):
                equal &= bits[other // LANES, column, other % LANES] == bits[point // LANES, column, point % LANES]
            if equal:
                break
            slot = (slot + 1) & mask
        if table[slot] < 0:
            table[slot], firsts[count] = count, point
            count += 1
        which[point] = table[slot]
    return count
