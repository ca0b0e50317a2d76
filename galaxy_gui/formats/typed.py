"""Columns that come with types of their own: a DataFrame's, a Parquet file's or an ARFF file's."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pyarrow as pa

from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.sparse import Values, dense
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.runtime.parallel import blocks, each_column, parallel_map
from galaxy_gui.core.schema import Attribute, Kind, Pair, Role
from galaxy_gui.formats import arrow, limits
from galaxy_gui.formats.grid.cells import Grid, Slab, tidied
from galaxy_gui.formats.grid.columns import Column
from galaxy_gui.formats.grid.doubts import doubt_missing_codes
from galaxy_gui.formats.grid.kinds import read_columns
from galaxy_gui.formats.grid.remarks import remark_on_zones
from galaxy_gui.formats.grid.roles import with_guessed_roles
from galaxy_gui.formats.lines import LabelSpelling, Spelling, date_texts, date_unit, number_texts
from galaxy_gui.formats.naming import unique_names
from galaxy_gui.formats.settings import Request

if TYPE_CHECKING:
    import pandas as pd

Held = TypeVar("Held", bound=Values)
_BLOCK_CELLS = 250_000
_FLOAT = pa.float64()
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
    given = (*levels, *(series for _, series in frame.items()))
    # Among text, the number 1.234 must not be taken for thousands.
    pointed = {at for at, values in enumerate(given) if values.dtype == object and any(map(_is_fraction, values))}
    return read_arrow(names, list(map(_from_pandas, given)), request, range(len(levels)), pointed)


def _is_fraction(value: object) -> bool:
    return isinstance(value, float | np.floating | Decimal) and float(value) % 1 > 0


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
    names: Sequence[str],
    arrays: Sequence[pa.ChunkedArray],
    request: Request,
    identifiers: Sequence[int] = (),
    pointed: Collection[int] = (),
) -> Dataset:
    """Text goes by the rules of a text file. Other columns keep their types.

    `pointed` has the positions of text that was made from numbers, and so has a decimal point.
    """
    names = unique_names(names, request)
    if not names:
        raise FileError(tr("It has no columns."))
    columns, texts = dict[str, Column](), dict[str, pa.ChunkedArray]()
    for name, array, pair in zip(names, arrays, typed_columns(names, arrays), strict=True):
        if pair is None:
            texts[name] = array
        else:
            columns[name] = Column(*as_expected(*pair, request), is_guessed=request.expected(name) is None)

    def cells(rows: slice) -> pa.Array:
        return tidied(arrow.joined([_as_text(chunk) for array in texts.values() for chunk in array[rows].chunks]))

    if texts:
        grid = _grid(cells, len(arrays[0]), len(texts))
        stated = {names[position] for position in pointed}
        grid = replace(grid, decimals={at: "." for at, name in enumerate(texts) if name in stated})
        columns |= zip(texts, read_columns(grid, list(texts), request), strict=True)
    doubt_missing_codes([column for name, column in columns.items() if name not in texts], request)
    zones = (getattr(array.type, "tz", None) for array in arrays)
    remark_on_zones([name for name, zone in zip(names, zones, strict=True) if zone not in (None, "UTC")], request)
    for name in (names[position] for position in identifiers):
        columns[name].attribute = replace(columns[name].attribute, role=Role.IDENTIFIER)
    return with_guessed_roles([columns[name] for name in names], request)


def typed_columns(names: Sequence[str], arrays: Sequence[pa.ChunkedArray]) -> list[Pair | None]:
    """None for a column that is best read as text."""
    pairs = list(zip(names, arrays, strict=True))
    return each_column(lambda pair: _typed_column(*pair), pairs, len(arrays[0]) if arrays else 0)


def _typed_column(name: str, array: pa.ChunkedArray) -> Pair | None:
    kind = array.type
    if pa.types.is_floating(kind):
        return Attribute(name), _floats(array)
    if pa.types.is_integer(kind):
        values = _floats(array)
        return None if np.any(np.abs(values) >= 2**53) else (Attribute(name), values)
    if pa.types.is_decimal(kind):
        # By way of text, each becomes the nearest float. Whole ones that are too long for that are codes.
        values = _floats(array.cast(pa.string()))
        return None if kind.scale <= 0 and np.any(np.abs(values) >= 2**53) else (Attribute(name), values)
    if pa.types.is_dictionary(kind):
        whole = arrow.whole(array.unify_dictionaries())
        labels = tuple(arrow.as_list(tidied(_as_text(whole.dictionary))))
        if len(set(labels) - {None}) < len(labels):
            return None
        attribute = Attribute(name, Kind.ORDINAL if kind.ordered else Kind.NOMINAL, labels)
        return attribute, arrow.as_numpy(whole.indices.cast(pa.int32()), -1)
    if pa.types.is_boolean(kind):
        return Attribute(name, Kind.NOMINAL, ("False", "True")), arrow.as_numpy(arrow.whole(array.cast(pa.int32())), -1)
    if pa.types.is_date(kind):
        array = array.cast(pa.timestamp("ms"))
    if pa.types.is_timestamp(array.type) or pa.types.is_duration(kind):
        seconds = _floats(array.cast(pa.int64())) / _PER_SECOND[array.type.unit]
        return Attribute(name, Kind.NUMERIC if pa.types.is_duration(kind) else Kind.DATE), seconds
    return None


def _floats(array: pa.ChunkedArray) -> Floats:
    chunks = (array if array.type == _FLOAT else array.cast(_FLOAT, safe=False)).chunks
    return (
        arrow.as_numpy(chunks[0]) if len(chunks) == 1 else np.concatenate([np.empty(0), *map(arrow.as_numpy, chunks)])
    )


def as_expected(attribute: Attribute, held: Held, request: Request) -> tuple[Attribute, Held | Array]:
    """The column in the type that the caller asked for. It gets there as text, by the rules of a text file."""
    request.keep_original(attribute.name, (attribute, held))
    expected = request.expected(attribute.name)
    if expected is None or (expected.kind is attribute.kind and expected.labels in ((), attribute.labels)):
        return attribute, held
    if expected.is_coded and attribute.is_coded and not expected.labels:
        return replace(attribute, kind=expected.kind), held
    values = dense(held)
    spelling: Spelling = LabelSpelling([attribute.labels]) if attribute.is_coded else number_texts
    if attribute.kind is Kind.DATE:
        spelling = partial(date_texts, unit=date_unit(values))
    grid = _grid(lambda rows: spelling(values[np.newaxis, rows]), len(values), 1)
    (column,) = read_columns(
        grid if attribute.is_coded else replace(grid, decimals={0: "."}), [attribute.name], request
    )
    return replace(column.attribute, role=attribute.role), column.values


def _grid(cells: Callable[[slice], pa.Array], length: int, width: int) -> Grid:
    spans = blocks(length, max(_BLOCK_CELLS // width, 500))
    slabs = parallel_map(lambda rows: Slab(cells(rows), rows.stop - rows.start), spans)
    return Grid(slabs, width, np.arange(1, length + 1))


def _as_text(values: pa.Array) -> pa.Array:
    try:
        return values.cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        # Lists, records and raw bytes.
        return arrow.from_texts(["" if value is None else str(value) for value in values.to_pylist()])
