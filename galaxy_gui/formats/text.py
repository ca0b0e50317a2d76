"""A text file's bytes, as UTF-8."""

import codecs
import gzip
import mmap
import re
import zlib
from contextlib import suppress
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from galaxy_gui.core.errors import FileError, Fix
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint, stage
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import WORKERS, blocks, parallel_map
from galaxy_gui.formats import limits
from galaxy_gui.formats.code_pages import likely_encodings
from galaxy_gui.formats.settings import Request

# What all three have in common is slicing, `find`, `rfind` and regular expressions.
Buffer = bytes | bytearray | mmap.mmap
_GZIP = b"\x1f\x8b"
_STEP = 1 << 22
SAMPLE = 1 << 16
_LEAST_BLOCK = 1 << 17
_NOT_PLAIN = re.compile(rb"[\x00\x80-\xff]")


def file_bytes(path: Path) -> Buffer:
    """The file's content, unpacked if it is gzipped."""
    try:
        size = path.expanduser().stat().st_size
        limits.check_size(size, limits.MAX_BYTES)
        memory.require(size)
        with path.expanduser().open("rb") as file:
            if file.peek(2).startswith(_GZIP):
                return _streamed(gzip.GzipFile(fileobj=file))
            return _in_pages(path.expanduser(), size) if size > _STEP else _streamed(file)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise FileError(tr("The gzip archive is damaged or cut short.")) from error
    except (OSError, ValueError, RuntimeError) as error:
        raise FileError(f"{getattr(error, 'strerror', None) or error}.") from error


def _streamed(file: BufferedIOBase) -> Buffer:
    content = bytearray()
    while piece := file.read(_STEP):
        checkpoint()
        content += piece
        limits.check_size(len(content), limits.MAX_BYTES)
    return content


def _in_pages(path: Path, size: int) -> Buffer:
    """In pages of its own, which can be given back as the text is parsed."""
    content = pages(size)
    # Where the system has large pages, filling them takes a third of the time.
    with suppress(AttributeError, OSError):
        content.madvise(mmap.MADV_HUGEPAGE)  # type: ignore[attr-defined, unused-ignore]

    def read(block: slice) -> int:
        with path.open("rb") as file:
            file.seek(block.start)
            return file.readinto(memoryview(content)[block])

    with stage(0, 0):
        if sum(parallel_map(read, blocks(size, _STEP))) < size:
            raise FileError(tr("It changed while it was being read. Open it again."))
    return content


def pages(size: int) -> mmap.mmap:
    """Memory in one piece, which takes up none until it is written to."""
    try:
        return mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError:
        raise MemoryError from None


def let_go(text: Buffer, stop: int) -> None:
    """The text before `stop` will not be read again."""
    if isinstance(text, mmap.mmap) and hasattr(text, "madvise") and stop >= _STEP:
        text.madvise(mmap.MADV_DONTNEED, 0, stop - stop % _STEP)


def line_number(text: Buffer, position: int) -> int:
    return 1 + sum(text[block].count(b"\n") for block in blocks(position, _STEP))


def without_nuls(content: Buffer, request: Request) -> Buffer:
    """Databases leave NUL characters in cells, and some tools pad a file's end with them."""
    if (first := content.find(b"\0", 0)) < 0:
        return content
    kept = content[:].replace(b"\0", b"")
    if len(kept) > first:
        line = line_number(content, first)
        request.note(tr("Invisible NUL characters were left out, from line {line} on.", line=line))
    return kept


def as_utf8(content: Buffer, request: Request) -> Buffer:
    """The text without a byte-order mark."""
    start = _plain_length(content)
    encoding = request.options.encoding or ("utf-8" if start == len(content) else _detected(content, start, request))
    request.found["encoding"] = codecs.lookup(encoding).name.removesuffix("-sig").replace("iso8859", "iso-8859")
    if start == len(content) and request.found["encoding"] == "utf-8":
        return content
    decoder, text = codecs.getincrementaldecoder(encoding)(), bytearray()
    for block in blocks(len(content), _STEP):
        checkpoint()
        try:
            text += decoder.decode(content[block], block.stop == len(content)).encode()
        except UnicodeError as error:
            line = line_number(content, position := block.start + getattr(error, "start", 0))
            message = tr("Line {line} is not {encoding} text. Choose another encoding.", line=line, encoding=encoding)
            others = likely_encodings(bytes(content[max(position - SAMPLE, 0) : position + SAMPLE]))
            raise FileError(message, _reading_as([other for other in others if other != encoding])) from error
    if text.startswith(codecs.BOM_UTF8):
        del text[: len(codecs.BOM_UTF8)]
    return text


def _plain_length(content: Buffer) -> int:
    """How many bytes at the start are plain ASCII."""
    for block in blocks(len(content), SAMPLE * 4):
        # As signed bytes, all that is not ASCII is below 0.
        if np.frombuffer(content, np.int8)[block].min() <= 0 and (found := _NOT_PLAIN.search(content[block])):
            return block.start + found.start()
    return len(content)


def _detected(content: Buffer, start: int, request: Request) -> str:
    start = max(start - 1024, 0)
    encodings = likely_encodings(bytes(content[start : start + 2 * SAMPLE]))
    if not encodings:
        raise FileError(tr("It is not text, a workbook or a Parquet file."))
    if not encodings[0].startswith("utf"):
        text = tr(
            "It is read as {encoding} text. If letters look wrong, choose another encoding.", encoding=encodings[0]
        )
        request.note(text, _reading_as(encodings[1:]))
    return encodings[0]


def _reading_as(encodings: list[str]) -> Fix | None:
    return (
        Fix(tr("Read as {encoding}", encoding=encodings[0]), reading={"encoding": encodings[0]}) if encodings else None
    )


def with_plain_ends(text: Buffer) -> Buffer:
    """Old Macs end lines with a carriage return alone. DOS ends a file with Ctrl-Z, and some tools pad it."""
    if text[-1:] in (b"\x1a", b"\0"):
        text = text[:].rstrip(b"\x1a\0")
    head = text[:SAMPLE]
    return text[:].replace(b"\r", b"\n") if b"\r" in head and head.count(b"\r") > 2 * head.count(b"\n") else text


def block_size(length: int, most: int) -> int:
    """Blocks of at most about this size, which share a text of this length evenly among the cores."""
    count = -(-length // (most * WORKERS)) * WORKERS
    return min(max(length // max(count, 1), _LEAST_BLOCK), most)


def line_blocks(text: Buffer, within: slice, size: int) -> list[slice]:
    """Runs of whole lines, each of about this many bytes."""
    found, start = [], within.start
    while start < within.stop:
        end = text.find(b"\n", start + size, within.stop) + 1 or within.stop
        found.append(slice(start, end))
        start = end
    return found
