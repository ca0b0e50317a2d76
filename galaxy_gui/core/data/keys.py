"""Numbering rows by their values in some columns."""

from collections.abc import Sequence

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Rows, numbered


def value_codes(column: Array) -> Array:
    """Whole numbers that rise with the values, and -1 for missing."""
    return numbered(column)[1] if column.dtype == np.float64 else column


def key_numbers(columns: Sequence[Array], with_missing: bool = False) -> tuple[Rows, int]:
    """A number from 0 for each row, equal where all the columns are and in their order, and how many there are.

    A row that lacks a value gets -1. `with_missing` makes that one more value, after the others.
    """
    numbers, count = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        jobs.checkpoint()
        codes = value_codes(column)
        last = int(codes.max(initial=-1)) + 1
        pairs = numbers * (last + 1.0) + np.where(codes < 0, last if with_missing else np.nan, codes)
        distinct, numbers = numbered(np.where(numbers < 0, np.nan, pairs))
        count = len(distinct)
    return numbers, count


def first_rows(numbers: Rows, count: int) -> Rows:
    """The position of the first row with each number, or -1."""
    firsts = np.full(count + 1, -1)
    firsts[numbers[::-1]] = np.arange(len(numbers))[::-1]
    return firsts[:-1]


def values_at(column: Array, rows: Rows) -> Array:
    """The column's values at these positions, and missing at -1."""
    return np.append(column, column.dtype.type(np.nan if column.dtype == np.float64 else -1))[rows]
