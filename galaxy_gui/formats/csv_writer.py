"""CSV, plain or for an Excel that expects a decimal comma."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import MISSING_TEXT
from galaxy_gui.core.data.sparse import values_in
from galaxy_gui.core.data.spelling import inert
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.core.views.tables import TableView
from galaxy_gui.formats.as_typed import is_as_typed, with_numbers
from galaxy_gui.formats.export import exported, marked_rows
from galaxy_gui.formats.lines import (
    LabelSpelling,
    Spelling,
    date_texts,
    date_unit,
    lines,
    number_texts,
    wrapped,
    write_text,
)
from galaxy_gui.formats.settings import WriteOptions


def write(content: Dataset | TableView, path: Path, options: WriteOptions) -> None:
    decimal = options.decimal
    columns = exported(with_numbers(content) if decimal == "," and isinstance(content, Dataset) else content)
    separator = options.separator or (";" if decimal == "," else ",")
    cell = _quoting(separator, alone=len(columns) == 1)
    labels = LabelSpelling((attribute.labels for attribute, _ in columns if attribute.is_coded), cell)
    is_quoted = separator not in ";\t|" and (separator != "," or decimal == ",")
    figures = cache(lambda unit, is_padded: partial(_figures, unit, decimal, is_padded, is_quoted))

    def spelling(attribute: Attribute, values: Array) -> Spelling:
        if attribute.is_coded:
            return labels
        if attribute.kind is Kind.DATE:
            return figures(date_unit(values), False)
        may_pad = (separator, decimal) != (",", ".") and not is_as_typed(attribute)
        return figures("", may_pad and _look_like_thousands(values))

    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    mark, ending = ("\ufeff", "\r\n") if decimal == "," else ("", "\n")
    head = mark + separator.join(cell(attribute.name) for attribute, _ in columns) + ending
    missing = MISSING_TEXT if separator == " " else ""
    spelled = [(values, spelling(attribute, values_in(values))) for attribute, values in columns]
    marked = None if any(is_as_typed(attribute) for attribute, _ in columns) else marked_rows(columns)
    write_text(path, head, lines(spelled, separator, missing, ending, marked))


def _figures(unit: str, decimal: str, is_padded: bool, is_quoted: bool, values: Floats) -> pa.Array:
    """Dates if there is a `unit`, and numbers otherwise."""
    cells = date_texts(values, unit) if unit else number_texts(values, decimal)
    if is_padded:
        cells = pc.replace_substring_regex(cells, r"([.,]\d+)$", r"\10")
    return wrapped('"', cells, '"') if is_quoted else cells


def _look_like_thousands(values: Floats) -> bool:
    """Whether every fraction is like 1,234. Written as 1,2340, it can be read in only one way."""
    fractions = np.abs(values[np.isfinite(values) & (values != np.floor(values))])
    has_three_places = (fractions.round(3) == fractions) & (fractions.round(2) != fractions)
    return bool(len(fractions) and np.all(has_three_places & (fractions > 1) & (fractions < 1000)))


def _quoting(separator: str, alone: bool) -> Callable[[str], str]:
    """Quotes also go around what could be taken for another separator or quote."""
    needs_quotes = re.compile(f"[{re.escape(separator)},;\t|\"'\r\n\\\\{' ' if alone else ''}]").search

    def cell(text: str) -> str:
        text = inert(text)
        return '"' + text.replace('"', '""') + '"' if text.startswith(" ") or needs_quotes(text) else text

    return cell
