"""Splitting a run of plain rows, dense or sparse, into cells all at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
from pyarrow import csv

from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.formats import arrow
from galaxy_gui.formats.arff.tokens import MISSING

_PAIR = r"[0-9]{1,9} [^\x00-\x20,%{}]+"
_LINES = rf"^(?:(?:\{{(?:{_PAIR}(?:, ?{_PAIR})*)?\}})?\r?\n)*$"
_MARK = "\x1f"
_ONE_PAIR_A_LINE = bytes.maketrans(b",}", b"\n\n")


@dataclass(frozen=True)
class Cells:
    """The cells of `length` rows, by the positions of their attributes. Sparse ones come with their `rows`.

    `others` has the distinct tokens of each attribute that holds no numbers, and each cell's place among them.
    """

    length: int
    numbers: dict[int, Floats]
    others: dict[int, tuple[list[str], Array]]
    rows: dict[int, Array] | None = None


def plain_cells(lines: memoryview, width: int, numeric: list[int]) -> Cells | None:
    """None unless each line is blank or has one value between each two commas."""
    kinds = [pa.dictionary(pa.int32(), pa.string())] * width
    for position in numeric:
        kinds[position] = pa.float64()
    if (columns := next(filter(None, (_columns(text, kinds, mark) for text, mark in _partings(lines))), None)) is None:
        return None
    length, others = len(columns[0]), sorted(set(range(width)).difference(numeric))
    numbers = arrow.as_numpy(arrow.joined([columns[position] for position in numeric])) if numeric else np.empty(0)
    by_position = dict(zip(numeric, numbers.reshape(len(numeric), length), strict=True))
    return Cells(length, by_position, {position: _coded(columns[position]) for position in others})


def _partings(lines: memoryview) -> Iterator[tuple[memoryview, str]]:
    """The lines with their separator: the comma, or else a mark in the place of each comma outside quotes.

    A wrong guess at the quotes does no harm, as it leaves a cell that is not one value, and the caller checks for that.
    """
    yield lines, ","
    content = np.frombuffer(lines, np.uint8)
    for quote in b"'\"":
        if len(quotes := np.flatnonzero((content == quote) & (np.roll(content, 1) != ord("\\")))):
            commas, marked = np.flatnonzero(content == ord(",")), content.copy()
            marked[commas[np.searchsorted(quotes, commas) % 2 == 0]] = ord(_MARK)
            yield marked.data, _MARK


def sparse_cells(lines: memoryview, width: int, numeric: list[int]) -> Cells | None:
    """None unless each line is blank or as WEKA writes a sparse row, with no space or comma inside a value."""
    import pyarrow.compute as pc

    text = bytes(lines) + b"\n"
    whole = arrow.from_bytes(text, np.array([0, len(text)]), np.ones(1, bool))
    if b" " not in text or not pc.match_substring_regex(whole, _LINES)[0].as_py():
        return None
    text = text.replace(b", ", b",")
    if (columns := _columns(text.translate(_ONE_PAIR_A_LINE, b"{"), [pa.int32(), pa.string()], " ")) is None:
        return None
    positions, characters = arrow.as_numpy(columns[0]), np.frombuffer(text, np.uint8)
    # Each pair has one space, and each row one opening brace.
    openings = np.flatnonzero(characters == ord("{"))
    rows = np.searchsorted(openings, np.flatnonzero(characters == ord(" "))) - 1
    if positions.max() >= width or np.any((np.diff(positions) <= 0) & (np.diff(rows) == 0)):
        return None
    order = np.argsort(positions.astype(np.min_scalar_type(width)), kind="stable")
    tokens, rows, counts = arrow.taken(columns[1], order), rows[order], np.bincount(positions, minlength=width)
    is_numeric = np.isin(np.arange(width), numeric)
    is_gap = arrow.as_numpy(pc.equal(tokens, MISSING))
    try:
        values = arrow.as_numpy(arrow.without(tokens, is_gap | ~is_numeric.repeat(counts)).cast(pa.float64()))
    except pa.ArrowInvalid:
        return None
    parts = {at: slice(*span) for at, span in enumerate(pairwise([0, *counts.cumsum().tolist()])) if span[0] < span[1]}
    numbers = {at: values[part] for at, part in parts.items() if is_numeric[at]}
    others = {at: _coded(tokens[part].dictionary_encode()) for at, part in parts.items() if not is_numeric[at]}
    return Cells(len(openings), numbers, others, {at: rows[part] for at, part in parts.items()})


def iso_dates(tokens: list[str], shape: str) -> Floats | None:
    """Their seconds. None unless each is missing, or a real date of this shape."""
    import pyarrow.compute as pc

    cells = pc.ascii_trim(arrow.from_texts(tokens), " \t")
    cells = arrow.without(cells, arrow.as_numpy(pc.equal(cells, MISSING)))
    spellings = [f"'{shape}'", f'"{shape}"', *([] if " " in shape else [shape])]
    if not pc.all(pc.match_substring_regex(cells, f"^(?:{'|'.join(spellings)})$")).as_py():
        return None
    try:
        return arrow.as_numpy(pc.ascii_trim(cells, "'\"").cast(pa.timestamp("ms"))) / 1000
    except pa.ArrowInvalid:
        return None


def _columns(text: bytes | memoryview, kinds: list[pa.DataType], separator: str) -> list[pa.Array] | None:
    names = list(map(str, range(len(kinds))))
    try:
        table = csv.read_csv(
            pa.BufferReader(pa.py_buffer(text)),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
            csv.ParseOptions(delimiter=separator, quote_char=False),
            csv.ConvertOptions(column_types=dict(zip(names, kinds, strict=True)), null_values=[MISSING, " " + MISSING]),
        )
    except pa.ArrowInvalid:
        return None
    return arrow.columns_of(table) if len(table) else None


def _coded(tokens: pa.DictionaryArray) -> tuple[list[str], Array]:
    return arrow.as_list(tokens.dictionary), arrow.as_numpy(tokens.indices)
