"""Data sets and result tables as the same plain columns, for CSV and xlsx."""

from numbers import Real
from typing import Any

import numpy as np

from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.cells import exact_number
from galaxy_gui.core.data.sparse import Values, dense
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.runtime.parallel import column_blocks
from galaxy_gui.core.schema import Attribute, Kind, Pair
from galaxy_gui.core.views.tables import Column, TableView
from galaxy_gui.formats.naming import weight_name


def exported(content: Dataset | TableView) -> list[tuple[Attribute, Values]]:
    """Row weights go first, so that the class stays last."""
    if isinstance(content, TableView):
        return [_from_view(column) for column in content.columns]
    weights = [(Attribute(weight_name(content.schema)), content.weights)] if content.is_weighted else []
    return [*weights, *content.held_items()]


def marked_rows(columns: list[tuple[Attribute, Values]]) -> Array:
    """Rows so empty that they would be read as blank, or as a note below the table. Their gaps are written as `?`."""
    known = np.zeros(len(columns[0][1]), np.int32)
    for is_coded in (True, False):
        alike = [values for attribute, values in columns if attribute.is_coded == is_coded]
        for some in column_blocks(alike, len(known)):
            checkpoint()
            block = np.array(list(map(dense, some)))
            known += (block >= 0 if is_coded else ~np.isnan(block)).sum(axis=0, dtype=np.int32)
    marked = known == 0
    marked[-1:] |= 2 * known[-1:] <= len(columns)
    return marked


def _from_view(column: Column) -> Pair:
    values = column.values
    if column.describe is None:
        is_array = isinstance(values, np.ndarray) and values.dtype.kind in "biuf"
        if is_array or all(value is None or isinstance(value, Real) for value in values):
            return Attribute(column.heading), np.asarray(values, np.float64)
    rows = places = np.arange(len(values))
    if column.keys_settle_text:
        _, rows, places = np.unique(values, return_index=True, return_inverse=True)
    labels: dict[str | None, int] = {None: -1}
    codes = np.empty(len(rows), np.int32)
    for place, row in enumerate(map(int, rows)):
        if not place % 4096:
            checkpoint()
        text = column.describe(row) if column.describe else _text(values[row])
        codes[place] = labels.setdefault(text, len(labels) - 1)
    return Attribute(column.heading, Kind.TEXT, tuple(label for label in labels if label is not None)), codes[places]


def _text(value: Any) -> str | None:
    if isinstance(value, Real):
        return None if np.isnan(float(value)) else exact_number(float(value))
    return None if value is None else str(value)
