"""A sheet of an xlsx, xls or ods workbook as a grid."""

import datetime
import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice, repeat
from typing import Any

import numpy as np
import pyarrow.compute as pc
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from galaxy_gui.core.data.arrays import Mask
from galaxy_gui.core.data.cells import exact_number
from galaxy_gui.core.errors import FileError, Fix, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.stoppable import in_thread
from galaxy_gui.core.wording import excerpt, some_of
from galaxy_gui.formats import arrow, limits
from galaxy_gui.formats.grid.cells import Grid, Slab, tidied
from galaxy_gui.formats.grid.numbers import is_number
from galaxy_gui.formats.grid.shapes import Shapes
from galaxy_gui.formats.lines import number_texts
from galaxy_gui.formats.settings import Request
from galaxy_gui.formats.text import Buffer, pages

_BLOCK_CELLS = 50_000
# Calamine gathers a sheet in a list that grows by doubling, at 40 bytes a cell, and then lays it out at 32.
# It aborts the process if that does not fit.
_CELL_BYTES = 120
_DIMENSION = re.compile(rb'dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3})(\d{1,7})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,7})"[^>]*+(?<!/)>')
_COVER = re.compile(
    r"(?i)\W*(cover|summary|(table of )?contents|index|structure|read ?me|notes?|about|info\w*|meta\w*|opis|spis)\b.*"
)


def read_workbook(content: Buffer, request: Request) -> Grid:
    with _as_file_errors(), io.BytesIO(content) as file:
        if content[:2] == b"PK":
            _check_archive(file)
        file.seek(0)
        book = in_thread(partial(CalamineWorkbook.from_filelike, file))
        sheet = _chosen_sheet(book, request)
        request.found["sheet"] = sheet.name
        limits.check_shape(sheet.height, sheet.width, limits.MAX_WORKBOOK_CELLS)
        return _grid(sheet, request)


@contextmanager
def _as_file_errors() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in calamine is no Exception, and its class cannot be imported.
        damage = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
        if isinstance(error, damage) or type(error).__name__ == "PanicException":
            raise FileError(tr("It is damaged, locked with a password, or an archive that is no workbook.")) from error
        raise


def _check_archive(file: io.BytesIO) -> None:
    """Calamine sets memory aside for every cell up to the farthest that is filled."""
    with zipfile.ZipFile(file) as archive:
        limits.check_size(sum(member.file_size for member in archive.infolist()), limits.MAX_WORKBOOK_BYTES)
        # Its own copy of the file, and the texts that the sheets share.
        besides = sum(m.compress_size + 3 * m.file_size * ("sharedStrings" in m.filename) for m in archive.infolist())
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            with archive.open(name) as sheet:
                piece = sheet.read(1 << 18)
                rows, columns = _extent(_DIMENSION.findall(piece))
                # Formatting alone stretches the stated extent, so the cells have the last word.
                if not 0 < rows * columns <= min(limits.MAX_WORKBOOK_CELLS, memory.room() / (2 * _CELL_BYTES)):
                    rows = columns = 0
                    while piece:
                        checkpoint()
                        rows, columns = map(max, (rows, columns), _extent(_FILLED_CELL.findall(piece)))
                        limits.check_shape(rows, columns, limits.MAX_WORKBOOK_CELLS, _CELL_BYTES)
                        piece = (more := sheet.read(1 << 18)) and piece[-200:] + more
            # What is free may lie in scraps, which are of no use to it.
            pages(rows * columns * _CELL_BYTES + besides).close()


def _extent(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    letters = max({letters for letters, _ in cells}, key=lambda letters: (len(letters), letters), default=b"")
    columns = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
    return max((int(row) for _, row in cells), default=0), columns


def _chosen_sheet(book: CalamineWorkbook, request: Request) -> CalamineSheet:
    """Unless one is asked for, the largest up to the first that holds data. Covers and hidden sheets come last."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    request.sheets = tuple(sheet.name for sheet in sheets)
    if (name := request.options.sheet) is not None:
        if name not in request.sheets:
            message = tr(
                "It has no sheet named {name}, only {names}.",
                name=excerpt(name),
                names=some_of(request.sheets, excerpt),
            )
            raise FileError(message + suggestion(name, request.sheets))
        return _loaded(book, name)
    chosen, best, tables = None, (False, False, False, 0), []
    for entry in sorted(sheets, key=lambda entry: entry.visible != SheetVisibleEnum.Visible):
        sheet, is_cover = _loaded(book, entry.name), bool(_COVER.fullmatch(entry.name))
        is_table = sheet.height > 1 and sheet.width > 1
        tables += [sheet.name] * is_table
        rank = (is_table, entry.visible == SheetVisibleEnum.Visible, not is_cover, sheet.height * sheet.width)
        if chosen is None or (rank > best and (is_table or not chosen.height)):
            chosen, best = sheet, rank
        if is_table and not is_cover and _holds_data(sheet):
            break
    if chosen is None:
        raise FileError(tr("It is empty."))
    if others := [name for name in request.sheets if name != chosen.name]:
        text = tr(
            "The sheet {name} was read, and not {others}.", name=excerpt(chosen.name), others=some_of(others, excerpt)
        )
        other = next((name for name in tables if name != chosen.name), others[0])
        fix = Fix(tr("Read {name}", name=excerpt(other)), reading={"sheet": other})
        request.note(text, fix, doubt=tables[:1] == [other])
    return chosen


def _holds_data(sheet: CalamineSheet) -> bool:
    """Whether most rows have a number, or labels recur. A list of contents or of terms has neither."""
    top = ([cell for cell in row if cell != ""] for row in islice(sheet.iter_rows(), _BLOCK_CELLS // sheet.width + 5))
    rows = [row for row in top if len(row) > 1]
    with_numbers = sum(any(type(cell) in (int, float) for cell in row) for row in rows)
    cells = list(chain.from_iterable(rows))
    return with_numbers >= max(0.6 * len(rows), 2) or 0 < 2 * len(set(cells)) <= len(cells)


def _loaded(book: CalamineWorkbook, name: str) -> CalamineSheet:
    """Calamine lets other threads run, but cannot be interrupted."""
    try:
        return in_thread(partial(book.get_sheet_by_name, name, load_merged_cells=True))
    except MergedCellsNotSupported:
        return in_thread(partial(book.get_sheet_by_name, name, load_merged_cells=False))


def _filled_down(sheet: CalamineSheet, request: Request) -> Iterator[list[Any]]:
    """The rows, with a cell that is merged downwards repeated in each. A tall title leaves its other rows blank."""
    ranges, has_filled = defaultdict(list), False
    with suppress(MergedCellsNotSupported):
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            if bottom > top and 0 <= (column := left - (sheet.start or (0, 0))[1]) < sheet.width:
                ranges[top].append((column, bottom))
    carried: list[tuple[int, int, Any]] = []
    for number, row in enumerate(sheet.iter_rows()):
        if carried and (carried := [cell for cell in carried if cell[1] >= number]) and row.count("") < len(row):
            has_filled = True
            for column, _, value in carried:
                row[column] = value
        if number in ranges:
            carried += [(column, bottom, row[column]) for column, bottom in ranges[number]]
        yield row
    if has_filled:
        request.note(tr("A cell that is merged over several rows is read in each of them."))


def _grid(sheet: CalamineSheet, request: Request) -> Grid:
    if sheet.end is None or not sheet.height:
        raise FileError(tr("The sheet {name} is empty.", name=excerpt(sheet.name)))
    rows, slabs, done = _filled_down(sheet, request), [], 0
    has_fractions, has_typed_commas = np.zeros((2, sheet.width), bool)
    while block := list(islice(rows, _BLOCK_CELLS // sheet.width + 1)):
        checkpoint(done / (sheet.end[0] + 1))
        slab, fractions, typed_commas = _slab(block)
        slabs.append(slab)
        has_fractions |= fractions
        has_typed_commas |= typed_commas
        done += len(block)
    # Where numbers stand beside text such as 60,5, they are spelled as the text is.
    has_commas = has_fractions & has_typed_commas & (request.options.decimal != ".")
    decimals = {at: "," if has_commas[at] else "." for at in np.flatnonzero(has_fractions).tolist()}
    slabs = [_with_commas(slab, has_commas) for slab in slabs] if has_commas.any() else slabs
    return Grid(slabs, sheet.width, np.arange(done) + sheet.end[0] + 2 - done, decimals=decimals)


def _slab(rows: list[list[Any]]) -> tuple[Slab, Mask, Mask]:
    """The cells as text, the columns that store fractions, and those with text such as 60,5."""
    cells = np.fromiter(chain.from_iterable(rows), object).reshape(len(rows), -1).T.ravel()
    is_float = np.fromiter(map(isinstance, cells, repeat(float)), bool, len(cells))
    numbers, is_other = np.full(len(cells), np.nan), ~is_float & (cells != "")
    numbers[is_float] = cells[is_float]
    others = arrow.from_texts([cell if type(cell) is str else _text(cell) for cell in cells[is_other]])
    texts = tidied(others.take(arrow.from_numpy(np.cumsum(is_other) - 1, is_other)))
    is_typed = np.zeros(len(cells), bool)
    if arrow.holds(others, ","):
        is_typed = Shapes(texts).where(
            lambda shape: "," in shape and is_number(shape, ",") and not is_number(shape, ".")
        )
    fractions, typed = np.logical_or.reduce(
        np.reshape([numbers > np.floor(numbers), is_typed], (2, -1, len(rows))), axis=2
    )
    return Slab(pc.coalesce(number_texts(numbers), texts), len(rows)), fractions, typed


def _with_commas(slab: Slab, columns: Mask) -> Slab:
    checkpoint()
    changed = pc.replace_substring_regex(slab.cells, r"^(-?\d+)\.(\d+(e[-+]\d+)?)$", r"\1,\2")
    return Slab(pc.if_else(arrow.from_numpy(columns.repeat(slab.height)), changed, slab.cells), slab.height)


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return exact_number(cell.total_seconds()) if isinstance(cell, datetime.timedelta) else str(cell)
