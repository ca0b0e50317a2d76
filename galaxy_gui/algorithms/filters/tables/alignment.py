"""A second table's column in the terms of the first one's. Each file was read by itself, so they may differ."""

import numpy as np

from galaxy_gui.algorithms.filters.common.labels import as_numbers
from galaxy_gui.core.data.arrays import Array, Floats, Rows, numbered
from galaxy_gui.core.data.cells import as_datetimes
from galaxy_gui.core.data.keys import key_numbers, values_at
from galaxy_gui.core.data.spelling import label_positions
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.parallel import blocks
from galaxy_gui.core.schema import Attribute, Kind, Pair

_DAY, _TEXTS_A_TURN = 86400, 50_000
# From here on, a float cannot tell whole numbers apart.
_EXACT = 2**53


def check_kinds(own: Attribute, other: Attribute) -> None:
    if {own.kind, other.kind} == {Kind.NUMERIC, Kind.DATE}:
        raise DataError(tr("“{name}” holds dates in one data set and numbers in the other.", name=own.name))


def in_date_order_of(own: Attribute, other: Attribute, dates: Array) -> Array:
    """If the other file left open whether 01/02 is in February, it means what the first one does."""
    if {own.day_first, other.day_first} != {True, False} or other.kind is not Kind.DATE:
        return dates
    known = np.nan_to_num(dates)
    days, months, years = (as_datetimes(known).astype(f"datetime64[{unit}]") for unit in "DMY")
    day, month = (days - months).astype(int), (months - years).astype(int)
    if (day >= 12).any():
        return dates
    swapped = (years.astype(months.dtype) + day).astype(days.dtype) + month
    shifted: Floats = dates + (swapped - days).astype(int) * _DAY
    return shifted


def shared_keys(data: Dataset, table: Dataset, on: tuple[str, ...], to: tuple[str, ...]) -> tuple[Rows, Rows, int]:
    """A number for each row of the data and of the table, equal where their keys are, and how many there are.

    A missing key gets -1, and so matches none.
    """
    pairs = zip(on, to, strict=True)
    columns = [_one_scale((data.schema[a], data.column(a)), (table.schema[b], table.column(b))) for a, b in pairs]
    numbers, count = key_numbers(columns)
    return numbers[: len(data)], numbers[len(data) :], count


def _one_scale(first: Pair, second: Pair) -> Array:
    """Both columns, end to end. A key that the other column cannot hold may come out missing."""
    (own, values), (other, others) = first, second
    if own.is_coded and other.is_coded:
        if own.kind is other.kind is Kind.TEXT:
            # In identifiers, case and leading zeros may matter.
            return np.concatenate([_exact_positions(own.labels, other.labels)[values], others])
        return np.concatenate([np.array([*label_positions(own.labels, other.labels), -1])[values], others])
    kind = other.kind if own.is_coded else own.kind
    return numbered(np.concatenate([_as(kind, own, values), _as(kind, other, in_date_order_of(own, other, others))]))[1]


def _exact_positions(labels: tuple[str, ...], among: tuple[str, ...]) -> Array:
    """As `codes_among`, for a million texts: Arrow is quicker than a dict, and lets the window's thread run."""
    import pyarrow as pa
    import pyarrow.compute as pc

    own, others = (
        pa.chunked_array([texts[some] for some in blocks(len(texts), _TEXTS_A_TURN)], pa.large_string())
        for texts in (labels, among)
    )
    return np.append(pc.index_in(own, others).fill_null(-1).to_numpy(), -1)


def _as(kind: Kind, attribute: Attribute, column: Array) -> Floats:
    if not attribute.is_coded:
        return column
    try:
        numbers = as_numbers(attribute.labels, kind)
    except DataError:
        numbers = np.full(len(attribute.labels), np.nan)
    return values_at(np.where(abs(numbers) < _EXACT, numbers, np.nan), column)
