"""Splitting a run of sparse rows into cells, all at once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from galaxy_gui.core.arrays import Array
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.formats.arff.tokens import MISSING

_PAIR = r"[0-9]{1,9} [^\x00-\x20,%{}]+"
_LINES = rf"^(?:(?:\{{(?:{_PAIR}(?:, ?{_PAIR})*)?\}})?\r?\n)*$"
_ONE_PAIR_A_LINE = bytes.maketrans(b",}", b"\n\n")


@dataclass(frozen=True)
class SparseCells:
    """The cells of `length` rows, attribute by attribute. `counts` has how many each attribute has."""

    length: int
    tokens: pa.Array
    rows: Array
    counts: Array
    has_gaps: bool

    def parts(self) -> Iterator[tuple[int, slice]]:
        start = 0
        for index in np.flatnonzero(self.counts).tolist():
            checkpoint()
            yield index, slice(start, start := start + int(self.counts[index]))


def sparse_cells(lines: memoryview, width: int) -> SparseCells | None:
    """None unless each line is blank or as WEKA writes a sparse row, with no space or comma inside a value."""
    text = bytes(lines) + b"\n"
    if b" " not in text or not pc.match_substring_regex(pa.array([text]), _LINES)[0].as_py():
        return None
    text = text.replace(b", ", b",")
    table = csv.read_csv(
        pa.BufferReader(text.translate(_ONE_PAIR_A_LINE, b"{")),
        csv.ReadOptions(column_names=["position", "token"], use_threads=False, block_size=len(text) + 1),
        csv.ParseOptions(delimiter=" ", quote_char=False),
        csv.ConvertOptions(column_types={"position": pa.int32(), "token": pa.string()}),
    )
    positions, characters = table["position"].to_numpy(), np.frombuffer(text, np.uint8)
    # Each pair has one space, and each row one opening brace.
    openings = np.flatnonzero(characters == ord("{"))
    rows = np.searchsorted(openings, np.flatnonzero(characters == ord(" "))) - 1
    if positions.max() >= width or np.any((np.diff(positions) <= 0) & (np.diff(rows) == 0)):
        return None
    order = np.argsort(positions.astype(np.min_scalar_type(width)), kind="stable")
    tokens = table["token"].combine_chunks().take(order)
    return SparseCells(len(openings), tokens, rows[order], np.bincount(positions), MISSING.encode() in text)
