"""Arrow's arrays with numpy's masks and Python's lists, and work on the bytes behind text."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from galaxy_gui.core.data.arrays import Array, Mask
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.runtime.parallel import blocks

_TEXTS_A_STEP = 20_000


def from_numpy(values: Array, known: Mask | None = None) -> pa.Array:
    """Flat, and null where a value is not `known`."""
    return pa.array(values.ravel(), mask=None if known is None or known.all() else ~known.ravel())


def as_numpy(values: pa.Array, missing: float = np.nan) -> Array:
    """Nulls become `missing`, or False among flags. Timestamps come as counts of their unit."""
    values = values.cast(pa.int64()) if pa.types.is_timestamp(values.type) else values
    if values.null_count and values.type == pa.bool_():
        values = values.fill_null(False)
    elif values.null_count and not math.isnan(missing):
        values = values.fill_null(missing)
    array: Array = values.to_numpy(zero_copy_only=False)
    return array


def is_filled(values: pa.Array) -> Mask:
    return as_numpy(values.is_valid()) if values.null_count else np.ones(len(values), bool)


def taken(values: pa.Array, positions: Array) -> pa.Array:
    return values.take(from_numpy(positions))


def from_texts(texts: Sequence[str], kind: pa.DataType | None = None) -> pa.Array:
    """`kind` is `string` unless it is given as `large_string`."""
    parts = [pa.array(texts[some], kind or pa.string()) for some in steps(len(texts))]
    return joined(parts or [pa.nulls(0, kind or pa.string())])


def as_list(texts: pa.Array) -> list[str]:
    listed: list[str] = []
    for some in steps(len(texts)):
        listed += texts[some].to_pylist()
    return listed


def steps(count: int) -> Iterator[slice]:
    """For going through many texts in Python. Between steps, Stop is heeded and other threads get their turn."""
    for some in blocks(count, _TEXTS_A_STEP):
        # Modules make short lists as they are imported, and a Stop there would fail another job's import too.
        if some.start:
            checkpoint()
        yield some


def joined(arrays: Sequence[pa.Array]) -> pa.Array:
    return arrays[0] if len(arrays) == 1 else pa.concat_arrays(arrays) if arrays else pa.nulls(0, pa.string())


def whole(values: pa.ChunkedArray) -> pa.Array:
    return joined(values.chunks or [pa.nulls(0, values.type)])


def columns_of(table: pa.Table) -> list[pa.Array]:
    batches = table.to_batches()
    return list(batches[0].columns if len(batches) == 1 else map(whole, table.columns))


def bytes_of(cells: pa.Array) -> tuple[Array, Array]:
    """The bytes of all the cells, and where each cell starts among them, with the end of the last."""
    _, offsets, content = cells.buffers()
    if not len(cells):
        return np.empty(0, np.uint8), np.zeros(1, np.int32)
    bounds = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    return np.frombuffer(content or b"", np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0] if bounds[0] else bounds


def from_bytes(content: Array | bytes, bounds: Array, known: Mask) -> pa.Array:
    validity = pa.py_buffer(np.packbits(known, bitorder="little"))
    buffers = [validity, pa.py_buffer(bounds.astype(np.int32, copy=False)), pa.py_buffer(content)]
    return pa.Array.from_buffers(pa.string(), len(known), buffers)


def without(cells: pa.Array, unwanted: Mask) -> pa.Array:
    """These cells become null. Their bytes stay behind them."""
    return from_bytes(*bytes_of(cells), is_filled(cells) & ~unwanted) if unwanted.any() else cells


def holds(cells: pa.Array, characters: str) -> bool:
    """Whether some cell may have one of these ASCII characters, by a quick look at the bytes."""
    content = bytes_of(cells)[0]
    return any((content == character).any() for character in characters.encode())


def swapped(cells: pa.Array, old: str, new: str) -> pa.Array:
    """One ASCII character for another, or for none, several times faster than `replace_substring`."""
    content, bounds = bytes_of(cells)
    is_old = content == ord(old)
    if new:
        return from_bytes(content + is_old * np.uint8((ord(new) - ord(old)) % 256), bounds, is_filled(cells))
    dropped = np.searchsorted(np.flatnonzero(is_old), bounds)
    return from_bytes(content.tobytes().translate(None, old.encode()), bounds - dropped, is_filled(cells))
