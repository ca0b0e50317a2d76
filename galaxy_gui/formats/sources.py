"""Picks the reader for a file. Content decides, and the extension only breaks ties.

Readers are imported where they are used: a small ARFF file opens without pyarrow or pandas.
"""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import stage
from galaxy_gui.formats import text
from galaxy_gui.formats.settings import Request

if TYPE_CHECKING:
    from galaxy_gui.formats.grid.cells import Grid

_ARFF = re.compile(rb"(?:\s++|%[^\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_MARKUP = re.compile(rb'\s*+(?:<\?xml|<!doctype|<html|<table|%PDF-|\{\\rtf|[\[\s]*+\{\s*+")', re.IGNORECASE)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET = b"PAR1\x15"


def read_file(path: Path, extension: str, request: Request) -> Dataset:
    # The file's bytes are let go before a grid's columns are converted.
    return _as_data(_parsed_file(path, extension, request), extension, request)


def read_string(string: str, request: Request) -> Dataset:
    content = string.removeprefix("\ufeff").encode(errors="replace")
    return _as_data(_parsed_text(content, "", request), "", request)


def _parsed_file(path: Path, extension: str, request: Request) -> "Dataset | Grid":
    with stage(0, 0.05, tr("Reading the file")):
        content = text.file_bytes(path)
    if content[:8].startswith(_PARQUET):
        from galaxy_gui.formats.parquet import read_parquet

        with stage(0.05, 1):
            return read_parquet(content, request)
    if content[:8].startswith(_WORKBOOKS):
        from galaxy_gui.formats.workbook import read_workbook

        with stage(0.05, 0.5):
            return read_workbook(content, request)
    content = text.as_utf8(content, request)
    return _parsed_text(content, extension, request)


def _parsed_text(content: text.Buffer, extension: str, request: Request) -> "Dataset | Grid":
    content = text.with_plain_ends(content)
    if _ARFF.match(content) or (extension == ".arff" and content.find(b"@", 0) >= 0):
        from galaxy_gui.formats.arff.reader import read_arff

        with stage(0.05, 1):
            return read_arff(content, request)
    if _MARKUP.match(content):
        raise FileError(tr("It is a document, a web page, XML or JSON, and not a table. Save the data as CSV."))
    from galaxy_gui.formats.delimited import read_delimited

    with stage(0.05, 0.5):
        return read_delimited(content, extension, request)


def _as_data(parsed: "Dataset | Grid", extension: str, request: Request) -> Dataset:
    if isinstance(parsed, Dataset):
        return parsed
    from galaxy_gui.formats.grid.table import read_grid

    with stage(0.5, 1):
        return read_grid(parsed, request, extension)
