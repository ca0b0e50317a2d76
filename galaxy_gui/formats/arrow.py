"""Arrow's arrays to and from numpy's and Python's, and work on the bytes behind text.

They go by their buffers because pyarrow's own conversions (`array`, `scalar`, `to_numpy`, and a plain value given to
any function) import pandas, which takes longer than all the rest of opening a small file.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from galaxy_gui.core.arrays import Array, Mask
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.parallel import blocks

_TEXTS_A_STEP = 20_000
_DTYPES = {pa.float64(): np.float64, pa.int32(): np.int32}
_DTYPES |= dict.fromkeys((pa.int64(), pa.timestamp("ms"), pa.timestamp("us")), np.int64)


def from_numpy(values: Array, known: Mask | None = None) -> pa.Array:
    content = _bits(values) if values.dtype == bool else pa.py_buffer(np.ascontiguousarray(values).view(np.uint8))
    validity = None if known is None or known.all() else _bits(known)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), values.size, [validity, content])


def as_numpy(values: pa.Array, missing: float = np.nan) -> Array:
    """It shares their memory if there are no nulls, which become `missing`."""
    if values.type == pa.bool_():
        flags = _flags(values, 1)
        return flags & is_filled(values) if values.null_count else flags
    array: Array = np.frombuffer(values.buffers()[1] or b"", _DTYPES[values.type], values.offset + len(values))
    return np.where(is_filled(values), array[values.offset :], missing) if values.null_count else array[values.offset :]


def is_filled(values: pa.Array) -> Mask:
    return _flags(values, 0) if values.null_count else np.ones(len(values), bool)


def _bits(flags: Mask) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def _flags(values: pa.Array, buffer: int) -> Mask:
    skipped, first = divmod(values.offset, 8)
    packed = np.frombuffer(values.buffers()[buffer] or b"", np.uint8)[skipped : skipped + len(values) // 8 + 2]
    return np.unpackbits(packed, count=first + len(values), bitorder="little")[first:].view(bool)


def taken(values: pa.Array, positions: Array) -> pa.Array:
    return values.take(from_numpy(positions))


def from_texts(texts: Sequence[str], kind: pa.DataType | None = None) -> pa.Array:
    """`kind` is `string` unless it is given as `large_string`."""
    if len(texts) > _TEXTS_A_STEP:
        return joined([from_texts(texts[some], kind) for some in steps(len(texts))])
    content = "".join(texts)
    offsets = np.zeros(len(texts) + 1, np.int64)
    sizes = map(len, texts if content.isascii() else map(str.encode, texts))
    np.cumsum(np.fromiter(sizes, np.int64, len(texts)), out=offsets[1:])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(content.encode())]
    return pa.Array.from_buffers(pa.large_string(), len(texts), buffers).cast(kind or pa.string())


def text_scalar(text: str) -> pa.Scalar:
    return from_texts([text])[0]


def as_list(texts: pa.Array) -> list[str]:
    listed: list[str] = []
    for some in steps(len(texts)):
        listed += texts[some].to_pylist()
    return listed


def steps(count: int) -> Iterator[slice]:
    """For going through many texts in Python. Between steps, Stop is heeded and other threads get their turn."""
    for some in blocks(count, _TEXTS_A_STEP):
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
    buffers = [_bits(known), pa.py_buffer(bounds.astype(np.int32, copy=False)), pa.py_buffer(content)]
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
