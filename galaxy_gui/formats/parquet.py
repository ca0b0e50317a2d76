"""Parquet, with what it lacks kept in the metadata of each column."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from galaxy_gui.core.arrays import Array
from galaxy_gui.core.cells import as_datetimes
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint, stage
from galaxy_gui.core.parallel import blocks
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
            table = _table(file)
        fields = list(map(cache(json.loads), ((field.metadata or {}).get(_KEY, b"null") for field in table.schema)))
        if fields and all(isinstance(details, dict) for details in fields):
            return _as_written(table, fields, request)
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


def _as_written(table: pa.Table, fields: list[dict[str, Any]], request: Request) -> Dataset:
    attributes, columns, weights = [], [], None
    names, arrays = table.column_names, table.columns
    for name, array, details, pair in zip(names, arrays, fields, typed_columns(names, arrays), strict=True):
        checkpoint()
        attribute, values = _coded(name, array, details) if "labels" in details else pair  # type: ignore[misc]
        if not details.get("weights"):
            attribute, values = as_expected(described(attribute, details), values, request)
            attributes.append(attribute)
            columns.append(values)
        elif np.all((values >= 0) & (values < np.inf)):
            weights = values
        else:
            raise ValueError("weights")
    return Dataset(with_roles(attributes, request, settled=True), columns, weights=weights)


def _coded(name: str, array: pa.ChunkedArray, details: dict[str, Any]) -> Pair:
    coded = arrow.whole(array.unify_dictionaries() if pa.types.is_dictionary(array.type) else array.dictionary_encode())
    column = Labels(
        arrow.as_list(coded.dictionary.cast(pa.string())), arrow.as_numpy(coded.indices.cast(pa.int32()), -1)
    )
    column.rename(column.labels, tuple(dict.fromkeys(map(str, details["labels"]))))
    kind = Kind.TEXT if details.get("kind") == Kind.TEXT else Kind.NOMINAL
    return Attribute(name, kind, tuple(column.labels)), column.codes


def write(data: Dataset, path: Path, options: WriteOptions) -> None:
    fields, arrays, details = [], [], cache(_details)
    for attribute, values in data.items():
        checkpoint()
        labels = attribute.labels if attribute.is_categorical else () if attribute.is_coded else None
        arrays.append(_array(attribute, values))
        fields.append(
            pa.field(
                attribute.name,
                arrays[-1].type,
                metadata=details(attribute.kind, attribute.role, attribute.scale, labels),
            )
        )
    if data.is_weighted:
        arrays.append(arrow.from_numpy(data.weights))
        fields.append(pa.field(weight_name(data.schema), pa.float64(), metadata={_KEY: json.dumps({"weights": True})}))
    table = pa.Table.from_arrays(arrays, schema=pa.schema(fields))
    repeating = [attribute.name for attribute, values in data.items() if _repeats(attribute, values)]
    with path.open("wb") as file, pq.ParquetWriter(file, table.schema, use_dictionary=repeating) as writer:
        for rows in blocks(len(data), max(_GROUP_CELLS // len(arrays), 1000)):
            checkpoint(rows.start / len(data))
            writer.write_table(table[rows])


def _details(kind: Kind, role: Role, scale: Scale | None, labels: tuple[str, ...] | None) -> dict[bytes, str]:
    return {
        _KEY: json.dumps({"kind": kind, "role": role, "scale": scale} | ({} if labels is None else {"labels": labels}))
    }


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
