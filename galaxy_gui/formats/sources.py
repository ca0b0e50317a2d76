"""Picks the reader for a file. Content decides, and the extension only breaks ties.

Readers are imported where they are used: a small ARFF file opens without pyarrow or pandas.
"""

import re
from pathlib import Path
from typing import Any

from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import stage
from galaxy_gui.formats import limits, text
from galaxy_gui.formats.settings import Reading, Request

_ARFF = re.compile(rb"(?:\s++|%[^\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_MARKUP = re.compile(rb'\s*(?:<\?xml|<!doctype|<html|<table|[\[\s]*\{\s*")', re.IGNORECASE)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET = re.compile(rb"PAR1\x15")


def read_file(path: Path, request: Request) -> Reading:
    try:
        path = path.expanduser()
        limits.check_size(path.stat().st_size, limits.MAX_BYTES)
        with stage(0, 0.1, tr("Reading the file")):
            content = text.file_bytes(path)
    except (OSError, ValueError, RuntimeError) as error:
        raise FileError(f"{getattr(error, 'strerror', None) or error}.") from error
    with stage(0.1, 1):
        if content.startswith(_WORKBOOKS):
            from galaxy_gui.formats.grid.table import read_grid
            from galaxy_gui.formats.workbook import read_workbook

            with stage(0, 0.7):
                grid = read_workbook(content, request)
            with stage(0.7, 1):
                return request.finished(read_grid(grid, request))
        if _PARQUET.match(content):
            from galaxy_gui.formats.parquet import read_parquet

            return request.finished(read_parquet(content, request))
        content = text.as_utf8(content, request)
        return read_utf8(content, Path(path.name.lower().removesuffix(".gz")).suffix, request)


def read_utf8(content: text.Buffer, extension: str, request: Request) -> Reading:
    content = text.with_newlines(content)
    if extension == ".arff" or _ARFF.match(content):
        from galaxy_gui.formats.arff.reader import read_arff

        return request.finished(read_arff(content, request))
    if _MARKUP.match(content):
        raise FileError(tr("It is a web page, XML or JSON, and not a table. Save the data as CSV."))
    from galaxy_gui.formats.delimited import read_delimited
    from galaxy_gui.formats.grid.table import read_grid

    with stage(0, 0.5):
        grid = read_delimited(content, extension, request)
    with stage(0.5, 1):
        return request.finished(read_grid(grid, request, extension))


def read_frame(frame: Any, request: Request) -> Reading:
    from galaxy_gui.formats import typed

    return request.finished(typed.read_frame(frame, request))
