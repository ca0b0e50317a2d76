"""The grid itself. Its cells lie in a few long arrays, so that a rule costs the same for 5,000 columns as for 5."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galaxy_gui.core.data.arrays import Array, Mask, Rows
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.formats import arrow

Row = Sequence[str | None]
# Unicode's spaces, and the invisible marks that come along with pasted text.
_BLANKS = " \t\r\n\v\f\u00a0\u2002\u2003\u2007\u2009\u202f\u3000\u200b\u200e\u200f\ufeff"

# From this many cells on, it is quicker to copy a run than to pick them.
_LONG_RUN = 200


@dataclass(frozen=True)
class Slab:
    """A run of one or more rows, column after column. It may be narrower than its grid."""

    cells: pa.Array
    height: int

    @property
    def width(self) -> int:
        return len(self.cells) // self.height

    def between(self, start: int, stop: int) -> "Slab":
        if stop - start == self.height:
            return self
        tops = np.arange(0, len(self.cells), self.height)
        if stop - start < _LONG_RUN:
            return Slab(arrow.taken(self.cells, np.add.outer(tops, np.arange(start, stop))), stop - start)
        return Slab(arrow.joined([self.cells.slice(top + start, stop - start) for top in tops.tolist()]), stop - start)

    def where(self, kept: Mask) -> "Slab":
        checkpoint()
        return Slab(self.cells.filter(arrow.from_numpy(np.tile(kept, self.width))), int(np.count_nonzero(kept)))

    def only(self, runs: Iterable[tuple[int, int]]) -> "Slab":
        """Each run is a first column and the one after the last."""
        parts = []
        for first, end in runs:
            parts.append(self.cells[first * self.height : end * self.height])
            if lacking := (end - first) * self.height - len(parts[-1]):
                parts.append(pa.nulls(lacking, pa.string()))
        return Slab(arrow.joined(parts), self.height)


@dataclass(frozen=True)
class Grid:
    """Trimmed text, null where a cell is empty. Figures about its cells come as arrays with a line for each column.

    `lines` has each row's number in the source. `lengths` has how many cells each line of a text file had.
    `decimals` has the mark of each column whose numbers the source stored as numbers.
    """

    slabs: list[Slab]
    width: int
    lines: Rows
    lengths: Rows | None = None
    decimals: dict[int, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def placed(self) -> list[tuple[slice, Slab]]:
        """Each slab, after the rows that it holds."""
        start = 0
        return [(slice(start, start := start + slab.height), slab) for slab in self.slabs]

    @cached_property
    def filled(self) -> Rows:
        """How many cells of each row hold something."""
        counts = np.empty(len(self), np.int64)
        for rows, slab in self.placed:
            checkpoint()
            counts[rows] = _is_filled(slab).sum(axis=0, dtype=np.int32) if slab.cells.null_count else slab.width
        return counts

    @cached_property
    def slab_counts(self) -> Rows:
        """How many cells of each column hold something, slab by slab."""
        counts = np.zeros((len(self.slabs), self.width), np.int64)
        for count, slab in zip(counts, self.slabs, strict=True):
            checkpoint()
            count[: slab.width] = _is_filled(slab).sum(axis=1, dtype=np.int32) if slab.cells.null_count else slab.height
        return counts

    @property
    def is_used(self) -> Mask:
        """Which columns hold anything."""
        return np.asarray(self.slab_counts.any(axis=0))

    def is_filled(self) -> Mask:
        flags = np.zeros((self.width, len(self)), bool)
        for rows, slab in self.placed:
            flags[: slab.width, rows] = _is_filled(slab)
        return flags

    def repeats(self, row: Row) -> Mask:
        """Which cells equal the one that `row` has in their column."""
        wanted, flags = arrow.from_texts([cell or "" for cell in row]), np.zeros((self.width, len(self)), bool)
        sizes = np.diff(arrow.bytes_of(wanted)[1])
        for rows, slab in self.placed:
            checkpoint()
            is_same = np.diff(arrow.bytes_of(slab.cells)[1]).reshape(-1, slab.height) == sizes[: slab.width, None]
            if len(places := np.flatnonzero(is_same)):
                equal = pc.equal(arrow.taken(slab.cells, places), arrow.taken(wanted, places // slab.height))
                is_same.put(places, arrow.as_numpy(equal))
                flags[: slab.width, rows] = is_same
        return flags

    def column(self, position: int) -> pa.ChunkedArray:
        return pa.chunked_array([slab.cells for slab in self.only([position]).slabs], pa.string())

    def cell(self, row: int, column: int) -> str | None:
        rows, slab = next(placed for placed in self.placed if row < placed[0].stop)
        return slab.cells[column * slab.height + row - rows.start].as_py() if column < slab.width else None

    def row(self, position: int) -> Row:
        return self.rows(position, position + 1)[0]

    def rows(self, start: int, stop: int) -> list[Row]:
        found: list[Row] = []
        for slab in self.between(start, stop).slabs:
            cells = slab.cells.to_pylist() + [None] * ((self.width - slab.width) * slab.height)
            found += [cells[row :: slab.height] for row in range(slab.height)]
        return found

    def between(self, start: int, stop: int | None = None) -> "Grid":
        start, stop, _ = slice(start, stop).indices(len(self))
        if stop - start == len(self):
            return self
        spans = ((slab, max(start - rows.start, 0), min(stop, rows.stop) - rows.start) for rows, slab in self.placed)
        return self._with(slice(start, stop), [slab.between(top, end) for slab, top, end in spans if top < end])

    def where(self, kept: Mask) -> "Grid":
        if kept.all():
            return self
        parts = ((slab, kept[rows]) for rows, slab in self.placed)
        return self._with(kept, [slab if some.all() else slab.where(some) for slab, some in parts if some.any()])

    def only(self, positions: Sequence[int] | Rows) -> "Grid":
        """These columns, which are in order. Neighbours share the grid's memory, and every slab has the full width."""
        places = np.asarray(positions)
        if len(places) == self.width and all(slab.width == self.width for slab in self.slabs):
            return self
        cuts = [0, *(np.flatnonzero(places[1:] - places[:-1] > 1) + 1).tolist(), len(places)] if len(places) else []
        runs = [(int(places[first]), int(places[end - 1]) + 1) for first, end in pairwise(cuts)]
        stated = enumerate(places.tolist() if self.decimals else ())
        decimals = {new: self.decimals[old] for new, old in stated if old in self.decimals}
        return Grid([slab.only(runs) for slab in self.slabs], len(places), self.lines, self.lengths, decimals)

    def _with(self, rows: slice | Mask, slabs: list[Slab]) -> "Grid":
        return replace(
            self, slabs=slabs, lines=self.lines[rows], lengths=None if self.lengths is None else self.lengths[rows]
        )


def _is_filled(slab: Slab) -> Mask:
    return arrow.is_filled(slab.cells).reshape(-1, slab.height)


def tidied(cells: pa.Array) -> pa.Array:
    """Trimmed, and null where that leaves nothing."""
    content, bounds = arrow.bytes_of(cells)
    # As signed bytes, all that is not ASCII is below the space too.
    signed = content.view(np.int8)
    if len(signed) and signed.min() <= ord(" "):
        ends = np.minimum(signed.take(bounds[:-1], mode="clip"), signed.take(bounds[1:] - 1, mode="clip"))
        if ends.min() <= ord(" "):
            cells = pc.utf8_trim(cells, _BLANKS)
            bounds = arrow.bytes_of(cells)[1]
    return arrow.without(cells, bounds[1:] == bounds[:-1])


def encoded(grid: Grid) -> tuple[pa.Array, Array]:
    """The distinct texts in order of appearance, and each cell's position among them, or -1."""
    codes = np.full((grid.width, len(grid)), -1, np.int32)
    if not grid.slabs:
        return arrow.from_texts([]), codes
    chunks = pc.dictionary_encode(pa.chunked_array([slab.cells for slab in grid.slabs])).chunks
    for (rows, slab), chunk in zip(grid.placed, chunks, strict=True):
        codes[: slab.width, rows] = arrow.as_numpy(chunk.indices, -1).reshape(-1, slab.height)
    return chunks[-1].dictionary, codes


def one_column(cells: pa.Array) -> Grid:
    return Grid([Slab(cells, len(cells))] if len(cells) else [], 1, np.arange(1, len(cells) + 1))
