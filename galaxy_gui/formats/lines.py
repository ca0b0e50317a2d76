"""Writing columns as lines of text, for ARFF and CSV."""

import gzip
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galaxy_gui.core.arrays import Array, Floats
from galaxy_gui.core.cells import as_datetimes
from galaxy_gui.core.jobs import checkpoint, stage
from galaxy_gui.core.parallel import WORKERS, blocks, parallel_map
from galaxy_gui.core.schema import Attribute, Kind

# Gives the cells of these rows as text, with nulls where they are missing.
Texts = Callable[[slice], pa.Array]
_BLOCK_CELLS = 250_000


def label_texts(labels: Iterable[str], codes: Array) -> Texts:
    known = pa.array(labels, pa.large_string())
    return lambda rows: known.take(pa.array(codes[rows], mask=codes[rows] < 0)).cast(pa.string())


def number_texts(values: Floats, decimal: str = ".") -> Texts:
    """The shortest text that reads back as the same number."""

    def texts(rows: slice) -> pa.Array:
        written = pa.array(values[rows], from_pandas=True).cast(pa.string())
        if np.isinf(values[rows]).any():
            written = pc.replace_substring(written, "inf", "Infinity")
        return written if decimal == "." else pc.replace_substring(written, ".", decimal)

    return texts


def date_unit(seconds: Floats) -> str:
    """The coarsest of days, seconds, milliseconds and microseconds that loses nothing."""
    micros = np.round(seconds[np.isfinite(seconds)] * 1e6)
    return next((unit for unit, size in (("D", 864e8), ("s", 1e6), ("ms", 1e3)) if not (micros % size).any()), "us")


def date_texts(seconds: Floats, between: str) -> Texts:
    unit = date_unit(seconds)

    def texts(rows: slice) -> pa.Array:
        dates = pa.array(as_datetimes(seconds[rows]).astype(f"datetime64[{unit}]"), from_pandas=True)
        return pc.replace_substring(dates.cast(pa.string()), " ", between)

    return texts


def column_texts(attribute: Attribute, values: Array, decimal: str = ".") -> Texts:
    if attribute.is_coded:
        return label_texts(attribute.labels, values)
    return date_texts(values, " ") if attribute.kind is Kind.DATE else number_texts(values, decimal)


def write_lines(
    path: Path, head: str, columns: Sequence[Texts], length: int, separator: str, missing: str, ending: str = "\n"
) -> None:
    def lines(rows: slice) -> pa.Buffer:
        cells = []
        for column in columns:
            checkpoint()
            cells.append(column(rows))
        joined = pc.binary_join_element_wise(*cells, separator, null_handling="replace", null_replacement=missing)
        return pc.binary_join(pa.ListArray.from_arrays([0, len(joined)], joined), ending)[0].as_buffer()

    parts = blocks(length if columns else 0, max(_BLOCK_CELLS // (len(columns) + 1), 1000))
    with path.open("wb") as raw:
        # With no name or time in its header, the same data gives the same archive.
        file = gzip.GzipFile("", "wb", 6, raw, mtime=0) if path.suffix.lower() == ".gz" else raw
        with file:
            file.write(head.encode())
            for batch in blocks(len(parts), WORKERS):
                with stage(batch.start / len(parts), batch.stop / len(parts)):
                    for written in parallel_map(lines, parts[batch]):
                        file.write(written)
                        file.write(ending.encode())
