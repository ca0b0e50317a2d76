"""Columns in which most rows have the same value, such as the count of one word. They cost memory by the others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows, frozen
from galaxy_gui.core.stored import stored

if TYPE_CHECKING:
    from scipy.sparse import csc_array

# With a larger share of listed rows, a plain array is about as small, and quicker.
MOST_LISTED = 0.25


@stored("sparse-column")
@dataclass(frozen=True, slots=True, eq=False)
class SparseColumn:
    """`length` values: `values` at the rising positions `rows`, and `fill` everywhere else."""

    length: int
    rows: Codes
    values: Array
    fill: float = 0

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, part: slice) -> Array:
        """These consecutive rows, as a plain array."""
        start, stop, _ = part.indices(self.length)
        listed = slice(*self.rows.searchsorted((start, stop)))
        dense = np.full(max(stop - start, 0), self.fill, self.values.dtype)
        dense[self.rows[listed] - start] = self.values[listed]
        return dense

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.values.dtype

    @property
    def is_sound(self) -> bool:
        """For a column that was read from a file."""
        fits = self.rows.dtype == np.int32 and self.rows.ndim == 1 and self.rows.shape == self.values.shape
        return fits and bool((np.diff(self.rows, prepend=-1, append=self.length) > 0).all())

    @property
    def each_value(self) -> Array:
        """The listed values, then the fill. A rule that takes each cell by itself needs to see no more."""
        return np.append(self.values, self.dtype.type(self.fill))

    def with_values(self, each_value: Array) -> "SparseColumn":
        """What such a rule made of `each_value`."""
        return SparseColumn(self.length, self.rows, each_value[:-1], each_value[-1].item())


# A column as a data set holds it.
Values: TypeAlias = Array | SparseColumn


def values_in(column: Values) -> Array:
    """What a rule that takes each cell by itself must see of the column."""
    return frozen(column.each_value, column.dtype.type) if isinstance(column, SparseColumn) else column


def with_values_of(column: Values, made: Array) -> Values:
    """The column again, once such a rule has made this of its `values_in`. A sparse one stays sparse."""
    return column.with_values(made) if isinstance(column, SparseColumn) else made


def parts_of(column: Values) -> tuple[Array, ...]:
    """The arrays that hold the column, for comparing or hashing it."""
    return (frozen(column.rows, np.int32), column.each_value) if isinstance(column, SparseColumn) else (column,)


def entries(column: Values, unlisted: float) -> tuple[Array, Array]:
    """The rows and their values. If the column is sparse and its fill is `unlisted`, those rows are left out."""
    if isinstance(column, SparseColumn) and column.fill == unlisted:
        return column.rows, column.values
    return np.arange(len(column), dtype=np.int32), dense(column)


def dense(column: Values) -> Array:
    return frozen(column[:], column.dtype.type) if isinstance(column, SparseColumn) else column


def compact(length: int, rows: Array, values: Array, fill: float = 0) -> Values:
    """The column with these values at these rising positions, in the form that suits it."""
    column = SparseColumn(length, rows.astype(np.int32, copy=False), values, fill)
    return column if len(rows) <= MOST_LISTED * length else dense(column)


def sparse_form(column: Array, fill: float = 0) -> Values:
    """A plain column, held sparse if few of its values differ from `fill`."""
    rows = np.flatnonzero(column != fill)
    return compact(len(column), rows, column[rows], fill)


def columns_of(matrix: Any, fill: float = 0) -> list[Values]:
    """The columns of one of scipy's sparse matrices. Repeated entries add up."""
    listed = matrix.tocsc()
    listed.sum_duplicates()
    spans = (slice(*ends) for ends in pairwise(listed.indptr.tolist()))
    return [compact(listed.shape[0], listed.indices[span], listed.data[span], fill) for span in spans]


def matrix_of(columns: Sequence[SparseColumn]) -> "csc_array":
    """The listed values of at least one column. The fills are left out."""
    from scipy.sparse import csc_array

    starts = np.cumsum([0, *(len(column.rows) for column in columns)])
    values = np.concatenate([column.values for column in columns], dtype=np.float64)
    rows = np.concatenate([column.rows for column in columns])
    return csc_array((values, rows, starts), shape=(columns[0].length, len(columns)))


def taken(columns: Sequence[SparseColumn], rows: Rows) -> list[SparseColumn]:
    """These rows of each column. One call for all is many times quicker than one for each."""
    part = matrix_of(columns)[rows]
    part.sort_indices()
    places, spans = part.indices.astype(np.int32, copy=False), map(slice, part.indptr[:-1], part.indptr[1:])
    return [
        SparseColumn(len(rows), places[span], part.data[span].astype(column.dtype, copy=False), column.fill)
        for column, span in zip(columns, spans, strict=True)
    ]


def weighted_values(columns: Sequence[SparseColumn], weights: Floats) -> Iterator[tuple[Floats, Floats]]:
    """For each column, its `each_value` and the weight of the rows that each of those stands for."""
    total, count = weights.sum(), np.count_nonzero(weights)
    for column in columns:
        listed = weights[column.rows]
        others = total - listed.sum() if np.count_nonzero(listed) < count else 0.0
        yield frozen(column.each_value, np.float64), frozen(np.append(listed, max(others, 0.0)), np.float64)
