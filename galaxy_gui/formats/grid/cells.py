"""The grid itself."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galaxy_gui.core.arrays import Array, Mask, Rows
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.formats import limits

Row = Sequence[str | None]
# Unicode's spaces, and the invisible marks that come along with pasted text.
_BLANKS = " \t\r\n\v\f\u00a0\u2002\u2003\u2007\u2009\u202f\u3000\u200b\u200e\u200f\ufeff"
NOTHING = pa.scalar(None, pa.string())


@dataclass(frozen=True)
class Grid:
    """Columns of trimmed text, null where a cell is empty.

    `lines` has each row's number in the source. `lengths` has how many cells each line of a text file had.
    `decimals` has the mark of each column whose numbers the source stored as numbers.
    """

    columns: list[pa.ChunkedArray]
    lines: Rows
    lengths: Rows | None = None
    decimals: dict[int, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def filled(self) -> Rows:
        """How many cells of each row hold something."""
        counts = np.full(len(self), sum(not column.null_count for column in self.columns))
        for column in self.columns:
            if 0 < column.null_count < len(self):
                checkpoint()
                counts += is_filled(column)
        return counts

    def rows(self, start: int, stop: int) -> list[Row]:
        start = max(start, 0)
        return list(zip(*(column[start:stop].to_pylist() for column in self.columns), strict=True))

    def between(self, start: int, stop: int | None = None) -> "Grid":
        rows = slice(start, stop)
        return self._with(rows, [column[rows] for column in self.columns])

    def where(self, kept: Mask) -> "Grid":
        mask, columns = pa.array(kept), []
        for column in self.columns:
            checkpoint()
            columns.append(column.filter(mask))
        return self._with(kept, columns)

    def only(self, positions: Sequence[int]) -> "Grid":
        decimals = {new: self.decimals[old] for new, old in enumerate(positions) if old in self.decimals}
        return replace(self, columns=[self.columns[position] for position in positions], decimals=decimals)

    def _with(self, rows: slice | Mask, columns: list[pa.ChunkedArray]) -> "Grid":
        return Grid(columns, self.lines[rows], None if self.lengths is None else self.lengths[rows], self.decimals)


def stacked(parts: Sequence[Sequence[pa.Array]]) -> list[pa.ChunkedArray]:
    """Runs of rows, each given as its columns, one under another. Narrow runs are padded."""
    lengths, width = [len(part[0]) for part in parts], max(map(len, parts), default=0)
    limits.check_shape(sum(lengths), width)
    empty = pa.nulls(max(lengths, default=0), pa.string())
    return [
        pa.chunked_array(
            [part[at] if at < len(part) else empty[:size] for part, size in zip(parts, lengths, strict=True)]
        )
        for at in range(width)
    ]


def tidied(cells: pa.Array) -> pa.Array:
    trimmed = pc.utf8_trim(cells, _BLANKS)
    return without(trimmed, pc.equal(trimmed, ""))


def without(cells: pa.Array, unwanted: pa.Array) -> pa.Array:
    return pc.if_else(unwanted, NOTHING, cells) if unwanted.true_count else cells


def is_filled(cells: pa.Array | pa.ChunkedArray) -> Mask:
    return as_numpy(cells.is_valid())


def as_numpy(values: pa.Array | pa.ChunkedArray) -> Array:
    array: Array = values.to_numpy(zero_copy_only=False)
    return array


def holds(cells: pa.Array, characters: Iterable[bytes]) -> bool:
    """Whether any cell has one of these, by a quick look at the bytes behind them."""
    _, offsets, content = cells.buffers()
    if content is None or not len(cells):
        return False
    start, stop = np.frombuffer(offsets, np.int32)[[cells.offset, cells.offset + len(cells)]]
    text = content[start:stop].to_pybytes()
    return any(character in text for character in characters)


def spread(cells: pa.ChunkedArray, count: int) -> list[str]:
    """About this many of the filled cells, from all along the column."""
    step = max((len(cells) - cells.null_count) // count, 1)
    picked, skipped = [], 0
    for chunk in cells.chunks:
        known = chunk.drop_null() if chunk.null_count else chunk
        if skipped < len(known):
            picked += known.take(np.arange(skipped, len(known), step)).to_pylist()
        skipped = (skipped - len(known)) % step
    return picked


def encoded(cells: pa.ChunkedArray) -> tuple[pa.Array, Array]:
    """The distinct texts in order of appearance, and each cell's position among them, or -1."""
    coded = pc.dictionary_encode(cells)
    if not coded.num_chunks:
        return pa.array([], pa.string()), np.full(len(cells), -1, np.int32)
    codes = np.concatenate([as_numpy(chunk.indices.fill_null(-1)) for chunk in coded.chunks])
    return coded.chunks[-1].dictionary, codes


def as_list(texts: pa.Array | pa.ChunkedArray) -> list[str]:
    """In steps, so that other threads get their turn."""
    listed: list[str] = []
    for start in range(0, len(texts), 50_000):
        checkpoint()
        listed += texts[start : start + 50_000].to_pylist()
    return listed
