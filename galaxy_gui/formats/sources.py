"""Picks the reader for a file. Content decides, and the extension only breaks ties."""

import re
from pathlib import Path
from typing import Any

from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import stage
from galaxy_gui.formats import limits, text
from galaxy_gui.formats.settings import Reading, Request

_ARFF = re.compile(rb"(?:\s++|%[^\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_file(path: Path, request: Request) -> Reading:
    try:
        path = path.expanduser()
        with path.open("rb") as file:
            start = file.read(8)
        limits.check_size(path.stat().st_size, limits.MAX_BYTES)
    except (OSError, ValueError, RuntimeError) as error:
        raise FileError(f"{getattr(error, 'strerror', None) or error}.") from error
    with stage(0, 0.1, tr("Reading the file")):
        utf8 = text.as_utf8(text.unzipped(path) if start.startswith(text.GZIP) else path.read_bytes(), request)
    with stage(0.1, 1):
        return read_utf8(utf8, Path(path.name.lower().removesuffix(".gz")).suffix, request)


def read_utf8(utf8: text.Buffer, extension: str, request: Request) -> Reading:
    from galaxy_gui.formats.arff.reader import read_arff

    return request.finished(read_arff(text.with_newlines(utf8), request))


def read_frame(frame: Any, request: Request) -> Reading:
    raise FileError(tr("Only ARFF files can be read."))
