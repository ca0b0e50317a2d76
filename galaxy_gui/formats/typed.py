"""Columns that come with types of their own: a DataFrame's, a Parquet file's or an ARFF file's."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galaxy_gui.core.arrays import Array
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.parallel import blocks
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.formats import limits
from galaxy_gui.formats.grid.cells import Grid, as_list, as_numpy, tidied
from galaxy_gui.formats.grid.columns import Column, read_columns
from galaxy_gui.formats.grid.remarks import remark_on
from galaxy_gui.formats.grid.roles import with_guessed_roles
from galaxy_gui.formats.lines import column_texts
from galaxy_gui.formats.naming import unique_names
from galaxy_gui.formats.settings import Request

if TYPE_CHECKING:
    import pandas as pd

_BLOCK_ROWS = 50_000
_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


def read_frame(frame: Any, request: Request) -> Dataset:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise FileError(tr("Data comes from a path or a DataFrame, not from {kind}.", kind=type(frame).__name__))
    limits.check_shape(*frame.shape)
    index = frame.index
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    levels = [level for level in levels if level.name is not None or not pd.api.types.is_integer_dtype(level)]
    levels = levels if len(frame) else []
    names = ["id" if level.name is None else str(level.name) for level in levels]
    names += [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    columns = [_from_pandas(values) for values in (*levels, *(series for _, series in frame.items()))]
    return read_arrow(names, columns, request, identifiers=range(len(levels)))


def _from_pandas(values: "pd.Series | pd.Index") -> pa.ChunkedArray:
    checkpoint()
    if values.dtype == np.float64:
        # Arrow would share the memory, and the caller may go on to change it.
        values = values.copy()
    try:
        array = pa.array(values, from_pandas=True)
        if not isinstance(getattr(array.type, "value_type", array.type), pa.ExtensionType):
            return pa.chunked_array([array]) if isinstance(array, pa.Array) else array
    except (pa.ArrowException, OverflowError, UnicodeError):
        pass
    gaps = np.asarray(values.isna())
    texts = [None if gap else str(value).encode(errors="replace") for value, gap in zip(values, gaps, strict=True)]
    return pa.chunked_array([texts], pa.string())


def read_arrow(
    names: Sequence[str], arrays: Sequence[pa.ChunkedArray], request: Request, identifiers: Sequence[int] = ()
) -> Dataset:
    """Text goes by the rules of a text file. Other columns keep their types."""
    names = unique_names(names, request)
    columns: dict[str, Column] = {}
    texts = {}
    for name, array in zip(names, arrays, strict=True):
        checkpoint()
        if (pair := typed_column(name, array)) is None:
            texts[name] = pa.chunked_array(map(_as_text, _in_blocks(array)), pa.string())
        else:
            columns[name] = Column(*pair, is_guessed=request.expected(name) is None)
    if not columns and not texts:
        raise FileError(tr("It has no columns."))
    for column in columns.values():
        column.attribute, column.values = as_expected(column.attribute, column.values, request)
    columns |= {column.name: column for column in _from_texts(texts, {}, request)}
    for name in (names[position] for position in identifiers):
        columns[name].attribute = replace(columns[name].attribute, role=Role.IDENTIFIER)
    return with_guessed_roles([columns[name] for name in names], request)


def typed_column(name: str, array: pa.ChunkedArray) -> tuple[Attribute, Array] | None:
    """None for a column that is best read as text."""
    kind = array.type
    if pa.types.is_dictionary(kind):
        whole = array.unify_dictionaries().combine_chunks()
        labels = tuple(as_list(_as_text(whole.dictionary)))
        if len(set(labels) - {None}) < len(labels):
            return None
        attribute = Attribute(name, Kind.ORDINAL if kind.ordered else Kind.NOMINAL, labels)
        return attribute, as_numpy(whole.indices.cast(pa.int32()).fill_null(-1))
    if pa.types.is_boolean(kind):
        return Attribute(name, Kind.NOMINAL, ("False", "True")), as_numpy(array.cast(pa.int32()).fill_null(-1))
    if pa.types.is_date(kind):
        array = array.cast(pa.timestamp("ms"))
    if pa.types.is_timestamp(array.type) or pa.types.is_duration(kind):
        seconds = as_numpy(array.cast(pa.int64()).cast(pa.float64(), safe=False)) / _PER_SECOND[array.type.unit]
        return Attribute(name, Kind.NUMERIC if pa.types.is_duration(kind) else Kind.DATE), seconds
    if pa.types.is_integer(kind) and max(abs(end or 0) for end in pc.min_max(array).as_py().values()) > 2**53:
        return None
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return Attribute(name), as_numpy(array.cast(pa.float64()))
    return None


def as_expected(attribute: Attribute, values: Array, request: Request) -> tuple[Attribute, Array]:
    """The column in the type that the caller asked for. It gets there as text, by the rules of a text file."""
    expected = request.expected(attribute.name)
    if expected is None or (expected.kind is attribute.kind and expected.labels in ((), attribute.labels)):
        return attribute, values
    texts = column_texts(attribute, values)
    cells = pa.chunked_array([texts(rows) for rows in blocks(len(values), _BLOCK_ROWS)], pa.string())
    if expected.is_coded and attribute.is_coded and not expected.labels:
        return replace(attribute, kind=expected.kind), values
    (column,) = _from_texts({attribute.name: cells}, {} if attribute.is_coded else {0: "."}, request)
    return replace(column.attribute, role=attribute.role), column.values


def _from_texts(texts: dict[str, pa.ChunkedArray], decimals: dict[int, str], request: Request) -> list[Column]:
    lines = np.arange(1, max(map(len, texts.values()), default=0) + 1)
    columns = read_columns(Grid(list(texts.values()), lines, decimals=decimals), list(texts), request)
    remark_on(columns, lines, request)
    return columns


def _as_text(values: pa.Array) -> pa.Array:
    checkpoint()
    try:
        return tidied(values.cast(pa.string()))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        # Lists, records and raw bytes.
        return pa.array([None if value is None else str(value) for value in values.to_pylist()], pa.string())


def _in_blocks(array: pa.ChunkedArray) -> list[pa.Array]:
    return [chunk[rows] for chunk in array.chunks for rows in blocks(len(chunk), _BLOCK_ROWS)]
