"""An Excel workbook of one sheet. Its rows are XML that is put together as the lines of a text file are."""

import html
import re
import zipfile
from functools import cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galaxy_gui.core.arrays import Array, Floats
from galaxy_gui.core.cells import MISSING_TEXT
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Kind, Pair
from galaxy_gui.core.views.tables import TableView
from galaxy_gui.formats import arrow, xlsx_package
from galaxy_gui.formats.export import exported, marked_rows
from galaxy_gui.formats.grid.dates import EXCEL_DAY_ZERO
from galaxy_gui.formats.lines import LabelSpelling, Spelling, date_texts, date_unit, lines, number_texts, wrapped
from galaxy_gui.formats.settings import WriteOptions
from galaxy_gui.formats.xlsx_package import BOLD, DATE_STYLES

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT = 1_048_575, 16_384, 32_767
# Excel counts days rightly from March 1900 to the end of 9999.
_FIRST_DAY, _LAST_DAY = 61, 2_958_465
_DATE_LETTERS = {"": 0, "D": 10, "s": 19, "ms": 23, "us": 26}
_TEXT_END = "</t></is></c>"
# XML has no way to hold these characters, so Excel writes _x0001_, and so escapes text that looks like that.
_ESCAPED = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
# A cell of a number takes fewer bytes than this, and so does each letter of a text.
_CELL_BYTES, _LETTER_BYTES = 80, 7


def write(content: Dataset | TableView, path: Path, options: WriteOptions) -> None:
    columns = exported(content)
    length = len(columns[0][1])
    longest = [max(map(len, (attribute.name, *attribute.labels))) for attribute, _ in columns]
    _check_fits(length, longest)
    title = content.title if isinstance(content, TableView) else content.name
    units = [date_unit(values) if attribute.kind is Kind.DATE else "" for attribute, values in columns]
    widths = [max(letters, _DATE_LETTERS[unit]) for letters, unit in zip(longest, units, strict=True)]
    names = "".join(_text_cell(attribute.name, BOLD) for attribute, _ in columns)
    cells = [(np.arange(2.0, length + 2), _row_starts), *_spelled(columns, units)]
    # Some programs refuse the zip format for large files, so it is kept for a sheet that may need it.
    is_large = (length + 1) * (_CELL_BYTES * len(cells) + _LETTER_BYTES * sum(longest)) > zipfile.ZIP64_LIMIT
    with xlsx_package.sheet_data(path, title, length + 1, widths, is_large) as sheet:
        sheet.write(f'<row r="1">{names}</row>'.encode())
        for piece in lines(cells, "", "<c/>", "</row>", marked_rows(columns), _text_cell(MISSING_TEXT)):
            sheet.write(piece)


def _check_fits(length: int, longest: list[int]) -> None:
    if length > _MOST_ROWS or len(longest) > _MOST_COLUMNS or max(longest) > _LONGEST_TEXT:
        message = tr(
            "An Excel sheet holds {rows:,} rows, {columns:,} columns and {letters:,} letters a cell. Save as CSV.",
            rows=_MOST_ROWS,
            columns=_MOST_COLUMNS,
            letters=_LONGEST_TEXT,
        )
        raise LimitError(message)


def _spelled(columns: list[Pair], units: list[str]) -> list[tuple[Array, Spelling]]:
    labels = LabelSpelling((attribute.labels for attribute, _ in columns if attribute.is_coded), _text_cell)
    dates = cache(lambda unit: partial(_date_cells, unit=unit))
    return [
        (values, labels if attribute.is_coded else dates(unit) if unit else _number_cells)
        for (attribute, values), unit in zip(columns, units, strict=True)
    ]


def _row_starts(numbers: Floats) -> pa.Array:
    return wrapped('<row r="', number_texts(numbers), '">')


def _text_start(style: int = 0) -> str:
    return f'<c s="{style}" t="inlineStr"><is><t xml:space="preserve">'


def _text_cell(text: str, style: int = 0) -> str:
    escaped = _ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", html.escape(text, quote=False))
    return _text_start(style) + escaped + _TEXT_END


def _number_cells(values: Floats) -> pa.Array:
    """What Excel has no number for goes in as text."""
    texts, is_infinite = number_texts(values), np.isinf(values)
    cells = wrapped("<c><v>", texts, "</v></c>")
    return (
        pc.if_else(arrow.from_numpy(is_infinite), wrapped(_text_start(), texts, _TEXT_END), cells)
        if is_infinite.any()
        else cells
    )


def _date_cells(seconds: Floats, unit: str) -> pa.Array:
    days = seconds / 86_400 - EXCEL_DAY_ZERO
    is_counted = (days >= _FIRST_DAY) & (days <= _LAST_DAY) & (unit in DATE_STYLES)
    style = DATE_STYLES.get(unit, 0)
    counted = wrapped(f'<c s="{style}"><v>', number_texts(np.where(is_counted, days, np.nan)), "</v></c>")
    return pc.coalesce(
        counted, wrapped(_text_start(), date_texts(np.where(is_counted, np.nan, seconds), unit), _TEXT_END)
    )
