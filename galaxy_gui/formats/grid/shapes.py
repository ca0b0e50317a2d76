"""Telling what many cells are at once, from their shapes.

A cell's shape is its text with 9 for every digit but a leading zero, so -0.1234 is -0.9999. A million numbers have a
few shapes, and a test that does not depend on the other digits need only be made on those.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pyarrow as pa

from galaxy_gui.core.data.arrays import Mask, Rows
from galaxy_gui.formats import arrow
from galaxy_gui.formats.grid.cells import Grid

_SAMPLE = 32


class Shapes:
    def __init__(self, cells: pa.Array) -> None:
        self.cells = cells
        content, bounds = arrow.bytes_of(cells)
        to_nine = np.uint8(ord("9")) - content
        is_digit = to_nine <= 9
        follows_digit = np.zeros(len(content) + 1, bool)
        follows_digit[1:] = is_digit
        follows_digit[bounds] = False
        shaped = content + to_nine * (is_digit & (follows_digit[:-1] | (to_nine < 9)))
        coded = arrow.from_bytes(shaped, bounds, arrow.is_filled(cells)).dictionary_encode()
        self.distinct = arrow.as_list(coded.dictionary)
        self.codes = arrow.as_numpy(coded.indices, -1)

    def where(self, test: Callable[[str], object]) -> Mask:
        """The cells whose shape passes. Empty ones never do."""
        passes = np.array([*map(bool, map(test, self.distinct)), False])
        return passes.take(self.codes) if passes.any() else np.zeros(len(self.codes), bool)


class Sample(Shapes):
    """Some of the filled cells of each column, from all along it."""

    def __init__(self, grid: Grid) -> None:
        totals = grid.slab_counts.sum(axis=0)
        steps, before = np.maximum(totals // _SAMPLE, 1), np.zeros(grid.width, np.int64)
        parts, owners = [], [np.empty(0, np.int64)]
        for slab, counts in zip(grid.slabs, grid.slab_counts, strict=True):
            skipped = -before % steps
            sizes = (counts - skipped + steps - 1) // steps
            # The filled cells of the slab are numbered through, and each column takes every so many of its own.
            firsts = counts.cumsum() - counts + skipped - (sizes.cumsum() - sizes) * steps
            picked = firsts.repeat(sizes) + np.arange(sizes.sum()) * steps.repeat(sizes)
            places = np.flatnonzero(arrow.is_filled(slab.cells))[picked] if slab.cells.null_count else picked
            parts.append(arrow.taken(slab.cells, places))
            owners.append(np.arange(grid.width).repeat(sizes))
            before += counts
        super().__init__(arrow.joined(parts))
        self._owners, self._width = np.concatenate(owners), grid.width

    def count(self, flags: Mask) -> Rows:
        """How many of each column's cells these are."""
        return np.bincount(self._owners[flags], minlength=self._width)

    def having(self, test: Callable[[str], object]) -> Mask:
        """The columns with a cell whose shape passes."""
        return self.count(self.where(test)) > 0

    def texts(self, column: int) -> list[str]:
        order, starts = self._by_column
        return arrow.as_list(arrow.taken(self.cells, order[starts[column] : starts[column + 1]]))

    @cached_property
    def _by_column(self) -> tuple[Rows, Rows]:
        order = np.argsort(self._owners, kind="stable")
        return order, np.searchsorted(self._owners[order], np.arange(self._width + 1))
