"""The container of model and project files: a zip of one JSON document and its parts. It holds no code."""

import os
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from galaxy_gui import __version__
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.errors import FileError, LimitError, SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.files import writing
from galaxy_gui.formats.archive.values import Decoder, Encoder, Migrations, Part, UnknownType, as_json, from_json

MAX_UNPACKED_BYTES = 16 * 2**30
MAX_DOCUMENT_BYTES = 2**30
DOCUMENT = "content.json"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(ValueError, TypeError, LookupError, AttributeError, OverflowError),
)


@dataclass(frozen=True)
class ArchiveFormat:
    """A kind of file. One that holds no rows also leaves out people's names.

    `title` is marked text, such as "model file". `migrations` gives those that a file of some version needs.
    """

    name: str
    version: int
    title: str
    holds_rows: bool = True
    migrations: Callable[[int], Migrations] = lambda version: {}

    def document(self, encoded: object) -> str:
        document = {"format": self.name, "version": self.version, "galaxy": __version__, "content": encoded}
        return as_json(document)


def write_archive(path: str | os.PathLike[str], form: ArchiveFormat, content: object) -> None:
    encoder = Encoder(form.holds_rows)
    document = form.document(encoder.encode(content))
    with writing(path) as scratch:
        with zipfile.ZipFile(scratch, "w") as archive:
            archive.writestr(DOCUMENT, document, zipfile.ZIP_DEFLATED, compresslevel=1)
            write_parts(archive, encoder.parts.values())
        # A file that could not be opened again must not replace one that can.
        if scratch.stat().st_size + len(document) > MAX_UNPACKED_BYTES or len(document) > MAX_DOCUMENT_BYTES:
            raise LimitError(tr("{path} would be larger than Galaxy can open. Keep fewer runs or rows.", path=path))


def write_parts(archive: zipfile.ZipFile, parts: Collection[Part]) -> None:
    for done, part in enumerate(parts):
        jobs.checkpoint(done / len(parts))
        with archive.open(part.name, "w", force_zip64=True) as member:
            part.write(member)


def read_archive(path: str | os.PathLike[str], form: ArchiveFormat, parse: Callable[[str], Algorithm]) -> Any:
    """`parse` turns stored specs back into algorithms."""
    with reading(path, form), zipfile.ZipFile(Path(path).expanduser()) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
        return read_members(path, form, archive.open, sizes, parse)


def read_members(
    path: str | os.PathLike[str],
    form: ArchiveFormat,
    open_member: Callable[[str], IO[bytes]],
    sizes: Mapping[str, int],
    parse: Callable[[str], Algorithm],
) -> Any:
    names = {"path": path, "kind": tr(form.title)}
    if sum(sizes.values()) > MAX_UNPACKED_BYTES or sizes[DOCUMENT] > MAX_DOCUMENT_BYTES:
        raise LimitError(tr("{path} unpacks to more than Galaxy can open.", **names))
    memory.require(sum(sizes.values()))
    with open_member(DOCUMENT) as member:
        document = from_json(member)
    if document["format"] != form.name:
        raise FileError(tr("{path} is a Galaxy file of another kind, not a {kind}.", **names))
    if document["version"] > form.version:
        raise FileError(tr("{path} was saved by a newer Galaxy. Upgrade Galaxy to open it.", **names))
    if document["version"] < 1:
        raise ValueError("no such version")
    return Decoder(open_member, sizes, parse, form.migrations(document["version"])).decode(document["content"])


@contextmanager
def reading(path: str | os.PathLike[str], form: ArchiveFormat) -> Iterator[None]:
    """Turns whatever a bad file can cause into a message that names it."""
    names = {"path": path, "kind": tr(form.title)}
    try:
        yield
    except OSError as error:
        raise FileError(tr("Cannot read {path}: {reason}.", path=path, reason=error.strerror or error)) from error
    except (SpecError, UnknownType) as error:
        raise FileError(tr("{path} uses something that this Galaxy lacks. {reason}", reason=error, **names)) from error
    except _DAMAGE as error:
        raise FileError(tr("{path} is damaged, or is not a Galaxy {kind}.", **names)) from error
