"""Columns as pandas sees them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.cells import as_datetimes
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.schema import Attribute, Kind


def to_frame(pairs: Iterable[tuple[Attribute, Array]]) -> pd.DataFrame:
    listed = list(pairs)
    memory.require(sum(column.nbytes for _, column in listed))
    return pd.DataFrame({attribute.name: _values(attribute, column) for attribute, column in listed})


def _values(attribute: Attribute, column: Array) -> Any:
    if attribute.is_categorical:
        labels = pd.Index(attribute.labels, dtype="str")
        return pd.Categorical.from_codes(column, labels, ordered=attribute.kind is Kind.ORDINAL)
    if attribute.kind is Kind.TEXT:
        return np.array([*attribute.labels, None], dtype=object)[column]
    return as_datetimes(column) if attribute.kind is Kind.DATE else column
