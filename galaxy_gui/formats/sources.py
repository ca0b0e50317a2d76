"""Picks the reader for a file. Content decides, and the extension only breaks ties.

Readers are imported where they are used: a small ARFF file opens without pyarrow or pandas.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import TYPE_CHECKING

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError, Fix, LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import stage
from galaxy_gui.core.wording import excerpt
from galaxy_gui.formats import c45, json_tables, libsvm, signatures, statistical, text
from galaxy_gui.formats.arff import keel, xrff
from galaxy_gui.formats.arff.reader import read_arff
from galaxy_gui.formats.settings import Request

if TYPE_CHECKING:
    from galaxy_gui.formats.grid.cells import Grid

_ARFF = re.compile(rb"(?:\s++|%[^\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_FENCED = re.compile(rb"(\s*+)```\w*+\r?\n(.*)\n```\s*+", re.DOTALL)
_ZIP, _OLD_OFFICE, _PARQUET = (b"PK\x03\x04", b"PK\x05\x06"), b"\xd0\xcf\x11\xe0", b"PAR1\x15"
_NAMES, _CASES = (".names", ".c45-names"), (".data", ".test")


@dataclass(frozen=True)
class _File:
    """A file on disk or in a zip archive. `load` gives the bytes of it or of a neighbour, if that `exists`."""

    path: PurePath
    load: Callable[[PurePath], text.Buffer]
    exists: Callable[[PurePath], bool]
    is_zipped: bool = False

    @property
    def extension(self) -> str:
        return without_gz(self.path).suffix.lower()

    def content(self) -> text.Buffer:
        with stage(0, 0.05, tr("Reading the file")):
            return self.load(self.path)

    def beside(self, extensions: Iterable[str]) -> "_File | None":
        """The file of the same name with one of these extensions."""
        endings = (case + packed for end in extensions for case in (end, end.upper()) for packed in ("", ".gz"))
        paths = (without_gz(self.path).with_suffix(ending) for ending in endings)
        return next((replace(self, path=path) for path in paths if self.exists(path)), None)


def without_gz(path: PurePath) -> PurePath:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def read_file(path: Path, request: Request) -> Dataset:
    file = _File(path, lambda own: text.file_bytes(Path(own)), lambda own: Path(own).expanduser().is_file())
    return _read(file, request)


def read_string(string: str, request: Request) -> Dataset:
    content = string.removeprefix("\ufeff").encode(errors="replace")
    return _as_data(_parsed_text(content, "", request), "", request)


def _read(file: _File, request: Request) -> Dataset:
    if file.extension in _NAMES:
        if (cases := file.beside(_CASES)) is None:
            raise FileError(tr("A .names file only describes data, and there is no .data file beside it."))
        request.note(tr("The rows come from {name}.", name=excerpt(cases.path.name)))
        file = cases
    # The file's bytes are let go before a grid's columns are converted.
    return _as_data(_parsed_file(file, request), file.extension, request)


def _parsed_file(file: _File, request: Request) -> "Dataset | Grid":
    content = file.content()
    if content[:8].startswith(_PARQUET):
        from galaxy_gui.formats.parquet import read_parquet

        with stage(0.05, 1):
            return read_parquet(content, request)
    if content[:8].startswith(_ZIP):
        return _parsed_zip(content, file, request)
    if content[:8].startswith(_OLD_OFFICE):
        signatures.refuse_office_document(content)
        return _parsed_workbook(content, request)
    with stage(0.05, 1):
        if package := statistical.package_of(content):
            return statistical.read_statistical(content, package, request)
        if xrff.is_xrff(content) and xrff.states_encoding(content) and request.options.encoding is None:
            return xrff.read_xrff(content, request, encoding=None)
    if not xrff.is_xrff(content):
        signatures.refuse_known(content)
    if request.options.encoding is None and request.options.separator is None:
        signatures.refuse_binary(content)
    if signatures.is_narrow_text(content):
        content = text.without_nuls(content, request)
    content = text.as_utf8(content, request)
    if file.extension in _CASES and (names := file.beside(_NAMES)):
        with stage(0.05, 1):
            data = c45.read_c45(text.with_plain_ends(content), names.content(), names.path.name, request)
        if data is not None:
            return data
    return _parsed_text(content, file.extension, request)


def _parsed_workbook(content: text.Buffer, request: Request) -> "Dataset | Grid":
    from galaxy_gui.formats.workbook import read_workbook

    with stage(0.05, 0.5):
        return read_workbook(content, request)


def _parsed_zip(content: text.Buffer, file: _File, request: Request) -> "Dataset | Grid":
    from galaxy_gui.formats.zipped import Zip

    archive = Zip(content)
    if archive.is_workbook:
        return _parsed_workbook(content, request)
    tables, given = archive.tables(), request.options
    if file.is_zipped:
        raise FileError(tr("It is packed as {name}. Unpack it, and open the table inside.", name="zip"))
    name, sheet = archive.chosen(tables, given.sheet)
    members = {PurePosixPath(member): member for member in archive.names}
    member = _File(PurePosixPath(name), lambda own: archive.unpacked(members[own]), members.__contains__, True)  # type: ignore[index]
    request.options = replace(given, sheet=sheet)
    try:
        with stage(0.05, 1):
            data = _read(member, request)
    except (FileError, LimitError) as error:
        message = tr("In {name}: {reason}", name=excerpt(name), reason=error.message)
        raise type(error)(message, _within(name, error.fix)) from error
    finally:
        request.options = given
    if sheet is not None and not request.sheets:
        message = tr("It has no sheet named {name}, only {names}.", name=excerpt(sheet), names=excerpt(name))
        raise FileError(message)
    if len(tables) > 1:
        # The archive's tables and this one's own sheets are offered in one list.
        inside = partial("{}/{}".format, name)
        own = list(map(inside, request.sheets)) or [name]
        request.found["sheet"] = inside(request.found["sheet"]) if request.sheets else name
        request.sheets = tuple(sheet for table in tables for sheet in (own if table == name else [table]))
        request.notes[:] = [replace(note, fix=_within(name, note.fix)) for note in request.notes]
    return data


def _within(member: str, fix: Fix | None) -> Fix | None:
    """A fix for a file, made to apply to it inside its archive."""
    if fix is None or not fix.reading:
        return fix
    sheet = f"{member}/{fix.reading['sheet']}" if "sheet" in fix.reading else None
    return fix if sheet is None else replace(fix, reading={**fix.reading, "sheet": sheet})


def _parsed_text(content: text.Buffer, extension: str, request: Request) -> "Dataset | Grid":
    content = text.with_plain_ends(content)
    if fenced := _FENCED.fullmatch(content):
        # Text copied from a chat or a README keeps its Markdown fence. Blank lines keep the line numbers.
        content = fenced[1] + b"\n" + fenced[2] + b"\n"
    # Whoever gives a separator or a layout says that it is a text table.
    is_open = request.options.separator is None and request.options.layout is None
    with stage(0.05, 1):
        if xrff.is_xrff(content):
            return xrff.read_xrff(content, request)
        if _ARFF.match(content) or (extension == ".arff" and content.find(b"@", 0) >= 0):
            return (keel.read_keel if keel.is_keel(content, extension) else read_arff)(content, request)
        if is_open and libsvm.is_libsvm(content):
            return libsvm.read_libsvm(content, request)
        if request.options.separator is None and json_tables.is_json(content, extension):
            return json_tables.read_json(content, extension, request)
    signatures.refuse_known(content)
    from galaxy_gui.formats.delimited import read_delimited

    with stage(0.05, 0.5):
        return read_delimited(content, extension, request)


def _as_data(parsed: "Dataset | Grid", extension: str, request: Request) -> Dataset:
    if isinstance(parsed, Dataset):
        return parsed
    from galaxy_gui.formats.grid.table import read_grid

    with stage(0.5, 1):
        return read_grid(parsed, request, extension)
