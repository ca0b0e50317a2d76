"""Writing columns as lines of text, for ARFF and CSV. Columns that are alike go together."""

import gzip
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galaxy_gui.core.data.arrays import Array, Floats, Mask
from galaxy_gui.core.data.cells import MISSING_TEXT, as_datetimes
from galaxy_gui.core.data.sparse import Values
from galaxy_gui.core.jobs import checkpoint, stage
from galaxy_gui.core.runtime.parallel import WORKERS, blocks, parallel_map
from galaxy_gui.formats import arrow

# Gives values, with a line for each column, as text: column after column, and null where they are missing.
Spelling = Callable[[Array], pa.Array]
_BLOCK_CELLS = 100_000


class LabelSpelling:
    """One for all the coded columns of a table, given their labels in order."""

    def __init__(self, labels: Iterable[Sequence[str]], spelled: Callable[[str], str] = str) -> None:
        listed = list(labels)
        self._firsts = np.cumsum([0, *map(len, listed)])[:-1, np.newaxis]
        texts = list(chain.from_iterable(listed))
        parts = [arrow.from_texts([*map(spelled, texts[some])], pa.large_string()) for some in arrow.steps(len(texts))]
        self._texts = arrow.joined(parts)

    def __call__(self, codes: Array) -> pa.Array:
        return self._texts.take(arrow.from_numpy(codes + self._firsts, codes >= 0)).cast(pa.string())


def number_texts(values: Floats, decimal: str = ".") -> pa.Array:
    """The shortest text that reads back as the same number. Whole numbers are written out, as codes need."""
    values = values.ravel() + 0.0
    is_whole = (values == np.trunc(values)) & (np.abs(values) < 2**53)
    if 10 * np.count_nonzero(is_whole) < len(values):
        # Integers are spelled faster, but a few do not repay the merging. Only long ones would get an exponent.
        is_whole &= np.abs(values) >= 1e9
    rest = arrow.from_numpy(values, ~is_whole & ~np.isnan(values)).cast(pa.string())
    if np.isinf(values).any():
        rest = pc.replace_substring(rest, "inf", "Infinity")
    rest = rest if decimal == "." else arrow.swapped(rest, ".", decimal)
    if not is_whole.any():
        return rest
    return pc.coalesce(
        arrow.from_numpy(np.where(is_whole, values, 0).astype(np.int64), is_whole).cast(pa.string()), rest
    )


def date_unit(seconds: Floats) -> str:
    """The coarsest of days, seconds, milliseconds and microseconds that loses nothing."""
    micros = np.round(seconds[np.isfinite(seconds)] * 1e6)
    return next((unit for unit, size in (("D", 864e8), ("s", 1e6), ("ms", 1e3)) if not (micros % size).any()), "us")


def date_texts(seconds: Floats, unit: str, between: str = " ") -> pa.Array:
    moments = as_datetimes(seconds)
    exact = arrow.from_numpy(moments, ~np.isnat(moments))
    rounded = exact.cast(pa.date32() if unit == "D" else pa.timestamp(unit), safe=False)
    return arrow.swapped(rounded.cast(pa.string()), " ", between)


def wrapped(before: str, cells: pa.Array, after: str) -> pa.Array:
    return pc.binary_join_element_wise(before, cells, after, "")


def lines(
    columns: Sequence[tuple[Values, Spelling]],
    separator: str,
    missing: str,
    ending: str = "\n",
    marked: Mask | None = None,
) -> Iterator[pa.Buffer | bytes]:
    """The text, piece by piece. Columns with the same spelling object are spelled in one call.

    In the `marked` rows, what is missing is written as `?`.
    """
    alike, length = defaultdict(list), len(columns[0][0])
    for position, (_, spelling) in enumerate(columns):
        alike[spelling].append(position)
    order, gaps = np.argsort(list(chain.from_iterable(alike.values()))), arrow.from_texts([missing, MISSING_TEXT])

    def text(rows: slice) -> pa.Buffer:
        parts, height = [], rows.stop - rows.start
        for spelling, positions in alike.items():
            checkpoint()
            parts.append(spelling(np.array([columns[position][0][rows] for position in positions])))
        cells, places = arrow.joined([*parts, gaps]), np.add.outer(np.arange(height), order * height)
        if cells.null_count:
            gap = places.size + (0 if marked is None else marked[rows, np.newaxis])
            places = np.where(arrow.is_filled(cells).take(places), places, gap)
        return _joined(_joined(arrow.taken(cells, places), len(columns), separator), height, ending)[0].as_buffer()

    parts = blocks(length, max(_BLOCK_CELLS // len(columns), 50))
    for batch in blocks(len(parts), 4 * WORKERS):
        with stage(batch.start / len(parts), batch.stop / len(parts)):
            pieces = parallel_map(text, parts[batch])
        for piece in pieces:
            checkpoint()
            yield from (piece, ending.encode())


def _joined(texts: pa.Array, count: int, between: str) -> pa.Array:
    """Every `count` of them as one."""
    starts = arrow.from_numpy(np.arange(0, len(texts) + 1, count, dtype=np.int32))
    return pc.binary_join(pa.ListArray.from_arrays(starts, texts), between)


def write_text(path: Path, head: str, pieces: Iterable[pa.Buffer | bytes]) -> None:
    with path.open("wb") as raw:
        # With no name or time in its header, the same data gives the same archive.
        file = gzip.GzipFile("", "wb", 6, raw, mtime=0) if path.suffix.lower() == ".gz" else raw
        with file:
            file.write(head.encode())
            file.writelines(pieces)
