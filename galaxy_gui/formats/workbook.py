"""A sheet of an xlsx, xls or ods workbook as a grid."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from galaxy_gui.core import memory
from galaxy_gui.core.cells import exact_number
from galaxy_gui.core.errors import FileError, Fix, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.wording import excerpt, some_of
from galaxy_gui.formats import limits
from galaxy_gui.formats.grid.cells import Grid, stacked, tidied
from galaxy_gui.formats.grid.numbers import is_number
from galaxy_gui.formats.settings import Request
from galaxy_gui.formats.text import Buffer

_BLOCK_CELLS = 50_000
# Calamine holds a sheet twice, at 32 bytes a cell, and aborts the process if that does not fit.
_CELL_BYTES = 80
_DIMENSION = re.compile(rb'dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3})(\d{1,7})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,7})"[^>]*+(?<!/)>')


def read_workbook(content: Buffer, request: Request) -> Grid:
    with _as_file_errors(), io.BytesIO(content) as file:
        if content.startswith(b"PK"):
            _check_archive(file)
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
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


def _extent(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    letters = max({letters for letters, _ in cells}, key=lambda letters: (len(letters), letters), default=b"")
    columns = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
    return max((int(row) for _, row in cells), default=0), columns


def _chosen_sheet(book: CalamineWorkbook, request: Request) -> CalamineSheet:
    """Unless one is asked for, the first that shows a table."""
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
        return book.get_sheet_by_name(name, load_merged_cells=False)
    chosen = None
    for entry in sorted(sheets, key=lambda entry: entry.visible != SheetVisibleEnum.Visible):
        checkpoint()
        sheet = book.get_sheet_by_name(entry.name, load_merged_cells=False)
        is_table = sheet.height > 1 and sheet.width > 1
        if is_table or chosen is None or not chosen.height:
            chosen = sheet
        if is_table:
            break
    if chosen is None:
        raise FileError(tr("It is empty."))
    if others := [name for name in request.sheets if name != chosen.name]:
        text = tr(
            "The sheet {name} was read, and not {others}.", name=excerpt(chosen.name), others=some_of(others, excerpt)
        )
        request.note(text, Fix(tr("Read {name}", name=excerpt(others[0])), reading={"sheet": others[0]}))
    return chosen


def _grid(sheet: CalamineSheet, request: Request) -> Grid:
    if sheet.end is None or not sheet.height:
        raise FileError(tr("The sheet {name} is empty.", name=excerpt(sheet.name)))
    rows, parts, done = sheet.iter_rows(), [], 0
    columns = [_SheetColumn() for _ in range(sheet.width)]
    while block := list(islice(rows, _BLOCK_CELLS // sheet.width + 1)):
        checkpoint(done / (sheet.end[0] + 1))
        parts.append([column.texts(cells) for column, cells in zip(columns, zip(*block, strict=True), strict=True)])
        done += len(block)
    cells, decimals = stacked(parts), dict[int, str]()
    for position, column in enumerate(columns):
        if column.has_fractions:
            decimals[position] = (request.options.decimal or ",") if column.has_typed_commas else "."
            if decimals[position] == ",":
                cells[position] = pc.replace_substring_regex(cells[position], r"^(-?\d+)\.(\d+(e[-+]\d+)?)$", r"\1,\2")
    return Grid(cells, np.arange(done) + sheet.end[0] + 2 - done, decimals=decimals)


class _SheetColumn:
    """Turns cells to text, and sees whether numbers stand beside text such as 60,5."""

    def __init__(self) -> None:
        self.has_fractions = self.has_typed_commas = False

    def texts(self, cells: Sequence[Any]) -> pa.Array:
        self.has_fractions |= any(type(cell) is float and not cell.is_integer() for cell in cells)
        self.has_typed_commas |= any(
            type(cell) is str and "," in cell and is_number(cell, ",") and not is_number(cell, ".") for cell in cells
        )
        return tidied(pa.array([_text(cell) for cell in cells], pa.string()))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return exact_number(cell)
    if isinstance(cell, bool):
        return str(cell).upper()
    return exact_number(cell.total_seconds()) if isinstance(cell, datetime.timedelta) else str(cell)
