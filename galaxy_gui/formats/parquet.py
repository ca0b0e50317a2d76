"""Parquet, with what it lacks kept in the metadata of each column."""

import json
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.cells import as_datetimes
from galaxy_gui.core.data.sparse import SparseColumn, sparse_form, values_in
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint, stage
from galaxy_gui.core.runtime.parallel import blocks
from galaxy_gui.core.schema import Attribute, Kind, Pair, Role, Scale
from galaxy_gui.formats import arrow, limits
from galaxy_gui.formats.as_typed import holds_integers
from galaxy_gui.formats.grid.labels import Labels
from galaxy_gui.formats.naming import described, weight_name, with_roles
from galaxy_gui.formats.settings import Request, WriteOptions
from galaxy_gui.formats.text import Buffer
from galaxy_gui.formats.typed import as_expected, read_arrow, typed_columns

_KEY = b"galaxy"
_BATCH_CELLS, _GROUP_CELLS = 8_000_000, 4_000_000
_SAMPLE = 2000


def read_parquet(content: Buffer, request: Request) -> Dataset:
    try:
        with pq.ParquetFile(pa.BufferReader(pa.py_buffer(content))) as file, stage(0, 0.7):
            fields = list(
                map(cache(json.loads), ((each.metadata or {}).get(_KEY, b"null") for each in file.schema_arrow))
            )
            if fields and all(isinstance(details, dict) for details in fields):
                return _as_written(file, fields, request)
            table = _table(file)
        index = (table.schema.pandas_metadata or {}).get("index_columns", ())
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, ValueError, TypeError, AttributeError) as error:
        raise FileError(tr("The Parquet file is damaged or cut short.")) from error
    names = ["id" if name.startswith("__index_level_") else name for name in table.column_names]
    identifiers = [position for position, name in enumerate(table.column_names) if name in index]
    with stage(0.7, 1):
        return read_arrow(names, table.columns, request, identifiers)


def _table(file: pq.ParquetFile) -> pa.Table:
    rows, width = file.metadata.num_rows, file.metadata.num_columns
    limits.check_shape(rows, width, cell_bytes=8)
    batches, size = [], 0
    for batch in file.iter_batches(max(_BATCH_CELLS // (width + 1), 100)):
        batches.append(batch)
        size += len(batch)
        checkpoint(size / max(rows, size, 1))
    return pa.Table.from_batches(batches) if batches else file.read()


def _as_written(file: pq.ParquetFile, fields: list[dict[str, Any]], request: Request) -> Dataset:
    """Columns are read a few at a time, so that sparse ones are never all spread out."""
    plain = sum("fill" not in details for details in fields)
    limits.check_shape(file.metadata.num_rows, plain, cell_bytes=8)
    limits.check_sparse_shape(len(fields), 0)
    attributes, columns, weights = [], [], None
    for (name, array, pair), details in zip(_each_column(file), fields, strict=True):
        attribute, values = _coded(name, array, details) if "labels" in details else pair  # type: ignore[misc]
        if not details.get("weights"):
            held = sparse_form(values, values.dtype.type(details["fill"]).item()) if "fill" in details else values
            attribute, held = as_expected(described(attribute, details), held, request)
            attributes.append(attribute)
            columns.append(held)
        elif np.all((values >= 0) & (values < np.inf)):
            weights = values
        else:
            raise ValueError("weights")
    return Dataset(with_roles(attributes, request, settled=True), columns, weights=weights)


def _each_column(file: pq.ParquetFile) -> Iterator[tuple[str, pa.ChunkedArray, Pair | None]]:
    names = file.schema_arrow.names
    for some in blocks(len(names), max(_BATCH_CELLS // max(file.metadata.num_rows, 1), 1)):
        checkpoint(some.start / len(names))
        table = file.read(names[some])
        yield from zip(table.column_names, table.columns, typed_columns(table.column_names, table.columns), strict=True)


def _coded(name: str, array: pa.ChunkedArray, details: dict[str, Any]) -> Pair:
    coded = arrow.whole(array.unify_dictionaries() if pa.types.is_dictionary(array.type) else array.dictionary_encode())
    column = Labels(
        arrow.as_list(coded.dictionary.cast(pa.string())), arrow.as_numpy(coded.indices.cast(pa.int32()), -1)
    )
    column.rename(column.labels, tuple(dict.fromkeys(map(str, details["labels"]))))
    kind = Kind.TEXT if details.get("kind") == Kind.TEXT else Kind.NOMINAL
    return Attribute(name, kind, tuple(column.labels)), column.codes


def write(data: Dataset, path: Path, options: WriteOptions) -> None:
    fields, parts, details, repeating = [], list[Callable[[slice], pa.Array]](), cache(_details), []
    for attribute, column in data.held_items():
        checkpoint()
        labels = attribute.labels if attribute.is_categorical else () if attribute.is_coded else None
        array, fill = _array(attribute, values_in(column)), None
        if isinstance(column, SparseColumn):
            parts.append(partial(_sparse_part, array, column))
            fill = column.fill
        else:
            parts.append(array.__getitem__)
        metadata = details(attribute.kind, attribute.role, attribute.scale, labels, fill)
        fields.append(pa.field(attribute.name, array.type, metadata=metadata))
        repeating += [attribute.name] * (fill is not None or _repeats(attribute, values_in(column)))
    if data.is_weighted:
        parts.append(arrow.from_numpy(data.weights).__getitem__)
        fields.append(pa.field(weight_name(data.schema), pa.float64(), metadata={_KEY: json.dumps({"weights": True})}))
    schema = pa.schema(fields)
    with path.open("wb") as file, pq.ParquetWriter(file, schema, use_dictionary=repeating) as writer:
        for rows in blocks(len(data), max(_GROUP_CELLS // len(parts), 1000)):
            checkpoint(rows.start / len(data))
            writer.write_table(pa.Table.from_arrays([part(rows) for part in parts], schema=schema))


def _sparse_part(each_value: pa.Array, column: SparseColumn, rows: slice) -> pa.Array:
    return each_value.take(column.with_values(np.arange(len(each_value)))[rows])


def _details(
    kind: Kind, role: Role, scale: Scale | None, labels: tuple[str, ...] | None, fill: float | None
) -> dict[bytes, str]:
    """`fill` is that of a sparse column."""
    details = {"kind": kind, "role": role, "scale": scale} | ({} if labels is None else {"labels": labels})
    return {_KEY: json.dumps(details if fill is None else details | {"fill": fill})}


def _repeats(attribute: Attribute, values: Array) -> bool:
    """Listing a column's values takes most of the time of writing it, and saves space only if they come again."""
    if attribute.is_coded or len(values) < _SAMPLE:
        return attribute.is_categorical
    some = values[:: len(values) // _SAMPLE]
    known = some[~np.isnan(some)]
    return len(np.unique(known)) < 0.995 * len(known)


def _array(attribute: Attribute, values: Array) -> pa.Array:
    if attribute.is_coded:
        codes, labels = arrow.from_numpy(values, values >= 0), arrow.from_texts(attribute.labels)
        if attribute.kind is Kind.TEXT:
            return labels.take(codes)
        return pa.DictionaryArray.from_arrays(codes, labels, ordered=attribute.kind is Kind.ORDINAL)
    # A date that a timestamp would round is written as seconds.
    is_date = attribute.kind is Kind.DATE and not np.any(np.abs(values) > 1e12)
    if is_date and np.array_equal(np.round(values * 1e6) / 1e6, values, equal_nan=True):
        return arrow.from_numpy(as_datetimes(values), ~np.isnan(values))
    numbers = arrow.from_numpy(values, ~np.isnan(values))
    return numbers.cast(pa.int64()) if holds_integers(attribute, values) else numbers
