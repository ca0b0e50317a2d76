"""Delimited text as a grid."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.errors import FileError, Fix
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint, stage, stop_flag
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import WORKERS, parallel_map
from galaxy_gui.core.wording import some_of
from galaxy_gui.formats import arrow, limits
from galaxy_gui.formats.dialect import Dialect, find_dialect, with_doubled_quotes
from galaxy_gui.formats.grid.cells import Grid, Slab, tidied
from galaxy_gui.formats.settings import Request
from galaxy_gui.formats.text import SAMPLE, Buffer, block_size, let_go, line_blocks

BLOCK_BYTES = 1 << 22
# A block with quotes gets a last row that starts with this. If the row does not come back, a quote was left open.
_END = "\x01"
# Arrow takes a separator of one byte, so this stands in for a longer one.
_STAND_IN = "\x1f"


@dataclass(frozen=True)
class _Block:
    """`breaks` counts the line ends within each row's cells."""

    slab: Slab
    lengths: Rows
    breaks: Rows
    is_closed: bool


def read_delimited(text: Buffer, extension: str, request: Request) -> Grid:
    dialect = find_dialect(text, extension, request)
    limits.check_shape(0, dialect.width)
    # The grid holds the text again, and four bytes for each cell.
    memory.require(len(text) * (1 + 3 * text[:SAMPLE].count(dialect.separator.encode()) / SAMPLE))
    starts_quoted = text[:1] == b'"'
    grid, broken_rows, is_closed = _grid(with_doubled_quotes(text, dialect), dialect)
    joined = _swallowed_lines(grid, broken_rows, dialect)
    no_quotes = Fix(tr("Read quotes as plain text"), reading={"quote": ""})
    if (joined or not is_closed) and _may_be_unquoted(dialect) and request.options.quote is None:
        request.found["quote"] = ""
        request.note(tr("Its quotes do not pair up, so they are read as plain text."))
        return _grid(text, replace(dialect, quote=""))[0]
    if not is_closed:
        raise FileError(tr("A quote on line {line} is never closed.", line=grid.lines[-1]), no_quotes)
    if joined:
        message = tr("A quote on line {lines} runs on over lines that look like rows.", lines=some_of(joined))
        request.note(message, no_quotes, doubt=True)
    if request.options.separator is None and starts_quoted and _has_quoted_lines(grid):
        request.note(tr("Each line was one quoted cell, and has been split."))
        lines = [line or "" for slab in grid.slabs for line in arrow.as_list(slab.cells)]
        return read_delimited("\n".join(lines).encode(), extension, request)
    return grid


def _may_be_unquoted(dialect: Dialect) -> bool:
    """Text whose separator no cell would hold is often written with no quoting at all."""
    return dialect.separator == "\t" or len(dialect.separator) > 1


def _grid(text: Buffer, dialect: Dialect) -> tuple[Grid, Rows, bool]:
    """The grid, the rows that span several lines, and whether the last quote was closed."""
    whole = list(_blocks(text, dialect))
    if not whole:
        raise FileError(tr("It is empty."))
    breaks = np.concatenate([block.breaks for block in whole])
    lines = np.arange(len(breaks)) + (2 if dialect.start else 1) + np.cumsum(breaks) - breaks
    lengths = np.concatenate([block.lengths for block in whole])
    grid = Grid([block.slab for block in whole], max(block.slab.width for block in whole), lines, lengths)
    limits.check_shape(len(grid), grid.width)
    return grid, np.flatnonzero(breaks), whole[-1].is_closed


def _blocks(text: Buffer, dialect: Dialect) -> Iterator[_Block]:
    """A few are parsed at a time, so that the text can give way to the cells."""
    spans, parsed, position = _spans(text, dialect), dict[int, _Block](), 0
    may_start_over = _may_be_unquoted(dialect) and bool(dialect.quote) and text.find(dialect.quote.encode(), 0) >= 0
    while position < len(spans):
        if position not in parsed:
            let_go(text, 0 if may_start_over else spans[position].start)
            wave = range(position, min(position + 4 * WORKERS, len(spans)))
            with stage(wave.start / len(spans), wave.stop / len(spans)):
                parsed = dict(zip(wave, parallel_map(lambda at: _parse(text, spans[at], dialect), wave), strict=True))
        block, count = parsed[position], 1
        # A cut that fell inside a quoted cell is undone.
        while not block.is_closed and position + count < len(spans):
            checkpoint()
            count = min(2 * count, len(spans) - position)
            block = _parse(text, slice(spans[position].start, spans[position + count - 1].stop), dialect)
        yield block
        position += count


def _has_quoted_lines(grid: Grid) -> bool:
    """A spreadsheet that opened a CSV file as one column saves it so."""
    cells = [cell for cell in grid.column(0)[:50].to_pylist() if cell]
    if grid.width > 1 or len(cells) < 3:
        return False
    return any(1 < cells[0].count(mark) <= min(cell.count(mark) for cell in cells) for mark in ",;")


def _spans(text: Buffer, dialect: Dialect) -> list[slice]:
    """Blocks of lines, cut where the quotes so far are paired if such a place is near."""
    quote, spans, start = dialect.quote.encode(), [], dialect.start
    # Arrow spends a while on each column of each block, so wide tables get larger blocks.
    most = BLOCK_BYTES * min(1 + dialect.width // 1000, 3)
    for span in line_blocks(text, slice(start, len(text)), block_size(len(text), most)):
        stop = span.stop
        if stop <= start:
            continue
        if quote and stop < len(text) and text.find(quote, start, stop) >= 0:
            checkpoint()
            count = np.count_nonzero(np.frombuffer(text, np.uint8)[start:stop] == ord(quote))
            for _ in range(200):
                if count % 2 == 0 or stop == len(text):
                    break
                before, stop = stop, text.find(b"\n", stop) + 1 or len(text)
                count += text[before:stop].count(quote)
        spans.append(slice(start, stop))
        start = stop
    return spans


def _parse(text: Buffer, span: slice, dialect: Dialect) -> _Block:
    if len(separator := dialect.separator) > 1:
        short = text[span].replace(separator.encode(), _STAND_IN.encode())
        block = _parse(short, slice(0, len(short)), replace(dialect, separator=_STAND_IN))
        cells = pc.replace_substring(block.slab.cells, _STAND_IN, separator)
        return replace(block, slab=Slab(cells, block.slab.height))
    has_quotes = bool(dialect.quote) and text.find(dialect.quote.encode(), span.start, span.stop) >= 0
    lines = _without_padding(text, span, dialect, has_quotes)
    is_marked = has_quotes or lines[-1:] != b"\n"
    if is_marked:
        ending = ("" if lines[-1:] == b"\n" else "\n") + _END + dialect.separator * (dialect.width - 1) + "\n"
        lines = b"".join((lines, ending.encode()))
    odd: dict[int, dict[int, str]] = defaultdict(dict)
    stopping = stop_flag()

    def set_aside(row: csv.InvalidRow) -> str:
        odd[row.actual_columns][row.number - 1] = row.text
        return "error" if stopping[0] else "skip"

    table = _table(lines, dialect.width, dialect, set_aside)
    count = len(table) + sum(map(len, odd.values()))
    has_end = is_marked and all(count - 1 not in rows for rows in odd.values()) and table[0][-1].as_py() == _END
    count -= has_end
    lengths, cells = np.full(count, dialect.width), _cells(table[:-1] if has_end else table)
    if odd:
        limits.check_shape(count, max(odd), cell_bytes=16)
        cells = _merged(cells, odd, lengths, dialect)
    breaks = _line_ends(cells, count) if is_marked else np.zeros(count, np.int64)
    slab = Slab(tidied(cells), count)
    if slab.cells.null_count and not arrow.is_filled(slab.cells).reshape(-1, count).any(axis=0).all():
        # Arrow gives an empty line the full width, as if it were a row of missing values.
        ends = np.flatnonzero(np.frombuffer(lines, np.uint8) == ord("\n"))
        is_bare = np.diff(ends, prepend=-1) <= 1 + (np.frombuffer(lines, np.uint8)[ends - 1] == ord("\r"))
        lengths[is_bare.take(np.arange(count) + np.cumsum(breaks) - breaks, mode="clip")] = 0
    return _Block(slab, lengths, breaks, has_end or not is_marked)


def _line_ends(cells: pa.Array, height: int) -> Rows:
    content, bounds = arrow.bytes_of(cells)
    owners = np.searchsorted(bounds, np.flatnonzero(content == ord("\n")), "right") - 1
    return np.bincount(owners % height, minlength=height)


def _table(text: Buffer | memoryview, width: int, dialect: Dialect, set_aside: object = None) -> pa.Table:
    names = list(map(str, range(width)))
    try:
        return csv.read_csv(
            pa.BufferReader(pa.py_buffer(text)),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
            csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char=dialect.quote or False,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), null_values=[], check_utf8=False),
        )
    except MemoryError:
        raise
    except (pa.ArrowException, OverflowError) as error:
        checkpoint()
        raise FileError(tr("Its lines cannot be split into cells. Choose another separator or quote.")) from error


def _cells(table: pa.Table) -> pa.Array:
    """Column after column."""
    return arrow.joined(arrow.columns_of(table))


def _merged(usual: pa.Array, odd: dict[int, dict[int, str]], lengths: Rows, dialect: Dialect) -> pa.Array:
    """Put the rows of other widths back in their places, and record their `lengths`."""
    parts = {dialect.width: usual}
    for width, rows in odd.items():
        checkpoint()
        parts[width] = _cells(_table(("\n".join(rows.values()) + "\n").encode(), width, dialect))
        lengths[list(rows)] = width
    places, start = np.full((max(parts), len(lengths)), -1, np.int32), 0
    for width, cells in parts.items():
        places[:width, lengths == width] = np.arange(start, start := start + len(cells)).reshape(width, -1)
    return arrow.joined(list(parts.values())).take(arrow.from_numpy(places, places >= 0))


def _without_padding(text: Buffer, span: slice, dialect: Dialect, has_quotes: bool) -> bytes | memoryview:
    """Runs of spaces that line up columns become one, and spaces before a quoted cell go."""
    quote, separator, lines = dialect.quote.encode(), dialect.separator.encode(), memoryview(text)[span]
    if separator == b" ":
        cells = re.compile(rb"(?:%b[^%b]*%b|\S)+" % (quote, quote, quote)).findall if has_quotes else bytes.split
        return b"\n".join(b" ".join(cells(line)) for line in bytes(lines).split(b"\n"))
    content = np.frombuffer(lines, np.uint8)
    if has_quotes and (content[:-1][content[1:] == ord(quote)] == ord(" ")).any() and separator + b" " in text[span]:
        names = {b"q": quote, b"s": re.escape(separator)}
        cell = re.compile(rb"(?<![^%(s)b\n]) *+(%(q)b(?:[^%(q)b]++|%(q)b%(q)b)*+%(q)b)" % names)
        return cell.sub(lambda match: match[1], lines)
    return lines


def _swallowed_lines(grid: Grid, rows: Rows, dialect: Dialect) -> list[int]:
    """Lines with a stray quote that a later one closed, so that one cell took in the rows between them."""
    found = []
    for row in rows[:100] if dialect.width > 2 or (dialect.width == 2 and dialect.separator == "\t") else ():
        cells = [cell for cell in grid.row(row) if cell and "\n" in cell]
        pieces = [cell.split("\n") for cell in cells]
        if any(
            sum(piece.count(dialect.separator) for piece in lines) == (len(lines) - 1) * (dialect.width - 1)
            for lines in pieces
        ):
            found.append(int(grid.lines[row]))
    return found
