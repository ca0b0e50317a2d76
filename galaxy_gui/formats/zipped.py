"""Finds the table in a zip archive."""

import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from galaxy_gui.core.errors import FileError, Fix, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.wording import excerpt, some_of
from galaxy_gui.formats import limits, signatures
from galaxy_gui.formats.file_types import READABLE
from galaxy_gui.formats.text import SAMPLE, Buffer

_CLUTTER = re.compile(r"(?:.*/)?(?:__MACOSX/.*|\.[^/.][^/]*|~\$[^/]*|Thumbs\.db|desktop\.ini)|.*/", re.DOTALL)
_ABOUT = re.compile(
    r"(?i)(?:.*[\W_])?(?:read[\W_]?me|licen[cs]e|copying|citation|changelog|notice|description|codebook|index)"
    r"(?:[\W_][^.]*)?(?:\.(?:txt|names))?|.*\.(?:md|rst|py|r|ipynb|do|sps|sas|m|ya?ml|cff|bib)"
    r"|datapackage\.json|.*metadata\.json|(?:read[\W_]?me|licen[cs]e)\..*"
)
_TABLE_EXTENSIONS = {extension for form in READABLE for extension in form.extensions} - {".names", ".zip"}
_MOST_TRIED = 200
_STEP = 1 << 22


class Zip:
    """A zip archive in memory. Nothing of it is written to disk."""

    def __init__(self, content: Buffer) -> None:
        with _as_file_errors():
            self._archive = zipfile.ZipFile(io.BytesIO(content))
        self.names = [name for name in self._archive.namelist() if not _CLUTTER.fullmatch(name)]

    @property
    def is_workbook(self) -> bool:
        if "mimetype" in self.names:
            return b"spreadsheet" in self._head("mimetype")
        return any(name.lower().startswith("xl/workbook.") for name in self.names)

    def tables(self) -> list[str]:
        """The members that may hold a table: those named like one, or else any that are of no other format."""
        if "content.json" in self.names and re.match(rb'\{\s*"format":\s*"galaxy', self._head("content.json")):
            raise FileError(tr("It is a Galaxy model or project, and not a data file."))
        signatures.refuse_zipped_document(self.names)
        names = [name for name in self.names if not _ABOUT.fullmatch(PurePosixPath(name).name)]
        tables = [name for name in names if PurePosixPath(name).suffix.lower() in _TABLE_EXTENSIONS]
        tables = tables or [name for name in names[:_MOST_TRIED] if self._may_be_table(name)]
        # A lone file gets a refusal of its own, which names its format.
        if not tables and len(self.names) != 1:
            listing = some_of(self.names, excerpt)
            raise FileError(
                tr("The zip archive holds no table, only {names}.", names=listing) if listing else tr("It is empty.")
            )
        return tables or self.names

    def chosen(self, tables: list[str], wanted: str | None) -> tuple[str, str | None]:
        """The member that the sheet option names, and the sheet within it, as in `book.xlsx/Sheet1`."""
        if wanted is not None:
            for name in self.names:
                if wanted == name or wanted.startswith(name + "/"):
                    return name, wanted[len(name) + 1 :] or None
            if len(namesakes := [name for name in tables if PurePosixPath(name).name == wanted]) == 1:
                return namesakes[0], None
        if len(tables) == 1:
            return tables[0], wanted
        largest = max(tables, key=lambda name: self._archive.getinfo(name).file_size)
        message = tr(
            "The zip archive holds several tables: {names}. Choose one with the sheet option.",
            names=some_of(tables, excerpt),
        )
        fix = Fix(tr("Read {name}", name=excerpt(largest)), reading={"sheet": largest})
        raise FileError(message + (suggestion(wanted, tables[:1000]) if wanted else ""), fix)

    def unpacked(self, name: str) -> Buffer:
        size, content = self._archive.getinfo(name).file_size, bytearray()
        limits.check_size(size, limits.MAX_BYTES)
        memory.require(size)
        is_gzipped = self._head(name).startswith(b"\x1f\x8b")
        with _as_file_errors(), self._archive.open(name) as member:
            file = gzip.GzipFile(fileobj=member) if is_gzipped else member
            while piece := file.read(_STEP):
                checkpoint()
                content += piece
                limits.check_size(len(content), limits.MAX_BYTES)
        return content

    def _head(self, name: str) -> bytes:
        if self._archive.getinfo(name).flag_bits & 1:
            raise FileError(tr("The zip archive is locked with a password. Unpack it, and open the table inside."))
        with _as_file_errors(), self._archive.open(name) as member:
            return member.read(SAMPLE)

    def _may_be_table(self, name: str) -> bool:
        head = self._head(name)
        try:
            signatures.refuse_known(head)
            signatures.refuse_binary(head)
        except FileError:
            return False
        return not name.lower().endswith("names")


@contextmanager
def _as_file_errors() -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        raise FileError(tr("It is packed as {name}. Unpack it, and open the table inside.", name="zipx")) from error
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, OverflowError) as error:
        raise FileError(tr("The zip archive or workbook is damaged or cut short.")) from error
