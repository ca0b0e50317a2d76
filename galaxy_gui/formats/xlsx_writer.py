"""An Excel workbook of one sheet."""

import io
import math
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from galaxy_gui.core.data.cells import MISSING_TEXT, date_text, exact_number
from galaxy_gui.core.data.sparse import Values, values_in
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.runtime.parallel import blocks
from galaxy_gui.core.runtime.stoppable import in_thread
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.core.views.tables import TableView
from galaxy_gui.formats.as_typed import is_as_typed, with_numbers
from galaxy_gui.formats.export import exported, marked_rows
from galaxy_gui.formats.grid.dates import EXCEL_DAY_ZERO
from galaxy_gui.formats.lines import date_unit
from galaxy_gui.formats.settings import WriteOptions

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT = 1_048_575, 16_384, 32_767
_BLOCK_CELLS = 50_000
_DATE_STYLES = {"D": "yyyy-mm-dd", "s": "yyyy-mm-dd hh:mm:ss"}
# Excel counts days rightly from March 1900 to the end of 9999.
_FIRST_DAY, _LAST_DAY = 61, 2_958_465


class _Exact(float):
    """XlsxWriter formats numbers to 16 digits, and some need 17."""

    __slots__ = ()

    def __format__(self, spec: str) -> str:
        return exact_number(self)


def write(content: Dataset | TableView, path: Path, options: WriteOptions) -> None:
    columns = exported(with_numbers(content) if isinstance(content, Dataset) else content)
    _check_fits(columns)
    title = content.title if isinstance(content, TableView) else content.name
    packed = io.BytesIO()
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = book.add_worksheet(_sheet_name(title))
        try:
            _fill(book, sheet, columns)
            # Packing cannot be interrupted. It goes to memory, so that one which Stop leaves behind touches no file.
            in_thread(book.close)
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            sheet.row_data_fh.close()
    path.write_bytes(packed.getbuffer())


def _sheet_name(title: str) -> str | None:
    """Excel allows 31 letters, and counts them in UTF-16."""
    allowed = re.sub(r"[][:*?/\\'\x00-\x1f]", " ", title).encode("utf-16-le", "ignore")
    return allowed[:62].decode("utf-16-le", "ignore").strip() or None


def _check_fits(columns: list[tuple[Attribute, Values]]) -> None:
    texts = (text for attribute, _ in columns for text in (attribute.name, *attribute.labels))
    if len(columns[0][1]) > _MOST_ROWS or len(columns) > _MOST_COLUMNS or max(map(len, texts)) > _LONGEST_TEXT:
        message = tr(
            "An Excel sheet holds {rows:,} rows, {columns:,} columns and {letters:,} letters a cell. Save as CSV.",
            rows=_MOST_ROWS,
            columns=_MOST_COLUMNS,
            letters=_LONGEST_TEXT,
        )
        raise LimitError(message)


def _fill(book: xlsxwriter.Workbook, sheet: Worksheet, columns: list[tuple[Attribute, Values]]) -> None:
    bold, marked, styles = book.add_format({"bold": True}), marked_rows(columns), []
    marked &= not any(is_as_typed(attribute) for attribute, _ in columns)
    sheet.freeze_panes(1, 0)
    for position, (attribute, values) in enumerate(columns):
        style = _DATE_STYLES.get(date_unit(values_in(values))) if attribute.kind is Kind.DATE else None
        styles.append(book.add_format({"num_format": style}) if style else None)
        widest = max(map(len, (attribute.name, style or "", *attribute.labels[:1000])))
        sheet.set_column(position, position, min(max(widest + 2, 10), 50))
        _write_text(sheet, 0, position, attribute.name, bold)
    rows_a_look = 5000 // len(columns) + 1
    for rows in blocks(len(marked), _BLOCK_CELLS // len(columns) + 1):
        cells = [_cells(*column, rows, style is not None) for column, style in zip(columns, styles, strict=True)]
        for row, line in enumerate(zip(*cells, strict=True), rows.start + 1):
            if not row % rows_a_look:
                checkpoint(row / len(marked))
            for position, cell in enumerate(line):
                if isinstance(cell, float):
                    sheet.write_number(row, position, cell, styles[position])
                elif cell is not None or marked[row - 1]:
                    _write_text(sheet, row, position, MISSING_TEXT if cell is None else cell)


def _write_text(sheet: Worksheet, row: int, column: int, text: str, style: Any = None) -> None:
    # XlsxWriter would copy such text into the file as markup. Galaxy trims the space when it reads.
    is_markup = text.startswith("<r>") and text.endswith("</r>")
    sheet.write_string(row, column, text + " " if is_markup else text, style)


def _cells(attribute: Attribute, values: Values, rows: slice, is_styled: bool) -> list[float | str | None]:
    """What Excel has no number for goes in as text."""
    if attribute.is_coded:
        return [attribute.labels[code] if code >= 0 else None for code in values[rows].tolist()]
    cells: list[float | str | None] = []
    is_date = attribute.kind is Kind.DATE
    for value in values[rows].tolist():
        if not math.isfinite(value):
            cells.append(None if math.isnan(value) else "Infinity" if value > 0 else "-Infinity")
        elif is_date:
            days = value / 86_400 - EXCEL_DAY_ZERO
            cells.append(_Exact(days) if is_styled and _FIRST_DAY <= days <= _LAST_DAY else date_text(value))
        else:
            cells.append(_Exact(value))
    return cells
